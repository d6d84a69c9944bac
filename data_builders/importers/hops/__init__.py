"""Our hops for pictures of published benchmarks, in a file for each benchmark.

A record names its picture and holds none of the source's text: the combining hop takes the puzzle's answers, and
`{answer}` in a sentence stands for the first of them.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from punsuite.record_format import hops_from_records
from punsuite.records import Puzzle

FOLDER = Path(__file__).parent
SUBSET = "hops"


def hop_records(benchmark: str) -> list[dict[str, Any]]:
    path = FOLDER / f"{benchmark}.jsonl"
    return [json.loads(line) for line in path.read_bytes().splitlines()] if path.is_file() else []


def with_hops(benchmark: str, puzzles: Mapping[str, Puzzle]) -> dict[str, Puzzle]:
    """The puzzles by id, with the annotated ones in the subset `hops`. An id is the stem of its picture's name."""
    records = {Path(record["image"]).stem: record for record in hop_records(benchmark)}
    return {name: _joined(puzzle, records[name]) if name in records else puzzle for name, puzzle in puzzles.items()}


def _joined(puzzle: Puzzle, record: Mapping[str, Any]) -> Puzzle:
    answers = [{"value": answer.value, "aliases": list(answer.aliases)} for answer in puzzle.answers]
    hops = hops_from_records([{"answers": answers, **hop} for hop in record["test_queries"]])
    hops = tuple(replace(hop, reasoning=hop.reasoning.replace("{answer}", puzzle.answer)) for hop in hops)
    return replace(
        puzzle,
        hops=hops,
        references=(" ".join(hop.reasoning for hop in hops),),
        caption=record["caption"],
        extra={**puzzle.extra, "subsets": [SUBSET], "hops_labelled_by": record["labelled_by"]},
    )
