"""The set `builtin:detection`: built-in puns, each followed by its twin, which holds no pun."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from punsuite.data_builders.builtin import builtin_set, twin_set
from punsuite.records import PuzzleSet

_LEFT_OUT = Path(__file__).with_name("twins-left-out.txt")


def left_out() -> set[str]:
    """The subjects whose twin is no fair example of a picture without a pun."""
    return {line.split()[0] for line in _LEFT_OUT.read_text("utf-8").splitlines() if not line.startswith("#")}


def detection_set(*, images: bool = True) -> PuzzleSet:
    """Only puns that have a twin are in it, so the two halves differ in nothing but the pun."""
    puns, twins, unfair = builtin_set(images=images).by_subject(), twin_set(images=images).by_subject(), left_out()
    puzzles = []
    for subject, (twin, *_) in twins.items():
        if subject not in unfair:
            extra = {**twin.extra, "is_pun": False}
            puzzles.append(replace(puns[subject][0], id=subject, extra={**puns[subject][0].extra, "is_pun": True}))
            puzzles.append(replace(twin, id=f"{subject}-twin", answers=(), extra=extra))
    return PuzzleSet("builtin-detection", "builtin:detection", tuple(puzzles))
