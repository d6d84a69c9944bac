"""The two ways in which answers are compared."""

from __future__ import annotations

import re
import string
import unicodedata

_ARTICLES = ("a", "an", "the")
_APOSTROPHES = frozenset("'`´ʼ‘’")
# Accents are ignored in the Latin, Greek and Cyrillic scripts. Other scripts' marks are vowels or voicing.
_ACCENTS = range(0x300, 0x370)
_UNDECOMPOSED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})
_ASCII_DROPPED = str.maketrans("", "", string.punctuation)
_ASCII_SEPARATED = str.maketrans({char: None if char in _APOSTROPHES else " " for char in string.punctuation})
_NUMBER = re.compile(
    r"""["'“‘(*]{0,3}(?P<sign>[-−–+]?)[$€£]?"""
    r"(?=\.?\d)(?P<whole>\d{1,3}(?:,\d{3})+|\d*)(?:[.,](?P<decimals>\d+)|(?P<below>/\d+))?"
    r"""[%°]?["'”’)*.!?]{0,4}"""
)


def _is_punctuation(char: str) -> bool:
    if char.isascii():
        return char in string.punctuation
    category = unicodedata.category(char)
    return category[0] == "P" or category == "Cf" or char in _APOSTROPHES or char == "\ufe0f"


def plain_tokens(text: str) -> list[str]:
    """The words for `exact_match` and `token_f1`: lower case, without punctuation."""
    if text.isascii():
        return text.lower().translate(_ASCII_DROPPED).split() or text.split()
    lowered = unicodedata.normalize("NFC", text).lower()
    return "".join(char for char in lowered if not _is_punctuation(char)).split() or lowered.split()


def words(text: str) -> list[str]:
    """The words of `text` without case, accents or apostrophes. Other punctuation separates words."""
    if text.isascii():
        return text.lower().translate(_ASCII_SEPARATED).split()
    folded = unicodedata.normalize("NFKD", text.replace("´", "'")).casefold().translate(_UNDECOMPOSED)
    kept = (char for char in folded if char not in _APOSTROPHES and ord(char) not in _ACCENTS)
    return "".join(" " if _is_punctuation(char) else char for char in kept).split()


def answer_key(text: str) -> str:
    """`text` without case, accents, punctuation, spacing or a leading article. Pure punctuation is kept."""
    parts = words(text)
    if len(parts) > 1 and parts[0] in _ARTICLES:
        parts = parts[1:]
    return "".join(parts) or "".join(text.split())


def answer_keys(text: str) -> set[str]:
    """The key with and without a leading article, so that "a maze" equals both "maze" and "amaze"."""
    return {answer_key(text), "".join(words(text))} - {""}


def number_key(text: str) -> str | None:
    """`-1,000.50` gives `-1000.5`, and text that is not just a number None. Leading zeros stay: 007 is not 7."""
    found = _NUMBER.fullmatch(unicodedata.normalize("NFKC", text.strip()))
    if not found:
        return None
    sign = "" if found["sign"] in ("", "+") else "-"
    decimals = f".{found['decimals'] or ''}".rstrip("0").rstrip(".")
    return sign + (found["whole"].replace(",", "") or "0") + decimals + (found["below"] or "")


def same_answer(first: str, second: str) -> bool:
    """The `accuracy` rule. Between two numbers, a sign, a decimal point or a fraction bar is no mere punctuation."""
    if (number := number_key(first)) and (other := number_key(second)):
        return number == other
    return not answer_keys(first).isdisjoint(answer_keys(second))


def answer_spans(tokens: list[str], answer: str) -> list[tuple[int, int]]:
    """The runs `[start, stop)` of whole `tokens` (from `words`) that spell `answer`, however it is spaced."""
    key = answer_key(answer)
    spans = []
    for start in range(len(tokens)):
        joined, stop = "", start
        while stop < len(tokens) and len(joined) < len(key) and key.startswith(joined):
            joined += tokens[stop]
            stop += 1
        if key and joined == key:
            spans.append((start, stop))
    return spans


def mentions(text: str, answer: str) -> bool:
    """Whether `text` spells out `answer` in whole words. For finding leaks, never for scoring."""
    return bool(answer_spans(words(text), answer))
