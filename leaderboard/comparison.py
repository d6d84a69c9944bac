"""Paired comparisons of runs: the difference, its interval and test, and the items that changed."""

from __future__ import annotations

import itertools
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from punsuite.errors import InputError
from punsuite.leaderboard import caveats
from punsuite.leaderboard.comparability import differences, incompleteness, selection, signature_parts
from punsuite.leaderboard.naming import distinct_labels, lower_is_better, task_order
from punsuite.leaderboard.pairing import Scores, paired
from punsuite.leaderboard.runs import Run
from punsuite.leaderboard.table import Cell, Table, count_cell, figure_cell, p_cell, rate_cell
from punsuite.metrics.significance import ALPHA, holm, paired_p_value
from punsuite.metrics.statistics import DIFFERENCE, Interval, mean_interval
from punsuite.results import Sample
from punsuite.tasks.shown_options import gold_phrase, options_of, spelled_out

FORMAT_VERSION = 1


class _Answer(NamedTuple):
    given: str
    gold: str | None
    phrase: str | None
    options: tuple[str, ...]

    @classmethod
    def of(cls, draws: Sequence[Sample]) -> _Answer:
        counts = Counter(f"({draw.status})" if draw.answer is None else draw.answer for draw in draws)
        given = ", ".join(f"{text} ×{count}" if len(draws) > 1 else text for text, count in counts.most_common())
        return cls(given, draws[0].gold, gold_phrase(draws[0]), options_of(draws[0]))


@dataclass(frozen=True, eq=False)
class Side:
    """What a comparison needs of one run."""

    run: Run
    label: str
    scores: Scores
    answers: dict[str, _Answer]

    @classmethod
    def read(cls, run: Run, label: str, metric: str) -> Side:
        samples = run.read_samples()
        draws: dict[str, list[Sample]] = {}
        for sample in samples:
            draws.setdefault(sample.question_id, []).append(sample)
        answers = {name: _Answer.of(found) for name, found in draws.items()}
        scores = Scores.of(samples, metric)
        if not scores.ids:
            names = ", ".join(sorted({name for sample in samples for name in sample.scores}))
            why = run.summary.absent.get(metric) or f"its items have {names or 'no scores'}"
            raise InputError(f"{run.path} has no {metric} to pair ({why})")
        return cls(run, label, scores, answers)


@dataclass
class Comparison:
    """`difference` is B minus A, over the items that both have scored."""

    a: Side
    b: Side
    metric: str
    scores: tuple[Scores, Scores]
    difference: Interval
    p_value: float
    p_adjusted: float = 1.0
    notes: list[str] = field(default_factory=list)

    @property
    def task(self) -> str:
        return " / ".join(dict.fromkeys(side.run.summary.task for side in (self.a, self.b)))

    @property
    def gains(self) -> np.ndarray:
        """Per item, positive where B is better."""
        change = self.scores[1].values - self.scores[0].values
        return np.round(-change if lower_is_better(self.metric, self.a.run.summary) else change, 12)

    @property
    def better(self) -> str | None:
        return None if self.p_adjusted >= ALPHA else (self.b if self.gains.sum() > 0 else self.a).label

    def changed(self, limit: int | None = None) -> list[dict[str, Any]]:
        """The largest changes first."""
        gains, (first, second) = self.gains, self.scores
        order = np.argsort(-np.abs(gains), kind="stable")[: np.count_nonzero(gains)][:limit]
        return [
            {
                "id": first.ids[index],
                **_answers(self.a.answers[first.ids[index]], self.b.answers[first.ids[index]]),
                "score_a": float(first.values[index]),
                "score_b": float(second.values[index]),
            }
            for index in order
        ]

    def to_record(self) -> dict[str, Any]:
        first, second = self.scores
        return {
            "a": self.a.label,
            "b": self.b.label,
            "task": self.task,
            "metric": self.metric,
            "n": len(first.ids),
            "subjects": len(set(first.subjects)),
            "value_a": float(first.values.mean()),
            "value_b": float(second.values.mean()),
            "difference": self.difference.value,
            "low": self.difference.low,
            "high": self.difference.high,
            "p_value": self.p_value,
            "p_adjusted": self.p_adjusted,
            "better": self.better,
            "improved": int(np.count_nonzero(self.gains > 0)),
            "worsened": int(np.count_nonzero(self.gains < 0)),
            "differing_settings": "; ".join(_settings_gap(self.a, self.b)) or None,
            "notes": " ".join(self.notes),
            "format_version": FORMAT_VERSION,
        }


