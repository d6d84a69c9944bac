"""The two ways in which answers are compared.

A `language` is a code such as `es`. Where it is left out, it is guessed from the script, and Latin letters are English.
"""

from __future__ import annotations

import re
import string
import unicodedata

from punsuite import languages
from punsuite.languages.guessing import language_of_script

_APOSTROPHES = frozenset("'`´ʼʻʹ‘’′")
# Accents are ignored in the Latin, Greek and Cyrillic scripts. Other scripts' marks are vowels or voicing.
_ACCENTS = range(0x300, 0x370)
_UNDECOMPOSED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})
_ASCII_DROPPED = str.maketrans("", "", string.punctuation)
_ASCII_SEPARATED = str.maketrans({char: None if char in _APOSTROPHES else " " for char in string.punctuation})
# Scripts written without spaces: Thai, Lao, Myanmar, Khmer, kana and Chinese characters.
_UNSPACED = re.compile("([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff])")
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


def spaced_out(text: str) -> str:
    """`text` with spaces round each character of a script that is written without them."""
    return text if text.isascii() else _UNSPACED.sub(r" \1 ", text)


def tokens(text: str) -> list[str]:
    """`plain_tokens`, with a token for each character of Chinese and other scripts that have no spaces."""
    return [token for token in plain_tokens(spaced_out(text)) if not _is_punctuation(token[0])]


def words(text: str, language: str | None = None) -> list[str]:
    """The words of `text` without case, accents or apostrophes. Other punctuation separates words."""
    if text.isascii():
        return text.lower().translate(_ASCII_SEPARATED).split()
    rules = languages.language(language or language_of_script(text))
    folded = rules.fold(unicodedata.normalize("NFKC", text.replace("´", "'")).casefold())
    folded = unicodedata.normalize("NFKD", _with_ascii_digits(folded)).casefold().translate(_UNDECOMPOSED)
    for letter in rules.keep:
        folded = folded.replace(unicodedata.normalize("NFKD", letter), letter)
    kept = (char for char in folded if char not in _APOSTROPHES and ord(char) not in _ACCENTS)
    return "".join(" " if _is_punctuation(char) else char for char in kept).split()


def _with_ascii_digits(text: str) -> str:
    return re.sub(r"(?![0-9])\d", lambda digit: str(int(digit[0])), text)


def answer_key(text: str, language: str | None = None) -> str:
    """`text` without case, accents, punctuation, spacing or a leading article. Pure punctuation is kept."""
    rules = languages.language(language or language_of_script(text))
    parts = words(text, rules.code)
    if len(parts) > 1 and parts[0] in rules.articles:
        parts = parts[1:]
    else:
        for article in rules.attached_articles:
            pattern = article.replace("'", "['’]")
            if attached := re.match(rf"\W*{pattern}(?=.*\w.*\w)", text[:200], re.IGNORECASE):
                parts = words(text[attached.end() :], rules.code)
    return "".join(parts) or "".join(text.split())


def answer_keys(text: str, language: str | None = None) -> set[str]:
    """The key with and without a leading article, so that "a maze" equals both "maze" and "amaze".

    An "&" gives one key where it is punctuation, and one where it is "and".
    """
    rules = languages.language(language or language_of_script(text))
    spellings = {text, re.sub("[&＆]", f" {rules.ampersand} ", text)}
    return {key for each in spellings for key in (answer_key(each, rules.code), "".join(words(each, rules.code)))} - {
        ""
    }


def number_key(text: str) -> str | None:
    """`-1,000.50` gives `-1000.5`, and text that is not just a number None. Leading zeros stay: 007 is not 7."""
    found = _NUMBER.fullmatch(_with_ascii_digits(unicodedata.normalize("NFKC", text.strip())))
    if not found:
        return None
    sign = "" if found["sign"] in ("", "+") else "-"
    decimals = f".{found['decimals'] or ''}".rstrip("0").rstrip(".")
    return sign + (found["whole"].replace(",", "") or "0") + decimals + (found["below"] or "")


def same_answer(first: str, second: str, language: str | None = None) -> bool:
    """The `accuracy` rule. Between two numbers, a sign, a decimal point or a fraction bar is no mere punctuation."""
    if (number := number_key(first)) and (other := number_key(second)):
        return number == other
    language = language or language_of_script(second)
    return not answer_keys(first, language).isdisjoint(answer_keys(second, language))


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
    """Whether `text` spells out `answer` in whole words. That alone never earns a score."""
    return bool(answer_spans(words(text, language_of_script(answer)), answer))
