"""From runs to a board: for each task, ranked rows with statistical ties, and the rows set apart with a reason."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple

from punsuite.errors import InputError
from punsuite.leaderboard import caveats
from punsuite.leaderboard.citations import Citation, citations_for
from punsuite.leaderboard.comparability import choose_reference, differences, incompleteness
from punsuite.leaderboard.naming import distinct_labels, lower_is_better, task_order
from punsuite.leaderboard.pairing import Scores, paired
from punsuite.leaderboard.runs import Paths, Run, find_runs
from punsuite.leaderboard.table import Figure, has_interval
from punsuite.metrics.significance import ALPHA, intervals_differ, paired_p_value, widest_interval
from punsuite.metrics.statistics import Interval
from punsuite.results import Sample, Summary

logger = logging.getLogger(__name__)


@dataclass(eq=False)
class Entry:
    """A run on a board. With a `reason` it is not ranked. A `comparable` one has the task's signature.

    `differing` has its values of the settings in which the task's runs differ. `flags` follow its name in every table.
    """

    run: Run
    metric: str
    label: str = ""
    comparable: bool = True
    reason: str | None = None
    damage: str | None = None
    _scores: Scores | None = None
    differing: dict[str, Any] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)

    @property
    def summary(self) -> Summary:
        return self.run.summary

    @property
    def figure(self) -> Figure | None:
        return self.summary.metrics.get(self.metric)

    @property
    def marked_label(self) -> str:
        return f"{self.label} ({', '.join(self.flags)})" if self.flags else self.label

    def samples(self) -> list[Sample]:
        """Empty if they are gone or damaged. Damage is logged once, and kept for the board's problems."""
        if not self.run.has_samples or self.damage:
            return []
        try:
            samples = self.run.read_samples()
        except InputError as error:
            self.damage = str(error)
            logger.warning("%s", error)
            return []
        self._scores = self._scores or Scores.of(samples, self.metric)
        return samples

    @property
    def scores(self) -> Scores:
        if self._scores is None:
            self.samples()
        return self._scores or Scores.of([], self.metric)


# Its former name, for scripts that import it.
Row = Entry


class Place(NamedTuple):
    """`tied_through` is the last rank whose best model the row does not differ from."""

    rank: int
    tied_through: int


@dataclass
class TaskBoard:
    """`rows` are best first, the unranked last. `reference` is a run with the signature that is ranked."""

    task: str
    metric: str
    higher_is_better: bool
    reference: Summary
    rows: list[Entry]
    citations: list[Citation] = field(default_factory=list)

    @property
    def ranked(self) -> list[Entry]:
        return [row for row in self.rows if row.reason is None]

    @cached_property
    def places(self) -> dict[Entry, Place]:
        """Worked out on first use, so that a report which has read the samples need not read them twice."""
        return _places(self.ranked)

    @property
    def comparable(self) -> list[Entry]:
        return [row for row in self.rows if row.comparable]

    @property
    def flag_notes(self) -> list[str]:
        """What the flags beside the comparable runs' names mean."""
        differing = [row.differing for row in self.comparable]
        notes = caveats.explain_flags([flag for row in self.comparable for flag in row.flags])
        if origin := caveats.other_prompt(self.reference):
            notes.append(f"The runs of {self.task} are saved replies to {origin}, not to ours.")
        if names := sorted({name for each in differing for name in each}):
            notes.append(f"The runs of {self.task} differ in settings: {', '.join(names)}.")
            if usual := caveats.usual_settings(differing):
                notes[-1] += f" A run that names no other value has {', '.join(usual)}."
            if unknown := [row.label for row in self.comparable if caveats.settings_of(row.summary) is None]:
                notes[-1] += f" Those of {', '.join(unknown)} are not recorded."
        return notes


@dataclass
class Board:
    tasks: list[TaskBoard]
    extra_metrics: tuple[str, ...] = ()
    unreadable: list[str] = field(default_factory=list)

    @property
    def rows(self) -> list[Entry]:
        return [row for task in self.tasks for row in task.rows]

    @property
    def problems(self) -> list[str]:
        return [*self.unreadable, *(row.damage for row in self.rows if row.damage)]


def build_board(
    paths: Paths,
    *,
    metrics: Sequence[str] = (),
    tasks: Sequence[str] = (),
    signature: str | None = None,
    references: bool = True,
) -> Board:
    """Rank the runs under `paths` by the first of `metrics`, or by each task's headline metric.

    `tasks` keeps only those tasks, and `signature` only the runs whose signature contains that text. With
    `references`, a benchmark's published figures are cited beside the runs.
    """
    problems: list[str] = []
    runs = select_runs(find_runs(paths, problems=problems), tasks, signature)
    known = {name for run in runs for name in (*run.summary.metrics, *run.summary.absent)}
    if unknown := [name for name in metrics if name not in known]:
        raise InputError(f"no run has the metric '{unknown[0]}'; they have {', '.join(sorted(known)) or 'none'}")
    by_task: dict[str, list[Run]] = {}
    for run in runs:
        by_task.setdefault(run.summary.task, []).append(run)
    boards = [_task_board(by_task[task], metrics[0] if metrics else None) for task in sorted(by_task, key=task_order)]
    for task in boards if references else ():
        task.citations = citations_for(task.reference)
    return Board(boards, tuple(metrics[1:]), problems)


