"""Hops that say where something is, or what it is like."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from punsuite.metrics.hops.rules.cast import Cast, Entity, Words, name_of
from punsuite.metrics.hops.rules.claims.placed import Placed
from punsuite.metrics.hops.rules.claims.pointed import Pointed, position
from punsuite.metrics.hops.rules.claims.traits import Trait
from punsuite.metrics.hops.rules.hop_forms.record import Record
from punsuite.metrics.hops.rules.hop_forms.requirement import YES_OR_NO, Requirement, alone, own_phrases
from punsuite.metrics.hops.rules.passage import read_text
from punsuite.metrics.hops.rules.phrases import Senses
from punsuite.metrics.hops.rules.referents import arguments, bearer
from punsuite.metrics.hops.rules.tokens import words_of
from punsuite.metrics.hops.rules.units import Unit
from punsuite.records import Hop


def _of_a_group(hop: Hop) -> bool:
    """As in "the group with the egg and the shell", for which either will do."""
    return "group" in words_of(hop.reasoning)


def _placed_by_question(hop: Hop, record: Record, relation: str) -> Iterator[Requirement]:
    """With no reference sentence, the figure is what the question names first."""
    in_answer = [Entity(((unit.text,),), written=False) for unit in alone(hop.accepted[0]) if unit.role == "thing"]
    cast = record.cast([*record.entities(hop), *in_answer])
    if len(cast.entities) > 1:
        yield Requirement(cast, (Placed(cast, 0, relation, (1,)),))


def _placed_at(hop: Hop, cast: Cast, units: Sequence[Unit], cue: int) -> Iterator[Requirement]:
    figure, ground = (None if place is None else units[place].entity for place in arguments(units, cue))
    if figure is None or ground is None or figure == ground:
        return
    relation = units[cue].senses["rel"]
    later = tuple(dict.fromkeys(u.entity for u in units[cue:] if u.role == "entity" and u.entity is not None))
    several = figure not in later and (relation == "between" or _of_a_group(hop))
    own = own_phrases(hop.accepted, {"rel": relation}, lambda unit: bool(unit.senses) or unit.role == "thing")
    cast = replace(cast, phrases={name: senses for name, senses in own.items() if cast.entity_named(name) is None})
    yield Requirement(cast, (Placed(cast, figure, relation, later if several else (ground,)),))


def placed(hop: Hop, record: Record) -> Iterator[Requirement]:
    """One reading for each relation in the reference, that of the hop's answer first."""
    answered = next((unit.senses["rel"] for unit in alone(hop.accepted[0]) if "rel" in unit.senses), None)
    if answered and not hop.reasoning:
        yield from _placed_by_question(hop, record, answered)
    cast = record.cast(record.entities(hop))
    units = read_text(hop.reasoning, cast)
    cues = [place for place, unit in enumerate(units) if "rel" in unit.senses and not unit.negated]
    for cue in sorted(cues, key=lambda place: units[place].senses["rel"] != answered):
        if units[cue].senses["rel"] == answered or "needs" not in units[cue].senses:
            yield from _placed_at(hop, cast, units, cue)


def _traits_in(*texts: str) -> list[tuple[str, str]]:
    found = (unit.trait for text in texts for unit in alone(text) if not unit.negated)
    return list(dict.fromkeys(filter(None, found)))


def _is_about_a_marker(hop: Hop) -> bool:
    def has_marker(text: str) -> bool:
        return any("marker" in unit.senses for unit in alone(text))

    return (has_marker(hop.question) or has_marker(hop.reasoning)) and not has_marker(hop.accepted[0])


def _wanted_traits(hop: Hop) -> list[tuple[str, str]]:
    answer = hop.accepted[0]
    if _is_about_a_marker(hop) and (picked := next(filter(None, map(position, alone(answer))), None)):
        return [("pick", picked)]
    if name_of(answer) in YES_OR_NO:
        return _traits_in(hop.reasoning)[:1]
    if (traits := _traits_in(answer)) or hop.hop_type != "spatial" or any("rel" in u.senses for u in alone(answer)):
        return traits
    # A shape is a noun as an answer, and a trait in "in a square". Any other single word is a trait of its own.
    return _traits_in(f"in a {answer}", *hop.accepted)[:1] or [("alias", "yes")] * (len(name_of(answer)) == 1)


def _alias_values(hop: Hop, dimension: str) -> frozenset[str]:
    aliases = [[unit for unit in alone(form) if unit.trait or position(unit)] for form in hop.accepted]
    aliases = [units for units in aliases if not any(unit.negated for unit in units)]
    single = [units[0] for units in aliases if len(units) == 1]
    values = {position(unit) if dimension == "pick" else unit.senses.get(dimension) for unit in single}
    values |= {"lack" for units in aliases for unit in units if "lack" in unit.senses}
    return frozenset(filter(None, values))


def _trait_cast(hop: Hop, record: Record, phrases: Mapping[Words, Senses]) -> Cast:
    """The trait's own nouns ("wings", "a frame") are no subjects, and a subject's name is no word for the trait."""
    named = [entity for entity in record.entities(hop) if entity.written or entity.names[0] not in phrases]
    subjects = [entity for entity in named if entity.written or entity.key in record.empty_cast.shown] or named[:1]
    taken = any(name in phrases for entity in subjects for name in entity.names)
    return replace(record.cast(subjects), phrases={} if taken else phrases)


def _subject(hop: Hop, cast: Cast, dimension: str) -> int | None:
    units = read_text(hop.reasoning or hop.question, cast)
    for cue, unit in enumerate(units):
        place = bearer(units, cue) if dimension in unit.senses or "alias" in unit.senses else None
        if place is not None and units[place].role == "entity":
            return units[place].entity
    return 0 if cast.entities else None


def with_traits(hop: Hop, record: Record) -> Iterator[Requirement]:
    wanted = _wanted_traits(hop)
    if len(wanted) == 1:
        ((dimension, value),) = wanted
        phrases = own_phrases(hop.accepted, {"alias": "yes"}, lambda unit: dimension in unit.senses)
        cast = _trait_cast(hop, record, {} if dimension == "pick" else phrases)
        others = _alias_values(hop, dimension)
        traits = [Trait(cast, _subject(hop, cast, dimension), dimension, value, others, _of_a_group(hop))]
    else:
        cast = _trait_cast(hop, record, {})
        traits = [Trait(cast, _subject(hop, cast, dimension), dimension, value) for dimension, value in wanted]
    if traits:
        yield Requirement(cast, tuple(map(Pointed, traits)) if _is_about_a_marker(hop) else tuple(traits))
