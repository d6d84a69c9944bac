"""The report's sections on why replies fail."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from punsuite.leaderboard.breakdowns import Grid
from punsuite.leaderboard.naming import group_order
from punsuite.leaderboard.ranking import TaskBoard
from punsuite.leaderboard.report.evidence import Evidence
from punsuite.leaderboard.report.page import Exhibit, Section
from punsuite.leaderboard.report.sections import exhibits
from punsuite.leaderboard.report.tallies import Difficulty
from punsuite.leaderboard.table import ABSENT, Cell, Figure, Table, count_cell, rate_cell
from punsuite.metrics.diagnosis import COMBINING

_LISTED = 15
_RATES = {
    "composition_gap": "puns missed, of those with every hop right.",
    "lucky_rate": "puns with a wrong hop, of those solved.",
    "guess_rate": "puns whose twin got the same answer, of those solved.",
}
_MEANINGS = {
    "stock answer": "A stock answer is one that the model gave wrongly for 5% of the pictures, and at least three.",
    "near miss": "A near miss has a token F1 of 0.5 or more.",
    "missed": "A missed hop is the first that the explanation omits or contradicts. Recognition here excludes text.",
}


def diagnosis(evidence: Evidence) -> Section:
    lead = "Each model's answers, set against its own replies to the single hops and the twins of the same puzzles."
    rates = {
        label: figures
        for label, found in evidence.diagnoses.items()
        if (figures := {name: found[name] for name in _RATES if name in found})
    }
    columns = [name for name in _RATES if any(name in figures for figures in rates.values())]
    notes = [" ".join(f"{name}: {_RATES[name]}" for name in columns)]
    shown = exhibits("diagnosis", "dots", Grid("Gaps, luck and guesses", "share", rates, columns, notes=notes))

    hops = {label: causes for label, found in evidence.diagnoses.items() if (causes := found["first_failing_hop"])}
    columns = sorted({name for causes in hops.values() for name in causes}, key=group_order)
    notes = [f"Of the puns missed. With every hop right, the failure is in {COMBINING} them."]
    notes += [f"Recognition here excludes text. {ABSENT} is none."]
    first = exhibits(
        "first-failing-hop", "heat", Grid("The first hop that fails", "puns missed", hops, columns, notes=notes)
    )
    return Section("diagnosis", "Paired diagnosis", lead, [*(replace(each, folded=False) for each in shown), *first])


def patterns(evidence: Evidence) -> Section:
    lead = "Each wrong reply falls under one pattern. The case browser filters by them."
    section = Section("failures", "Common failure patterns", lead)
    for task in evidence.plain_tasks:
        section.exhibits += exhibits(f"failures-{task.task}", "heat", _pattern_grid(evidence, task), "wrong replies")
    for index, task in enumerate(evidence.plain_tasks):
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
    return Grid(f"{task.task}: share of each model's wrong replies", "share", figures, columns, notes=notes)


def _subject_table(title: str, chosen: list[tuple[str, Difficulty]]) -> Table:
    def cells(name: str, subject: Difficulty) -> list[Cell]:
        answer, count = next(iter(subject.wrong_answers.most_common(1)), (ABSENT, 0))
        solved = replace(rate_cell(subject.right / subject.replies), detail=f"of {subject.replies}")
        return [Cell(name), Cell(subject.gold), solved, Cell(answer), count_cell(count or None)]

    header = ["Subject", "Gold", "Right (%)", "Commonest wrong answer", "Times"]
    return Table(title, header, [cells(*entry) for entry in chosen[:_LISTED]])


def _hardest(task: TaskBoard, found: dict[str, Difficulty]) -> Table:
    failed = [(name, subject) for name, subject in found.items() if subject.right < subject.replies]
    failed.sort(key=lambda entry: (entry[1].right / entry[1].replies, entry[0]))
    table = _subject_table(f"{task.task}: the hardest puzzles", failed)
    table.notes.append(f"No reply solved {sum(not subject.right for _, subject in failed)} of {len(found)} puzzles.")
    return table


def _common_mistakes(task: TaskBoard, found: dict[str, Difficulty]) -> Table:
    def repeats(entry: tuple[str, Difficulty]) -> int:
        return max(entry[1].wrong_answers.values(), default=0)

    shared = sorted((entry for entry in found.items() if repeats(entry) > 1), key=lambda e: (-repeats(e), e[0]))
    table = _subject_table(f"{task.task}: the wrong answers given most often", shared)
    table.notes.append(
        "A wrong answer that many models agree on is a common misreading, or an alias that the data lacks."
    )
    return table