def select_runs(runs: list[Run], tasks: Sequence[str], signature: str | None = None) -> list[Run]:
    present = sorted({run.summary.task for run in runs})
    if unknown := [task for task in tasks if task not in present]:
        raise InputError(f"no run is of the task '{unknown[0]}'; they are of {', '.join(present)}")
    runs = [run for run in runs if not tasks or run.summary.task in tasks]
    if kept := [run for run in runs if (signature or "") in run.summary.signature]:
        return kept
    listed = "\n  ".join(sorted({run.summary.signature for run in runs}))
    raise InputError(f"no signature contains '{signature}'; they are\n  {listed}")


def _task_board(runs: list[Run], metric: str | None) -> TaskBoard:
    reference = choose_reference([run.summary for run in runs])
    metric = metric or reference.headline
    higher = not lower_is_better(metric, reference)
    rows = [_row(run, metric, reference) for run in runs]

    def merit(row: Entry) -> tuple[object, ...]:
        value = row.figure["value"] if row.figure else 0
        return row.reason is not None, row.figure is None, -value if higher else value, row.summary.model

    rows.sort(key=merit)
    _name(rows)
    _flag(rows)
    return TaskBoard(reference.task, metric, higher, reference, rows)


def _name(rows: Sequence[Entry]) -> None:
    """An abandoned or incomparable second run of a model does not change the name of its first."""
    comparable = [row for row in rows if row.comparable]
    finished = {row.summary.model for row in comparable if row.summary.complete}
    preferred = {row.run for row in comparable if row.summary.complete or row.summary.model not in finished}
    for row, label in zip(rows, distinct_labels([row.run for row in rows], preferred), strict=True):
        row.label = label


def _flag(rows: Sequence[Entry]) -> None:
    comparable = [row for row in rows if row.comparable]
    differing = caveats.differing_settings([row.summary for row in comparable])
    for row, settings in zip(comparable, differing, strict=True):
        row.differing = settings
    usual = caveats.usual_settings(differing)
    for row in rows:
        unusual = [text for text in caveats.spell_settings(row.differing) if text not in usual]
        row.flags = [*caveats.own_flags(row.summary), *unusual]


def _row(run: Run, metric: str, reference: Summary) -> Entry:
    summary, row = run.summary, Entry(run, metric)
    reasons = [incompleteness(summary)]
    if not summary.signature:
        row.comparable = False
        reasons.append("no signature")
    elif unlike := differences(summary, reference):
        row.comparable = False
        reasons.append(f"different signature: {'; '.join(unlike)}")
    if row.figure is None:
        reasons.append(f"no {metric}" + (f": {summary.absent[metric]}" if metric in summary.absent else ""))
    elif not has_interval(row.figure) and not _rankable_from_figures(summary, metric):
        reasons.append("no interval" + ("" if run.path.is_dir() else ": run lmms-eval with --log_samples"))
    row.reason = "; ".join(filter(None, reasons)) or None
    return row


def _rankable_from_figures(summary: Summary, metric: str) -> bool:
    """Only the headline is known to cover every subject, and only samples show whether a judge failed on some."""
    judged = any(name.startswith(("judge", "rubric")) for name in (*summary.metrics, *summary.absent))
    return metric == summary.headline and not judged and isinstance(summary.data.get("subjects"), int)


def _places(rows: Sequence[Entry]) -> dict[Entry, Place]:
    """Going down, a row shares the rank above unless it differs from the row that leads that rank.

    Ties are not transitive. Testing against the leader stops a chain of small gaps from merging the whole table, and
    `tied_through` records the overlap that one number cannot: the later leaders that a row does not differ from.
    """
    leaders: dict[int, Entry] = {}
    ranks: dict[Entry, int] = {}
    rank = 0
    for position, row in enumerate(rows, 1):
        if not leaders or _differ(leaders[rank], row):
            rank = position
            leaders[rank] = row
        ranks[row] = rank

    def place(row: Entry) -> Place:
        later = (rank for rank in leaders if rank > ranks[row])
        return Place(ranks[row], max([ranks[row], *takewhile(lambda rank: not _differ(row, leaders[rank]), later)]))

    return {row: place(row) for row in rows}


def _differ(one: Entry, other: Entry) -> bool:
    first, second = paired(one.scores, other.scores)
    if first.ids and len(first.ids) == len(one.scores.ids) == len(other.scores.ids):
        return paired_p_value((first.values - second.values).tolist(), first.subjects) < ALPHA
    return intervals_differ(_interval(one), _interval(other))


def _interval(row: Entry) -> Interval:
    figure = row.summary.metrics[row.metric]
    if has_interval(figure):
        return Interval(figure["value"], figure["low"], figure["high"])
    return widest_interval(figure["value"], row.summary.data["subjects"])
