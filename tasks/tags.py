"""What a sample can be grouped by: its wording, its labels, and every short field of its record."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

from punsuite.files.rows import as_text
from punsuite.records import Puzzle
from punsuite.tasks.item import Item

LONGEST_LABEL = 80
# A field with more values than this is still a tag, but a summary has no breakdown by it.
MOST_GROUPS = 30

# Diagnoses and scorers read these tags, so a record's field must not pass for one.
_OF_A_TASK = {"prompt", "draw", "stage", "perturbation", "hop_id", "hop_type", "hop_category"}
_BOOKKEEPING = {"devices", "pixels", "subsets", "image_url"}
_OF_AN_IMPORT = {"benchmark", "source", "credit", "licence", "attribution", "source_answer", "answer_note"}


def short_fields(puzzles: Sequence[Puzzle]) -> dict[str, int]:
    """The fields that are short in every record that has them, each with its number of distinct values."""
    values: dict[str, set[str]] = {}
    unfit = {*_OF_A_TASK, *_BOOKKEEPING, *(_OF_AN_IMPORT if puzzles and "benchmark" in puzzles[0].extra else ())}
    for puzzle in puzzles:
        for name, value in puzzle.extra.items():
            if name not in unfit and all(map(_is_short, _members(value))):
                values.setdefault(name, set()).update(map(_label, _members(value)))
            else:
                unfit.add(name)
    if "language" in values or len({puzzle.language for puzzle in puzzles}) > 1:
        values["language"] = set(map(_language, puzzles))
    return {name: len(labels) for name, labels in values.items() if name not in unfit}


def tags_of(item: Item, fields: Collection[str], *, has_wording: bool) -> dict[str, Any]:
    puzzle = item.puzzle
    devices = puzzle.extra.get("devices")
    layers: list[dict[str, Any]] = [
        {name: _labels(value) for name, value in puzzle.extra.items() if name in fields},
        {
            "prompt": puzzle.variant if has_wording else None,
            "skill": list(puzzle.skills),
            "device": list(devices) if isinstance(devices, list | tuple) else devices,
            "difficulty": puzzle.difficulty,
            "language": _language(puzzle) if "language" in fields else None,
            "draw": item.draw and str(item.draw),
        },
        dict(item.tags),
    ]
    return {tag: value for layer in layers for tag, value in layer.items() if value not in (None, [], "")}


def _language(puzzle: Puzzle) -> str:
    """As the record spells it, so that `es-MX` and `es-ES` stay apart, or else the guess."""
    return _label(puzzle.extra.get("language")) or puzzle.language


def _members(value: Any) -> Sequence[Any]:
    return value if isinstance(value, list | tuple) else [value]


def _is_short(value: Any) -> bool:
    return not isinstance(value, dict | list | tuple) and len(as_text(value)) <= LONGEST_LABEL


def _label(value: Any) -> str:
    text = str(value).lower() if isinstance(value, bool) else as_text(value)
    return "" if text == "nan" else text


def _labels(value: Any) -> str | list[str]:
    return list(dict.fromkeys(filter(None, map(_label, value)))) if isinstance(value, list | tuple) else _label(value)
