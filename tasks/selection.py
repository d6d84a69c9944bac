"""Choosing a part of a set: a named subset, some prompt wordings, a slice of subjects."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from punsuite.errors import InputError
from punsuite.records import Puzzle, PuzzleSet
from punsuite.tasks.item import Item
from punsuite.tasks.options import Options, split_list
from punsuite.tasks.spec import TaskSpec

WITH_IMAGES = "with_images"


def take_subset(puzzles: PuzzleSet, subset: str | None) -> PuzzleSet:
    if subset is None:
        return puzzles
    if subset == WITH_IMAGES:
        kept = tuple(puzzle for puzzle in puzzles.puzzles if puzzle.image and puzzle.image.is_file())
    else:
        kept = tuple(puzzle for puzzle in puzzles.puzzles if subset in _subsets(puzzle))
    if not kept:
        names = sorted({name for puzzle in puzzles.puzzles for name in _subsets(puzzle)} | {WITH_IMAGES})
        raise InputError(f"no puzzle of {puzzles.name} is in the subset '{subset}'; it has {', '.join(names)}")
    return replace(puzzles, puzzles=kept)


def _subsets(puzzle: Puzzle) -> Sequence[str]:
    names = puzzle.extra.get("subsets") or ()
    return [str(name) for name in names] if isinstance(names, list | tuple) else split_list(str(names))


def select(items: Sequence[Item], spec: TaskSpec, options: Options) -> list[Item]:
    """The chosen items, with every subject's first wording ahead of any second one.

    lmms-eval's own `--limit` counts items, and in this order a prefix covers as many pictures as it can.
    """
    wordings: dict[str, list[str]] = {}
    for item in items:
        known = wordings.setdefault(item.puzzle.subject, [])
        if item.puzzle.variant not in known:
            known.append(item.puzzle.variant)

    def place(item: Item) -> int:
        return wordings[item.puzzle.subject].index(item.puzzle.variant)

    if options.prompts and spec.prompts != "none":
        offered = sorted({variant for known in wordings.values() for variant in known})
        if unknown := [variant for variant in options.prompts if variant not in offered]:
            raise InputError(f"no puzzle has the prompt wording '{unknown[0]}'; choose from {', '.join(offered)}")
        items = [item for item in items if item.puzzle.variant in options.prompts]
    elif spec.prompts == "first":
        items = [item for item in items if place(item) == 0]
    subjects = _slice(list(dict.fromkeys(item.puzzle.subject for item in items)), options)
    return sorted((item for item in items if item.puzzle.subject in subjects), key=place)


def _slice(subjects: list[str], options: Options) -> set[str]:
    limit = None if options.limit == -1 else options.limit
    if limit is not None and not (0 < limit < 1 or (limit >= 1 and float(limit).is_integer())):
        raise InputError(f"--limit is a number of puzzles, or a fraction between 0 and 1, not {limit:g}")
    if not 0 <= options.offset < len(subjects):
        raise InputError(f"--offset {options.offset} is outside the set, which has {len(subjects)} puzzles")
    count = len(subjects) if limit is None else math.ceil(len(subjects) * limit) if limit < 1 else int(limit)
    return set(subjects[options.offset : options.offset + count])
