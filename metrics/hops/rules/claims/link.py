"""Some words lead to another: pear sounds like pair, GESG rearranges to EGGS."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from punsuite.metrics.hops.rules.cast import Cast
from punsuite.metrics.hops.rules.passage import Sentence, Stance
from punsuite.metrics.hops.rules.referents import antecedent, head_at
from punsuite.metrics.hops.rules.scope import is_nominal, series
from punsuite.metrics.hops.rules.units import GENERIC, VERBS, Unit, at, is_foreign
from punsuite.metrics.hops.rules.vocabulary.layout import IMPLIES

# An operation on letters has to be named, or shown by giving the letters before and after.
_OPERATIONS = ("anagram", "reverse", "remove", "swap", "fill")
_REORDERINGS = frozenset(("anagram", "reverse"))
_ADDING = ("+", "plus", "followed by")
_REACH = 14


def is_misordered(units: Sequence[Unit], sources: Sequence[int]) -> bool:
    """Whether the sentence has all the sources, and joins them in another order."""
    places = [place for place, unit in enumerate(units) if unit.role == "entity" and unit.entity in sources]
    said = [units[place].entity for place in places]
    if set(said) != set(sources):
        return False
    if len(sources) == 2:
        second = next(index for index in range(1, len(said)) if said[index] != said[0])
        before, between = units[: places[second - 1]], units[places[second - 1] + 1 : places[second]]
        if any(unit.senses.get("rel") == "right" and "use" not in unit.senses for unit in between):
            return said[0] == sources[0]
        adds = any(unit.text.startswith(("add", "append", "attach")) for unit in before[-3:])
        if adds and any(unit.text in ("to", "onto") for unit in between):
            return False
    remaining = iter(said)
    return not all(source in remaining for source in sources)


def _links_near(units: Sequence[Unit], target: int) -> list[Unit]:
    near = units[max(0, target - _REACH) : target + _REACH]
    links = [unit for unit in near if "link" in unit.senses and not unit.unasserted]
    return [link for link in links if not link.negated or link.clause == units[target].clause]


@dataclass(frozen=True)
class Link:
    """`sources` and `target` are entities of the cast, and `manner` is a value of the vocabulary's `link`.

    A `clue` is a trait or a relation that may stand as the source, in any words: "crossed out" stands for "less".
    """

    cast: Cast
    sources: tuple[int, ...]
    manner: str
    target: int
    clue: tuple[str, str] | None = None

    def _is_clue(self, unit: Unit) -> bool:
        if self.clue is None:
            return False
        said = unit.senses.get(self.clue[0], "")
        return said == self.clue[1] or self.clue[1] in IMPLIES.get(said, ()) or "alias" in unit.senses

    def _names_sources(self, units: Sequence[Unit]) -> bool:
        named = {unit.entity for unit in units if unit.role == "entity" and not unit.unasserted}
        return (bool(self.sources) and named >= set(self.sources)) or any(map(self._is_clue, units))

    def _is_an_ingredient(self, units: Sequence[Unit], target: int) -> bool:
        """In "time + flies = time flies" the target is used, and nothing says where it came from."""
        joined = not {at(units, target - 1).text, at(units, target + 1).text}.isdisjoint(("+", "plus", "and", ","))
        derived = self.manner != "any" and any(unit.senses.get("link") == self.manner for unit in units[:target])
        return joined and not derived and any(unit.role == "answer" for unit in units[target + 1 :])

    def _has_other_source(self, units: Sequence[Unit], target: int) -> bool:
        """As in "wasp plus leaf" and "bear sounds like pair"."""
        for place, unit in enumerate(units):
            if not is_foreign(unit, self.cast) or unit.negated:
                continue
            following = at(units, place + 1)
            as_term = "link" in following.senses or following.role in ("and", "be") or units[place - 1].text in _ADDING
            near = place < target or unit.clause == units[target].clause
            if (unit.role == "name" and near) or (place < target and as_term):
                return self.manner not in _OPERATIONS
        return self.clue is not None and any(self.clue[0] in unit.senses for unit in units)

    def _points_back(self, sentence: Sentence, target: int, manners: set[str]) -> bool:
        """Whether a sentence that does not name the sources is about them all the same: "It sounds like night"."""
        units = sentence.units
        within_answer = units[target].entity != self.target
        if within_answer or self._is_an_ingredient(units, target) or self._has_other_source(units, target):
            return False
        if not self.sources:
            return not self.clue or self._names_sources(sentence.earlier)
        said_how = self.manner in manners and self.manner != "any"
        if self._names_sources([*sentence.earlier, *units]):
            last = antecedent(sentence, target)
            return len(self.sources) > 1 or last is None or last.entity in self.sources or said_how
        met_others = any(unit.role == "name" and is_foreign(unit, self.cast) for unit in sentence.earlier)
        points = any(unit.role in ("pronoun", "label", "vague", "aspect") or "pointer" in unit.senses for unit in units)
        return said_how and not met_others and (points or "join" in manners or self.manner in _OPERATIONS)

    def _is_glossed(self, units: Sequence[Unit], target: int) -> bool:
        """As in "pear (pair)" and "the pear is 'pair'"."""
        before = [unit for unit in units[max(0, target - 4) : target] if unit.role not in ("adverb", "det", "label")]
        joiner = at(before, len(before) - 1)
        source = next((unit for unit in reversed(before[:-1]) if unit.role not in ("mark", "relative")), joiner)
        glosses = joiner.text in ("(", ":", "—", "for", "/", "as", "or") or joiner.role == "be"
        return glosses and source.role == "entity" and source.entity in self.sources

    def _is_equated(self, units: Sequence[Unit], target: int) -> bool:
        """Whether a verb that is no listed link ties the source to the target. A likeness of sound must be said."""
        verbs = [unit for unit in units if unit.role in ("be", "verb") and "perceives" not in unit.senses]
        if self.manner != "any":
            return self.manner in _OPERATIONS and units[target].named and bool(verbs)
        before = [unit for unit in units[:target] if unit.role not in ("det", "adverb", *GENERIC)]
        unknown_verb = len(before) > 1 and before[-1].role == "word" and before[-2].entity in self.sources
        return unknown_verb or any(verb.role == "be" or units[target].named for verb in verbs)

    def _is_derived(self, sentence: Sentence, target: int, manners: set[str]) -> bool:
        """Whether the sentence leads from the sources to the target, in any manner."""
        units = sentence.units
        named = self._names_sources(units)
        known = named or (self.manner in _OPERATIONS and self._names_sources(sentence.earlier))
        linked = bool(manners) or self._is_glossed(units, target) or (known and self._is_equated(units, target))
        if not linked or not (named or self._points_back(sentence, target, manners)):
            return False
        unsaid = self.manner in _OPERATIONS and manners.isdisjoint((self.manner, *_REORDERINGS))
        return not unsaid or (manners != {"sound"} and (known or self._shows_letters(units)))

    def _shows_letters(self, units: Sequence[Unit]) -> bool:
        """Whether the sentence gives the target's letters in another order."""
        key = self.cast.entities[self.target].key
        return any(unit.role == "name" and unit.text != key and sorted(unit.text) == sorted(key) for unit in units)

    def _is_one_guess_of_several(self, units: Sequence[Unit], target: int) -> bool:
        members, alternatives = series(units, target, is_nominal)
        rivals = [unit for unit in members if unit.entity is None and not unit.negated and not unit.right]
        return (alternatives and bool(rivals)) or sum(is_foreign(unit, self.cast) for unit in rivals) > 1

    def _is_negated(self, units: Sequence[Unit], target: Unit, links: Sequence[Unit]) -> bool:
        """ "Without B" negates nothing, and neither does "not spelled alike, but they sound alike"."""
        own = [link for link in links if link.clause == target.clause and link.senses["link"] != "remove"]
        affirmed = any(link.senses["link"] == self.manner and link.clause > target.clause for link in links)
        denied = bool(own) and all(link.negated for link in own) and not affirmed
        verb_too = any(unit.role in VERBS and unit.negated and unit.clause == target.clause for unit in units)
        return denied or (target.negated and (verb_too or self.manner != "remove"))

    def _changes_otherwise(self, units: Sequence[Unit], target: int) -> bool:
        """Whether the sentence changes other letters, or changes the target into the source."""
        letters = [unit for unit in units if unit.role == "name" and len(unit.text) == 1 and not unit.negated]
        gives = [place for place, unit in enumerate(units) if unit.senses.get("link") == "any" and unit.role == "verb"]
        turned = bool(gives) and target < gives[-1] and head_at(units, gives[-1] + 1).entity in self.sources
        adds = any(unit.senses.get("link") == "join" for unit in units)
        return any(is_foreign(letter, self.cast) for letter in letters) or (turned and not adds)

    def _stance(self, sentence: Sentence, target: int) -> Stance | None:
        units = sentence.units
        links = _links_near(units, target)
        manners = {link.senses["link"] for link in links}
        if len(self.sources) > 1 and any("infers" in unit.senses for unit in units[:target]):
            manners.add("any")
        if not self._is_derived(sentence, target, manners) or self._is_one_guess_of_several(units, target):
            return None
        if self.manner not in manners and manners & _REORDERINGS and self.manner in (*_OPERATIONS, "sound"):
            return Stance.DIFFERS
        if "unlike" in manners and self.manner == "sound":
            return None if any(link.negated for link in links) else Stance.DENIES
        if self._is_negated(units, units[target], links):
            denied = {link.senses["link"] for link in links if link.negated}
            return Stance.DENIES if not denied or denied & {self.manner, "any"} else None
        if self.manner in ("sound", "join") and len(self.sources) > 1 and is_misordered(units, self.sources):
            return Stance.DENIES
        if self.manner in ("remove", "swap") and self._changes_otherwise(units, target):
            return Stance.DIFFERS
        return Stance.STATES if units[target].entity == self.target else Stance.MENTIONS

    def _leads_elsewhere(self, units: Sequence[Unit]) -> bool:
        """Whether the same operation on the same sources is said to give another word."""
        named = {unit.entity for unit in units}
        manners = {unit.senses.get("link") for unit in units}
        same_way = self.manner in manners or (len(self.sources) > 1 and not manners.isdisjoint(("join", "sound")))
        of_the_letters = self.manner in _REORDERINGS and at(units, 1).text == "letters"
        if self.target in named or not (of_the_letters or named >= set(self.sources)) or not same_way:
            return False
        if self.clue and not self._names_sources(units):
            return False
        last = max((place for place, unit in enumerate(units) if unit.role == "entity"), default=-1)
        for place, unit in enumerate(units[last + 1 :], last + 1):
            if unit.senses.get("link") in (self.manner, "any", "sound") and not (unit.negated or unit.unasserted):
                start = place + 1 + (at(units, place + 1).role == "prep")
                # "The clock makes a noise" gives no word.
                result = head_at(units, start)
                last_word = result is units[-1] and result.role in ("cue", "verb") and " " not in result.text
                foreign = is_foreign(result, self.cast) or (last_word and result.text not in self.cast.known)
                if foreign and at(units, start).text != "a" and "link" not in result.senses:
                    return True
        return False

    def _is_within(self, answer: Unit, units: Sequence[Unit]) -> bool:
        """Whether the target is a word of the answer, or a syllable of it that is said to be heard."""
        key = self.cast.entities[self.target].key
        heard = self.manner == "sound" and any(unit.senses.get("link") == "sound" for unit in units)
        return self.target in answer.holds or (heard and key in answer.text)

    def stances(self, passage: Sequence[Sentence]) -> Iterator[tuple[int, Stance]]:
        for sentence in passage:
            if self._leads_elsewhere(sentence.units):
                yield sentence.step, Stance.DIFFERS
                continue
            for place, unit in enumerate(sentence.units):
                holds = unit.entity == self.target or (unit.right and self._is_within(unit, sentence.units))
                if holds and not unit.unasserted and (stance := self._stance(sentence, place)):
                    yield sentence.step, stance
