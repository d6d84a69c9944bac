"""The built-in benchmark and its variants. Labels and pictures are derived from puns.txt into the user's cache."""

from __future__ import annotations

from dataclasses import replace

from punsuite.data_builders.builtin.stored_labels import load_labels
from punsuite.data_builders.builtin.stored_pictures import Pictures
from punsuite.data_builders.scenes.prompts import with_prompts
from punsuite.records import Puzzle, PuzzleSet

__all__ = ["builtin_set", "fresh_set", "language_set", "twin_set"]


def builtin_set(*, images: bool = True) -> PuzzleSet:
    """The benchmark. With `images=False` nothing is drawn, and the puzzles' image files may not exist."""
    return _set("builtin", "puns", Pictures("original"), images)


def fresh_set(seed: int, *, images: bool = True) -> PuzzleSet:
    """The same puzzles, redrawn from `seed` with other icons, fonts, colours and spacing."""
    return _set(f"builtin-fresh-{seed}", "puns", Pictures("fresh", seed), images)


def twin_set(*, images: bool = True) -> PuzzleSet:
    """Puzzles changed so that the pun is broken. Each keeps the original's id and answers, which are now wrong."""
    return _set("builtin-twins", "twins", Pictures("twins"), images)


def language_set(language: str, *, images: bool = True) -> PuzzleSet:
    """The puns that were written in `zh`, `es` or `fr`, with prompts and hops in that language."""
    pictures, name = Pictures(language), f"builtin_{language}"
    return PuzzleSet(name, name, with_prompts(_subjects(language, pictures, images), pictures.folder))


def _set(name: str, split: str, pictures: Pictures, images: bool) -> PuzzleSet:
    worked = Pictures("examples")
    puzzles = with_prompts(_subjects(split, pictures, images), pictures.folder)
    return PuzzleSet(name, "builtin", puzzles, with_prompts(_subjects("examples", worked, images), worked.folder, 1))


def _subjects(split: str, pictures: Pictures, images: bool) -> list[Puzzle]:
    subjects = load_labels(split)
    if images:
        pictures.ensure([subject.id for subject in subjects])
    return [replace(subject, extra={**subject.extra, "pixels": pictures.pixels(subject.id)}) for subject in subjects]
