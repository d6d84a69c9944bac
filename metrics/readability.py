"""The standard readability formulas for English. They measure the length of words and sentences, not their sense."""

from __future__ import annotations

import re
from collections.abc import Sequence

from punsuite.normalise import words

__all__ = ["FORMULAS", "readability"]

FORMULAS = ("flesch_reading_ease", "flesch_kincaid_grade", "gunning_fog", "automated_readability_index")

_VOWELS = re.compile("[aeiouy]+")
# Endings whose e is not spoken: make, makes, baked, lovely; but table, boxes, wanted.
_SILENT_E = re.compile(
    r"(?:[^aeiouyl]|[aeiouyl]l)e(?:ly|ments?|ful)?$"
    r"|(?:[^aeiouylcgsxzh]|[aeiouyl]l)es$"
    r"|(?:[^aeiouyltd]|[aeiouyl]l)ed$"
)
# Neighbouring vowels that are spoken apart: radio, usual, video, being.
_HIATUS = re.compile(r"(?<![cstgln])i[aou]|(?<![qg])ua|(?<!p)eo|[aeiouy]ing|sm$")


def syllables(word: str) -> int:
    """An estimate from the spelling of a lower-case word."""
    return max(1, len(_VOWELS.findall(word)) - bool(_SILENT_E.search(word)) + len(_HIATUS.findall(word)))


def readability(sentences: Sequence[str]) -> dict[str, float]:
    """Each of `FORMULAS` on its own scale; nothing for a text that is empty or mostly in another script."""
    split = [found for sentence in sentences if (found := [word for word in words(sentence) if word.isalnum()])]
    tokens = [word for sentence in split for word in sentence]
    letters = sum(map(len, tokens))
    if 2 * sum(len(word) for word in tokens if word.isascii()) <= letters:
        return {}
    counts = [syllables(word) for word in tokens]
    length, depth = len(tokens) / len(split), sum(counts) / len(tokens)
    values = (
        206.835 - 1.015 * length - 84.6 * depth,
        0.39 * length + 11.8 * depth - 15.59,
        0.4 * (length + 100 * sum(count >= 3 for count in counts) / len(tokens)),
        4.71 * letters / len(tokens) + 0.5 * length - 21.43,
    )
    return dict(zip(FORMULAS, values, strict=True))
