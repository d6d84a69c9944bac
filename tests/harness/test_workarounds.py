"""Each test fails when lmms-eval no longer needs the workaround that it names."""

import inspect

from lmms_eval import evaluator, filters
from lmms_eval.api import registry
from lmms_eval.tasks import TaskManager


def test_the_filelock_bound_is_needed():
    assert "filelock._api" in inspect.getsource(evaluator)


def test_loading_context_is_needed():
    assert 'config["class"](config=config)' in inspect.getsource(TaskManager)


def test_logged_scores_are_needed():
    source = inspect.getsource(evaluator)
    assert "logged_sample.update(metrics)" in source and "processed.metrics.items()" in source


def test_wrapping_the_task_index_is_needed():
    assert "entry_points" not in inspect.getsource(inspect.getmodule(TaskManager))


def test_filling_the_filter_registry_directly_is_needed():
    assert registry.FILTER_REGISTRY is not filters.FILTER_REGISTRY


def test_deferring_evaluate_is_needed():
    assert "\nimport evaluate" in inspect.getsource(registry)
