"""The clues, taken together, give the answer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from punsuite.metrics.hops.rules.cast import Cast
from punsuite.metrics.hops.rules.claims.link import is_misordered
from punsuite.metrics.hops.rules.passage import Claim, Sentence, Stance
from punsuite.metrics.hops.rules.referents import head_at
from punsuite.metrics.hops.rules.scope import is_nominal, series
from punsuite.metrics.hops.rules.sounds import may_sound_alike
from punsuite.metrics.hops.rules.tokens import singular
from punsuite.metrics.hops.rules.units import SPECIFIC, Unit, at, is_foreign

_IN_SEQUENCE = ("+", "plus", "followed by", "then", "and then")


def _is_one_guess_of_several(units: Sequence[Unit], answer: int) -> bool:
    members, alternatives = series(units, answer, is_nominal)
    rivals = [member for member in members if not (member.right or member.negated or member.role == "entity")]
    goes_on = at(units, answer + 1).role == "or" and not at(units, answer + 2).right
    return goes_on or (alternatives and bool(rivals)) or sum(rival.role != "word" for rival in rivals) > 2


@dataclass(frozen=True)
class Punchline:
    """`pieces` are the entities that the answer is made of, in its order, and `clues` the traits and relations in it.

    `implied` are claims that the answer itself makes, as "man overboard" puts MAN above BOARD. `literal` says that
    the picture acts the answer out.
    """

    cast: Cast
    pieces: tuple[int, ...]
    clues: frozenset[tuple[str, str]]
    implied: tuple[Claim, ...] = ()
    literal: bool = False

    def _signals(self, units: Sequence[Unit]) -> set[object]:
        """The distinct clues that these units bring up."""
        found: set[object] = set()
        summed = len(units) == 1 or any(unit.text in _IN_SEQUENCE for unit in units)
        for unit in units:
            if unit.role == "entity":
                found.add(unit.entity)
            elif unit.role in (*SPECIFIC, "word"):
                word = singular(unit.text)
                within = len(word) > 2 and any(word in key for key in self.cast.answer_keys)
                alike = any(may_sound_alike(word, self.cast.entities[piece].key) for piece in self.pieces)
                if word in self.cast.shown or within or (alike and (unit.role != "word" or summed)):
                    found.add(word)
            else:
                found |= self.clues & unit.senses.items()
        return found

    def _has_wrong_piece(self, units: Sequence[Unit]) -> bool:
        """As in "moon + fish = starfish"."""
        for place, unit in enumerate(units):
            if unit.text in _IN_SEQUENCE[:3]:
                pair = (at(units, place - 1), head_at(units, place + 1))
                wrong = [part for part in pair if is_foreign(part, self.cast) and not self._signals([part])]
                unexplained = any(len(part.text) > 2 for part in wrong) and any(part.role == "entity" for part in pair)
                if wrong and (self.cast.shown or unexplained):
                    return True
        return False

    def _is_misordered(self, units: Sequence[Unit]) -> bool:
        places = [place for place, unit in enumerate(units) if unit.role == "entity" and unit.entity in self.pieces]
        if len(places) != len(self.pieces) or len(places) < 2:
            return False
        joiners = [unit for unit in units[places[0] : places[-1]] if unit.role not in ("entity", "det", "label")]
        chained = all(unit.text in (*_IN_SEQUENCE, ",") for unit in joiners) and any(u.text != "," for u in joiners)
        return chained and is_misordered(units, self.pieces)

    def _is_misderived(self, sentence: Sentence) -> bool:
        denied = any(stance == Stance.DENIES for claim in self.implied for _, stance in claim.stances([sentence]))
        return denied or self._is_misordered(sentence.units) or self._has_wrong_piece(sentence.units)

    def _is_derived(self, units: Sequence[Unit], place: int, elsewhere: set[object]) -> bool:
        """Whether the sentence draws the answer at `place` from clues, its own or the reply's."""
        here = self._signals(units)
        links = any(not unit.senses.keys().isdisjoint(("link", "infers", "perceives")) for unit in units)
        defines = place <= 1 and at(units, place + 1).role == "be" and not links
        if defines:
            return len(here) >= max(2, len(self.pieces))
        enough = min(2, max(1, len(self.pieces) + len(self.clues)))
        arranged = any(unit.trait or ("rel" in unit.senses and "needs" not in unit.senses) for unit in units)
        joins = any(unit.senses.get("link") in ("join", "sound") for unit in units)
        strays = any(
            unit.role == "name" and is_foreign(unit, self.cast) and not self._signals([unit]) for unit in units
        )
        if len(here) >= enough or (here and (arranged or (joins and not strays))):
            return True
        # A record with no recognition hops does not say what is shown, so any two things may be the clues.
        things = sum(unit.role in SPECIFIC or "count" in unit.senses for unit in units[:place])
        if links and (len(here | elsewhere) >= enough or (not self.cast.shown and things + arranged > 1)):
            return True
        return self.literal and any(unit.text.startswith(("literal", "act")) for unit in units)

    def _stance(self, sentence: Sentence, place: int, elsewhere: set[object]) -> Stance | None:
        if sentence.units[place].unasserted or _is_one_guess_of_several(sentence.units, place):
            return None
        if sentence.units[place].negated or self._is_misderived(sentence):
            return Stance.DIFFERS
        return Stance.STATES if self._is_derived(sentence.units, place, elsewhere) else None

    def stances(self, passage: Sequence[Sentence]) -> Iterator[tuple[int, Stance]]:
        elsewhere = set().union(*(self._signals(sentence.units) for sentence in passage))
        for sentence in passage:
            for place, unit in enumerate(sentence.units):
                if unit.right and (stance := self._stance(sentence, place, elsewhere)):
                    yield sentence.step, stance
