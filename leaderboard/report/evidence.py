"""One pass over every run's samples, a model at a time, so that memory does not grow with the replies."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from tqdm import tqdm

from punsuite.leaderboard.diagnoses import diagnose_model
from punsuite.leaderboard.ranking import Board, Entry, TaskBoard
from punsuite.leaderboard.report.cases import CaseBook
from punsuite.leaderboard.report.tallies import Difficulty, Tally, add_difficulties, failure_patterns
from punsuite.leaderboard.runs import collector_paused
from punsuite.metrics.diagnosis import PROBES, TWINS

# Their items are not a puzzle's plain question, so they say nothing of how hard the puzzle is.
_CONTROLS = (PROBES, TWINS, "vpun_ladder", "vpun_perturbed", "vpun_noimage")


@dataclass
class Evidence:
    """`tallies` are of comparable runs, `difficulties` by task and then subject, and `diagnoses` by model.

    `left_out` has a sentence for each run that a diagnosis could not use.
    """

    board: Board
    tallies: dict[Entry, Tally] = field(default_factory=dict)
    difficulties: dict[str, dict[str, Difficulty]] = field(default_factory=dict)
    diagnoses: dict[str, dict[str, Any]] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)
    has_cases: bool = True

    def task(self, name: str) -> TaskBoard | None:
        return next((task for task in self.board.tasks if task.task == name), None)

    @property
    def plain_tasks(self) -> list[TaskBoard]:
        return [task for task in self.board.tasks if task.task not in _CONTROLS]


@collector_paused()
def gather(board: Board, book: CaseBook | None) -> Evidence:
    evidence = Evidence(board, has_cases=book is not None)
    places = {row: place for place, row in enumerate(board.rows)}
    by_model: dict[str, list[Entry]] = {}
    for row in board.rows:
        by_model.setdefault(row.summary.model, []).append(row)
    for rows in tqdm(by_model.values(), "models", leave=False, disable=None):
        runs = {row: samples for row in rows if (samples := row.samples())}
        for row, samples in runs.items():
            patterns = failure_patterns(samples)
            if book:
                book.add(row, places[row], samples, patterns)
            if row.comparable:
                evidence.tallies[row] = Tally.of(row, samples, patterns)
                if row.summary.task not in _CONTROLS:
                    add_difficulties(evidence.difficulties.setdefault(row.summary.task, {}), samples)
        diagnoses, left_out = diagnose_model(rows, runs)
        evidence.diagnoses |= diagnoses
        evidence.left_out += left_out
    return evidence
