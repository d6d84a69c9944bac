"""Turning a hop into claims. Its reference sentence is read by the same grammar as a reply."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import lru_cache

from punsuite.metrics.hops.rules.cast import Cast, name_of
from punsuite.metrics.hops.rules.claims.shown import Shown
from punsuite.metrics.hops.rules.claims.worded import Worded, meanings
from punsuite.metrics.hops.rules.hop_forms.arrangement import placed, with_traits
from punsuite.metrics.hops.rules.hop_forms.record import Record, asks_what_is_shown, things_shown
from punsuite.metrics.hops.rules.hop_forms.requirement import YES_OR_NO, Requirement
from punsuite.metrics.hops.rules.hop_forms.wordplay import combined, linked
from punsuite.metrics.hops.rules.passage import read_text
from punsuite.records import Hop, Puzzle

__all__ = ["Record", "Requirement", "requirements"]

_FORMS = {
    "recognition": (with_traits, placed),
    "spatial": (placed, with_traits, linked),
    "linguistic": (linked, with_traits, placed),
}


def _shown(hop: Hop, record: Record) -> Requirement:
    cast = record.cast(things_shown(hop))
    return Requirement(cast, tuple(Shown(cast, number) for number in range(len(cast.entities))))


def _meanings_of(answer: str, cast: Cast) -> frozenset[object]:
    entity = cast.entity_named(name) if (name := name_of(answer)) else None
    if entity is not None:
        return frozenset([entity])
    return frozenset(meanings(read_text(answer, replace(cast, answers=()))).values())


def _worded(hop: Hop, record: Record) -> Requirement:
    """A hop of no known form. Where its sentence does not hold its answer, the whole sentence is the answer."""
    cast = record.cast(record.entities(hop))
    units = read_text(hop.reasoning or hop.question, cast)
    reference = tuple(meanings(units).values())
    forms = [form for form in hop.accepted if name_of(form) not in YES_OR_NO]
    answers = [_meanings_of(form, cast) for form in forms]
    if hop.reasoning and not any(answer and answer <= set(reference) for answer in answers):
        answers.append(frozenset(reference))
    negative = bool(hop.reasoning) and any(unit.role == "not" or "lack" in unit.senses for unit in units)
    return Requirement(cast, (Worded(cast, tuple(filter(None, answers)), reference, negative),))


def interpret(hop: Hop, record: Record) -> Requirement:
    """The first form of the hop's type that its own sentence fits."""
    if asks_what_is_shown(hop):
        return _shown(hop, record)
    if hop.hop_type == "multihop":
        found = combined(hop, record)
    else:
        forms = _FORMS.get(hop.hop_type, ()) if hop.accepted else ()
        found = (requirement for form in forms for requirement in form(hop, record) if requirement.fits(hop))
    return next(found, None) or _worded(hop, record)


@dataclass(frozen=True)
class _Labels:
    """A puzzle that equals any other with the same labels, such as its prompt variants."""

    text: str
    puzzle: Puzzle = field(compare=False)


@lru_cache(maxsize=2048)
def _requirements(labels: _Labels) -> tuple[Requirement, ...]:
    record = Record(labels.puzzle)
    return tuple(interpret(hop, record) for hop in labels.puzzle.hops)


def requirements(puzzle: Puzzle) -> tuple[Requirement, ...]:
    """One for each hop. Reading a record takes as long as reading a reply, so it is done once."""
    return _requirements(_Labels(repr((puzzle.answers, puzzle.hops, puzzle.references, puzzle.caption)), puzzle))
