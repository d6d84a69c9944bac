"""Each test fails when lmms-eval no longer needs the patch that it names."""

import inspect

import pytest
from lmms_eval import evaluator, filters
from lmms_eval.api import registry
from lmms_eval.tasks import TaskManager

from punsuite.errors import PunsuiteError
from punsuite.harness.patches import patch


def test_the_filelock_bound_is_needed():
    assert "filelock._api" in inspect.getsource(evaluator)


def test_noting_the_folder_and_the_request_form_is_needed():
    assert 'config["class"](config=config)' in inspect.getsource(TaskManager)


def test_wrapping_the_log_row_is_needed():
    source = inspect.getsource(evaluator)
    assert "logged_sample.update(metrics)" in source and "processed.metrics.items()" in source


def test_wrapping_the_task_index_is_needed():
    assert "entry_points" not in inspect.getsource(inspect.getmodule(TaskManager))


def test_filling_the_filter_registry_directly_is_needed():
    assert registry.FILTER_REGISTRY is not filters.FILTER_REGISTRY


def test_a_patch_applies_once_and_fails_loudly_when_its_function_has_changed():
    class Host:
        def greet(self, name, mark="!"):
            return name + mark

    def shout(stock, name, **others):
        return stock(name=f"HEY {name}", **others)

    patch(Host, "greet", shout)
    patch(Host, "greet", shout)
    assert Host().greet("you") == "HEY you!"
    with pytest.raises(PunsuiteError, match=r"Host.welcome\(name\)"):
        patch(Host, "welcome", shout)
    with pytest.raises(PunsuiteError, match=r"Host.greet\(person\)"):
        patch(Host, "greet", lambda stock, person: person)
