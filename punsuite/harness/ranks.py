"""The processes that torchrun or accelerate starts. A single process imports no torch here."""

from __future__ import annotations

import functools
import os
from datetime import timedelta
from typing import Any, TypeVar

# A rank that finds its share in the journal waits for the others, far longer than torch's default allows.
PATIENCE = timedelta(days=2)

_Value = TypeVar("_Value")


def rank() -> int:
    return int(os.environ.get("RANK", "0"))


def rank_count() -> int:
    return int(os.environ.get("WORLD_SIZE", "1"))


def is_main_rank() -> bool:
    return rank() == 0


def gather(value: _Value) -> list[_Value]:
    """Every rank's `value`, on every rank. All of them must call it."""
    if rank_count() == 1:
        return [value]
    from torch import distributed

    values = [value] * rank_count()
    distributed.all_gather_object(values, value, group=_group())
    return values


@functools.cache
def _group() -> Any:
    """A group of our own, since the back end's may be on the GPUs and less patient."""
    from torch import distributed

    if not distributed.is_initialized():
        distributed.init_process_group("gloo", timeout=PATIENCE)
    return distributed.new_group(backend="gloo", timeout=PATIENCE)
