"""The notation of the word lists, and finding their phrases in a sentence.

A list has entries `dimension=value ...: phrase, phrase`. In a phrase, `a/b` is either word, `a?` is optional and `a+`
is any inflection of a regular verb. A phrase may have one value in each of several dimensions.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from punsuite.metrics.hops.rules.vocabulary import function_words, layout, wordplay

Senses = Mapping[str, str]

_ENTRY = re.compile(r"^((?:\w+=[\w-]+ ?)+):", re.MULTILINE)
_DOUBLING = re.compile(r"[^aeiou]*[aeiou][bdgmnprt]")


def _inflections(word: str) -> list[str]:
    if len(word) == 1 or not word.endswith("+"):
        return [word]
    verb = word[:-1]
    if re.search("[^aeiou]y$", verb):
        return [verb, verb[:-1] + "ies", verb[:-1] + "ied", verb + "ing"]
    root = verb + verb[-1] if _DOUBLING.fullmatch(verb) else verb.removesuffix("e")
    return [verb, verb + ("es" if verb.endswith(("s", "sh", "ch", "x", "o")) else "s"), root + "ed", root + "ing"]


def _expansions(phrase: str) -> Iterator[tuple[str, ...]]:
    slots = [
        [form for word in slot.removesuffix("?").split("/") for form in _inflections(word)] + [""] * slot.endswith("?")
        for slot in phrase.split()
    ]
    return (tuple(word for word in words if word) for words in itertools.product(*slots))


@cache
def _table() -> tuple[dict[tuple[str, ...], dict[str, str]], set[tuple[str, ...]]]:
    table: dict[tuple[str, ...], dict[str, str]] = {}
    parts = _ENTRY.split(function_words.ENTRIES + layout.ENTRIES + wordplay.ENTRIES)[1:]
    for head, body in zip(parts[::2], parts[1::2], strict=True):
        senses = dict(pair.split("=") for pair in head.split())
        for phrase in filter(str.strip, body.split(",")):
            for words in _expansions(phrase):
                table[words] = {**table.get(words, {}), **senses}
    return table, {words[:length] for words in table for length in range(1, len(words))}


def senses_of(*words: str) -> Senses:
    return _table()[0].get(words, {})


def longest_phrase(words: Sequence[str], start: int, stop: int) -> tuple[int, Senses]:
    """Where the longest listed phrase from `start` ends, and its senses. Adverbs within it are passed over."""
    table, prefixes = _table()
    best: tuple[int, Senses] = (start + 1, {})
    phrase: tuple[str, ...] = ()
    for place in range(start, stop):
        longer = (*phrase, words[place])
        if longer in table:
            best = (place + 1, table[longer])
        if longer in prefixes:
            phrase = longer
        elif longer in table or not phrase or senses_of(words[place]).get("role") != "adverb":
            break
    return best
