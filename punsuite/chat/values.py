"""Checks on a back end's arguments, which arrive as strings or as whatever lmms-eval guessed."""

from __future__ import annotations

import math
from typing import Any

from punsuite.errors import InputError


def number(name: str, value: Any, *, least: float = 0) -> float:
    try:
        if not isinstance(value, bool) and least <= float(value) < math.inf:
            return float(value)
    except (TypeError, ValueError):
        pass
    raise InputError(f"{name} must be a number, {least:g} or more, not {value!r}.")


def whole_number(name: str, value: Any, *, least: int = 0) -> int:
    if not number(name, value, least=least).is_integer():
        raise InputError(f"{name} must be a whole number, not {value!r}.")
    return value if isinstance(value, int) else int(float(value))


def switch(name: str, value: Any) -> bool:
    if (word := str(value).lower()) not in ("true", "false", "1", "0"):
        raise InputError(f"{name} must be true or false, not {value!r}.")
    return word in ("true", "1")
