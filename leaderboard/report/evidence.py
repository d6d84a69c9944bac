"""One pass over every run's samples, a model at a time, so that memory does not grow with the replies."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tqdm import tqdm

from punsuite.data_builders.sources import BUILTIN
from punsuite.leaderboard.ranking import Board, Entry, TaskBoard
from punsuite.leaderboard.report.cases import CaseBook
from punsuite.leaderboard.report.tallies import Difficulty, Tally, add_difficulties, failure_patterns
from punsuite.leaderboard.runs import collector_paused
from punsuite.metrics.diagnosis import PROBES, SOLVING, TWINS, diagnose
from punsuite.results import Sample

# Their items are not a puzzle's plain question, so they say nothing of how hard the puzzle is.
_CONTROLS = (PROBES, TWINS, "vpun_ladder", "vpun_perturbed", "vpun_noimage")


@dataclass
class Evidence:
    """`tallies` are of comparable runs, `difficulties` by task and then subject, and `diagnoses` by model."""

    board: Board
    tallies: dict[Entry, Tally] = field(default_factory=dict)
    difficulties: dict[str, dict[str, Difficulty]] = field(default_factory=dict)
    diagnoses: dict[str, dict[str, Any]] = field(default_factory=dict)

    def task(self, name: str) -> TaskBoard | None:
        return next((task for task in self.board.tasks if task.task == name), None)

    @property
    def plain_tasks(self) -> list[TaskBoard]:
        return [task for task in self.board.tasks if task.task not in _CONTROLS]


@collector_paused()
def gather(board: Board, book: CaseBook | None) -> Evidence:
    evidence = Evidence(board)
    places = {row: place for place, row in enumerate(board.rows)}
    by_model: dict[str, list[Entry]] = {}
    for row in board.rows:
        by_model.setdefault(row.label, []).append(row)
    for label, rows in tqdm(by_model.items(), "models", leave=False, disable=None):
        runs: dict[Entry, list[Sample]] = {}
        for row in rows:
            if not (samples := row.samples()):
                continue
            patterns = failure_patterns(samples)
            if book:
                book.add(row, places[row], samples, patterns)
            if row.comparable:
                runs[row] = samples
                evidence.tallies[row] = Tally.of(row, samples, patterns)
                if row.summary.task not in _CONTROLS:
                    add_difficulties(evidence.difficulties.setdefault(row.summary.task, {}), samples)
        if found := _diagnose(runs):
            complete = all(row.summary.complete for row in runs if row.summary.task in (found["task"], PROBES, TWINS))
            evidence.diagnoses[label if complete else f"{label} (incomplete)"] = found
    return evidence


def _diagnose(runs: Mapping[Entry, Sequence[Sample]]) -> dict[str, Any] | None:
    """Ids pair up only within one set, and the twins are those of the built-in set."""
    tasks = {row.summary.task: row for row in runs}
    solving = next((tasks[name] for name in SOLVING if name in tasks), None)
    if solving is None:
        return None
    data = solving.summary.data
    partners = {solving.summary.task: runs[solving]}
    if PROBES in tasks and tasks[PROBES].summary.data.get("source") == data.get("source"):
        partners[PROBES] = runs[tasks[PROBES]]
    if TWINS in tasks and data.get("source") == BUILTIN:
        partners[TWINS] = runs[tasks[TWINS]]
    return diagnose(partners) if len(partners) > 1 else None
