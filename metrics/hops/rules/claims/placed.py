"""One thing stands in a relation to another: MAN is above BOARD."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from punsuite.metrics.hops.rules.cast import Cast
from punsuite.metrics.hops.rules.passage import Sentence, Stance
from punsuite.metrics.hops.rules.referents import (
    antecedent,
    noun_after,
    referent,
    subject_after,
    subject_before,
    subject_in_clause,
)
from punsuite.metrics.hops.rules.scope import is_nominal, series
from punsuite.metrics.hops.rules.tokens import stem
from punsuite.metrics.hops.rules.units import SPECIFIC, Unit, at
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


def arguments(units: Sequence[Unit], cue: int) -> tuple[int | None, int | None]:
    """The places of a relation's figure and ground."""
    unit = units[cue]
    noun = noun_after(units, cue + 1)
    if "use" in unit.senses and not unit.text.endswith(" of"):
        if noun is not None and units[noun].role in SPECIFIC:
            return noun, None
        before = subject_in_clause(units, cue)
        if at(units, cue - 1).text == "(":
            return subject_before(units, cue), None
        if before is not None and units[before].role in (*SPECIFIC, "pronoun"):
            return before, None
        after = subject_after(units, cue + 1)
        return (subject_before(units, cue) if after is None else after), None
    figure = subject_in_clause(units, cue)
    opening = figure is None or (units[figure].role == "scenery" and "needs" not in unit.senses)
    if opening and at(units, cue - 1).text not in ("(", "or"):
        rest = cue + 1 if noun is None else noun + 1
        inverted = at(units, rest).role in ("be", "verb", "person", "modal", "det") or at(units, rest).text in ",:"
        shares_subject = any(other.role in ("be", "verb") for other in units[:cue] if other.clause == unit.clause)
        after = subject_after(units, rest) if inverted and (figure is not None or not shares_subject) else None
        if after is not None and "relative" not in (at(units, cue - 1).role, at(units, cue - 2).role):
            return after, noun
    return (subject_before(units, cue) if figure is None else figure), noun


def _spells_out(units: Sequence[Unit]) -> bool:
    """A sum or list with a relation as a term ("day" + "after" + "tomorrow") gives the words, not their places."""
    return any(
        "rel" in unit.senses and at(units, place - 1).text in (("+", ",") if unit.named else ("+",))
        for place, unit in enumerate(units)
    )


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

    def _compare(self, said: str, cue: Unit) -> Stance | None:
        """The stance of a sentence which puts the figure in the relation `said` to the ground."""
        if said == self.relation or self.relation in IMPLIES.get(said, ()):
            return Stance.DENIES if cue.negated else Stance.STATES
        if cue.negated or cue.supposed or said in IMPLIES.get(self.relation, ()):
            return None
        opposite = OPPOSITE_RELATIONS[self.relation]
        if said == opposite or opposite in IMPLIES.get(said, ()) or {said, self.relation} == {"inside", "outside"}:
            return Stance.DENIES
        loose = any(word in cue.text for word in _LOOSE) or ("needs" in cue.senses and said != "inside")
        return Stance.DIFFERS if said in _EXCLUSIVE and not loose else None

    def _is_hedged(self, units: Sequence[Unit], cue: int, places: Sequence[int | None]) -> bool:
        said = units[cue].senses["rel"]
        members, alternatives = series(units, cue, lambda unit: "rel" in unit.senses and "needs" not in unit.senses)
        rivals = [other for other in members if other.senses["rel"] != said and not other.negated]
        if rivals and (alternatives or len(rivals) > 1):
            return True
        for place in places:
            if place is not None and units[place].role == "entity":
                members, alternatives = series(units, place, is_nominal)
                if alternatives and any(other.entity != units[place].entity for other in members):
                    return True
        return False

    def _read(self, sentence: Sentence, cue: int) -> tuple[Side | None, Stance] | None:
        """One relation's stance, with the side that it places if it says nothing of the other."""
        units, unit = sentence.units, sentence.units[cue]
        said = unit.senses["rel"]
        places = arguments(units, cue)
        subject, target = (referent(sentence, place) for place in places)
        first, second = self._side(subject), self._side(target)
        weak = "needs" in unit.senses
        if _spells_out(units):
            return None
        if (
            unit.supposed == "if"
            or self._is_hedged(units, cue, places)
            or unit.text in ("first", "second", "last")
            and at(units, cue + 1).text == ","
        ):
            return None
        if (weak and (target is None or second == "open" and target.role != "pronoun")) or first == second:
            return None
        if target is not None and target.negated and not unit.negated:
            return None
        unit = unit if subject is None or not subject.negated else Unit(unit.text, "cue", unit.senses, negated=True)
        sure = "open" not in (first, second)
        if first == "open" and second in _OTHER_SIDE and self._may_be(sentence, cue, _OTHER_SIDE[second]):
            if said == "around" and second == "ground" or said == "around" and not self._names(sentence, "ground"):
                return None
            first = _OTHER_SIDE[second]
        elif second == "open" and first in _OTHER_SIDE:
            other = _OTHER_SIDE[first]
            relational = "use" not in unit.senses and (first == "figure" or target is not None)
            if self._names(sentence, other) or (relational and said in _AXES and self._may_be(sentence, cue, other)):
                sure, second = target is not None and self._names(sentence, other), other
        side = first if first in _OTHER_SIDE else second
        if side not in _OTHER_SIDE:
            return None
        whole = first in _OTHER_SIDE and second in _OTHER_SIDE
        if whole and not self._names(sentence, "ground") and len(self.grounds) > 1 and self.relation == "between":
            return None
        stance = self._compare(said if first == "figure" or second == "ground" else OPPOSITE_RELATIONS[said], unit)
        if stance is None or (not whole and (weak or said not in _AXES or unit.negated or stance == Stance.DIFFERS)):
            return None
        if stance == Stance.DIFFERS and target is None and said != "beside" and said != "outside":
            return None
        if whole and stance == Stance.DENIES and not sure and "use" not in unit.senses and subject is None:
            stance = Stance.DIFFERS
        return (None if whole else side), stance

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
            for cue, unit in enumerate(sentence.units):
                found = self._read(sentence, cue) if "rel" in unit.senses and not unit.unasserted else None
                if found is None:
                    continue
                side, stance = found
                # "MAN is above a line" and "BOARD is below the line" state the claim only together.
                if side is not None:
                    halves[stance].add(side)
                if side is None or len(halves[stance]) == 2:
                    yield sentence.step, stance
