"""Turning a hop into claims. Its reference sentence is read by the same grammar as a reply."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from punsuite.metrics.hops.rules.cast import Cast, Entity, Words, name_of
from punsuite.metrics.hops.rules.casting import Record, asks_what_is_shown, things_shown
from punsuite.metrics.hops.rules.claims.link import Link
from punsuite.metrics.hops.rules.claims.placed import Placed, arguments
from punsuite.metrics.hops.rules.claims.pointed import Pointed, position
from punsuite.metrics.hops.rules.claims.punchline import Punchline
from punsuite.metrics.hops.rules.claims.shown import Shown
from punsuite.metrics.hops.rules.claims.traits import Trait, bearer
from punsuite.metrics.hops.rules.claims.worded import Worded, content
from punsuite.metrics.hops.rules.passage import Claim, Stance, read_passage
from punsuite.metrics.hops.rules.phrases import Senses, senses_of
from punsuite.metrics.hops.rules.units import Unit
from punsuite.metrics.hops.rules.vocabulary.layout import TRAITS
from punsuite.records import Hop, Puzzle

_MANNERS = ("sound", "anagram", "reverse", "swap", "remove", "fill", "join", "means", "any")
_YES_OR_NO = (("yes",), ("no",), ("true",), ("false",))


@dataclass(frozen=True)
class Requirement:
    """A hop is stated when all of its claims are."""

    cast: Cast
    claims: tuple[Claim, ...]

    def fits(self, hop: Hop) -> bool:
        """A reading of a hop is sound only if the hop's own sentence satisfies it."""
        passage = read_passage([hop.reasoning], self.cast)
        found = [{stance for _, stance in claim.stances(passage)} for claim in self.claims]
        return not hop.reasoning or all(stances and stances <= {Stance.STATES, Stance.MENTIONS} for stances in found)


def _alone(text: str) -> list[Unit]:
    """An answer or an alias, read with nothing around it."""
    return Record.read(text, Cast())


def _shown(hop: Hop, record: Record) -> Iterator[Requirement]:
    if asks_what_is_shown(hop):
        cast = record.cast(things_shown(hop))
        yield Requirement(cast, tuple(Shown(cast, number) for number in range(len(cast.entities))))


def _own_phrases(forms: Iterable[str], senses: Senses, covered: Callable[[Unit], bool]) -> dict[Words, Senses]:
    """The hop's answers for which the vocabulary has no fitting sense."""
    phrases = {}
    for form in forms:
        name = name_of(form)
        plain = (
            name
            and len("".join(name)) > 1
            and senses_of(*name).get("role") in (None, "vague", "adjective")
            and name not in _YES_OR_NO
        )
        if plain and not any(map(covered, _alone(form))):
            phrases[name] = senses
    return phrases


def _placed(hop: Hop, record: Record) -> Iterator[Requirement]:
    entities = record.entities(hop)
    answered = next((unit.senses["rel"] for unit in _alone(hop.accepted[0]) if "rel" in unit.senses), None)
    if not hop.reasoning:
        entities += [Entity(((unit.text,),), False) for unit in _alone(hop.accepted[0]) if unit.role == "thing"]
        if answered and len(entities) > 1:
            cast = record.cast(entities)
            yield Requirement(cast, (Placed(cast, 0, answered, (1,)),))
        return
    cast = record.cast(entities)
    units = record.read(hop.reasoning, cast)
    cues = [place for place, unit in enumerate(units) if "rel" in unit.senses and not unit.negated]
    for cue in sorted(cues, key=lambda place: units[place].senses["rel"] != answered):
        figure, ground = (None if place is None else units[place].entity for place in arguments(units, cue))
        relation = units[cue].senses["rel"]
        if (
            figure is None
            or ground is None
            or figure == ground
            or (relation != answered and "needs" in units[cue].senses)
        ):
            continue
        later = [unit.entity for unit in units[cue:] if unit.role == "entity" and unit.entity is not None]
        grounds = (
            tuple(dict.fromkeys(later))
            if figure not in later and (relation == "between" or "group" in hop.reasoning)
            else (ground,)
        )
        own = _own_phrases(hop.accepted, {"rel": relation}, lambda unit: bool(unit.senses) or unit.role == "thing")
        cast = replace(cast, phrases={name: senses for name, senses in own.items() if cast.entity_named(name) is None})
        yield Requirement(cast, (Placed(cast, figure, relation, grounds),))


