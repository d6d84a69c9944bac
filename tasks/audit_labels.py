"""Reading files of labelled replies, for `punsuite audit`."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from punsuite.data_builders.sources import open_set
from punsuite.errors import InputError
from punsuite.files.rows import FileRecord
from punsuite.files.tables import read_rows
from punsuite.record_format import puzzles_from_records
from punsuite.records import Puzzle

_HOP_LABELS = ("present", "missing", "contradicted", "unclear")
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Labelled:
    """A reply with a label for each hop id. `kind` is `hop` for a whole explanation, `pair` or `probe`.

    An explanation with no labels is a right answer with a made-up reason.
    """

    kind: str
    puzzle: Puzzle
    response: str
    labels: Mapping[str, str]
    place: str
    invented: bool = False


def read_labels(paths: Sequence[Path], data: str | None = None) -> list[Labelled]:
    """`data` is the set that the ids belong to; by default the built-in puns."""
    puzzles = open_set(data, images=False).puzzles
    by_id = {puzzle.subject: puzzle for puzzle in reversed(puzzles)} | {puzzle.id: puzzle for puzzle in puzzles}
    labelled = []
    for path in paths:
        if not (rows := read_rows(path, columns=("id", "response"))):
            raise InputError(f"{path} has no labelled replies; see `punsuite audit --help` for the formats")
        # One row without labels among labelled ones is a slip, not a made-up reason.
        has_labels = any(row.column("labels") for row in rows)
        labelled += [_pair(row) if row.column("hop") else _reply(row, by_id, has_labels) for row in rows]
    return labelled


def _reply(row: FileRecord, by_id: Mapping[str, Puzzle], has_labels: bool) -> Labelled:
    item_id, response = row.text("id", "subject_id"), _response(row)
    is_probe = row.text("right") != ""
    name, _, hop_id = item_id.rpartition(":h") if is_probe else (item_id, "", "")
    if name not in by_id:
        expected = "a probe's id is like m00001:h2" if is_probe else "a probe needs `right`"
        raise InputError(f"{row.place}: no puzzle has the id '{item_id}'; name its set with --data ({expected})")
    puzzle = by_id[name]
    hop_ids = [str(hop.hop_id) for hop in puzzle.hops]
    labels = {hop_id: "right" if _truth(row, "right") else "wrong"} if is_probe else _hop_labels(row, has_labels)
    if not hop_ids or set(labels) - set(hop_ids):
        raise InputError(f"{row.place}: the labels must name hops of {name}, which has {', '.join(hop_ids) or 'none'}")
    invented = row.text("invented") != "" and _truth(row, "invented")
    labels = {key: labels[key] for key in hop_ids if key in labels}
    return Labelled("probe" if is_probe else "hop", puzzle, response, labels, row.place, invented)


def _hop_labels(row: FileRecord, has_labels: bool) -> dict[str, str]:
    known = {"id", "subject_id", "response", "task", "kind", "invented", "format_version"}
    if not has_labels and known.issuperset(name.lower() for name in row.values):
        return {}
    given = _structured(row.get("labels"))
    labels = {str(key): str(value).strip().lower() for key, value in given.items()} if isinstance(given, dict) else {}
    if not labels or set(labels.values()) - set(_HOP_LABELS):
        raise InputError(f"{row.place}: `labels` must give each hop id one of {', '.join(_HOP_LABELS)}")
    return labels


def _pair(row: FileRecord) -> Labelled:
    hop = _structured(row.get("hop"))
    if not isinstance(hop, dict) or not row.text("puzzle_answer"):
        raise InputError(f"{row.place}: a pair needs `puzzle_answer`, and a record of `test_queries` as its `hop`")
    record = {"subject_id": "pair", "answers": [row.text("puzzle_answer")], "test_queries": [{**hop, "depends_on": []}]}
    [puzzle] = puzzles_from_records([FileRecord(record, row.place)], Path(), row.place)
    labels = {str(puzzle.hops[0].hop_id): "present" if _truth(row, "present") else "absent"}
    return Labelled("pair", replace(puzzle, id=puzzle.answer), _response(row), labels, row.place)


def _response(row: FileRecord) -> str:
    if not row.column("response"):
        raise InputError(f"{row.place}: there is no `response`; see `punsuite audit --help` for the formats")
    return row.text("response")


def _structured(value: Any) -> Any:
    """A spreadsheet's cell holds JSON as text."""
    with suppress(TypeError, ValueError, RecursionError):
        return json.loads(value)
    return value


def _truth(row: FileRecord, name: str) -> bool:
    if (truth := _TRUTHS.get(row.text(name).lower())) is None:
        raise InputError(f"{row.place}: `{name}` must be true or false, not '{row.text(name)[:40]}'")
    return truth
