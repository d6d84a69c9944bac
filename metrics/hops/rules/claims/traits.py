"""One thing has a trait: DEAL is large, CYCLE appears three times."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from punsuite.metrics.hops.rules.cast import Cast
from punsuite.metrics.hops.rules.claims.shown import is_foreign
from punsuite.metrics.hops.rules.passage import Sentence, Stance
from punsuite.metrics.hops.rules.referents import (
    antecedent,
    noun_after,
    referent,
    subject_after,
    subject_before,
    subject_in_clause,
)
from punsuite.metrics.hops.rules.scope import series
from punsuite.metrics.hops.rules.units import SPECIFIC, Unit, at
from punsuite.metrics.hops.rules.vocabulary.layout import CLASHES, IMPLIES

_ONE_AT_A_TIME = ("count", "colour")
_OF_ANYTHING = ("count", "colour", "size", "place", "weight", "build")
_DEPICTIONS = (
    "icon",
    "emoji",
    "drawing",
    "object",
    "item",
    "one",
    "animal",
    "shape",
    "symbol",
    "illustration",
    "figure",
)
_PLAIN = ("level", "ordered", "intact", "sharp", "ordinary", "horizontal")
_COMPARED = {"big": "small", "small": "big", "tall": "short", "short": "long", "long": "short", "bold": "thin"}


def bearer(units: Sequence[Unit], cue: int) -> int | None:
    """The place of what the trait is said of."""
    unit = units[cue]
    noun = noun_after(units, cue + 1)
    of_frame = "place" in unit.senses and noun is not None and units[noun].role in ("thing", "vague")
    of_frame = of_frame or (noun is not None and "count" in unit.senses and units[noun].text == "lines")
    if of_frame or ("lack" in unit.senses and at(units, cue - 1).role == "be"):
        noun = None
    if noun is not None and not unit.text.endswith((" of", " to")) or "count" in unit.senses or "mark" in unit.senses:
        attributive = at(units, cue + 1).role != "det" or at(units, cue - 1).role != "be"
        if noun is not None and attributive and units[noun].role in (*SPECIFIC, "scenery", "answer"):
            return noun
        if noun is not None and units[noun].role == "vague" and "count" not in unit.senses:
            return noun
    if noun is not None and unit.text.endswith(" of") and "place" in unit.senses:
        if units[noun].role in ("name", "entity"):
            return noun
    elif noun is not None and unit.text.endswith(" of") and units[noun].role in SPECIFIC:
        return noun
    before = subject_in_clause(units, cue)
    if before is not None and units[before].role in (*SPECIFIC, "pronoun", "answer"):
        return before
    earlier = subject_before(units, cue)
    after = subject_after(units, cue + 1 if noun is None else noun + 1)
    if before is None and earlier is not None and units[earlier].role in SPECIFIC and (noun is None or after is None):
        return earlier
    if after is not None and units[after].role != "thing":
        return after
    if before is not None and units[before].role == "scenery" and noun is not None:
        return noun
    return next((place for place in (before, earlier, noun) if place is not None), None)


def _counts_copies(units: Sequence[Unit], cue: int) -> bool:
    """Whether a number says how often something appears, as "five letters" does not."""
    if "times" in units[cue].senses:
        return True
    for unit in units[cue + 1 : cue + 6]:
        if "repeats" in unit.senses or unit.role == "entity" or unit.text in ("them", "identical"):
            return True
        if unit.text in ("words", "icons", "pictures", "images"):
            return any(other.role == "entity" and other.text.endswith("s") for other in units) or any(
                other.text in ("all", "each", "both") for other in units[cue : cue + 8]
            )
        if not (
            unit.is_modifier or unit.text in ("of", "or", "word", "letter", "pairs", "sets") or "count" in unit.senses
        ):
            break
    ends = at(units, cue + 1).role == "mark"
    return (
        ends
        and at(units, cue - 1).text != "of"
        and (len(units) == 1 or any("repeats" in unit.senses or unit.role == "be" for unit in units[:cue]))
    )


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
        return (
            unit.role == "name"
            and respelled
            and (_is_variant(unit.text, key) or unit.text in key or len(unit.text) == 1)
        )

    def _is_about_subject(self, sentence: Sentence, cue: int) -> bool | None:
        """True if the subject is named, None if it is only likely to be meant."""
        holder = referent(sentence, bearer(sentence.units, cue))
        # Any noun may be red or large, but few are winged or triangular: those are said of the subject's parts.
        part = holder is not None and holder.role in ("thing", "vague") and "marker" not in holder.senses
        if part and self.dimension not in _OF_ANYTHING and self.subject is not None and sentence.names(self.subject):
            return False if holder is not None and is_rival(holder, self.cast) else None
        if holder is not None and holder.role in (*SPECIFIC, "answer"):
            return self._is_subject(holder)
        if holder is not None and "marker" in holder.senses:
            return False
        pictured = self.subject is not None and not self.cast.entities[self.subject].written
        depicts = holder is not None and pictured and holder.text in _DEPICTIONS
        if holder is not None and holder.role in ("scenery", "vague") and not depicts:
            turned = self.dimension in ("turn", "order", "count", "clarity")
            return None if turned and holder.text != "background" else False
        if holder is not None and (holder.text in ("background", "backdrop") or pictured and holder.role == "label"):
            return False
        if self.subject is None:
            return True if holder is not None and holder.role == "label" else None
        last = antecedent(sentence, cue)
        if last is not None and self._is_subject(last):
            return True if holder is not None and holder.role == "pronoun" else None
        strangers = [unit for unit in (*sentence.earlier, *sentence.units) if unit.role in ("name", "entity")]
        if any(map(self._is_subject, strangers)):
            return None if last is None or last.role == "thing" or not is_rival(last, self.cast) else False
        return False if any(is_foreign(unit, self.cast) for unit in strangers) and last is not None else None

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

    def _stance(self, sentence: Sentence, cue: int) -> Stance | None:
        units, unit = sentence.units, sentence.units[cue]
        in_rows = self.agrees(unit) and any(other.text in ("rows", "lines") for other in units[cue + 1 : cue + 3])
        if self.dimension == "count" and not (in_rows or _counts_copies(units, cue)):
            return None
        members, alternatives = series(units, cue, lambda other: other.trait is not None)
        rivals = [other for other in members if not other.negated and not self.agrees(other)]
        if (alternatives and rivals) or sum(self.dimension in other.senses for other in rivals) > 1:
            return None
        about = at(units, cue + 1).role != "title" and self._is_about_subject(sentence, cue)
        if about is False:
            return self._compared(units, cue)
        if self.agrees(unit):
            if unit.negated:
                return Stance.DENIES
            return None if unit.supposed == "if" and "link" not in unit.senses else Stance.STATES
        if unit.negated:
            undone = unit.senses[self.dimension] in _PLAIN[1:4]
            return Stance.STATES if undone and self.clashes(unit) else None
        elsewhere = any(other.text in ("empty", "blank") and other.clause == unit.clause for other in units)
        if elsewhere or unit.supposed == "as a rule":
            return None
        described = any(other.role == "be" and other.clause == unit.clause for other in units[:cue])
        undone = unit.supposed or any(other.role == "modal" or other.text == "put" for other in units[:cue])
        plain = unit.senses[self.dimension] in _PLAIN
        if not self.clashes(unit) or any(map(self.agrees, members)) or (plain and (undone or not described)):
            return None
        return (
            Stance.DENIES
            if about and not plain and not undone or about and described and not undone
            else Stance.DIFFERS
        )

    def _compared(self, units: Sequence[Unit], cue: int) -> Stance | None:
        """As in "POND is smaller than FISH", which says that FISH is the big one."""
        other = noun_after(units, cue + 2) if at(units, cue + 1).text == "than" else None
        opposite = _COMPARED.get(units[cue].senses.get(self.dimension, ""))
        if other is None or opposite is None or units[cue].negated or not self._is_subject(units[other]):
            return None
        return Stance.STATES if opposite == self.value else Stance.DENIES

    def _written_out(self, units: Sequence[Unit]) -> bool:
        """As in "it reads CYCLE CYCLE CYCLE"."""
        row = [unit for unit in units if unit.text not in (",", "and")]
        places = [place for place, unit in enumerate(row) if unit.role == "entity" and unit.entity == self.subject]
        runs = [sum(1 for step in range(len(places) - start) if places[start + step] == places[start] + step)
                for start in range(len(places))]  # fmt: skip
        return self.dimension == "count" and self.value != "1" and str(max(runs, default=0)) == self.value

    def stances(self, passage: Sequence[Sentence]) -> Iterator[tuple[int, Stance]]:
        for sentence in passage:
            if self._written_out(sentence.units) and not any(u.negated or u.unasserted for u in sentence.units):
                yield sentence.step, Stance.STATES
            for cue, unit in enumerate(sentence.units):
                if (
                    (self.dimension in unit.senses or self.agrees(unit))
                    and not unit.unasserted
                    and (stance := self._stance(sentence, cue))
                ):
                    yield sentence.step, stance


def is_rival(unit: Unit, cast: Cast) -> bool:
    """Whether it is another of the things in the picture."""
    return unit.text.replace(" ", "") in cast.shown
