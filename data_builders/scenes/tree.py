"""A pun as a tree."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from punsuite.errors import InputError
from punsuite.languages import ENGLISH


class SceneError(Exception):
    """A fault in a scene. Whoever knows the pun turns it into an `InputError` with `Pun.error`."""


@dataclass(frozen=True)
class Node:
    """`kind` is `word`, `text` (quoted), `icon`, `row`, `sound`, `meaning` or a device's name.

    `value` is a leaf's content, what a `sound` or `meaning` is read as, or the word chosen for a device.
    `settings` are a device's arguments that are not parts of the scene, such as the 4 of `times(4, GIVE)`.
    """

    kind: str
    value: str = ""
    parts: tuple[Node, ...] = ()
    settings: tuple[str, ...] = ()

    @property
    def is_text(self) -> bool:
        return self.kind in ("word", "text")

    @property
    def bare(self) -> Node:
        """The node without the readings put on it, which are not drawn."""
        return self.parts[0].bare if self.kind in ("sound", "meaning") else self

    def walk(self) -> Iterator[Node]:
        """Every node, each after its parts."""
        for part in self.parts:
            yield from part.walk()
        yield self

    def leaves(self) -> list[Node]:
        return [node for node in self.walk() if not node.parts]


@dataclass(frozen=True)
class Pun:
    """`idiom` means that the scene acts the answer out, and need not spell it. `origin` is `FILE, line N`."""

    id: str
    answers: tuple[str, ...]
    scene: Node
    idiom: bool = False
    flags: frozenset[str] = frozenset()
    origin: str = ""
    language: str = ENGLISH

    @property
    def answer(self) -> str:
        return self.answers[0]

    def error(self, problem: object) -> InputError:
        return InputError(f'{self.origin}: pun {self.id} ("{self.answer}"): {problem}')


def letters(text: str) -> list[str]:
    """The characters of `text`, each with its combining marks."""
    found: list[str] = []
    for char in text:
        if found and unicodedata.category(char)[0] == "M":
            found[-1] += char
        else:
            found.append(char)
    return found
