"""The parameters that one server takes. Reasoning models refuse the usual ones, each in its own words."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from punsuite.chat.request import Request
from punsuite.errors import InputError

LIMIT_NAMES = ("max_tokens", "max_completion_tokens")
# A reply is still of use under the server's own default for these.
_OPTIONAL = (
    *("temperature", "top_p", "top_k", "min_p", "seed"),
    *("repetition_penalty", "presence_penalty", "frequency_penalty"),
)
_UNSENDABLE = {
    "num_beams": "the protocol has no beam search",
    "n": "use --repeats for several replies",
    "stream": "replies are read whole",
    "model": "give it in --model_args",
    "messages": "the task makes them",
}
_TOO_LARGE = re.compile(
    r"too (large|long|many|big|high)|exceed|at most|(less|greater|larger) than"
    r"|maximum|context.(length|window|size|limit)|model.s context|range|between|[<>]=? ?\d",
    re.I,
)
_QUOTES_THE_REQUEST = re.compile(r"""messages\\?["']: ?\[""")
_NOT_TOGETHER = re.compile(r"\b(both|together|only one of|mutually)\b", re.I)
# Far apart, so that the draws of neighbouring seeds do not repeat one another.
_SEED_STEP, _SEEDS = 1_000_003, 2**31


@dataclass(frozen=True)
class Dialect:
    """`fixed` goes into every request. `omitted` is what the user leaves out, and `dropped` what the server refused."""

    fixed: Mapping[str, Any]
    limit_name: str = "max_tokens"
    omitted: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()

    def check(self, options: Mapping[str, Any]) -> None:
        """Refuse the generation settings that would be recorded but not sent."""
        for name, value in options.items():
            if name in _UNSENDABLE and value != 1:
                raise InputError(f"vpun_api cannot send the setting {name}: {_UNSENDABLE[name]}.")
            if self.fixed.get(name, value) != value:
                raise InputError(f"{name} has one value in the model's arguments and another in the task's. Keep one.")

    def parameters(self, request: Request, room: int) -> dict[str, Any]:
        """`room` is added to the token limit, for thinking."""
        generation = request.generation
        given = {**generation.options, **self.fixed}
        limit = {} if given.keys() & LIMIT_NAMES else {self.limit_name: generation.max_tokens + room}
        wanted = {**limit, "temperature": generation.temperature, **given}
        seed = given.get("seed", request.seed if generation.temperature else None)
        if isinstance(seed, int):
            wanted["seed"] = seed_of_draw(seed, request.draw)
        left_out = {*self.omitted, *self.dropped, *(LIMIT_NAMES if set(self.omitted) & set(LIMIT_NAMES) else ())}
        return {name: value for name, value in wanted.items() if name not in left_out}

    def mended(self, sent: Mapping[str, Any], complaint: str, *, may_rename: bool) -> Dialect | None:
        """A dialect that avoids what the complaint names, if there is one. Only an answer shows that it is right."""
        for name in blamed(sent, complaint):
            if name in _OPTIONAL and name not in self.fixed:
                return replace(self, dropped=(*self.dropped, name))
            # A server that ignores the other name would take a limit that it found too large as no limit.
            if name == self.limit_name and may_rename and not _TOO_LARGE.search(complaint):
                return replace(self, limit_name=LIMIT_NAMES[1 - LIMIT_NAMES.index(name)])
        return None


def seed_of_draw(seed: int, draw: int) -> int:
    return seed if draw == 1 else (seed + (draw - 1) * _SEED_STEP) % _SEEDS


def blamed(sent: Iterable[str], complaint: str) -> list[str]:
    """The parameters that a complaint names, the likeliest culprit first."""
    # Chinese puts no space around a name.
    found = {name: re.search(rf"(?ai)(?<![\w-]){_any_spelling(name)}(?![\w-])", complaint) for name in sent}
    places = {name: match.start() for name, match in found.items() if match}
    if _QUOTES_THE_REQUEST.search(complaint):
        return []
    if _NOT_TOGETHER.search(complaint):
        return sorted(places, key=lambda name: name == "temperature")
    return sorted(places, key=lambda name: places[name])


def _any_spelling(name: str) -> str:
    """top_p, topP, top-p or "top p"."""
    return "[ _-]?".join(map(re.escape, name.split("_")))
