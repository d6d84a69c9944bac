"""Skips a step whose input is the same as last time, as it is for each further question about an image."""

from __future__ import annotations

import copy
import functools
from collections.abc import Mapping
from typing import Any

import torch


def remember_last_call(owner: Any, method: str) -> None:
    """Wrap `owner.method`, if there is one. It must depend on nothing but its arguments."""
    if (original := getattr(owner, method, None)) is None:
        return
    last: list[Any] = []

    @functools.wraps(original)
    def remembering(*args: Any, **kwargs: Any) -> Any:
        if not last or not _same(last[0], (args, kwargs)):
            last.clear()
            last.extend([_snapshot((args, kwargs)), original(*args, **kwargs)])
        # Callers pop keys from the result, and some write into its tensors.
        return copy.deepcopy(last[1])

    setattr(owner, method, remembering)


def _snapshot(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {name: _snapshot(item) for name, item in value.items()}
    return [_snapshot(item) for item in value] if isinstance(value, list | tuple) else value


def _same(old: Any, new: Any) -> bool:
    if isinstance(old, dict):
        return isinstance(new, Mapping) and old.keys() == new.keys() and all(_same(old[k], new[k]) for k in old)
    if isinstance(old, list):
        return isinstance(new, list | tuple) and len(old) == len(new) and all(map(_same, old, new))
    if isinstance(old, torch.Tensor):
        return isinstance(new, torch.Tensor) and old.device == new.device and torch.equal(old, new)
    return old is new or (type(old) is type(new) and (old == new) is True)
