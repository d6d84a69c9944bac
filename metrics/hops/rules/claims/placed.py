"""One thing stands in a relation to another: MAN is above BOARD."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from punsuite.metrics.hops.rules.cast import Cast
from punsuite.metrics.hops.rules.passage import Sentence, Stance
from punsuite.metrics.hops.rules.referents import antecedent, arguments, noun_after, referent, subject_before
from punsuite.metrics.hops.rules.scope import is_nominal, series
from punsuite.metrics.hops.rules.tokens import stem
from punsuite.metrics.hops.rules.units import Unit, at
from punsuite.metrics.hops.rules.vocabulary.layout import IMPLIES, OPPOSITE_RELATIONS

Side = Literal["figure", "ground", "open", "other"]
_OTHER_SIDE: dict[Side, Side] = {"figure": "ground", "ground": "figure"}
_AXES = ("above", "below", "left", "right", "behind", "front")
_EXCLUSIVE = ("above", "below", "inside", "around", "outside", "beside", "left", "right", "between", "flanking")
# These tell the order of reading or mere nearness, which any layout may also have.
_LOOSE = (
    "before", "after", "follow", "preced", "then", "plus", "+", "first", "second", "last", "near", "close", "adjacent",
    "out of", "comes next", "ahead", "prior",
)  # fmt: skip


def _spells_out(units: Sequence[Unit]) -> bool:
    """A sum or list with a relation as a term ("day" + "after" + "tomorrow") gives the words, not their places."""
    return any(
        "rel" in unit.senses and at(units, place - 1).text in (("+", ",") if unit.named else ("+",))
        for place, unit in enumerate(units)
    )


def _is_asserted(units: Sequence[Unit], cue: int, target: Unit | None) -> bool:
    unit = units[cue]
    opener = unit.role == "adjective" and at(units, cue + 1).text == ","
    groundless = "needs" in unit.senses and (target is None or target.role in ("label", "aspect"))
    excluded = target is not None and target.negated and not unit.negated
    return not (unit.unasserted or unit.supposed == "if" or opener or groundless or excluded)


@dataclass(frozen=True)
class Placed:
    """`figure` is an entity of the cast, and `grounds` are one entity or, for "between", two."""

    cast: Cast
    figure: int
    relation: str
    grounds: tuple[int, ...]

    def _side(self, unit: Unit | None) -> Side:
        if unit is None or unit.role in ("pronoun", "label", "aspect") or unit.text in ("one", "other"):
            return "open"
        if unit.role == "name" and self.relation == "inside" and unit.text in self.cast.entities[self.grounds[0]].key:
            return "ground"
        if unit.role != "entity":
            return "other"
        return "figure" if unit.entity == self.figure else "ground" if unit.entity in self.grounds else "other"

    def _names(self, sentence: Sentence, side: Side) -> bool:
        return sentence.names(self.figure) if side == "figure" else all(map(sentence.names, self.grounds))

    def _may_be(self, sentence: Sentence, cue: int, side: Side) -> bool:
        """Whether a pronoun, or a term left unsaid, can be taken for that side."""
        if self._names(sentence, side):
            return True
        last = antecedent(sentence, cue)
        strangers = any(unit.role == "name" for unit in (*sentence.earlier, *sentence.units))
        return not strangers and (last is None or last.role == "entity")

    def _compare(self, said: str, cue: Unit, negated: bool) -> Stance | None:
        """The stance of a sentence which puts the figure in the relation `said` to the ground."""
        if said == self.relation or self.relation in IMPLIES.get(said, ()):
            return Stance.DENIES if negated else Stance.STATES
        if negated or cue.supposed or said in IMPLIES.get(self.relation, ()):
            return None
        opposite = OPPOSITE_RELATIONS[self.relation]
        if said == opposite or opposite in IMPLIES.get(said, ()) or {said, self.relation} == {"inside", "outside"}:
            return Stance.DENIES
        loose = any(word in cue.text for word in _LOOSE) or ("needs" in cue.senses and said != "inside")
        return Stance.DIFFERS if said in _EXCLUSIVE and not loose else None

    def _is_hedged(self, units: Sequence[Unit], cue: int, places: Sequence[int | None]) -> bool:
        said = units[cue].senses["rel"]
        members, alternatives = series(units, cue, lambda unit: "rel" in unit.senses and "needs" not in unit.senses)
        rivals = [other for other in members if other.senses.get("rel") != said and not other.negated]
        if rivals and (alternatives or len(rivals) > 1):
            return True
        for place in places:
            if place is not None and units[place].role == "entity":
                members, alternatives = series(units, place, is_nominal)
                if alternatives and any(other.entity != units[place].entity for other in members):
                    return True
        return False

    def _sides(self, sentence: Sentence, cue: int, subject: Unit | None, target: Unit | None) -> tuple[Side, Side]:
        """The sides of a relation's two terms, with an open one taken for the side that the other leaves."""
        senses = sentence.units[cue].senses
        first, second = self._side(subject), self._side(target)
        if first == "open" and second in _OTHER_SIDE and self._may_be(sentence, cue, _OTHER_SIDE[second]):
            # In "it contains a box", "it" is as likely the picture.
            of_picture = senses["rel"] == "around" and (second == "ground" or not self._names(sentence, "ground"))
            return ("other" if of_picture else _OTHER_SIDE[second]), second
        if second == "open" and first in _OTHER_SIDE:
            other = _OTHER_SIDE[first]
            relational = "use" not in senses and senses["rel"] in _AXES and (first == "figure" or target is not None)
            if self._names(sentence, other) or (relational and self._may_be(sentence, cue, other)):
                return first, other
        return first, second

    def _read(self, sentence: Sentence, cue: int) -> tuple[Side | None, Stance] | None:
        """One relation's stance, with the side that it places if it says nothing of the other."""
        units, unit = sentence.units, sentence.units[cue]
        places = arguments(units, cue)
        subject, target = (referent(sentence, place) for place in places)
        if not _is_asserted(units, cue, target) or self._is_hedged(units, cue, places):
            return None
        first, second = self._sides(sentence, cue, subject, target)
        placed = [side for side in (first, second) if side in _OTHER_SIDE]
        if not placed or first == second or (self.relation == "between" and not self._names(sentence, "ground")):
            return None
        said, negated = unit.senses["rel"], unit.negated or (subject is not None and subject.negated)
        as_required = first == "figure" or second == "ground"
        stance = self._compare(said if as_required else OPPOSITE_RELATIONS[said], unit, negated)
        if len(placed) == 1:
            telling = said in _AXES and "needs" not in unit.senses and not negated
            return (placed[0], stance) if telling and stance in (Stance.STATES, Stance.DENIES) and stance else None
        if stance == Stance.DIFFERS and target is None and said not in ("beside", "outside"):
            return None
        return (None, stance) if stance else None

    def _made_a_verb(self, sentence: Sentence) -> Iterator[Stance]:
        """As in "JACK is boxed in"."""
        ground = self.cast.entities[self.grounds[0]]
        stems = {stem(name[-1]) for name in (*ground.names, *ground.synonyms)}
        for place, unit in enumerate(sentence.units):
            verb = unit.text.split()[0]
            if self.relation == "inside" and verb.endswith("ed") and stem(verb) in stems and not unit.unasserted:
                nouns = (noun_after(sentence.units, place + 1), subject_before(sentence.units, place))
                if any(self._side(referent(sentence, noun)) == "figure" for noun in nouns):
                    yield Stance.DENIES if unit.negated else Stance.STATES

    def _on_both_sides(self, sentence: Sentence) -> bool:
        """As in "LINES is written above and below READING"."""
        units = sentence.units
        for cue, unit in enumerate(units):
            other = at(units, cue - 2).senses.get("rel")
            paired = (
                at(units, cue - 1).role == "and"
                and other in _AXES
                and unit.senses.get("rel") == OPPOSITE_RELATIONS[other]
            )
            if paired and not (unit.negated or unit.unasserted):
                sides = (subject_before(units, cue), noun_after(units, cue + 1))
                first, second = (self._side(referent(sentence, place)) for place in sides)
                return self.relation == "between" and first == "ground" and second in ("figure", "open")
        return False

    def stances(self, passage: Sequence[Sentence]) -> Iterator[tuple[int, Stance]]:
        halves: dict[Stance, set[Side]] = {Stance.STATES: set(), Stance.DENIES: set()}
        for sentence in passage:
            yield from ((sentence.step, stance) for stance in self._made_a_verb(sentence))
            if self._on_both_sides(sentence):
                yield sentence.step, Stance.STATES
                continue
            cues = (
                []
                if _spells_out(sentence.units)
                else [place for place, u in enumerate(sentence.units) if "rel" in u.senses]
            )
            for side, stance in filter(None, (self._read(sentence, cue) for cue in cues)):
                # "MAN is above a line" and "BOARD is below the line" state the claim only together.
                if side is not None:
                    halves[stance].add(side)
                if side is None or len(halves[stance]) == 2:
                    yield sentence.step, stance
