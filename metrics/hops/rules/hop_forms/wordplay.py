"""Hops that lead from some words to another, or to the answer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from punsuite.metrics.hops.rules.cast import Cast, Entity, Words
from punsuite.metrics.hops.rules.claims.link import Link
from punsuite.metrics.hops.rules.claims.placed import Placed
from punsuite.metrics.hops.rules.claims.punchline import Punchline
from punsuite.metrics.hops.rules.hop_forms.record import Record
from punsuite.metrics.hops.rules.hop_forms.requirement import YES_OR_NO, Requirement, alone, names_of, own_phrases
from punsuite.metrics.hops.rules.passage import read_text
from punsuite.metrics.hops.rules.phrases import Senses, senses_of
from punsuite.metrics.hops.rules.units import Unit
from punsuite.metrics.hops.rules.vocabulary.layout import TRAITS
from punsuite.records import Hop

Clue = tuple[str, str]
# The most telling first: "joined, they sound like" is about sound.
_MANNERS = ("sound", "anagram", "reverse", "swap", "remove", "fill", "join", "any")


def _clue(words: Sequence[str]) -> Clue | None:
    """The relation or trait that these words name."""
    senses = senses_of(*words)
    return next(((name, senses[name]) for name in ("rel", *TRAITS, "pick") if name in senses), None)


def _first_clue(units: Iterable[Unit]) -> Clue | None:
    clues = (_clue(unit.text.split()) for unit in units if unit.role == "cue" and "needs" not in unit.senses)
    return next(filter(None, clues), None)


def _words_for_clue(words: Words, record: Record) -> dict[Words, Senses]:
    """The clue's own words, and the aliases of the hop that it is the answer to."""
    forms = [word for word in words if not senses_of(word)]
    forms += [form for hop in record.puzzle.hops if names_of(hop.accepted)[:1] == (words,) for form in hop.accepted]
    return own_phrases(forms, {"alias": "yes"}, lambda unit: bool(unit.trait))


def _link(record: Record, target: Entity, sources: Sequence[Entity], manner: str, units: Sequence[Unit]) -> Requirement:
    words = tuple(word for source in sources for word in source.names[0])
    clue = _clue(words) if words else _first_clue(unit for unit in units if "link" not in unit.senses or unit.quote)
    # A phrase read for its meaning, as "set on fire" is, is one clue. Read for its sound, it is several sources.
    if len(words) > 1 and manner not in ("sound", "join"):
        clue = clue or _first_clue(alone(" ".join(words)))
        sources = () if clue else sources
    cast = record.cast([target, *sources])
    if clue and not sources:
        cast = replace(cast, phrases=_words_for_clue(words, record))
    return Requirement(cast, (Link(cast, tuple(range(1, len(cast.entities))), manner, 0, clue),))


def linked(hop: Hop, record: Record) -> Iterator[Requirement]:
    names = names_of(hop.accepted)
    if not names or (names[0] in YES_OR_NO and hop.hop_type != "linguistic"):
        return
    target = Entity(names, written=True)
    cast = record.cast([target, *(entity for entity in record.entities(hop) if entity.key != target.key)])
    units = read_text(hop.reasoning or hop.question, cast)
    manners = {unit.senses["link"] for unit in units if "link" in unit.senses and not unit.quote}
    manner = next((manner for manner in _MANNERS if manner in manners), "any")
    sources = list(dict.fromkeys(cast.entities[u.entity] for u in units if u.role == "entity" and u.entity))
    if manner in ("remove", "swap"):
        # The letters may go unnamed, as in "without its first letter".
        sources = sorted(sources, key=lambda source: -len(source.key))[:1]
    only_lacks = any("lack" in unit.senses for unit in units) and manners <= {"remove"}
    if (manners or hop.hop_type == "linguistic") and not only_lacks:
        yield _link(record, target, sources, manner, units)


def _parts_in_reference(hop: Hop, record: Record) -> Iterator[Entity | Clue]:
    cast = record.cast(record.entities(hop))
    for unit in read_text(hop.reasoning, cast):
        clue = _clue(unit.text.split()) if unit.role in ("entity", "cue") and "link" not in unit.senses else None
        if clue and unit.text not in cast.shown:
            yield clue
        elif unit.role == "entity" and unit.entity is not None:
            yield cast.entities[unit.entity]


def _parts_in_answer(answer: Words) -> Iterator[Entity | Clue]:
    for word in answer if len(answer) > 1 else ():
        if _clue([word]) or not senses_of(word):
            yield _clue([word]) or Entity(((word,),), written=False)


def _implied(cast: Cast, parts: Sequence[Entity | Clue]) -> Iterator[Placed]:
    for first, middle, last in zip(parts, parts[1:], parts[2:], strict=False):
        if isinstance(first, Entity) and isinstance(last, Entity) and isinstance(middle, tuple) and middle[0] == "rel":
            yield Placed(cast, cast.entities.index(first), middle[1], (cast.entities.index(last),))


def combined(hop: Hop, record: Record) -> Iterator[Requirement]:
    own, solutions = names_of(hop.accepted), record.empty_cast.answers
    if not own:
        return
    parts = list(_parts_in_reference(hop, record)) or list(_parts_in_answer(own[0]))
    pieces = list(dict.fromkeys(part for part in parts if isinstance(part, Entity)))
    also_shown = [entity for entity in record.shown if all(entity.key != piece.key for piece in pieces)]
    answers = own if set(own).isdisjoint(solutions) else tuple(dict.fromkeys(own + solutions))
    cast = replace(record.cast([*pieces, *also_shown]), answers=answers)
    clues = frozenset(part for part in parts if isinstance(part, tuple))
    literal = any(unit.text.startswith("literal") for unit in alone(hop.reasoning))
    yield Requirement(cast, (Punchline(cast, tuple(range(len(pieces))), clues, tuple(_implied(cast, parts)), literal),))
