"""Puzzles in memory. `punsuite.record_format` converts them to and from stored records."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from punsuite.languages import language_code
from punsuite.languages.guessing import language_of_record

HOP_TYPES = ("recognition", "spatial", "linguistic", "multihop")

# In the order of their ids in Puzzled by Puzzles (Lee et al., 2025).
SKILLS = {
    "AN": "absence or negation",
    "FS": "font style or size",
    "IR": "image recognition",
    "LWM": "letter and word manipulation",
    "PW": "phonetics and wordplay",
    "QMR": "quantity and mathematics",
    "SPR": "spatial and positional reasoning",
    "SS": "symbolic substitution",
    "TO": "text orientation",
    "TR": "text recognition",
    "VMCR": "visual metaphor and cultural reference",
}

ONLINE_IMAGE = "the image is a URL; download it, and give its path relative to the table"

_VARIANT = re.compile(r"(.+)_(p\d+)", re.DOTALL)
_PUN_FLAGS = {
    **dict.fromkeys(("", "true", "yes", "y", "1", "pun"), True),
    **dict.fromkeys(("false", "no", "n", "0", "nopun", "nonpun"), False),
}


def split_id(puzzle_id: str) -> tuple[str, str | None]:
    """`m00001_p2` gives `("m00001", "p2")`; an id with no `_pN` is a subject with one prompt."""
    found = _VARIANT.fullmatch(puzzle_id)
    return (found[1], found[2]) if found else (puzzle_id, None)


def pun_flag(value: object) -> bool | None:
    """`is_pun` as JSON or a spreadsheet writes it. Left blank it is true, and None where it is unclear."""
    word = re.sub(r"(?<=[01])\.0$|[\s_-]", "", "" if value is None else str(value).casefold())
    return _PUN_FLAGS.get(word)


@dataclass(frozen=True)
class Answer:
    value: str
    aliases: tuple[str, ...] = ()


def accepted(answers: Iterable[Answer]) -> tuple[str, ...]:
    """Every value and alias, the first value first."""
    return tuple(form for answer in answers for form in (answer.value, *answer.aliases))


@dataclass(frozen=True)
class Hop:
    """One step of a solution. `depends_on` is None where the record does not say."""

    hop_id: int | str
    hop_type: str
    question: str
    answers: tuple[Answer, ...]
    reasoning: str = ""
    depends_on: tuple[int | str, ...] | None = None
    extra: Mapping[str, Any] = field(default_factory=dict)

    @property
    def accepted(self) -> tuple[str, ...]:
        return accepted(self.answers)

    @property
    def category(self) -> str:
        """The hop type, but `text` for a recognition hop whose record says `"recognises": "text"`."""
        return "text" if self.hop_type == "recognition" and self.extra.get("recognises") == "text" else self.hop_type


@dataclass(frozen=True)
class Puzzle:
    """One image with one prompt. `image` is absolute, and need not exist until a model is asked."""

    id: str
    answers: tuple[Answer, ...]
    image: Path | None = None
    prompt: str | None = None
    hops: tuple[Hop, ...] = ()
    references: tuple[str, ...] = ()
    skills: tuple[str, ...] = ()
    caption: str | None = None
    options: tuple[str, ...] = ()
    difficulty: str | None = None
    extra: Mapping[str, Any] = field(default_factory=dict)

    @property
    def subject(self) -> str:
        return split_id(self.id)[0]

    @property
    def variant(self) -> str:
        return split_id(self.id)[1] or "p1"

    @property
    def language(self) -> str:
        """The code of the record's `language`, such as `es`, or else a guess from its answer and its prose."""
        if stated := str(self.extra.get("language") or "").strip():
            return language_code(stated)
        return language_of_record(self.answer, self.prompt, *self.references[:1])

    @property
    def answer(self) -> str:
        """The main answer. A picture with no pun, or with only an explanation, has the empty text."""
        return self.answers[0].value if self.answers else ""

    @property
    def image_url(self) -> str | None:
        """Where the picture is online, if the record has no file of it. It is never fetched."""
        return None if self.image or not self.extra.get("image_url") else str(self.extra["image_url"])

    @property
    def is_pun(self) -> bool:
        """True unless the record's `is_pun` denies it."""
        return pun_flag(self.extra.get("is_pun")) is not False

    @property
    def accepted(self) -> tuple[str, ...]:
        return accepted(self.answers)


@dataclass(frozen=True)
class PuzzleSet:
    """`source` reopens the set through `data_builders.sources.open_set`; `examples` are shown, never scored."""

    name: str
    source: str
    puzzles: tuple[Puzzle, ...]
    examples: tuple[Puzzle, ...] = ()

    def by_subject(self) -> dict[str, list[Puzzle]]:
        groups: dict[str, list[Puzzle]] = {}
        for puzzle in self.puzzles:
            groups.setdefault(puzzle.subject, []).append(puzzle)
        return groups