def _subject(hop: Hop, record: Record, cast: Cast, dimension: str) -> int | None:
    units = record.read(hop.reasoning or hop.question, cast)
    for cue, unit in enumerate(units):
        place = bearer(units, cue) if dimension in unit.senses or "alias" in unit.senses else None
        if place is not None and units[place].role == "entity":
            return units[place].entity
    return 0 if cast.entities else None


def _trait(hop: Hop, record: Record) -> Iterator[Requirement]:
    answer = _alone(hop.accepted[0])
    asked = [*_alone(hop.question.replace("?", "")), *_alone(hop.reasoning)]
    marked = any("marker" in unit.senses for unit in asked) and not any("marker" in unit.senses for unit in answer)
    wanted = [unit.trait for unit in answer if unit.trait]
    if marked and (picked := next(filter(None, map(position, answer)), None)):
        wanted = [("pick", picked)]
    elif name_of(hop.accepted[0]) in _YES_OR_NO:
        wanted = [unit.trait for unit in _alone(hop.reasoning) if unit.trait and not unit.negated][:1]
    elif not wanted and hop.hop_type == "spatial" and not any("rel" in unit.senses for unit in answer):
        # A shape is a noun as an answer, and a trait in "written in a square".
        stated = [unit.trait for unit in _alone(f"in a {hop.accepted[0]}") if unit.trait]
        wanted = (stated or [unit.trait for form in hop.accepted for unit in _alone(form) if unit.trait])[:1]
        wanted = wanted or [("alias", "yes")] * (len(name_of(hop.accepted[0])) == 1)
    if not wanted:
        return
    dimensions = {dimension for dimension, _ in wanted}
    phrases = _own_phrases(hop.accepted, {"alias": "yes"}, lambda unit: not dimensions.isdisjoint(unit.senses))
    entities = [entity for entity in record.entities(hop) if entity.names[0] not in phrases or entity.written]
    entities = [entity for entity in entities if entity.written or entity.key in record.empty_cast.shown] or entities[
        :1
    ]
    if any(name in phrases for entity in entities for name in entity.names) or len(wanted) > 1 or "pick" in dimensions:
        phrases = {}
    cast = replace(record.cast(entities), phrases=phrases)
    claims = []
    for dimension, value in dict.fromkeys(wanted):
        aliases = [[unit for unit in _alone(form) if unit.trait or position(unit)] for form in hop.accepted]
        aliases = [units for units in aliases if not any(unit.negated for unit in units)]
        lacking = any("lack" in unit.senses for units in aliases for unit in units)
        values = [position(unit) if dimension == "pick" else unit.senses.get(dimension)
                  for units in aliases if len(units) == 1 for unit in units]  # fmt: skip
        others = frozenset(filter(None, values)) if len(wanted) == 1 else frozenset()
        others |= {"lack"} if lacking else set()
        trait = Trait(
            cast,
            _subject(hop, record, cast, dimension),
            dimension,
            value,
            others,
            len(wanted) == 1 and "group" in hop.reasoning,
        )
        claims.append(Pointed(trait) if marked else trait)
    yield Requirement(cast, tuple(claims))


def _clue(words: Sequence[str]) -> tuple[str, str] | None:
    senses = senses_of(*words)
    return next(((name, senses[name]) for name in ("rel", *TRAITS, "pick") if name in senses), None)


def _first_clue(units: Iterable[Unit]) -> tuple[str, str] | None:
    clues = (_clue(unit.text.split()) for unit in units if unit.role == "cue" and "needs" not in unit.senses)
    return next(filter(None, clues), None)


def _words_for_clue(words: Sequence[str], record: Record) -> dict[Words, Senses]:
    """The clue's own words, and the aliases of the hop that it is the answer to."""
    forms = [word for word in words if not senses_of(word)]
    forms += [
        form
        for hop in record.puzzle.hops
        if hop.accepted and list(name_of(hop.accepted[0])) == words
        for form in hop.accepted
    ]
    return _own_phrases(forms, {"alias": "yes"}, lambda unit: bool(unit.trait))


