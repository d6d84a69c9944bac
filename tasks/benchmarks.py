"""Item builders of the published benchmarks. docs/benchmarks.md describes their protocols."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace

from punsuite.errors import UnsupportedDataError
from punsuite.metrics.maths import read_number
from punsuite.records import Puzzle, PuzzleSet
from punsuite.tasks.item import Item, Shot
from punsuite.tasks.items import Args, needs, right_letters, unrelated, with_options

MATHS_CATEGORIES = {
    "FQA": "figure question answering",
    "GPS": "geometry problem solving",
    "MWP": "math word problem",
    "TQA": "textbook question answering",
}


def _tags(puzzle: Puzzle, *names: str) -> dict[str, str]:
    return {name: str(puzzle.extra[name]) for name in names if puzzle.extra.get(name) not in (None, "")}


def after_one_example(puzzles: PuzzleSet, args: Args) -> list[Item]:
    """The example is not scored, and neither is a puzzle whose answer it gives away."""
    example = next((puzzle for puzzle in puzzles.puzzles if puzzle.id == args["example"]), None)
    if example is None:
        raise UnsupportedDataError(
            f"its worked example, puzzle {args['example']}, is not among the chosen puzzles of {puzzles.name}; "
            "name another with --task_args example=ID,example_reasoning=TEXT"
        )
    reply = json.dumps({"reasoning": args["example_reasoning"], "answer": example.answer}, ensure_ascii=False)
    return [Item.of(puzzle, shots=(Shot(example, reply),)) for puzzle in unrelated(puzzles.puzzles, example)]


def with_theme(puzzles: PuzzleSet, args: Args) -> Sequence[Item]:
    items = [
        Item.of(
            puzzle,
            fields={"reference_reply": "{{{" + puzzle.answer + "}}}"},
            tags=_tags(puzzle, "theme", "exact_spelling", "specific_reference", "reading"),
        )
        for puzzle in puzzles.puzzles
        if puzzle.extra.get("theme")
    ]
    return needs(items, puzzles, "a `theme`")


def text_or_icon(puzzles: PuzzleSet, args: Args) -> list[Item]:
    return [replace(item, tags=_tags(item.puzzle, "form", "paired")) for item in with_options(puzzles, args)]


def _problems(puzzles: PuzzleSet) -> Sequence[Puzzle]:
    clear = [puzzle for puzzle in puzzles.puzzles if puzzle.prompt and puzzle.extra.get("ambiguous") is not True]
    return needs(clear, puzzles, "a question (`prompt`)")


def maths_answers(puzzles: PuzzleSet, args: Args) -> list[Item]:
    return [_maths_item(puzzle) for puzzle in _problems(puzzles)]


def maths_reasoning(puzzles: PuzzleSet, args: Args) -> Sequence[Item]:
    items = [_maths_item(puzzle) for puzzle in _problems(puzzles) if puzzle.references]
    return needs(items, puzzles, "reference explanations (`multihop_reasoning`)")


def _maths_item(puzzle: Puzzle) -> Item:
    places = str(puzzle.extra.get("precision", "")).removesuffix(".0")
    numeric = not puzzle.options and all(read_number(answer) is not None for answer in puzzle.accepted)
    fields = {
        "notation": "maths",
        "expect": "number" if numeric else "phrase",
        "precision": int(places) if places.isdecimal() else None,
        "answer_type": puzzle.extra.get("answer_type"),
        "unit": puzzle.extra.get("unit"),
    }
    accepted = right_letters(puzzle) if puzzle.options else puzzle.accepted
    tags = _tags(puzzle, "category", "answer_type")
    return Item.of(puzzle, accepted=accepted, options=puzzle.options, fields=fields, tags=tags)


def maths_categories(puzzles: PuzzleSet, args: Args) -> Sequence[Item]:
    labelled = [(puzzle, str(label)) for puzzle in _problems(puzzles) if (label := puzzle.extra.get("category"))]
    offered = {**dict.fromkeys(sorted(label for _, label in labelled), ""), **MATHS_CATEGORIES}
    items = [
        Item.of(
            puzzle,
            accepted=(label,),
            fields={"labels": offered, "several": False, "right_labels": (label,), "choices": puzzle.options},
            tags={"category": label},
        )
        for puzzle, label in labelled
    ]
    return needs(items, puzzles, "a `category`")
