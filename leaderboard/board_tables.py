"""A board as tables: models by tasks, each task's ranking, and what was set apart."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence

from punsuite.leaderboard import spending
from punsuite.leaderboard.caveats import explain_flags, other_prompt, own_flags, status_share
from punsuite.leaderboard.citations import Citation
from punsuite.leaderboard.comparability import describe_data, describe_set, selection
from punsuite.leaderboard.lineups import lineups
from punsuite.leaderboard.naming import lower_is_better
from punsuite.leaderboard.ranking import Board, Entry, TaskBoard
from punsuite.leaderboard.table import ABSENT, Cell, Table, count_cell, figure_cell, has_interval, rate_cell
from punsuite.results import Summary

RATES = {"no_answer": "No answer", "refused": "Refused", "truncated": "Truncated"}
# A task's headline says too little without these, so they are shown wherever a run has them.
_COMPANIONS = (
    *("pass_at_k", "majority_accuracy", "draw_spread", "follow_up_rate"),
    *("brier", "calibration_error", "abstention_rate"),
    *("pun_recall", "non_pun_recall", "detection_f1"),
)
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
    return {status: status_share(summary, status) for status in RATES}


def metric_heading(task: TaskBoard) -> str:
    return task.metric + ("" if task.higher_is_better else " ↓")


def overview_table(tasks: Sequence[TaskBoard]) -> Table:
    """In the first task's order. Tasks measure different things, so no score is pooled."""
    lines = lineups(row for task in tasks for row in task.ranked)
    on_one_set = len({(selection(task.reference), task.reference.data.get("source")) for task in tasks}) == 1

    def heading(task: TaskBoard) -> str:
        metric = "" if task.metric == "accuracy" else f" ({metric_heading(task)})"
        return task.task + metric + ("" if on_one_set else f" on {_describe_puzzles(task.reference)}")

    def cell(task: TaskBoard, row: Entry | None) -> Cell:
        if row is None:
            return Cell(ABSENT)
        plain = figure_cell(row.figure)
        return Cell(plain.text, f"{plain.detail} #{task.places[row].rank}{' †' * bool(row.flags)}", plain.number)

    rows = [[Cell(label), *(cell(task, lineup.get(task.task)) for task in tasks)] for label, lineup in lines.items()]
    notes = [f"Accuracy unless named, then the rank in that task. {ABSENT} is no ranked run."]
    if not on_one_set:
        notes.append("The tasks were run on different puzzles, which each heading names.")
    origins = {task.task: other_prompt(task.reference) for task in tasks}
    notes += [f"The runs of {task} are saved replies to {origin}." for task, origin in origins.items() if origin]
    lowest_first = [heading(task) for task in tasks if not task.higher_is_better]
    header = ["Model", *map(heading, tasks)]
    return Table("Models by tasks", header, rows, [*notes, *_dagger_notes(tasks)], lowest_first=lowest_first)


def _describe_puzzles(summary: Summary) -> str:
    subjects = summary.data.get("subjects")
    size = f"{subjects} puzzle{'s' * (subjects != 1)}" if subjects else ""
    return ", ".join(filter(None, [describe_set(summary), size]))


def _dagger_notes(tasks: Sequence[TaskBoard]) -> list[str]:
    flagged: dict[str, list[str]] = {}
    for row in (row for task in tasks for row in task.ranked if row.flags):
        flagged.setdefault(", ".join(row.flags), []).append(f"{row.label} on {row.summary.task}")
    return [f"† {flags}: {', '.join(runs)}." for flags, runs in flagged.items()]


