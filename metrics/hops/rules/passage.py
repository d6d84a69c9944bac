"""A reply as the claims read it, and the stances that its sentences take."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Protocol

from punsuite.metrics.hops.rules.cast import Cast
from punsuite.metrics.hops.rules.salad import sound_sentences
from punsuite.metrics.hops.rules.scope import mark_scopes
from punsuite.metrics.hops.rules.tokens import Token, tokenise
from punsuite.metrics.hops.rules.units import Unit, read_units

# Work within a sentence may grow faster than its length, so a runaway sentence is read in pieces.
_LONGEST_SENTENCE = 120
_MEMORY = 2


class Stance(Enum):
    STATES = "states the claim"
    MENTIONS = "states it on the way to something else"
    DIFFERS = "says something else in its place, which could also be true"
    DENIES = "cannot be true together with it"


@dataclass(frozen=True)
class Sentence:
    """`earlier` has the units of the sentences just before it, where its pronouns may point."""

    step: int
    units: Sequence[Unit]
    earlier: Sequence[Unit] = ()

    def names(self, entity: int) -> bool:
        return any(unit.role == "entity" and unit.entity == entity for unit in (*self.earlier, *self.units))


class Claim(Protocol):
    def stances(self, passage: Sequence[Sentence]) -> Iterator[tuple[int, Stance]]:
        """Each step that bears on the claim, with its stance."""


def read_sentence(tokens: Sequence[Token], cast: Cast) -> list[Unit]:
    units = read_units(tokens, cast)
    mark_scopes(units)
    return units


def read_text(text: str, cast: Cast) -> list[Unit]:
    return read_sentence(tokenise(text), cast)


def _pieces(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    start = 0
    while len(tokens) - start > _LONGEST_SENTENCE:
        stop = start + _LONGEST_SENTENCE
        joints = (place for place in range(stop, start, -1) if tokens[place].text in (",", ";", "and"))
        stop = next(joints, stop)
        yield tokens[start:stop]
        start = stop + (tokens[stop].text in (",", ";", "and"))
    if tokens[start:]:
        yield tokens[start:]


def read_passage(steps: Sequence[str], cast: Cast) -> list[Sentence]:
    """The sentences that say something. Heaps of keywords are left out."""
    pieces = [
        (step, read_sentence(piece, cast)) for step, text in enumerate(steps) for piece in _pieces(tokenise(text))
    ]
    passage: list[Sentence] = []
    for (step, units), sound in zip(pieces, sound_sentences([units for _, units in pieces]), strict=True):
        if sound:
            passage.append(Sentence(step, units, [unit for before in passage[-_MEMORY:] for unit in before.units]))
    return passage
