"""Who and what a hop speaks of, worked out from the record's own fields."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from punsuite.metrics.hops.rules.cast import ARTICLES, Cast, Entity, Words, name_of
from punsuite.metrics.hops.rules.passage import read_text
from punsuite.metrics.hops.rules.phrases import senses_of
from punsuite.metrics.hops.rules.tokens import Token, singular, tokenise, words_of
from punsuite.metrics.hops.rules.units import Unit, at
from punsuite.records import Hop, Puzzle

_ASKS_FOR_A_TRAIT = re.compile(r"\W*(how|where|in which|is|are|does|do)\b|.*\b(colou?r|size|direction|font)\b", re.I)
_AND = re.compile(r"\s*(?:,\s*and\b|,(?!\d{3})|\band\b|&|\+)\s*")
_LABELS = ("word", "words", "text", "letter", "letters", "name", "number", "numeral", "digit", "symbol")


def asks_what_is_shown(hop: Hop) -> bool:
    if hop.hop_type != "recognition":
        return False
    answer = name_of(hop.accepted[0]) if hop.accepted else ()
    is_trait = bool(senses_of(*answer).keys() - {"role"}) or answer in (("yes",), ("no",))
    return bool(answer) and not (is_trait and _ASKS_FOR_A_TRAIT.match(hop.question))


def _is_written(hop: Hop, name: Words) -> bool:
    if "recognises" in hop.extra:
        return hop.extra["recognises"] == "text"
    tokens = tokenise(hop.reasoning)
    for place, token in enumerate(tokens):
        if token.text == name[0]:
            return token.named or (place > 0 and tokens[place - 1].text in _LABELS)
    return bool(re.search(r"\b(words?|text|letters?|written|says?)\b", hop.question)) or hop.accepted[0].isupper()


def _without_label(name: Words) -> Words:
    return name[1:] if len(name) > 1 and name[0] in _LABELS and name[1] not in ("tile", "tiles") else name


def _head(name: Words) -> Words:
    """A "red apple" is an apple, but "ice cream" is not cream."""
    while len(name) > 1 and senses_of(name[0]).keys() - {"role"}:
        name = name[1:]
    return name


def things_shown(hop: Hop) -> list[Entity]:
    """What a recognition hop says is in the picture. "MAN and BOARD" is two things, and "G, E, S, G" is one."""
    value = hop.accepted[0]
    parts = [name for part in _AND.split(value) if (name := name_of(part))]
    spelled = len(parts) > 2 and all(len("".join(part)) == 1 for part in parts)
    if len(parts) > 1 and not spelled:
        return [Entity((_without_label(part),), _is_written(hop, _without_label(part))) for part in parts]
    names = [_without_label(name) for form in hop.accepted if (name := name_of(form))]
    written = _is_written(hop, names[0])
    return [Entity(tuple(dict.fromkeys(names if written else (*names, _head(names[0])))), written)]


def _without_traits(entity: Entity) -> Entity:
    """Under the alias "blue moon", the colour would be lost in the name."""
    return replace(entity, names=(entity.names[0], *(name for name in entity.names[1:] if _head(name) == name)))


def _is_marked(tokens: Sequence[Token], place: int) -> bool:
    """In capitals, in quotes or after "the word"."""
    token = tokens[place]
    labelled = place > 1 and tokens[place - 1].text in _LABELS and tokens[place - 2].text == "the"
    uncommon = not senses_of(token.text) or token.text.isdigit() or len(token.text) == 1
    opens_with_article = token.text in ARTICLES and (place == 0 or tokens[place - 1].quote != token.quote)
    return token.named or (
        token.is_word and ((bool(token.quote) and not opens_with_article) or (labelled and uncommon))
    )


def _marked_names(tokens: Sequence[Token]) -> Iterator[Words]:
    """A run of capitals is one name. A quotation has a name for each word, since a reply may part them."""
    place = 0
    while place < len(tokens):
        token, stop = tokens[place], place + 1
        if _is_marked(tokens, place):
            while token.capitals and not token.quote and stop < len(tokens) and tokens[stop].capitals:
                stop += 1
            yield tuple(other.text for other in tokens[place:stop])
        place = stop


@dataclass(frozen=True)
class Record:
    """What a puzzle's record tells about every one of its hops."""

    puzzle: Puzzle

    @cached_property
    def shown(self) -> list[Entity]:
        return [entity for hop in self.puzzle.hops if asks_what_is_shown(hop) for entity in things_shown(hop)]

    @cached_property
    def empty_cast(self) -> Cast:
        hops = self.puzzle.hops
        texts = [text for hop in hops for text in (hop.question, hop.reasoning, *hop.accepted)]
        texts += [*self.puzzle.accepted, *self.puzzle.references, self.puzzle.caption or ""]
        names = [name for entity in self.shown for name in (*entity.names, *entity.synonyms)]
        known = {singular(word) for words in (*map(words_of, texts), *names) for word in words}
        answers = tuple(dict.fromkeys(name for form in self.puzzle.accepted if (name := name_of(form))))
        capitals = frozenset(token.text for token in tokenise(self.puzzle.answer) if token.named)
        capitals = frozenset() if self.puzzle.answer.isupper() else capitals
        return Cast((), answers, frozenset(known), frozenset(entity.key for entity in self.shown), capitals)

    def cast(self, entities: Iterable[Entity]) -> Cast:
        return replace(self.empty_cast, entities=tuple(entities))

    def _as_shown(self, name: Words, written: bool) -> Entity:
        """The entity with the aliases that its recognition hop gives it."""
        key = "".join(name)
        same = [entity for entity in self.shown if key in ("".join(other) for other in entity.names)]
        same.sort(key=lambda entity: (entity.key != key, entity.written != written))
        return _without_traits(Entity((name, *same[0].names), same[0].written)) if same else Entity((name,), written)

    def _is_a_thing(self, hop: Hop, units: Sequence[Unit], place: int) -> bool:
        unit = units[place]
        if unit.role == "word":
            return unit.text in words_of(hop.question) and _could_be_noun(unit.text)
        # A word that is generic or a verb elsewhere is a thing in "just in case" and "can of worms".
        is_noun = at(units, place - 1).text in ARTICLES and at(units, place + 1).role in ("mark", "be")
        listed = unit.role in ("aspect", "vague", "scenery") or (is_noun and unit.role in ("modal", "verb", "cue"))
        return unit.role == "thing" or (listed and any(unit.text in answer for answer in self.empty_cast.answers))

    def entities(self, hop: Hop) -> list[Entity]:
        """The words and things that a hop's reference names, in its order, apart from the puzzle's answer."""
        text = hop.reasoning or hop.question
        found: dict[str, Entity] = {}
        for name in _marked_names(tokenise(text)):
            found.setdefault("".join(name), self._as_shown(name, True))
        for entity in self.shown:
            found.setdefault(entity.key, _without_traits(entity))
        units = read_text(text, self.cast(found.values()))
        for place, unit in enumerate(units):
            if self._is_a_thing(hop, units, place):
                found.setdefault(unit.text, self._as_shown((unit.text,), False))
        candidates = list(found.values())
        units = read_text(text, self.cast(candidates))
        used = dict.fromkeys(unit.entity for unit in units if unit.role == "entity" and unit.entity is not None)
        return [candidates[number] for number in used]


def _could_be_noun(word: str) -> bool:
    return len(word) < 5 or not word.endswith(("ed", "ing", "ly"))
