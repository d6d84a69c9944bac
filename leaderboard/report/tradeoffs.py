"""The report's sections on what accuracy costs, and on whether a model knows when it is right."""

from __future__ import annotations

from collections.abc import Sequence

from punsuite.leaderboard import spending
from punsuite.leaderboard.breakdowns import Grid
from punsuite.leaderboard.plots import Plot
from punsuite.leaderboard.ranking import Entry, TaskBoard
from punsuite.leaderboard.report.evidence import Evidence
from punsuite.leaderboard.report.page import Exhibit, Section
from punsuite.leaderboard.table import Cell, Figure, Table, count_cell, figure_cell, rate_cell

# Each total's heading, and the number of items that it is given for.
_UNITS = {"cost": ("US dollars per 1,000 items", 1000), "tokens": ("Tokens per item", 1)}


def cost(evidence: Evidence) -> Section:
    section = Section(
        "cost", "Accuracy against cost", "Ranked runs whose tokens or price are known. Up and left is better."
    )
    for task in evidence.plain_tasks:
        rows = [row for row in task.ranked if "accuracy" in row.summary.metrics and _rates(row)]
        priced = [row for row in rows if "cost" in _rates(row)]
        # Tokens stand in where a price is not known.
        units = ["cost"] * bool(priced) + ["tokens"] * (len(priced) < len(rows))
        section.exhibits += [_against(task, rows, unit) for unit in units]
    return section


def _rates(row: Entry) -> dict[str, float]:
    totals = spending.totals(row.summary)
    return {unit: total * _UNITS[unit][1] / row.summary.n for unit, total in totals.items() if total is not None}


def _against(task: TaskBoard, entries: Sequence[Entry], unit: str) -> Exhibit:
    heading, solve = _UNITS[unit][0], f"{unit}_per_solve"
    known = [row for row in entries if unit in _rates(row)]
    figures: dict[str, dict[str, Figure]] = {
        row.marked_label: {heading: {"value": _rates(row)[unit]}, "accuracy": row.summary.metrics["accuracy"]}
        for row in known
    }
    grid = Grid(f"{task.task}: accuracy against {unit}", "accuracy", figures, [heading, "accuracy"])
    rows = [
        [
            Cell(row.marked_label),
            figure_cell(row.summary.metrics["accuracy"]),
            *map(spending.amount_cell, (_rates(row)[unit], spending.per_solve(row.summary)[solve])),
        ]
        for row in known
    ]
    header = ["Model", "accuracy", heading, spending.HEADINGS[solve]]
    table = Table(grid.title, header, rows, [spending.NOTE], lowest_first=header[2:])
    return Exhibit(table, Plot(f"{unit}-{task.task}", "cost", grid, heading), folded=True)


def reliability(evidence: Evidence) -> Section:
    lead = "Answers grouped by their stated confidence. A model below the diagonal is surer than it should be."
    section = Section("reliability", "Confidence against accuracy", lead)
    for task in evidence.board.tasks:
        bins = {row.marked_label: found for row in task.comparable if (found := row.summary.reliability)}
        if not bins:
            continue
        figures: dict[str, dict[str, Figure]] = {
            label: {
                _span(each): {"value": each["accuracy"], "confidence": each["confidence"], "n": each["n"]}
                for each in found
            }
            for label, found in bins.items()
        }
        grid = Grid(f"{task.task}: reliability", "accuracy", figures, [])
        rows = [
            [Cell(label), Cell(span), rate_cell(each["confidence"]), rate_cell(each["value"]), count_cell(each["n"])]
            for label, found in figures.items()
            for span, each in found.items()
        ]
        table = Table(grid.title, ["Model", "Stated", "Mean confidence", "accuracy", "Answers"], rows, keys=2)
        section.exhibits.append(Exhibit(table, Plot(f"reliability-{task.task}", "reliability", grid, ""), folded=True))
    return section


def _span(found: Figure) -> str:
    return f"{100 * found['low']:.0f} to {100 * found['high']:.0f}%"
