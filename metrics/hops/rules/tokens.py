"""Cutting a sentence into words and marks, keeping the signs that a word is quoted rather than used."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

_QUOTES = str.maketrans({"“": '"', "”": '"', "„": '"', "«": '"', "»": '"', "`": '"', "‘": "'", "’": "'", "´": "'"})
_MARKS = str.maketrans({"–": " — ", "−": " - ", "×": " x ", "→": " = ", "⇒": " = ", "≈": " = ", "➔": " = ", "…": ","})
_REWRITES = tuple(
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"^\W{0,6}(?:(?:step|hop|clue) ?\d{1,2}\b[.:)]?|\d{1,2}[.)] |- )", ""),
        (r"[-=]{1,3}>", " = "),
        (r" / ", ", "),
        (r"\*\*|[{}]|^#+ ", " "),
        (r"_+|(?<=\d)[,.](?=\d)", ""),
        (r"\bi\.e\.,?", " meaning "),
        (r"\b(?:can't|cannot)\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"n't\b", " not"),
        (r"\b(it|that|there|here|what|which|he|she)'s\b", r"\1 is"),
        (r"\blet's\b", "let us"),
        (r"(?<=\w)'re\b", " are"),
        (r"(?<=\w)'(?:ve|d|ll)\b", " have"),
        (r"\bI'm\b", "I am"),
        (r"(?<=\d)°", " degrees"),
        (r"\b(\d)x\b|\bx(\d)\b", r"\1\2 times"),
    )
)
_SINGLE_QUOTED = re.compile(r"(?<![\w])['*]([^'*]{1,60}(?:'\w[^'*]{0,40})?)['*](?![\w])")
# Scripts without spaces are read a character at a time; marks of other scripts stay with their letters.
_TOKEN = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff](?:[^\W_\u3040-\u9fff]|[\u0900-\u0dff]|'(?=\w))*|\s-\s|\S")
_ACCENTS = re.compile("[\u0300-\u036f]")
_KEPT_MARKS = frozenset(",;:()—?=+&/")
_IRREGULAR = {
    "men": "man", "women": "woman", "children": "child", "feet": "foot", "teeth": "tooth", "geese": "goose",
    "mice": "mouse", "leaves": "leaf", "knives": "knife", "wolves": "wolf", "halves": "half", "loaves": "loaf",
    "oxen": "ox", "cacti": "cactus", "buses": "bus", "tomatoes": "tomato", "potatoes": "potato", "shelves": "shelf",
    "cookies": "cookie", "movies": "movie", "axes": "axe", "elves": "elf", "scarves": "scarf", "people": "person",
}  # fmt: skip


class Token(NamedTuple):
    """`quote` numbers the quotation that holds the word, or is 0. `named` words are in capitals or quoted alone."""

    text: str
    named: bool = False
    quote: int = 0
    capitals: bool = False

    @property
    def is_word(self) -> bool:
        return self.text not in _KEPT_MARKS


def singular(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("xes", "ches", "shes", "sses")) else word[:-1]


def stem(word: str) -> str:
    """A crude root, equal for most inflections of one word."""
    word = singular(word)
    for ending in ("ing", "ed", "ly"):
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            word = word[: -len(ending)]
            word = word[:-1] if word[-1] == word[-2] and word[-1] not in "ls" else word
            break
    return word.removesuffix("e") if len(word) > 3 else word


def _plain(text: str) -> str:
    text = text.translate(_QUOTES).translate(_MARKS)
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return _SINGLE_QUOTED.sub(r'"\1"', text)


@lru_cache(maxsize=8192)
def tokenise(text: str) -> tuple[Token, ...]:
    pieces = _TOKEN.findall(_plain(text))
    shouting = sum(piece[0].isalpha() for piece in pieces) > 4 and not any(char.islower() for char in text)
    quotes_left, quote, opened = pieces.count('"') // 2, 0, 0
    tokens: list[Token] = []
    for piece in pieces:
        if piece == '"':
            inside = [place for place in range(opened, len(tokens)) if tokens[place].is_word] if quote else []
            inside = [opened] if quote and opened + 1 == len(tokens) else inside
            if len(inside) == 1:
                tokens[inside[0]] = tokens[inside[0]]._replace(named=True)
            quote, quotes_left, opened = (0, quotes_left - 1, 0) if quote else (quotes_left, quotes_left, len(tokens))
        elif piece[0].isalnum():
            capitals = piece.removesuffix("'s").removesuffix("s").isupper() and not shouting
            capitals = capitals and piece not in ("As", "Is", "Us")
            ordinary = piece == "I" or (piece == "A" and not tokens)
            tokens.append(Token(piece.casefold().replace("'", ""), capitals and not ordinary, quote, capitals))
        elif piece in _KEPT_MARKS or piece.strip() != piece:
            tokens.append(Token(piece if piece in _KEPT_MARKS else "—"))
        elif piece in "%@#" or (unicodedata.category(piece)[0] == "S" and piece not in "|~^<>"):
            tokens.append(Token(piece, True, quote))
        elif piece in ".!" and not (tokens and len(tokens[-1].text) == 1 and tokens[-1].is_word):
            tokens.append(Token(";"))
    while tokens and tokens[-1].text in (";", ","):
        tokens.pop()
    return tuple(tokens)


def words_of(text: str) -> list[str]:
    return [token.text for token in tokenise(text) if token.is_word]
