"""Of several copies or parts, the marked one has a trait: the arrow points to the smaller TALK."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from punsuite.metrics.hops.rules.claims.traits import Trait
from punsuite.metrics.hops.rules.passage import Sentence, Stance
from punsuite.metrics.hops.rules.referents import noun_after
from punsuite.metrics.hops.rules.scope import series
from punsuite.metrics.hops.rules.units import Unit, at, is_foreign


def _is_aside(units: Sequence[Unit], place: int) -> bool:
    """As in "First, ...", "after the first", "second to last" and "a small arrow"."""
    noun = at(units, noun_after(units, place + 1) or -1)
    opener = at(units, place + 1).text == "," and at(units, place - 1).role == "mark" and "pick" in units[place].senses
    before = at(units, place - 1 - (at(units, place - 1).role == "det"))
    landmark = before.senses.get("rel") in ("left", "right", "beside") and "use" not in before.senses
    counted = at(units, place + 1).text == "to" and "pick" in at(units, place + 2).senses
    return opener or landmark or counted or ("marker" in noun.senses and at(units, place + 1).role != "det")


def position(unit: Unit) -> str | None:
    return unit.senses.get("pick") or unit.senses.get("place")


@dataclass(frozen=True)
class Pointed:
    """A `trait` in the dimension `pick` is a position among the copies, which only a marker can single out."""

    trait: Trait

    def _value(self, unit: Unit) -> str | None:
        if self.trait.dimension == "pick":
            return position(unit) or self._position_of_letter(unit)
        return self.trait.value if self.trait.agrees(unit) else unit.senses.get(self.trait.dimension)

    def _position_of_letter(self, unit: Unit) -> str | None:
        """The arrow at the E of END is at its first letter."""
        subject = self.trait.subject
        word = "" if subject is None else self.trait.cast.entities[subject].key
        if unit.role != "name" or len(unit.text) != 1 or word.count(unit.text) != 1:
            return None
        return {0: "first", len(word) - 1: "last", len(word) // 2: "centre"}.get(word.index(unit.text))

    def _is_right(self, unit: Unit) -> bool:
        return self._value(unit) in (self.trait.value, *self.trait.others)

    def _marked(self, units: Sequence[Unit]) -> int | None:
        """The place of the value that the sentence ties to its marker."""
        markers = [place for place, unit in enumerate(units) if "marker" in unit.senses and not unit.unasserted]
        markers = [place for place in markers if at(units, place + 1).role != "answer"]
        values = [place for place, unit in enumerate(units) if self._value(unit) and not _is_aside(units, place)]
        if not markers or not values:
            return None
        # A verb is nearer to what is marked than the arrow is: "an arrow on the left points to the top one".
        for marker in sorted(markers, key=lambda place: (units[place].negated, units[place].role == "vague")):
            own = [place for place in values if units[place].clause == units[marker].clause]
            before, after = [place for place in own if place < marker], [place for place in own if place > marker]
            passive = units[marker].text.endswith(("ed", "ed out")) and at(units, marker - 1).role != "det"
            if before and (passive or not after):
                return before[0]
            if after:
                return after[0]
        return next((place for place in values if place > markers[0]), values[-1])

    def _of_marked(self, units: Sequence[Unit], place: int) -> Stance | None:
        unit = units[place]
        members, alternatives = series(units, place, lambda other: bool(self._value(other)))
        members = [other for other in members if alternatives or other.clause == unit.clause]
        rivals = [other for other in members if not other.negated and not self._is_right(other)]
        if unit.unasserted or (alternatives and (rivals or not self._is_right(unit))) or len(rivals) > 1:
            return None
        named = [other for other in units if other.role in ("name", "entity") and len(other.text) > 1]
        if named and self.trait.subject is not None and all(is_foreign(other, self.trait.cast) for other in named):
            return None
        markers = [other for other in units if "marker" in other.senses]
        # "The other one is bigger than the marked one" gives the marked one the opposite trait.
        compared = at(units, place + 1).text in ("than", "compared with", "compared to", "relative to") and not any(
            other in markers for other in units[:place]
        )
        inverted = compared or unit.negated or all(marker.negated for marker in markers)
        if self._is_right(unit):
            return Stance.DENIES if inverted else Stance.STATES
        if inverted or any(map(self._is_right, members)):
            return Stance.STATES if compared and self.trait.clashes(unit) else None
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
