"""A board in each output format."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from punsuite.errors import InputError
from punsuite.leaderboard.board_tables import apart_tables, board_tables, status_rates
from punsuite.leaderboard.breakdowns import Grid, break_down, canonical_name
from punsuite.leaderboard.caveats import is_mostly_truncated, settings_of, spell_settings
from punsuite.leaderboard.citations import Citation
from punsuite.leaderboard.ranking import Board, Entry, TaskBoard
from punsuite.leaderboard.spending import per_solve
from punsuite.leaderboard.table import Figure, Table, to_csv, to_latex, to_markdown
from punsuite.storage import to_json

FORMATS = ("md", "csv", "json", "latex", "html")
ROW_FORMAT_VERSION = 1

_SUFFIXES = {".md": "md", ".csv": "csv", ".json": "json", ".tex": "latex", ".html": "html", ".htm": "html"}


def choose_format(asked: str | None, output_path: Path | None) -> str:
    """The format asked for, else the one that the file's extension names."""
    if output_path and output_path.is_dir():
        raise InputError(f"--output_path {output_path} is a folder; name a file, such as {output_path / 'table.md'}")
    if asked or output_path is None or output_path.suffix.lower() in ("", ".txt"):
        return asked or "md"
    if output_path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"cannot tell a format from {output_path}; use {', '.join(_SUFFIXES)}, or give --format")
    return _SUFFIXES[output_path.suffix.lower()]


def render_board(board: Board, output_format: str, by: Sequence[str] = ()) -> str:
    grids = {canonical_name(name, board): break_down(board, name) for name in by}
    if output_format == "json":
        return to_json([record for task in board.tasks for record in _records(task, grids)], indent=2) + "\n"
    if output_format == "csv":
        return to_csv(_long_records(board, grids) if grids else _wide_records(board))
    split = [grid.table(shaded=True) for found in grids.values() for grid in found]
    return render_tables([*split, *apart_tables(board)] if grids else board_tables(board), output_format, "Leaderboard")


def render_tables(tables: Sequence[Table], output_format: str, title: str) -> str:
    if output_format == "html":
        from punsuite.leaderboard.report.page import tables_page

        return tables_page(title, tables)
    return to_latex(tables) if output_format == "latex" else to_markdown(tables)


def _identity(task: TaskBoard, row: Entry) -> dict[str, Any]:
    rank = None if row.reason else task.places[row].rank
    return {"model": row.summary.model, "label": row.label, "task": task.task, "rank": rank}


def _context(task: TaskBoard, row: Entry) -> dict[str, Any]:
    summary = row.summary
    return {
        "tied_through": None if row.reason else task.places[row].tied_through,
        "reason": row.reason,
        "higher_is_better": task.higher_is_better,
        "n": summary.n,
        "coverage": summary.coverage,
        **{f"{status}_rate": rate for status, rate in status_rates(summary).items()},
        "family": summary.model_info.get("family"),
        "size": summary.model_info.get("size"),
        **{name: summary.usage.get(name) for name in ("input_tokens", "output_tokens", "cost")},
        **per_solve(summary),
        "style": summary.style or None,
        "data": summary.data.get("name"),
        "signature": summary.signature or None,
        "path": str(row.run.path),
        **_caveats(row),
    }


def _caveats(row: Entry) -> dict[str, Any]:
    return {
        "mostly_truncated": is_mostly_truncated(row.summary),
        "prompt_origin": row.summary.data.get("prompt_origin"),
        "differing_settings": ", ".join(spell_settings(row.differing)) or None,
    }


def _cited(task: TaskBoard, citation: Citation) -> dict[str, Any]:
    named = {"model": citation.model, "label": citation.label, "task": task.task, "rank": None, "metric": task.metric}
    return {**named, "reason": "a published figure", "coverage": None, "citation": citation.source}


def _bounded(figure: Figure | None) -> dict[str, Any]:
    return {key: (figure or {}).get(key) for key in ("value", "low", "high")}


def _split(row: Entry, grids: Sequence[Grid]) -> dict[str, Figure]:
    return {name: figure for grid in grids for name, figure in grid.sources.get(row, {}).items()}


def _records(task: TaskBoard, grids: Mapping[str, Sequence[Grid]]) -> list[dict[str, Any]]:
    cited = [
        {
            **_cited(task, citation),
            "metrics": {name: _bounded({"value": value}) for name, value in citation.figures.items()},
            "format_version": ROW_FORMAT_VERSION,
        }
        for citation in task.citations
    ]
    return [*(_record(task, row, grids) for row in task.rows), *cited]


def _record(task: TaskBoard, row: Entry, grids: Mapping[str, Sequence[Grid]]) -> dict[str, Any]:
    return {
        **_identity(task, row),
        "metric": task.metric,
        **_context(task, row),
        "metrics": {name: {**_bounded(figure), **figure} for name, figure in row.summary.metrics.items()},
        "absent": row.summary.absent,
        "settings": settings_of(row.summary),
        "differing_settings": row.differing,
        **({"breakdowns": {by: _split(row, found) for by, found in grids.items()}} if grids else {}),
        "format_version": ROW_FORMAT_VERSION,
    }


def _wide_records(board: Board) -> list[dict[str, Any]]:
    cited = [
        {**_cited(task, citation), "value": citation.figures.get(task.metric), **citation.figures}
        for task in board.tasks
        for citation in task.citations
    ]
    runs = [
        {
            **_identity(task, row),
            "metric": task.metric,
            **_bounded(row.figure),
            **_context(task, row),
            **{
                name if key == "value" else f"{name}_{key}": number
                for name, figure in row.summary.metrics.items()
                for key, number in _bounded(figure).items()
            },
        }
        for task in board.tasks
        for row in task.rows
    ]
    return runs + cited


def _long_records(board: Board, grids: Mapping[str, Sequence[Grid]]) -> list[dict[str, Any]]:
    """A record for each run and group. A run with no groups keeps one, with the reason."""
    records = []
    for task in board.tasks:
        for row in task.rows:
            parts: list[tuple[str | None, str | None, str, Figure]] = [
                (by, group, grid.metric, figure)
                for by, found in grids.items()
                for grid in found
                for group, figure in grid.sources.get(row, {}).items()
            ]
            for by, group, metric, figure in parts or ([(None, None, task.metric, {})] if row.reason else []):
                split = {"by": by, "group": group, "metric": metric, **_bounded(figure), "n": figure.get("n")}
                records.append({**_identity(task, row), **split, "reason": row.reason, **_caveats(row)})
    return records