def _answers(a: _Answer, b: _Answer) -> dict[str, str | None]:
    """A letter alone would mislead where the two runs showed the options in different orders."""
    first, second = (a.options, b.options) if a.options != b.options else ((), ())
    return {
        "gold": spelled_out(a.gold, first),
        "answer_a": spelled_out(a.given, first),
        "answer_b": spelled_out(b.given, second),
    }


def compare_runs(
    runs: Sequence[Run], *, metric: str | None = None, baseline: str | None = None
) -> tuple[list[Comparison], list[str]]:
    """Two runs with each other; more, in every pair within a task, or each with the `baseline` model's.

    Returns the comparisons, with Holm's correction across them all, and the reason for each one that could not be made.
    """
    by_task: dict[str, list[Run]] = {}
    for run in runs:
        by_task.setdefault(run.summary.task, []).append(run)
    groups = [list(runs)] if len(runs) == 2 else [by_task[task] for task in sorted(by_task, key=task_order)]
    if not any(len(group) > 1 for group in groups):
        listed = ", ".join(f"{run.summary.model} on {run.summary.task}" for run in runs)
        raise InputError(f"nothing to pair: give two runs, or several of one task. Found {listed}")
    comparisons: list[Comparison] = []
    skipped: list[str] = []
    for group in groups:
        if len(group) == 1:
            continue
        headlines = {run.summary.headline for run in group}
        chosen = metric or (headlines.pop() if len(headlines) == 1 else "accuracy")
        for a, b in _pairs(_sides(group, chosen, skipped), baseline, skipped):
            try:
                comparisons.append(_compare(a, b, chosen))
            except InputError as error:
                skipped.append(str(error))
    if not comparisons:
        raise InputError("\n".join(skipped))
    for comparison, adjusted in zip(comparisons, holm([found.p_value for found in comparisons]), strict=True):
        comparison.p_adjusted = adjusted
    return comparisons, skipped


def _sides(runs: Sequence[Run], metric: str, skipped: list[str]) -> list[Side]:
    labels = distinct_labels(runs)
    if len({run.summary.task for run in runs}) > 1:
        labels = [f"{run.summary.model} ({run.summary.task})" for run in runs]
    sides = []
    for run, label in zip(runs, labels, strict=True):
        try:
            sides.append(Side.read(run, label, metric))
        except InputError as error:
            skipped.append(str(error))
    return sides


def _pairs(sides: list[Side], baseline: str | None, skipped: list[str]) -> list[tuple[Side, Side]]:
    if baseline is None or not sides:
        return list(itertools.combinations(sides, 2))
    named = [side for side in sides if baseline in (side.label, side.run.summary.model, os.fspath(side.run.path))]
    if len(named) != 1:
        labels = ", ".join(side.label for side in sides)
        skipped.append(f"--baseline '{baseline}' must name one run of {sides[0].run.summary.task}: {labels}")
        return []
    return [(named[0], side) for side in sides if side is not named[0]]


def _compare(a: Side, b: Side, metric: str) -> Comparison:
    first, second = paired(a.scores, b.scores)
    if not first.ids:
        raise InputError(f"{a.label} and {b.label} have no scored item in common, so they cannot be paired")
    _require_same_puzzles(a, b, first.ids)
    change = (second.values - first.values).tolist()
    interval = mean_interval(change, first.subjects, bounds=DIFFERENCE)
    p_value = paired_p_value(change, first.subjects)
    return Comparison(a, b, metric, (first, second), interval, p_value, notes=_caveats(a, b, len(first.ids)))


def _require_same_puzzles(a: Side, b: Side, ids: Sequence[str]) -> None:
    """An id alone proves nothing: every set may have an m00001."""
    one, other = a.run.summary, b.run.summary
    data = [signature_parts(summary.signature).get("data") for summary in (one, other)]
    if data[0] and data[0] == data[1]:
        return
    for name in ids:
        # Where two runs showed the options in different orders, the right letters differ but the phrase does not.
        if a.answers[name].phrase == b.answers[name].phrase:
            continue
        golds = a.answers[name].gold, b.answers[name].gold
        # A multiple-choice task's gold is a letter, where another task's is the phrase.
        lettered = one.task != other.task and selection(one) == selection(other) and 1 in (len(g or "") for g in golds)
        both_choose = bool(a.answers[name].options and b.answers[name].options)
        if both_choose or (golds[0] != golds[1] and not lettered):
            raise InputError(
                f"{a.label} and {b.label} cannot be paired: their signatures differ in data, and item {name} is not "
                "the same puzzle in both. Score both on the same --data"
            )