def task_table(task: TaskBoard, extra_metrics: Sequence[str] = ()) -> Table:
    ranked = task.ranked
    companions = [name for name in _COMPANIONS if any(name in row.summary.metrics for row in ranked)]
    metrics = list(dict.fromkeys([task.metric, *extra_metrics, *companions]))
    lower = [name for name in metrics if any(lower_is_better(name, row.summary) for row in ranked)]
    headings = {name: f"{name} ↓" if name in lower else name for name in metrics}
    spent = spending.known_columns([row.summary for row in ranked])
    costs = [spending.HEADINGS[name] for name in spent]
    sharing = Counter(place.rank for place in task.places.values())
    header = ["Rank", "Model", *headings.values(), *costs, "Coverage", *RATES.values()]

    def cells(row: Entry) -> list[Cell]:
        rank, through = task.places[row]
        return [
            Cell(f"{rank}{'=' * (sharing[rank] > 1)}", f"(to {through})" if through != rank else "", rank),
            Cell(row.marked_label),
            *(figure_cell(row.summary.metrics.get(name)) for name in metrics),
            *(spending.amount_cell(spending.per_solve(row.summary)[name]) for name in spent),
            rate_cell(row.summary.coverage),
            *map(rate_cell, status_rates(row.summary).values()),
        ]

    def cited_cells(citation: Citation) -> list[Cell]:
        known = [Cell("cited"), Cell(citation.label), *(rate_cell(citation.figures.get(name)) for name in metrics)]
        return known + [Cell(ABSENT)] * (len(header) - len(known))

    cited = [citation for citation in task.citations if set(metrics) & set(citation.figures)]
    rows = [*map(cells, ranked), *map(cited_cells, cited)]
    sign = -1 if task.higher_is_better else 1
    rows.sort(key=lambda row: math.inf if row[2].number is None else sign * row[2].number)
    notes = [*task.flag_notes, *(f"{citation.note} --no_references leaves them out." for citation in cited[:1])]
    notes += [spending.NOTE] if spent else []
    notes.append(f"Signature: {task.reference.signature.replace('|', ' | ')}")
    if len(ranked) > 1 and not all(row.scores.ids for row in ranked):
        notes.append("Where a run has no scores by item, its ties are judged unpaired.")
    if not all(has_interval(row.figure) for row in ranked):
        notes.append("A run of lmms-eval has intervals and rates only with --log_samples.")
    title = f"{task.task}: {describe_data(task.reference)}"
    lowest_first = ["Rank", *(headings[name] for name in lower), *costs, *RATES.values()]
    return Table(title, header, rows, notes, keys=2, lowest_first=lowest_first)


def apart_tables(board: Board) -> list[Table]:
    tables = []
    if apart := [row for row in board.rows if row.reason]:
        one_metric = apart[0].metric if len({row.metric for row in apart}) == 1 else None
        rows = [
            [
                Cell(_apart_label(row)),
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
        if any("published" in row.summary.data for row in apart):
            notes.append("punsuite compare pairs a run with published replies, on the items that both have.")
        notes += explain_flags([flag for row in apart for flag in own_flags(row.summary)])
        header = ["Model", "Task", one_metric or "Score", "Coverage", "Items", "Reason"]
        all_lower = all(lower_is_better(row.metric, row.summary) for row in apart)
        tables.append(Table("Not ranked", header, rows, notes, lowest_first=header[2:3] if all_lower else ()))
    return [*tables, *problem_tables(board)]


def problem_tables(board: Board) -> list[Table]:
    rows = [[Cell(problem)] for problem in board.problems]
    return [Table("Could not be read", ["Problem"], rows)] if rows else []


def _apart_label(row: Entry) -> str:
    """That it is incomplete is in the reason."""
    flags = [flag for flag in row.flags if flag != "incomplete"]
    return f"{row.label} ({', '.join(flags)})" if flags else row.label


def _legend(tasks: Sequence[TaskBoard]) -> str:
    legend = f"{UNITS} Models share a rank unless they differ from its best model at the 5% level."
    if any(rank != through for task in tasks for rank, through in task.places.values()):
        legend += " A rank followed by (to N) also ties the best model of each rank down to N."
    if not all(task.higher_is_better for task in tasks):
        legend += " With ↓, lower is better."
    return legend
