"""Reading `--model_args`."""

from __future__ import annotations

import difflib
import inspect
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from punsuite.errors import InputError


def journal_path(given: str | os.PathLike[str] | None) -> Path | None:
    """A rerun with `journal=false` (or `none`) asks everything again."""
    chosen = os.environ.get("PUNSUITE_JOURNAL") if given is None else given
    if str(chosen).lower() == "true":
        raise InputError("journal takes the path of a file, such as journal=runs/journal.jsonl.")
    return None if str(chosen).lower() in ("", "none", "false") else Path(str(chosen))


def argument_names(*functions: Callable[..., Any]) -> list[str]:
    parameters = [p for function in functions for p in inspect.signature(function).parameters.values()]
    return sorted({p.name for p in parameters if p.name != "self" and p.kind is not p.VAR_KEYWORD})


def reject_unknown(backend: str, given: Iterable[str], valid: Sequence[str]) -> None:
    for name in given:
        if name not in valid:
            hint = "".join(f" Did you mean {close}?" for close in difflib.get_close_matches(name, valid, n=1))
            raise InputError(f"{backend} has no argument {name!r}.{hint} Its arguments: {', '.join(valid)}.")
