"""What a model is sent beside the prompt, and how a summary records it."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from typing import Any

from punsuite.chat.request import Generation
from punsuite.chat.secrets import as_structure, public
from punsuite.chat.values import SHAPING, number, whole_number
from punsuite.errors import InputError

log = logging.getLogger(__name__)

_DEFAULT_MAX_TOKENS = 1024
_OTHER_NAMES = {
    **dict.fromkeys(("max_gen_toks", "max_tokens", "max_completion_tokens", "max_output_tokens"), "max_new_tokens"),
    **dict.fromkeys(("stop", "stop_sequences", "stop_strings"), "until"),
}
_FOR_SAMPLING = ("top_p", "top_k")


def generation_from(settings: Mapping[str, Any]) -> Generation:
    """Read a task's `generation_kwargs`. As in lmms-eval's own back ends, a temperature above 0 means sampling.

    Of two names for one setting the later counts, since lmms-eval adds the user's after the task's.
    """
    options = {_OTHER_NAMES.get(name, name): value for name, value in settings.items() if value is not None}
    limit = whole_number("max_new_tokens", options.pop("max_new_tokens", _DEFAULT_MAX_TOKENS), least=1)
    temperature = number("temperature", options.pop("temperature", float(bool(options.pop("do_sample", False)))))
    until = as_structure(options.pop("until", ()))
    stop = tuple(str(text) for text in (until if isinstance(until, list | tuple) else [until]) if text != "")
    if options.get("num_beams") == 1:
        del options["num_beams"]
    kept = {name: as_structure(value) for name, value in options.items() if temperature or name not in _FOR_SAMPLING}
    return Generation(limit, temperature, stop, kept)


def with_gen_kwargs(own: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """A task's generation settings with the user's, in lmms-eval's spelling and without those that have no effect."""
    renamed = {_OTHER_NAMES.get(name, name): value for name, value in given.items()}
    if clashing := [name for name, value in given.items() if renamed[_OTHER_NAMES.get(name, name)] != value]:
        raise InputError(f"--gen_kwargs gives {clashing[0]} again under another name, with another value; keep one")
    sampling = {"temperature": 1.0} if given.get("do_sample") else {}
    sent = generation_from({**{_OTHER_NAMES.get(name, name): own[name] for name in own}, **sampling, **renamed})
    usual = {"until": list(sent.stop), "do_sample": sent.temperature > 0, "temperature": sent.temperature}
    return {**usual, "max_new_tokens": sent.max_tokens, **sent.options}


def warn_if_greedy(generation: Mapping[str, Any], given: Mapping[str, Any], repeats: int) -> None:
    idle = [name for name in _FOR_SAMPLING if name in given] + (["--repeats"] if repeats > 1 else [])
    if idle and not generation["temperature"]:
        log.warning(
            "decoding is greedy, so %s will change little or nothing; add --gen_kwargs temperature=1 to sample",
            " and ".join(idle),
        )


def sent_settings(generation: Mapping[str, Any], seed: int, backend: Mapping[str, Any]) -> dict[str, Any]:
    """One flat record of what shaped the replies. `backend` has the model's arguments and its settings in effect."""
    sent = {
        **generation,
        **({"seed": seed} if generation["temperature"] and "seed" not in generation else {}),
        **{name: backend[name] for name in SHAPING if name in backend},
        **(backend.get("parameters") or {}),
    }
    unsent = {"do_sample", *(backend.get("omit") or ()), *(backend.get("rejected_parameters") or ())}
    unsent |= {_OTHER_NAMES.get(name, name) for name in unsent}
    if sent.get("thinking_tokens") == 0:
        del sent["thinking_tokens"]
    return {name: public(name, value) for name, value in sent.items() if name not in unsent and value not in (None, [])}
