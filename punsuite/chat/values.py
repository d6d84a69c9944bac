"""Reading a back end's arguments, which arrive as strings or as whatever lmms-eval guessed."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from typing import Any

from punsuite.chat.secrets import as_structure
from punsuite.errors import InputError

# The arguments of back ends, ours and lmms-eval's, that shape replies.
SHAPING = (
    *("image_splitting", "max_pixels", "min_pixels", "image_detail"),
    *("reasoning_effort", "thinking_tokens", "enable_thinking"),
)


def typed(value: Any) -> Any:
    """Numbers and booleans converted as lmms-eval does it."""
    text = str(value).lower()
    if text in ("true", "false"):
        return text == "true"
    if re.fullmatch(r"-?\d+", text):
        return int(text)
    return float(text) if re.fullmatch(r"-?(\d+\.\d*|\.\d+|\d+(\.\d+)?e-\d+)", text) else value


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


def mapping(name: str, value: Any, example: str) -> dict[str, Any]:
    value = as_structure(value)
    if value is None or isinstance(value, Mapping):
        return dict(value or {})
    raise InputError(f"{name} must be a JSON object, such as {example}.")


def names(name: str, value: Any) -> tuple[str, ...]:
    """A list, or names joined by +, as commas end an argument on the command line."""
    value = as_structure(value) or ()
    found = re.split(r"[+,;\s]+", value.strip()) if isinstance(value, str) else value
    if isinstance(found, list | tuple) and all(str(each).isidentifier() for each in found):
        return tuple(sorted(found))
    raise InputError(f"{name} takes names joined by +, such as temperature+top_p, not {value!r}.")