def _caveats(a: Side, b: Side, shared: int) -> list[str]:
    notes = [f"{side.label} is {gap}." for side in (a, b) if (gap := incompleteness(side.run.summary))]
    if a.run.summary.task != b.run.summary.task:
        notes.append("The runs are of different tasks, so their signatures differ; items are paired by id.")
    elif unlike := differences(b.run.summary, a.run.summary):
        notes.append(f"The signature of {b.label} differs from that of {a.label}: {'; '.join(unlike)}.")
    if gaps := _settings_gap(a, b):
        notes.append(f"{a.label} and {b.label} differ in settings: {'; '.join(gaps)}.")
    for side in (a, b):
        if origin := caveats.other_prompt(side.run.summary):
            notes.append(f"The replies of {side.label} are to {origin}, not to ours.")
        if caveats.is_mostly_truncated(side.run.summary):
            notes += [f"{side.label} is {caveats.MOSTLY_TRUNCATED}.", caveats.TRUNCATION_NOTE]
    if any(side.run.summary.data.get("repeats") for side in (a, b)):
        notes.append("An item with several draws is scored by their mean.")
    if shared < max(len(a.scores.ids), len(b.scores.ids)):
        notes.append(f"{a.label} and {b.label} are compared on the {shared} items that both have scored.")
    return notes


def _settings_gap(a: Side, b: Side) -> list[str]:
    first, second = map(caveats.spell_settings, caveats.differing_settings([a.run.summary, b.run.summary]))
    return [f"{one} against {other}" for one, other in zip(first, second, strict=True)]


def comparison_tables(comparisons: Sequence[Comparison], changed: int | None) -> list[Table]:
    groups: dict[tuple[str, str], list[Comparison]] = {}
    for comparison in comparisons:
        groups.setdefault((comparison.task, comparison.metric), []).append(comparison)
    tables = [_difference_table(group, len(comparisons)) for group in groups.values()]
    return tables + [table for found in comparisons if (table := _changed_table(found, changed)).rows]


def _difference_table(comparisons: Sequence[Comparison], tests: int) -> Table:
    def cells(comparison: Comparison) -> list[Cell]:
        record = comparison.to_record()
        return [
            *(Cell(record[side]) for side in "ab"),
            *(rate_cell(record[f"value_{side}"]) for side in "ab"),
            figure_cell(comparison.difference._asdict(), signed=True),
            p_cell(comparison.p_value),
            *([p_cell(comparison.p_adjusted)] if tests > 1 else []),
            Cell(comparison.better or "not shown"),
            *(count_cell(record[key]) for key in ("n", "improved", "worsened")),
        ]

    header = ["A", "B", "A's score", "B's score", "B − A", "p", *["Holm's p"] * (tests > 1), "Better"]
    method = "Percentage points, with 95% intervals over subjects. p is from a paired sign-flip test over subjects."
    if tests > 1:
        method += f" Holm's p and the verdict allow for all {tests} pairs; the intervals do not."
    notes = [method, *dict.fromkeys(note for comparison in comparisons for note in comparison.notes)]
    title = f"{comparisons[0].task}: paired difference in {comparisons[0].metric}"
    lower = header[2:5] if lower_is_better(comparisons[0].metric, comparisons[0].a.run.summary) else []
    rows = [cells(found) for found in comparisons]
    return Table(title, [*header, "Items", "B won", "A won"], rows, notes, 2, ["p", "Holm's p", *lower])


def _changed_table(comparison: Comparison, limit: int | None) -> Table:
    def short(text: object) -> Cell:
        text = str(text or "")
        return Cell(text if len(text) <= 80 else f"{text[:79]}…")

    rows = [
        [
            *(short(item[key]) for key in ("id", "gold", "answer_a", "answer_b")),
            *(rate_cell(item[f"score_{side}"]) for side in "ab"),
        ]
        for item in comparison.changed(limit)
    ]
    total = int(np.count_nonzero(comparison.gains))
    notes = [f"{len(rows)} of {total} changed items; --changed all lists every one."] if len(rows) < total else []
    title = f"{comparison.task}: items that changed from {comparison.a.label} (A) to {comparison.b.label} (B)"
    return Table(title, ["Item", "Gold", "A's answer", "B's answer", "A's score", "B's score"], rows, notes)
