"""A rough idea of how an English word sounds, enough to see that "eye" can stand for "I"."""

from __future__ import annotations

import re

_SPELLINGS = tuple(
    (re.compile(pattern), sound)
    for pattern, sound in (
        (r"^kn|^gn", "n"), (r"^wr", "r"), (r"ph", "f"), (r"gh|(?<=m)b$", ""), (r"c(?=[eiy])|z", "s"), (r"ck|c|q", "k"),
        (r"[aeiouywh]", ""), (r"(.)\1", r"\1"),
    )
)  # fmt: skip


def _consonants(word: str) -> str:
    for pattern, sound in _SPELLINGS:
        word = pattern.sub(sound, word)
    return word


def may_sound_alike(first: str, second: str) -> bool:
    return _consonants(first) == _consonants(second)
