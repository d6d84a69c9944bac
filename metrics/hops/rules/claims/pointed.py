"""Of several copies or parts, the marked one has a trait: the arrow points to the smaller TALK."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from punsuite.metrics.hops.rules.claims.shown import is_foreign
from punsuite.metrics.hops.rules.claims.traits import Trait
from punsuite.metrics.hops.rules.passage import Sentence, Stance
from punsuite.metrics.hops.rules.scope import series
from punsuite.metrics.hops.rules.units import Unit, at

POSITIONS = ("pick", "place")


def position(unit: Unit) -> str | None:
    return unit.senses.get("pick") or unit.senses.get("place")


@dataclass(frozen=True)
class Pointed:
    """A `trait` in the dimension `pick` is a position among the copies, which only a marker can single out."""

    trait: Trait

    def _value(self, unit: Unit) -> str | None:
        if self.trait.dimension == "pick":
            return position(unit)
        return self.trait.value if self.trait.agrees(unit) else unit.senses.get(self.trait.dimension)

    def _is_right(self, unit: Unit) -> bool:
        return self._value(unit) in (self.trait.value, *self.trait.others)

    def _marked(self, units: Sequence[Unit]) -> int | None:
        """The place of the value that the sentence ties to its marker."""
        markers = [place for place, unit in enumerate(units) if "marker" in unit.senses and not unit.unasserted]
        markers = [place for place in markers if at(units, place + 1).role != "answer"]
        values = [
            place
            for place, unit in enumerate(units)
            if self._value(unit)
            if not (at(units, place + 1).text in ("arrow", ",") and at(units, place - 1).role != "det")
            if at(units, place + 1).text != "arrow"
        ]
        markers.sort(key=lambda place: (units[place].negated, units[place].text.startswith("arrow")))
        for marker in markers:
            own = [place for place in values if units[place].clause == units[marker].clause]
            after = [place for place in own if place > marker and at(units, place - 1).text != "than"]
            passive = units[marker].text.split()[0].endswith("ed") and at(units, marker - 1).role != "det"
            before = [place for place in own if place < marker]
            if before and (passive or not after):
                return before[-1] if units[before[-1]].senses.get("place") not in ("left", "top") else before[0]
            if after:
                return after[0]
        if not markers:
            return None
        later = [place for place in values if place > markers[0]]
        return later[0] if later else values[-1] if values else None

    def _of_marked(self, units: Sequence[Unit], place: int) -> Stance | None:
        unit = units[place]
        members, alternatives = series(units, place, lambda other: bool(self._value(other)))
        rivals = [other for other in members if not other.negated and not self._is_right(other)]
        if unit.unasserted or (alternatives and (rivals or not self._is_right(unit))) or len(rivals) > 1:
            return None
        cast, subject = self.trait.cast, self.trait.subject
        named = [other for other in units if other.role in ("name", "entity") and len(other.text) > 1]
        if named and subject is not None and all(is_foreign(other, cast) for other in named):
            return None
        unmarked = all(other.negated for other in units if "marker" in other.senses)
        if self._is_right(unit):
            return Stance.DENIES if unit.negated or unmarked else Stance.STATES
        if unit.negated or unmarked or any(self._is_right(other) for other in members):
            return None
        return Stance.DENIES if self.trait.dimension == "pick" or self.trait.clashes(unit) else None

    def stances(self, passage: Sequence[Sentence]) -> Iterator[tuple[int, Stance]]:
        found = [(sentence, self._marked(sentence.units)) for sentence in passage]
        marked = [(sentence, place) for sentence, place in found if place is not None]
        for sentence, place in marked:
            if stance := self._of_marked(sentence.units, place):
                yield sentence.step, stance
        if marked or self.trait.dimension == "pick":
            return
        # Both sizes are in the picture, so a reply that names both and no marker has not chosen.
        said = {self._is_right(unit) for sentence in passage for unit in sentence.units
                if self._value(unit) and not unit.negated}  # fmt: skip
        unmarked = list(self.trait.stances(passage))
        if len(said) < 2 or len({stance == Stance.STATES for _, stance in unmarked}) < 2 and len(passage) > 1:
            yield from unmarked
