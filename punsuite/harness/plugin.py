"""The `lmms_eval.models` entry point. It loads in every evaluation of every benchmark, so it stays light.

lmms-eval has no entry point for tasks, so this one also adds our folder to every task index.
"""

from __future__ import annotations

import importlib.util
from pathlib import Path
from typing import Any

from punsuite.harness.patches import patch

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

    patch(TaskManager, "initialize_tasks", _index_our_tasks)
    patch(TaskManager, "_get_config", _note_folder)
    patch(TaskManager, "load_task_or_group", _note_request_form)


def _index_our_tasks(stock: Any, self: Any, include_path: Any, include_defaults: bool) -> dict[str, Any]:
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


def _note_folder(stock: Any, self: Any, name: str) -> dict[str, Any]:
    """A task's template lies beside its YAML file, and a task with its own `class` is not told where that is."""
    config = stock(self, name)
    if "punsuite" in config:
        config["folder"] = Path(self.task_index[name]["yaml_path"]).absolute().parent
    return config


def _note_request_form(stock: Any, self: Any, task_list: Any, task_type: str) -> dict[str, Any]:
    loaded = stock(self, task_list, task_type)
    set_request_form(loaded, chat=task_type == "chat")
    return loaded


def set_request_form(tasks: dict[Any, Any], *, chat: bool) -> None:
    """Chat and simple back ends take different requests, and a task with its own `class` is not told which it has."""
    for task in tasks.values():
        if isinstance(task, dict):
            set_request_form(task, chat=chat)
        elif hasattr(task, "plan") and hasattr(task, "chat"):
            task.chat = chat
