"""The `lmms_eval.models` entry point. It loads in every evaluation of every benchmark, so it stays light.

lmms-eval has no entry point for tasks, so this one also adds our folder to every task index.
"""

from __future__ import annotations

import functools
import importlib.util
from typing import Any

_BACKENDS = "punsuite.harness.backends"


def manifests() -> list[Any]:
    from lmms_eval.models.registry_v2 import ModelManifest

    add_tasks()
    found = [
        ModelManifest("vpun_hf", chat_class_path=f"{_BACKENDS}.hf.HfModel"),
        ModelManifest("vpun_api", chat_class_path=f"{_BACKENDS}.api.ApiModel"),
    ]
    if not has_llava_package():
        found.append(ModelManifest("llava", chat_class_path=f"{_BACKENDS}.llava.LlavaModel"))
    return found


def has_llava_package() -> bool:
    """A mere folder named `llava` in the working directory, such as one of weights, is not the package."""
    try:
        spec = importlib.util.find_spec("llava")
    except ValueError:  # Imported already, without a spec.
        return True
    return spec is not None and spec.origin is not None


def add_tasks() -> None:
    from lmms_eval.tasks import TaskManager

    stock = TaskManager.initialize_tasks
    if getattr(stock, "adds_punsuite", False):
        return

    @functools.wraps(stock)
    def initialize_tasks(self: Any, include_path: Any = None, include_defaults: bool = True) -> dict[str, Any]:
        from punsuite.harness.registry import register
        from punsuite.tasks.catalogue import TASK_FOLDER

        register()
        index = stock(self, include_path=include_path, include_defaults=include_defaults)
        if not include_defaults:
            return index
        ours = stock(self, include_path=str(TASK_FOLDER), include_defaults=False)
        # A task with a `class` is indexed apart, and `--tasks list_subtasks` would leave it out.
        listed = {name: {**entry, "type": entry["type"].removeprefix("python_")} for name, entry in ours.items()}
        return {**listed, **index}

    initialize_tasks.adds_punsuite = True  # type: ignore[attr-defined]
    TaskManager.initialize_tasks = initialize_tasks
