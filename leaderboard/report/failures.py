"""The report's sections on why replies fail."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from punsuite.leaderboard.breakdowns import Grid
from punsuite.leaderboard.caveats import explain_flags
from punsuite.leaderboard.diagnoses import GUESSED, PAIRED_TASKS
from punsuite.leaderboard.naming import group_order
from punsuite.leaderboard.plots import Plot
from punsuite.leaderboard.ranking import TaskBoard
from punsuite.leaderboard.report.cases import case_address
from punsuite.leaderboard.report.evidence import Evidence
from punsuite.leaderboard.report.page import Exhibit, Section
from punsuite.leaderboard.report.sections import exhibits, with_columns
from punsuite.leaderboard.report.tallies import Difficulty
from punsuite.leaderboard.table import ABSENT, Cell, Figure, Table, count_cell, figure_cell, rate_cell
from punsuite.metrics.diagnosis import COMBINING

_LISTED = 15
_RATES = {
    "composition_gap": "puns missed, of those with every hop right.",
    "lucky_rate": "puns with a wrong hop, of those solved.",
    GUESSED: "puns whose twin got the same answer, of those solved.",
}
_MEANINGS = {
    "stock answer": "A stock answer is one that the model gave wrongly for 5% of the pictures, and at least three.",
    "near miss": "A near miss has a token F1 of 0.5 or more.",
    "missed": "A missed hop is the first that the explanation omits or contradicts. Recognition here excludes text.",
}


def diagnosis(evidence: Evidence) -> Section:
    lead = "Each model's answers, set against its own replies to the single hops and the twins of the same puzzles."
    shown = [*_rates(evidence), *_first_failing_hops(evidence)]
    if shown:
        shown[0].table.notes += [*explain_flags(_flags(evidence)), *evidence.left_out]
    return Section("diagnosis", "Paired diagnosis", lead, shown)


def _flags(evidence: Evidence) -> list[str]:
    return [flag for row in evidence.board.rows if row.summary.task in PAIRED_TASKS for flag in row.flags]


def _rates(evidence: Evidence) -> list[Exhibit]:
    diagnoses = evidence.diagnoses
    rates = {label: {name: found[name] for name in _RATES if name in found} for label, found in diagnoses.items()}
    columns = [name for name in _RATES if any(name in figures for figures in rates.values())]
    notes = [" ".join(f"{name}: {_RATES[name]}" for name in columns)] if columns else []
    grid = Grid("Gaps, luck and guesses", "share", rates, columns, notes=notes, lowest_first=columns)

    def counted(figure: Figure | None) -> Cell:
        cell = figure_cell(figure)
        return replace(cell, detail=f"{cell.detail} of {figure['n']}") if figure else cell

    rows = [
        [Cell(label), Cell(found["task"]), count_cell(found["n"]), *(counted(found.get(name)) for name in columns)]
        for label, found in diagnoses.items()
    ]
    table = replace(grid.table(), header=["Model", "Answers from", "Items", *columns], rows=rows)
    return [Exhibit(table, Plot("diagnosis", "dots", grid, "share") if columns else None)] if rows else []


def _first_failing_hops(evidence: Evidence) -> list[Exhibit]:
    diagnoses = {label: found for label, found in evidence.diagnoses.items() if found["first_failing_hop"]}
    hops = {label: found["first_failing_hop"] for label, found in diagnoses.items()}
    columns = sorted({name for causes in hops.values() for name in causes}, key=group_order)
    notes = [f"Of the puns missed. With every hop right, the failure is in {COMBINING} them."]
    notes += [f"Recognition here excludes text. {ABSENT} is none."]
    grid = Grid("The first hop that fails", "puns missed", hops, columns, notes=notes, lowest_first=columns)
    behind = [
        [Cell(found["task"]), count_cell(next(iter(hops[label].values()))["n"])] for label, found in diagnoses.items()
    ]
    return [
        replace(exhibit, table=with_columns(exhibit.table, ["Answers from", "Puns missed"], behind))
        for exhibit in exhibits("first-failing-hop", "heat", grid)
    ]


def patterns(evidence: Evidence) -> Section:
    """The tables of single puzzles quote answers, and an id can spell one, so they are shown only with the cases."""
    lead = "Each wrong reply falls under one pattern." + " The case browser filters by them." * evidence.has_cases
    section = Section("failures", "Common failure patterns", lead)
    for task in evidence.plain_tasks:
        section.exhibits += exhibits(f"failures-{task.task}", "heat", _pattern_grid(evidence, task), "wrong replies")
    for index, task in enumerate(evidence.plain_tasks if evidence.has_cases else ()):
        found = evidence.difficulties.get(task.task, {})
        tables = [_hardest(task, found), _common_mistakes(task, found)]
        section.exhibits += [Exhibit(table, folded=index > 0) for table in tables if table.rows]
    return section


def _pattern_grid(evidence: Evidence, task: TaskBoard) -> Grid:
    counts = {row.marked_label: evidence.tallies[row].patterns for row in task.comparable if row in evidence.tallies}
    columns = [name for name, _ in sum(counts.values(), Counter()).most_common()]
    figures: dict[str, dict[str, Figure]] = {
        f"{label} ({found.total()} wrong)": {name: {"value": found[name] / found.total()} for name in columns}
        for label, found in counts.items()
        if found
    }
    notes = [text for start, text in _MEANINGS.items() if any(name.startswith(start) for name in columns)]
    title = f"{task.task}: share of each model's wrong replies"
    return Grid(title, "share", figures, columns, notes=notes, lowest_first=columns)


def _subject_table(task: TaskBoard, title: str, chosen: list[tuple[str, Difficulty]]) -> Table:
    def cells(name: str, subject: Difficulty) -> list[Cell]:
        answer, count = next(iter(subject.wrong_answers.most_common(1)), (ABSENT, 0))
        solved = replace(rate_cell(subject.right / subject.replies), detail=f"of {subject.replies}")
        linked = Cell(name, link=case_address(task.task, name))
        return [linked, Cell(subject.gold or ABSENT), solved, Cell(answer), count_cell(count or None)]

    header = ["Subject", "Gold", "Right (%)", "Commonest wrong answer", "Times"]
    return Table(f"{task.task}: {title}", header, [cells(*entry) for entry in chosen[:_LISTED]])


def _hardest(task: TaskBoard, found: dict[str, Difficulty]) -> Table:
    failed = [(name, subject) for name, subject in found.items() if subject.right < subject.replies]
    failed.sort(key=lambda entry: (entry[1].right / entry[1].replies, entry[0]))
    table = _subject_table(task, "the hardest puzzles", failed)
    table.notes.append(f"No reply solved {sum(not subject.right for _, subject in failed)} of {len(found)} puzzles.")
    return table


def _common_mistakes(task: TaskBoard, found: dict[str, Difficulty]) -> Table:
    def repeats(entry: tuple[str, Difficulty]) -> int:
        return max(entry[1].wrong_answers.values(), default=0)

    shared = sorted((entry for entry in found.items() if repeats(entry) > 1), key=lambda e: (-repeats(e), e[0]))
    table = _subject_table(task, "the wrong answers given most often", shared)
    table.notes.append(
        "A wrong answer that many models agree on is a common misreading, or an alias that the data lacks."
    )
    return table
