"""Any other claim: the hop's answer, asserted of what its question is about."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from punsuite.metrics.hops.rules.cast import Cast
from punsuite.metrics.hops.rules.passage import Sentence, Stance
from punsuite.metrics.hops.rules.scope import is_nominal, series
from punsuite.metrics.hops.rules.tokens import singular, stem
from punsuite.metrics.hops.rules.units import Unit, is_foreign

_CONTENT = ("entity", "name", "thing", "word", "cue")


def meanings(units: Sequence[Unit]) -> dict[int, object]:
    """What each meaningful unit means, by its place. Inflections and listed synonyms are equal."""
    found: dict[int, object] = {}
    for place, unit in enumerate(units):
        if unit.role == "entity":
            found[place] = unit.entity
        elif "pick" in unit.senses:
            found[place] = unit.senses["pick"]
        elif unit.role == "cue" and (unit.trait or "rel" in unit.senses):
            found[place] = unit.trait or unit.senses["rel"]
        elif unit.role in _CONTENT or (unit.role == "verb" and len(unit.senses) == 1):
            found[place] = stem(unit.text.split()[0])
    return found


@dataclass(frozen=True)
class Worded:
    """A sentence needs every meaning of one of the `answers`, and some other meaning of the `reference`.

    `negative` says that the reference itself is negated.
    """

    cast: Cast
    answers: tuple[frozenset[object], ...]
    reference: tuple[object, ...]
    negative: bool = False

    def _is_turned_round(self, units: Sequence[Unit], said: Sequence[object]) -> bool:
        """As in "the dog chases the cat" for "the cat chases the dog"."""
        wanted = [meaning for meaning in dict.fromkeys(self.reference) if meaning in said]
        found = [meaning for meaning in dict.fromkeys(said) if meaning in wanted]
        swapped = len(wanted) >= 3 and found == [wanted[-1], *wanted[1:-1], wanted[0]]
        things = swapped and isinstance(wanted[0], int) and isinstance(wanted[-1], int)
        return things and not any(unit.text == "by" for unit in units)

    def _is_on_topic(self, units: Sequence[Unit], said: Sequence[object], answer: frozenset[object]) -> bool:
        topic = set(self.reference) - answer
        points = any(unit.role in ("pronoun", "label", "vague", "scenery") for unit in units)
        strangers = any(unit.role == "name" and is_foreign(unit, self.cast) for unit in units)
        return not topic or not topic.isdisjoint(said) or (points and not strangers)

    def _is_one_guess_of_several(self, units: Sequence[Unit], place: int) -> bool:
        members, alternatives = series(units, place, lambda unit: is_nominal(unit) or unit.trait is not None)
        rivals = [unit for unit in members if unit.role != "entity" and singular(unit.text) not in self.cast.known]
        return (alternatives and bool(rivals)) or len(rivals) > 2

    def _stance(self, units: Sequence[Unit]) -> Stance | None:
        asserted = {place: meaning for place, meaning in meanings(units).items() if not units[place].unasserted}
        said = list(asserted.values())
        answer = next((answer for answer in self.answers if answer <= set(said)), None)
        if answer is None or not self._is_on_topic(units, said, answer):
            return None
        places = [place for place, meaning in asserted.items() if meaning in answer]
        if any(self._is_one_guess_of_several(units, place) for place in places):
            return None
        negated = any(units[place].negated or "lack" in units[place].senses for place in places)
        negated = negated or (self.negative and any("lack" in unit.senses or unit.role == "not" for unit in units))
        if not self.negative and self._is_turned_round(units, said):
            return None if negated else Stance.DENIES
        return Stance.STATES if negated == self.negative else Stance.DIFFERS

    def stances(self, passage: Sequence[Sentence]) -> Iterator[tuple[int, Stance]]:
        for sentence in passage:
            if stance := self._stance(sentence.units):
                yield sentence.step, stance