def _link(hop: Hop, record: Record) -> Iterator[Requirement]:
    names = tuple(dict.fromkeys(name for form in hop.accepted if (name := name_of(form))))
    if not names or names[0] in _YES_OR_NO and hop.hop_type != "linguistic":
        return
    target = Entity(names, written=True)
    sources = [entity for entity in record.entities(hop) if entity.key != target.key]
    cast = record.cast([target, *sources])
    units = record.read(hop.reasoning or hop.question, cast)
    manners = {unit.senses["link"] for unit in units if "link" in unit.senses and not unit.quote}
    manner = next((manner for manner in _MANNERS if manner in manners), None)
    if manner is None and hop.hop_type != "linguistic":
        return
    used = [unit.entity for unit in units if unit.role == "entity" and unit.entity]
    if manner in ("remove", "swap"):
        used = sorted(used, key=lambda number: -len(cast.entities[number].key))[:1]
    words = [word for number in used for word in cast.entities[number].names[0]]
    clue = _clue(words) if words else _first_clue(unit for unit in units if "link" not in unit.senses or unit.quote)
    # A phrase is a clue if it is read for its meaning, as "set on fire" is, and several sources if for its sound.
    if len(words) > 1 and manner not in ("sound", "join"):
        clue = clue or _first_clue(_alone(" ".join(words)))
    if clue and len(words) > 1 and manner != "sound":
        used = []
    kept = list(dict.fromkeys(used))
    cast = record.cast([target, *(cast.entities[number] for number in kept)])
    if clue and not used:
        cast = replace(cast, phrases=_words_for_clue(words, record))
    numbers = tuple(kept.index(number) + 1 for number in dict.fromkeys(used))
    manner = "any" if manner in (None, "means") else manner
    yield Requirement(cast, (Link(cast, numbers, manner, 0, manner in ("sound", "join"), clue),))


def _punchline(hop: Hop, record: Record) -> Iterator[Requirement]:
    own = tuple(name for form in hop.accepted if (name := name_of(form)))
    base = record.empty_cast
    answers = tuple(dict.fromkeys((*own, *base.answers))) if set(own) & set(base.answers) else own
    named = record.entities(hop)
    units = record.read(hop.reasoning, record.cast(named))
    parts: list[Entity | tuple[str, str]] = []
    for unit in units:
        clue = _clue(unit.text.split()) if unit.role in ("entity", "cue") and "link" not in unit.senses else None
        if clue and unit.text not in base.shown:
            parts.append(clue)
        elif unit.role == "entity" and unit.entity is not None:
            parts.append(named[unit.entity])
    literal = any(unit.text.startswith("literal") for unit in units)
    if not parts and own:
        parts = [
            _clue([word]) or Entity(((word,),), False)
            for word in own[0]
            if len(own[0]) > 1 and (_clue([word]) or not senses_of(word))
        ]
    pieces = list(dict.fromkeys(part for part in parts if isinstance(part, Entity)))
    extras = [entity for entity in record.shown if all(entity.key != piece.key for piece in pieces)]
    cast = replace(record.cast([*pieces, *extras]), answers=answers)
    implied = tuple(
        Placed(cast, pieces.index(first), middle[1], (pieces.index(last),))
        for first, middle, last in zip(parts, parts[1:], parts[2:], strict=False)
        if isinstance(first, Entity) and isinstance(last, Entity) and isinstance(middle, tuple) and middle[0] == "rel"
    )
    clues = frozenset(part for part in parts if isinstance(part, tuple))
    yield Requirement(cast, (Punchline(cast, tuple(range(len(pieces))), clues, implied, literal),))


def _worded(hop: Hop, record: Record) -> Requirement:
    cast = record.cast(record.entities(hop))
    units = record.read(hop.reasoning or hop.question.replace("?", ""), cast)
    reference = tuple(meaning for _, meaning in content(units))
    answers = [
        frozenset(meaning for _, meaning in content(record.read(form, replace(cast, answers=()))))
        for form in hop.accepted
        if name_of(form) not in _YES_OR_NO
    ]
    if not any(answer and answer <= set(reference) for answer in answers) and hop.reasoning:
        answers.append(frozenset(reference))
    negative = bool(hop.reasoning) and any(unit.role == "not" or "lack" in unit.senses for unit in units)
    return Requirement(cast, (Worded(cast, tuple(filter(None, answers)), reference, reference, negative),))


def interpret(hop: Hop, record: Record) -> Requirement:
    if not hop.accepted:
        return _worded(hop, record)
    if hop.hop_type == "multihop":
        return next(_punchline(hop, record))
    readers = {"recognition": (_shown, _trait, _placed), "linguistic": (_link, _trait, _placed)}
    for reader in readers.get(hop.hop_type, (_placed, _trait, _link)):
        for requirement in reader(hop, record):
            if reader is _shown or requirement.fits(hop):
                return requirement
    return _worded(hop, record)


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
