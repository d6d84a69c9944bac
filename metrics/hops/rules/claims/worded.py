"""Any other claim: the hop's answer, asserted of what its question is about."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from punsuite.metrics.hops.rules.cast import Cast
from punsuite.metrics.hops.rules.claims.shown import is_foreign
from punsuite.metrics.hops.rules.passage import Sentence, Stance
from punsuite.metrics.hops.rules.scope import is_nominal, series
from punsuite.metrics.hops.rules.tokens import stem
from punsuite.metrics.hops.rules.units import Unit

_CONTENT = ("entity", "name", "thing", "word", "cue")


def content(units: Sequence[Unit]) -> list[tuple[int, object]]:
    """What each meaningful unit means, with its place. Inflections and listed synonyms are equal."""
    found: list[tuple[int, object]] = []
    for place, unit in enumerate(units):
        if unit.role == "entity":
            found.append((place, unit.entity))
        elif unit.role == "cue" and (unit.trait or "rel" in unit.senses):
            found.append((place, unit.trait or unit.senses["rel"]))
        elif unit.role in _CONTENT or (unit.role == "verb" and len(unit.senses) == 1):
            found.extend((place, stem(word)) for word in unit.text.split()[:1])
    return found


@dataclass(frozen=True)
class Worded:
    """A sentence needs all of one of the `answers`, and some of the `topic`: the reference's other meanings in order.

    `negative` says that the reference itself is negated.
    """

    cast: Cast
    answers: tuple[frozenset[object], ...]
    topic: tuple[object, ...]
    reference: tuple[object, ...]
    negative: bool = False

    def _is_turned_round(self, units: Sequence[Unit], said: Sequence[object]) -> bool:
        """As in "the dog chases the cat" for "the cat chases the dog"."""
        wanted = [meaning for meaning in dict.fromkeys(self.reference) if meaning in said]
        found = [meaning for meaning in dict.fromkeys(said) if meaning in wanted]
        swapped = len(wanted) >= 3 and found == [wanted[-1], *wanted[1:-1], wanted[0]]
        things = swapped and isinstance(wanted[0], int) and isinstance(wanted[-1], int)
        return things and not any(unit.text == "by" for unit in units)

    def _stance(self, sentence: Sentence) -> Stance | None:
        units = sentence.units
        meanings = [(place, meaning) for place, meaning in content(units) if not units[place].unasserted]
        said = [meaning for _, meaning in meanings]
        answer = next((answer for answer in self.answers if answer <= set(said)), None)
        if answer is None:
            return None
        topic = set(self.topic) - answer
        points = any(unit.role in ("pronoun", "label", "vague", "scenery") for unit in units)
        strangers = any(unit.role == "name" and is_foreign(unit, self.cast) for unit in units)
        if topic and topic.isdisjoint(said) and (strangers or not points):
            return None
        places = [place for place, meaning in meanings if meaning in answer]
        for place in places:
            members, alternatives = series(units, place, lambda unit: is_nominal(unit) or unit.trait is not None)
            rivals = [
                m for m in members if is_foreign(m, self.cast) or m.role == "cue" and m.text not in self.cast.known
            ]
            if (alternatives and rivals) or len(rivals) > 2:
                return None
        negated = any(units[place].negated or "lack" in units[place].senses for place in places)
        negated = negated or (self.negative and any("lack" in unit.senses or unit.role == "not" for unit in units))
        if self._is_turned_round(units, said):
            return None if negated else Stance.DENIES
        return Stance.STATES if negated == self.negative else Stance.DIFFERS

    def stances(self, passage: Sequence[Sentence]) -> Iterator[tuple[int, Stance]]:
        for sentence in passage:
            if stance := self._stance(sentence):
                yield sentence.step, stance
