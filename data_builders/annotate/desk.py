"""What the three kinds of work have in common."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

Form = dict[str, Any]


@dataclass(frozen=True)
class Card:
    """What is shown for one item. `texts` are (heading, text) pairs, and `worker` is the name that is saved with it.

    `key` tells the item from the desk's others, also after a restart. Only its digest reaches the browser.
    """

    image: Path | None
    texts: tuple[tuple[str, str], ...] = ()
    perturbation: str | None = None
    key: str = ""
    worker: str = ""


class Desk(Protocol):
    """A numbered pile of items, and the file that their forms are saved to."""

    @property
    def path(self) -> Path: ...

    def __len__(self) -> int: ...

    def finished(self) -> list[bool]:
        """For each item, whether it is in the file and needs no more work."""

    def card(self, index: int) -> Card: ...

    def form(self, index: int) -> Form: ...

    def save(self, index: int, form: Form) -> None: ...

    def notes(self, index: int) -> list[str]:
        """What is still missing from the item, or doubtful about it."""
