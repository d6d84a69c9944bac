"""Some words lead to another: pear sounds like pair, GESG rearranges to EGGS."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from punsuite.metrics.hops.rules.cast import Cast
from punsuite.metrics.hops.rules.claims.shown import is_foreign
from punsuite.metrics.hops.rules.passage import Sentence, Stance
from punsuite.metrics.hops.rules.referents import antecedent, noun_after
from punsuite.metrics.hops.rules.scope import is_nominal, series
from punsuite.metrics.hops.rules.units import GENERIC, Unit, at
from punsuite.metrics.hops.rules.vocabulary.layout import IMPLIES

# An operation on letters has to be named, or shown by giving the letters before and after.
_OPERATIONS = ("anagram", "reverse", "remove", "swap", "fill")
_REACH = 14


def in_order(units: Sequence[Unit], sources: Sequence[int]) -> bool | None:
    """Whether the sources are joined in their order. None where the sentence lacks one, or gives no order."""
    places = [place for place, unit in enumerate(units) if unit.role == "entity" and unit.entity in sources]
    said = [units[place].entity for place in places]
    if set(said) != set(sources):
        return None
    wanted = list(dict.fromkeys(sources))
    if len(wanted) == 2:
        first = next(index for index in range(1, len(said)) if said[index] != said[index - 1])
        between = units[places[first - 1] + 1 : places[first]]
        adds = at(units, places[first - 1] - 1).text.startswith("add") or any(
            unit.text.startswith(("add", "append", "attach")) for unit in units[: places[first - 1]][-3:]
        )
        if any(unit.senses.get("rel") == "right" and "use" not in unit.senses for unit in between):
            return said[first] == wanted[0]
        if adds and any(unit.text in ("to", "onto") for unit in between):
            return True
    remaining = iter(said)
    return all(source in remaining for source in wanted)


@dataclass(frozen=True)
class Link:
    """`sources` and `target` are entities of the cast. With `ordered`, the sources are read one after another.

    A `clue` is a trait or a relation that may stand as the source, in any words: "crossed out" stands for "less".
    """

    cast: Cast
    sources: tuple[int, ...]
    manner: str
    target: int
    ordered: bool = True
    clue: tuple[str, str] | None = None

    def _names_sources(self, units: Sequence[Unit]) -> bool:
        named = {unit.entity for unit in units if unit.role == "entity" and not unit.unasserted}
        return bool(self.sources) and named >= set(self.sources) or any(map(self._is_clue, units))

    def _is_clue(self, unit: Unit) -> bool:
        if self.clue is None:
            return False
        said = unit.senses.get(self.clue[0], "")
        return said == self.clue[1] or self.clue[1] in IMPLIES.get(said, ()) or "alias" in unit.senses

    def _points_back(self, sentence: Sentence, target: int, manners: set[str]) -> bool:
        """Whether a sentence that does not name the sources is about them all the same: "It sounds like night"."""
        units = sentence.units
        joined = {at(units, target - 1).text, at(units, target + 1).text} & {"+", "plus", "and", ","}
        is_input = joined and any(unit.role == "answer" for unit in units[target + 1 :])
        is_input = is_input and not any(unit.senses.get("link") == self.manner != "any" for unit in units[:target])
        if is_input or (units[target].role == "answer" and units[target].entity != self.target):
            return False
        if self.clue and any(self.clue[0] in unit.senses for unit in units):
            return False
        near = [unit for place, unit in enumerate(units) if place < target or unit.clause == units[target].clause]
        strangers = [unit for unit in near if unit.role == "name" and is_foreign(unit, self.cast) and not unit.negated]
        strangers += [unit for unit in units[:target] if self._stands_alone(units, unit)]
        if strangers and self.manner not in _OPERATIONS:
            return False
        if not self.sources:
            return not self.clue or any(map(self._is_clue, sentence.earlier))
        said_how = self.manner in manners and self.manner != "any"
        if all(map(sentence.names, self.sources)) or any(map(self._is_clue, sentence.earlier)):
            last = antecedent(sentence, target)
            return len(self.sources) > 1 or last is None or last.entity in self.sources or said_how
        met = any(is_foreign(unit, self.cast) and unit.role == "name" for unit in sentence.earlier)
        points = any(unit.role in ("pronoun", "label", "vague", "aspect") or "pointer" in unit.senses for unit in units)
        return said_how and not met and (points or "join" in manners or self.manner in _OPERATIONS)

    def _stands_alone(self, units: Sequence[Unit], unit: Unit) -> bool:
        """An unknown word where a source should be: "wasp plus leaf", "bear sounds like pair"."""
        place = next(index for index, other in enumerate(units) if other is unit)
        following = at(units, place + 1)
        joined = (
            "link" in following.senses
            or following.role in ("and", "be")
            or at(units, place - 1).text in ("+", "plus", "followed by")
        )
        return joined and is_foreign(unit, self.cast)

    def _is_glossed(self, units: Sequence[Unit], target: int) -> bool:
        """As in "pear (pair)" and "the pear is 'pair'"."""
        before = [unit for unit in units[max(0, target - 4) : target] if unit.role not in ("adverb", "det", "label")]
        joiner = before[-1] if before else None
        if joiner is None or not (joiner.text in ("(", ":", "—", "for", "/", "as", "or") or joiner.role == "be"):
            return False
        source = next((unit for unit in reversed(before[:-1]) if unit.role not in ("mark", "relative")), None)
        return source is not None and source.role == "entity" and source.entity in self.sources

    def _is_equated(self, units: Sequence[Unit], target: int) -> bool:
        """Whether a verb that is no listed link ties the source to the target. A likeness of sound must be said."""
        verbs = [unit for unit in units if unit.role in ("be", "verb") and "perceives" not in unit.senses]
        before = [unit for unit in units[:target] if unit.role not in ("det", "adverb", *GENERIC)]
        between = len(before) > 1 and before[-1].role == "word" and before[-2].entity in self.sources
        if self.manner == "any":
            return between or any(verb.role == "be" or units[target].named for verb in verbs)
        return self.manner in _OPERATIONS and units[target].named and bool(verbs)

    def _stance(self, sentence: Sentence, target: int) -> Stance | None:
        units, unit = sentence.units, sentence.units[target]
        near = units[max(0, target - _REACH) : target + _REACH]
        links = [other for other in near if "link" in other.senses and not other.unasserted]
        manners = {other.senses["link"] for other in links if not other.negated or other.clause == unit.clause}
        if any("infers" in other.senses for other in units[:target]) and len(self.sources) > 1:
            manners.add("any")
        named = self._names_sources(units)
        recalled = self.manner in _OPERATIONS and bool(self.sources) and all(map(sentence.names, self.sources))
        equated = (named or recalled) and self._is_equated(units, target)
        if not (manners or equated or self._is_glossed(units, target)) or not (
            named or self._points_back(sentence, target, manners)
        ):
            return None
        members, alternatives = series(units, target, is_nominal)
        foreign = [member for member in members if is_foreign(member, self.cast) and not member.negated]
        guessed = alternatives and any(
            m.entity is None and not m.negated or m.role == "answer" and not m.right for m in members
        )
        if guessed or len(foreign) > 1:
            return None
        said = manners & set(_OPERATIONS)
        if self.manner in _OPERATIONS and self.manner not in said:
            if said & {"anagram", "reverse"}:
                return Stance.DIFFERS
            if manners == {"sound"} or not (named or recalled or self._shows_letters(units)):
                return None
        elif self.manner == "sound" and said & {"anagram", "reverse"} and "sound" not in manners:
            return None
        own = [other for other in links if other.clause == unit.clause and other.senses["link"] != "remove"]
        denied = [other for other in own if other.negated]
        affirmed = any(o.senses["link"] == self.manner and not o.negated and o.clause > unit.clause for o in links)
        if unit.negated and self.manner != "remove" or denied and len(denied) == len(own) and not affirmed:
            return (
                Stance.DENIES if not denied or any(o.senses["link"] in (self.manner, "any") for o in denied) else None
            )
        if self.ordered and len(self.sources) > 1 and in_order(units, self.sources) is False:
            return Stance.DENIES
        if self.manner in ("remove", "swap") and self._changes_otherwise(units, target):
            return Stance.DIFFERS
        if self._leads_elsewhere(units) and unit.role == "answer":
            return None
        return Stance.MENTIONS if unit.role == "answer" and unit.entity != self.target else Stance.STATES

    def _changes_otherwise(self, units: Sequence[Unit], target: int) -> bool:
        """Whether the sentence changes other letters, or changes the target into the source."""
        letters = [unit.text for unit in units if unit.role == "name" and len(unit.text) == 1 and not unit.negated]
        if any(letter not in self.cast.known for letter in letters):
            return True
        gives = [place for place, unit in enumerate(units) if unit.senses.get("link") == "any" and unit.role == "verb"]
        result = at(units, (noun_after(units, gives[-1] + 1) or -1)) if gives else None
        turned = result is not None and result.entity in self.sources and target < gives[-1]
        return turned and not any(unit.senses.get("link") == "join" for unit in units)

    def _shows_letters(self, units: Sequence[Unit]) -> bool:
        """Whether the sentence gives the target's letters in another order."""
        key = self.cast.entities[self.target].key
        return any(unit.role == "name" and unit.text != key and sorted(unit.text) == sorted(key) for unit in units)

    def _leads_elsewhere(self, units: Sequence[Unit]) -> bool:
        """Whether the same operation on the same sources is said to give another word."""
        named = {unit.entity for unit in units}
        manners = {unit.senses.get("link") for unit in units}
        if self.target in named or not named >= set(self.sources):
            return False
        if self.manner not in manners and not (len(self.sources) > 1 and manners & {"join", "sound"}):
            return False
        last = max((place for place, unit in enumerate(units) if unit.role == "entity"), default=-1)
        for place in range(last + 1, len(units)):
            unit = units[place]
            if unit.senses.get("link") in (self.manner, "any", "sound") and not (unit.negated or unit.unasserted):
                start = place + 1 + (at(units, place + 1).role == "prep")
                result = at(units, noun_after(units, start) or start)
                if is_foreign(result, self.cast) and (result.role != "thing" or at(units, start).text != "a"):
                    return True
        return False

    def _is_within(self, answer: Unit, units: Sequence[Unit]) -> bool:
        """Whether the target is a word of the answer, or a syllable of it that is said to be heard."""
        key = self.cast.entities[self.target].key
        heard = self.manner == "sound" and any(unit.senses.get("link") == "sound" for unit in units)
        return self.target in answer.holds or (heard and key in answer.text)

    def stances(self, passage: Sequence[Sentence]) -> Iterator[tuple[int, Stance]]:
        for sentence in passage:
            for place, unit in enumerate(sentence.units):
                holds = unit.entity == self.target or (unit.right and self._is_within(unit, sentence.units))
                if holds and not unit.unasserted and (stance := self._stance(sentence, place)):
                    yield sentence.step, stance
            if self._leads_elsewhere(sentence.units):
                yield sentence.step, Stance.DIFFERS
