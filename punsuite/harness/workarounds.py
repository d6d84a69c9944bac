"""What our tasks need and lmms-eval 0.7 does not offer. tests/harness/test_workarounds.py shows when each can go."""

from __future__ import annotations

import importlib
import inspect
import sys
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any


class _OnFirstUse(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(importlib.import_module(self.__name__), name)


def import_lmms_eval() -> None:
    """Import lmms-eval's registry without `evaluate`, until it needs that for a metric from the hub.

    `evaluate` brings in transformers' pipelines, torchvision and SciPy: half of the import time.
    """
    if "evaluate" in sys.modules:
        return
    sys.modules["evaluate"] = _OnFirstUse("evaluate")
    try:
        importlib.import_module("lmms_eval.api.registry")
    finally:
        del sys.modules["evaluate"]


def loading_context(task: str) -> tuple[bool, Path | None]:
    """Whether the model takes chat messages, and the folder of the task's YAML file.

    lmms-eval's loader knows both, and passes neither to a task that has its own `class`.
    """
    chat, folder = False, None
    frame = inspect.currentframe()
    while frame := frame.f_back if frame else None:
        if not frame.f_globals.get("__name__", "").startswith("lmms_eval."):
            continue
        # The outermost frame wins: inner ones fall back to "simple" for a task given as a file.
        if "task_type" in frame.f_locals:
            chat = frame.f_locals["task_type"] == "chat"
        path = getattr(frame.f_locals.get("self"), "task_index", {}).get(task, {}).get("yaml_path")
        if isinstance(path, str):
            folder = Path(path).absolute().parent
    return chat, folder


class LoggedScores(dict[str, Any]):
    """A result whose `logged` fields reach lmms-eval's sample log without being taken for metrics.

    The evaluator copies the whole dictionary into the log row, and reads the metrics through `items()`.
    """

    def __init__(self, scores: Mapping[str, Any], logged: Mapping[str, Any]) -> None:
        super().__init__({**logged, **scores})
        self._scores = scores

    def items(self) -> Any:
        return self._scores.items()
