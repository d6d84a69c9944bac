"""A board as tables: models by tasks, each task's ranking, and what was set apart."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from punsuite.leaderboard.ranking import Board, Entry, TaskBoard
from punsuite.leaderboard.table import ABSENT, Cell, Table, count_cell, figure_cell, has_interval, rate_cell
from punsuite.reply import UNSCORED
from punsuite.results import Summary

RATES = {"no_answer": "No answer", "refused": "Refused", "truncated": "Truncated"}
UNITS = "Percentages, with 95% intervals over subjects."


def board_tables(board: Board) -> list[Table]:
    ranked = [task for task in board.tasks if task.ranked]
    tables = [overview_table(ranked)] if len(ranked) > 1 else []
    tables += [task_table(task, board.extra_metrics) for task in ranked]
    if tables:
        tables[0].notes.insert(0, _legend(ranked))
        # A table is often pasted alone.
        for table in tables[1:]:
            table.notes.insert(0, UNITS)
    return [*tables, *apart_tables(board)]


def status_rates(summary: Summary) -> dict[str, float | None]:
    """As shares of the scored items, like the metrics. None where the statuses are not known."""
    scored = sum(count for status, count in summary.statuses.items() if status not in UNSCORED)
    return {status: summary.statuses.get(status, 0) / scored if scored else None for status in RATES}


def metric_heading(task: TaskBoard) -> str:
    return task.metric + ("" if task.higher_is_better else " ↓")


def overview_table(tasks: Sequence[TaskBoard]) -> Table:
    """In the first task's order. Tasks measure different things, so no score is pooled."""
    by_label = [{row.label: row for row in task.ranked} for task in tasks]
    labels = dict.fromkeys(label for found in by_label for label in found)

    def cell(task: TaskBoard, row: Entry | None) -> Cell:
        if row is None:
            return Cell(ABSENT)
        plain = figure_cell(row.figure)
        return Cell(plain.text, f"{plain.detail} #{task.places[row].rank}", plain.number)

    header = [task.task if task.metric == "accuracy" else f"{task.task} ({metric_heading(task)})" for task in tasks]
    rows = [[Cell(label), *map(cell, tasks, (found.get(label) for found in by_label))] for label in labels]
    note = f"Accuracy unless named, then the rank in that task. {ABSENT} is no ranked run."
    return Table("Models by tasks", ["Model", *header], rows, [note])


def task_table(task: TaskBoard, extra_metrics: Sequence[str] = ()) -> Table:
    ranked = task.ranked
    sharing = Counter(place.rank for place in task.places.values())

    def cells(row: Entry) -> list[Cell]:
        rank, through = task.places[row]
        return [
            Cell(f"{rank}{'=' * (sharing[rank] > 1)}", f"(to {through})" if through != rank else "", rank),
            Cell(row.label),
            *(figure_cell(row.summary.metrics.get(name)) for name in (task.metric, *extra_metrics)),
            rate_cell(row.summary.coverage),
            *map(rate_cell, status_rates(row.summary).values()),
        ]

    header = ["Rank", "Model", metric_heading(task), *extra_metrics, "Coverage", *RATES.values()]
    notes = [f"Signature: {task.reference.signature.replace('|', ' | ')}"]
    if len(ranked) > 1 and not all(row.scores.ids for row in ranked):
        notes.append("Where a run has no scores by item, its ties are judged unpaired.")
    if not all(has_interval(row.figure) for row in ranked):
        notes.append("A run of lmms-eval has intervals and rates only with --log_samples.")
    return Table(f"{task.task}: {describe_data(task.reference)}", header, [cells(row) for row in ranked], notes, keys=2)


def describe_data(summary: Summary) -> str:
    name, subjects = summary.data.get("name"), summary.data.get("subjects")
    size = f"{summary.n} item{'s' * (summary.n != 1)}"
    if subjects and subjects != summary.n:
        size += f" on {subjects} subject{'s' * (subjects != 1)}"
    return f"{name}, {size}" if name else size


def apart_tables(board: Board) -> list[Table]:
    tables = []
    if apart := [row for row in board.rows if row.reason]:
        one_metric = apart[0].metric if len({row.metric for row in apart}) == 1 else None
        rows = [
            [
                Cell(row.label),
                Cell(row.summary.task if one_metric else f"{row.summary.task} ({row.metric})"),
                figure_cell(row.figure),
                rate_cell(row.summary.coverage),
                count_cell(row.summary.n),
                Cell(row.reason or ""),
            ]
            for row in apart
        ]
        notes = ["Percentages of the scored items only. They cannot be compared with a ranked run's."]
        if any(not row.comparable and row.summary.signature for row in apart):
            notes.append("To rank the runs of another signature among themselves, pass a part of it to --signature.")
        tables.append(
            Table("Not ranked", ["Model", "Task", one_metric or "Score", "Coverage", "Items", "Reason"], rows, notes)
        )
    if board.problems:
        tables.append(Table("Could not be read", ["Problem"], [[Cell(problem)] for problem in board.problems]))
    return tables


def _legend(tasks: Sequence[TaskBoard]) -> str:
    legend = f"{UNITS} Models share a rank unless they differ from its best model at the 5% level."
    if any(rank != through for task in tasks for rank, through in task.places.values()):
        legend += " A rank followed by (to N) also ties the best model of each rank down to N."
    if not all(task.higher_is_better for task in tasks):
        legend += " With ↓, lower is better."
    return legend
