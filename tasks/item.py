"""One question to a model."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from punsuite.records import Hop, Puzzle
from punsuite.results import without_draw


@dataclass(frozen=True)
class Shot:
    """A worked example: the `puzzle` is put as the item is, and `reply` stands as the model's turn."""

    puzzle: Puzzle
    reply: str


@dataclass(frozen=True)
class Item:
    """A task's item builder makes these from a puzzle set.

    `accepted` are the right answers, the main one first. With `options`, the reply is read as a choice among them,
    and the extracted answer is the option's letter. `fields` reach the template, and `tags` the sample. The model
    sees `image` after its `perturbation`, if any. With `--repeats`, the plan makes an item of each `draw`.
    """

    id: str
    puzzle: Puzzle
    accepted: tuple[str, ...]
    image: Path | None
    perturbation: str | None = None
    hop: Hop | None = None
    options: tuple[str, ...] = ()
    shots: tuple[Shot, ...] = ()
    fields: Mapping[str, Any] = field(default_factory=dict)
    tags: Mapping[str, Any] = field(default_factory=dict)
    draw: int | None = None

    @property
    def question_id(self) -> str:
        return without_draw(self.id, self.draw)

    @classmethod
    def of(cls, puzzle: Puzzle, **changes: Any) -> Item:
        """The item that asks for the puzzle's answer."""
        plain = {"id": puzzle.id, "puzzle": puzzle, "accepted": puzzle.accepted, "image": puzzle.image}
        return cls(**{**plain, **changes})


@dataclass(frozen=True)
class Round:
    """A later round of a dialogue: more `fields` for the template, and whether the picture is shown again."""

    fields: Mapping[str, Any]
    with_image: bool = True


# The name in released dialogues.
Turn = Round
