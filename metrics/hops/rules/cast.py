"""The things that one hop speaks of, and the puzzle's answer, as they are looked for in a sentence."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from punsuite.metrics.hops.rules.phrases import Senses
from punsuite.metrics.hops.rules.tokens import singular, tokenise, words_of
from punsuite.metrics.hops.rules.vocabulary.things import other_names, spoken_names

ARTICLES = ("a", "an", "the")
Words = tuple[str, ...]


def name_of(text: str) -> Words:
    """The words of a name, without a leading article."""
    words = words_of(text) or [token.text for token in tokenise(text)]
    spelled = all(len(word) == 1 for word in words)
    return tuple(words[1:] if len(words) > 1 and words[0] in ARTICLES and not spelled else words)


def loose_key(words: Iterable[str]) -> str:
    """Equal for phrases that differ in spacing, articles or plurals."""
    return "".join(singular(word) for word in words if word not in ARTICLES)


def prefixes(keys: Iterable[str]) -> frozenset[str]:
    return frozenset(key[:length] for key in keys for length in range(1, len(key) + 1))


@dataclass(frozen=True)
class Entity:
    """A word or a pictured thing. The first of `names` is its own; a written word has no synonyms."""

    names: tuple[Words, ...]
    written: bool

    @property
    def key(self) -> str:
        return "".join(self.names[0])

    @property
    def synonyms(self) -> list[Words]:
        if self.written:
            return [tuple(name.split()) for name in spoken_names(self.key)]
        own = " ".join((*self.names[0][:-1], singular(self.names[0][-1])))
        return [tuple(name.split()) for name in sorted(other_names(own))]


@dataclass(frozen=True)
class Cast:
    """`known` has every word of the puzzle's record, and `shown` the names of all that its picture shows.

    `answer_capitals` are the words that the answer itself has in capitals. `phrases` are the hop's own words for
    its relation or trait, beside those of the vocabulary.
    """

    entities: tuple[Entity, ...] = ()
    answers: tuple[Words, ...] = ()
    known: frozenset[str] = frozenset()
    shown: frozenset[str] = frozenset()
    answer_capitals: frozenset[str] = frozenset()
    phrases: Mapping[Words, Senses] = field(default_factory=dict)

    @cached_property
    def _index(self) -> dict[str, int]:
        """An entity's own name comes before another's alias, plural or synonym."""
        index: dict[str, int] = {}
        numbered = list(enumerate(self.entities))
        for number, entity in numbered:
            index.setdefault(entity.key, number)
        for number, entity in numbered:
            for name in entity.names:
                index.setdefault("".join(name), number)
        for number, entity in numbered:
            for name in (*entity.names, *entity.synonyms):
                index.setdefault("".join((*name[:-1], singular(name[-1]))), number)
        return index

    @cached_property
    def name_prefixes(self) -> frozenset[str]:
        return prefixes(self._index)

    @cached_property
    def answer_keys(self) -> frozenset[str]:
        return frozenset(loose_key(answer) for answer in self.answers) - {""}

    @cached_property
    def answer_prefixes(self) -> frozenset[str]:
        return prefixes(self.answer_keys)

    def entity_named(self, words: Sequence[str]) -> int | None:
        start = "".join(words[:-1])
        found = self._index.get(start + words[-1])
        if found is None and singular(words[-1]) == words[-1] and not words[-1].endswith("s"):
            return None
        if found is None:
            found = self._index.get(start + singular(words[-1]))
        if found is None and len(words) == 1 and len(words[0]) <= 3:
            # "two Cs", "the 4s"
            found = self._index.get(words[0][:-1]) if words[0] not in ("is", "as", "us", "its", "has") else None
        return found
