"""Opening a puzzle set by name or path."""

from __future__ import annotations

from pathlib import Path

from punsuite.data_builders.builtin import language_set
from punsuite.data_builders.builtin.specs import OTHER_LANGUAGES
from punsuite.errors import InputError
from punsuite.records import PuzzleSet

BUILTIN = "builtin"
_LANGUAGE_SETS = {f"{BUILTIN}_{code}": code for code in OTHER_LANGUAGES}
BUILTIN_SETS = (BUILTIN, *_LANGUAGE_SETS)


def open_set(source: str | None = None, *, images: bool = True) -> PuzzleSet:
    """`source` is a path, one of `BUILTIN_SETS`, a variant such as `builtin:twins`, or a benchmark's `NAME[:PATH]`.

    With `images=False`, no picture is drawn or looked for.
    """
    from punsuite.files.puzzles import load_puzzles

    source = source or BUILTIN
    name, _, rest = source.partition(":")
    if name == BUILTIN:
        return _builtin(rest, images)
    if name in _LANGUAGE_SETS:
        if rest:
            raise InputError(f"unknown set '{source}'; {name} has no variants")
        return language_set(_LANGUAGE_SETS[name], images=images)
    if not Path(source).expanduser().exists():
        from punsuite.data_builders.importers import BENCHMARKS, benchmark_set

        if name in BENCHMARKS:
            return benchmark_set(name, rest or None, images=images)
    return load_puzzles(source)


def _builtin(variant: str, images: bool) -> PuzzleSet:
    from dataclasses import replace

    from punsuite.data_builders import builtin

    kind, _, seed = variant.partition(":")
    if not variant:
        puzzles = builtin.builtin_set(images=images)
    elif variant == "twins":
        puzzles = builtin.twin_set(images=images)
    elif variant == "detection":
        from punsuite.data_builders.detection import detection_set

        puzzles = detection_set(images=images)
    elif kind == "fresh" and seed.isdigit():
        puzzles = builtin.fresh_set(int(seed), images=images)
    else:
        raise InputError(
            f"unknown set '{BUILTIN}:{variant}'; use builtin, builtin:twins, builtin:detection or builtin:fresh:SEED"
        )
    return replace(puzzles, source=f"{BUILTIN}:{variant}" if variant else BUILTIN)
