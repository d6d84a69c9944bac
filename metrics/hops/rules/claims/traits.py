"""One thing has a trait: DEAL is large, CYCLE appears three times."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from punsuite.metrics.hops.rules.cast import Cast
from punsuite.metrics.hops.rules.passage import Sentence, Stance
from punsuite.metrics.hops.rules.referents import antecedent, bearer, noun_after, referent
from punsuite.metrics.hops.rules.scope import series
from punsuite.metrics.hops.rules.units import EDGE, SPECIFIC, Unit, at, is_foreign
from punsuite.metrics.hops.rules.vocabulary.layout import CLASHES, IMPLIES

_ONE_AT_A_TIME = ("count", "colour")
_OF_ANYTHING = ("count", "colour", "size", "place", "weight", "build")
_DEPICTIONS = ("icon", "emoji", "drawing", "object", "item", "one", "animal", "shape", "symbol", "illustration")
# Values that are also said of what a word should be, or becomes: "put in the right order".
_UNDONE = ("ordered", "intact", "sharp")
_PLAIN = (*_UNDONE, "level", "ordinary", "horizontal")
_WITHIN_A_COUNT = ("of", "or", "word", "letter", "pairs", "sets")
_COMPARED = {"big": "small", "small": "big", "tall": "short", "short": "long", "long": "short", "bold": "thin"}


def _counts_copies(units: Sequence[Unit], cue: int) -> bool:
    """Whether a number says how often something appears, as "five letters" does not."""
    if "times" in units[cue].senses:
        return True
    for unit in units[cue + 1 : cue + 6]:
        if "repeats" in unit.senses or unit.role == "entity" or unit.text in ("them", "identical"):
            return True
        if unit.text in ("words", "icons", "pictures", "images"):
            plural = any(other.role == "entity" and other.text.endswith("s") for other in units)
            return plural or any(other.text in ("all", "each", "both") for other in units[cue : cue + 8])
        if not (unit.is_modifier or "count" in unit.senses or unit.text in _WITHIN_A_COUNT):
            break
    stands_alone = at(units, cue + 1).role == "mark" and at(units, cue - 1).text != "of"
    is_total = len(units) == 1 or any("repeats" in unit.senses or unit.role == "be" for unit in units[:cue])
    return stands_alone and is_total


def _is_variant(first: str, second: str) -> bool:
    """Whether two words may be one word and what the picture did to its letters."""
    shorter, longer = sorted((first.replace(" ", ""), second), key=len)
    return len(shorter) >= len(longer) - 2 and all(shorter.count(char) <= longer.count(char) for char in shorter)


@dataclass(frozen=True)
class Trait:
    """`subject` is an entity of the cast, or None where the hop speaks of "the letters" or "the word".

    `others` are the values that the hop's aliases have. With `is_group`, all of the cast share the trait.
    """

    cast: Cast
    subject: int | None
    dimension: str
    value: str
    others: frozenset[str] = frozenset()
    is_group: bool = False

    def _is_subject(self, unit: Unit) -> bool:
        if unit.role == "answer":
            return False
        if self.subject is None:
            return unit.role != "thing" or not is_foreign(unit, self.cast)
        if unit.role == "entity":
            return unit.entity == self.subject or self.is_group
        respelled = self.dimension in ("order", "turn", "whole", "lack")
        key = self.cast.entities[self.subject].key
        piece = unit.text in key or len(unit.text) == 1
        return unit.role == "name" and respelled and (piece or _is_variant(unit.text, key))

    def _is_shown_beside(self, unit: Unit) -> bool:
        return unit.text.replace(" ", "") in self.cast.shown

    def _may_stand_for_subject(self, holder: Unit) -> bool:
        """Whether a generic noun, such as "the letters" or "the icon", can mean the subject."""
        pictured = self.subject is not None and not self.cast.entities[self.subject].written
        if "marker" in holder.senses or holder.text in ("background", "backdrop"):
            return False
        if holder.role in ("scenery", "vague"):
            whole_picture = self.dimension in ("turn", "order", "count", "clarity")
            return whole_picture or (pictured and holder.text in _DEPICTIONS)
        return not (pictured and holder.role == "label")

    def _is_topic(self, sentence: Sentence, cue: int) -> bool:
        """Whether the subject is what the reply is speaking of, as far as anything shows."""
        last = antecedent(sentence, cue)
        if last is None or self._is_subject(last):
            return True
        named = [unit for unit in (*sentence.earlier, *sentence.units) if unit.role in ("name", "entity")]
        if any(map(self._is_subject, named)):
            return last.role == "thing" or not self._is_shown_beside(last)
        return not any(is_foreign(unit, self.cast) for unit in named)

    def _about(self, sentence: Sentence, cue: int) -> Literal["surely", "likely", "other"]:
        """Whether the trait at `cue` is said of the subject."""
        holder = referent(sentence, bearer(sentence.units, cue)) or EDGE
        if at(sentence.units, cue + 1).role == "title":
            return "other"
        # Any noun may be red or large, but few are winged or triangular: those are said of the subject's parts.
        part = holder.role in ("thing", "vague") and "marker" not in holder.senses and not self._is_shown_beside(holder)
        if part and self.dimension not in _OF_ANYTHING and self.subject is not None and sentence.names(self.subject):
            return "likely"
        if holder.role in (*SPECIFIC, "answer"):
            return "surely" if self._is_subject(holder) else "other"
        if not self._may_stand_for_subject(holder):
            return "other"
        if self.subject is None:
            return "surely" if holder.role == "label" else "likely"
        last = antecedent(sentence, cue)
        if holder.role == "pronoun" and last is not None and self._is_subject(last):
            return "surely"
        return "likely" if self._is_topic(sentence, cue) else "other"

    def agrees(self, unit: Unit) -> bool:
        said = unit.senses.get(self.dimension)
        if "alias" in unit.senses or ("lack" in unit.senses and "lack" in self.others):
            return True
        return said is not None and (said in (self.value, *self.others) or self.value in IMPLIES.get(said, ()))

    def clashes(self, unit: Unit) -> bool:
        said = unit.senses.get(self.dimension)
        if said is None or self.agrees(unit):
            return False
        return self.dimension in _ONE_AT_A_TIME or any({said, self.value} <= group for group in CLASHES)

    def _of_rival(self, units: Sequence[Unit], cue: int, surely: bool) -> Stance | None:
        """The stance of giving the subject a trait that clashes with the required one."""
        unit = units[cue]
        said = unit.senses[self.dimension]
        if unit.negated:
            return Stance.STATES if said in _UNDONE else None
        clause = [other for other in units if other.clause == unit.clause]
        if unit.supposed == "as a rule" or any(other.text in ("empty", "blank") for other in clause):
            return None
        described = any(other.role == "be" for other in clause[: clause.index(unit)])
        changed = bool(unit.supposed) or any(other.role == "modal" or other.text == "put" for other in units[:cue])
        if said in _PLAIN and (changed or not described):
            return None
        return Stance.DENIES if surely and not changed else Stance.DIFFERS

    def _stance(self, sentence: Sentence, cue: int) -> Stance | None:
        units, unit = sentence.units, sentence.units[cue]
        in_rows = self.agrees(unit) and any(other.text in ("rows", "lines") for other in units[cue + 1 : cue + 3])
        if unit.unasserted or (self.dimension == "count" and not (in_rows or _counts_copies(units, cue))):
            return None
        members, alternatives = series(units, cue, lambda other: other.trait is not None)
        rivals = [other for other in members if not other.negated and not self.agrees(other)]
        if (alternatives and rivals) or sum(self.dimension in other.senses for other in rivals) > 1:
            return None
        about = self._about(sentence, cue)
        if about == "other":
            return self._compared(units, cue)
        if self.agrees(unit):
            only_supposed = unit.supposed == "if" and "link" not in unit.senses
            return Stance.DENIES if unit.negated else None if only_supposed else Stance.STATES
        clashes = self.clashes(unit) and not any(map(self.agrees, members))
        return self._of_rival(units, cue, about == "surely") if clashes else None

    def _compared(self, units: Sequence[Unit], cue: int) -> Stance | None:
        """As in "POND is smaller than FISH", which says that FISH is the big one."""
        other = noun_after(units, cue + 2) if at(units, cue + 1).text == "than" else None
        opposite = _COMPARED.get(units[cue].senses.get(self.dimension, ""))
        if other is None or opposite is None or units[cue].negated or not self._is_subject(units[other]):
            return None
        return Stance.STATES if opposite == self.value else Stance.DENIES

    def _is_written_out(self, units: Sequence[Unit]) -> bool:
        """As in "it reads CYCLE CYCLE CYCLE"."""
        if self.dimension != "count" or self.subject is None or any(u.negated or u.unasserted for u in units):
            return False
        entities = (unit.entity for unit in units if unit.text not in (",", "and"))
        longest = max((len(list(run)) for entity, run in groupby(entities) if entity == self.subject), default=0)
        return longest > 1 and str(longest) == self.value

    def stances(self, passage: Sequence[Sentence]) -> Iterator[tuple[int, Stance]]:
        for sentence in passage:
            if self._is_written_out(sentence.units):
                yield sentence.step, Stance.STATES
            for cue, unit in enumerate(sentence.units):
                if (self.dimension in unit.senses or self.agrees(unit)) and (stance := self._stance(sentence, cue)):
                    yield sentence.step, stance
