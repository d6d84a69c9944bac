"""Reading `--model_args` and `--gen_kwargs`."""

from __future__ import annotations

import difflib
import inspect
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from punsuite.chat.request import Generation
from punsuite.chat.values import number, whole_number
from punsuite.errors import InputError

_DEFAULT_MAX_TOKENS = 1024
_LIMIT_NAMES = ("max_new_tokens", "max_gen_toks", "max_tokens")


def generation_from(settings: Mapping[str, Any]) -> Generation:
    """Read a task's `generation_kwargs`. As in lmms-eval's own back ends, a temperature above 0 means sampling."""
    limit = next((settings[name] for name in _LIMIT_NAMES if settings.get(name)), _DEFAULT_MAX_TOKENS)
    given = settings.get("temperature")
    temperature = float(bool(settings.get("do_sample"))) if given is None else number("temperature", given)
    until = settings.get("until") or ()
    names = ("repetition_penalty", "num_beams", *(("top_p", "top_k") if temperature else ()))
    options = {name: settings[name] for name in names if settings.get(name) is not None}
    if options.get("num_beams") == 1:
        del options["num_beams"]
    stop = (until,) if isinstance(until, str) else tuple(filter(None, until))
    return Generation(whole_number("max_new_tokens", limit, least=1), temperature, stop, options)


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
