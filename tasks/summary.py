"""From samples to a summary: means with intervals, paired contrasts and breakdowns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from punsuite.errors import InputError
from punsuite.metrics.calibration import Forecast, calibration_error, reliability
from punsuite.metrics.detection import F1, RECALLS, f1_terms
from punsuite.metrics.draws import spread
from punsuite.metrics.statistics import DIFFERENCE, mean_interval
from punsuite.prices import total_usage
from punsuite.results import Sample, Summary

_NOT_A_BREAKDOWN = ("hop_id",)


@dataclass(frozen=True)
class Heading:
    """What a summary says that does not depend on the replies. lmms-eval's results file carries it too."""

    task: str
    signature: str
    n: int
    style: str
    headline: str
    higher_is_better: bool
    contrasts: dict[str, list[str]]
    absent: dict[str, str]
    data: dict[str, Any]
    lower_is_better: list[str] = field(default_factory=list)
    # Tags with too many values for a breakdown.
    ungrouped: list[str] = field(default_factory=list)


def summarise(heading: Heading, samples: Sequence[Sample], model: str) -> Summary:
    scored = [sample for sample in samples if sample.scored]
    statuses = Counter[str](sample.status for sample in samples)
    statuses["missing"] += max(0, heading.n - len(samples))
    names = sorted({name for sample in scored for name in sample.scores}, key=lambda n: (n != heading.headline, n))
    metrics = {name: _figure(_values(scored, name)) for name in names}
    for name, (plus, minus) in heading.contrasts.items():
        if differences := paired_differences(_values(scored, plus), _values(scored, minus)):
            metrics[name] = _figure(differences, DIFFERENCE)
    if all(name in metrics for name in RECALLS):
        terms = [(sample.subject, term) for sample in scored for term in f1_terms(sample.scores)]
        metrics[F1] = {**_figure(terms), "n": len(scored)}
    sure = [sample for sample in scored if {"mean_confidence", "accuracy"} <= sample.scores.keys()]
    stated = [Forecast(sample.scores["mean_confidence"], sample.scores["accuracy"], sample.subject) for sample in sure]
    if stated:
        metrics["calibration_error"] = {**calibration_error(stated)._asdict(), "n": len(stated)}
    breakdowns = _breakdowns(scored, heading.headline, {*_NOT_A_BREAKDOWN, *heading.ungrouped})
    if heading.data.get("repeats") and len(draws := breakdowns.get("draw", {})) > 1:
        metrics["draw_spread"] = {**spread([figure["value"] for figure in draws.values()])._asdict(), "n": len(draws)}
    failures = {name: reason for sample in scored for name, reason in sample.unscored.items()}
    absent = {**heading.absent, **failures, **({} if scored else {heading.headline: "no item was scored"})}
    if "abstention_rate" in metrics:
        absent |= dict.fromkeys(("brier", "calibration_error"), "no reply gives both an answer and a confidence")
    absent.setdefault(heading.headline, "it is the task's `headline`, but none of its scorers gave it")
    return Summary(
        model=model,
        task=heading.task,
        signature=heading.signature,
        n=statuses.total(),
        coverage=len(scored) / statuses.total(),
        statuses=dict(+statuses),
        metrics=metrics,
        headline=heading.headline,
        higher_is_better=heading.higher_is_better,
        style=heading.style,
        absent={name: reason for name, reason in absent.items() if name not in metrics},
        unscored=dict(Counter(name for sample in scored for name in sample.unscored)),
        breakdowns=breakdowns,
        data=dict(heading.data),
        usage=total_usage(samples),
        reliability=reliability(stated),
        lower_is_better=[name for name in metrics if name.startswith(tuple(heading.lower_is_better))],
    )


def summary_from_lmms(config: Mapping[str, Any], samples: Sequence[Sample], model: str) -> Summary:
    """The summary of a stock lmms-eval run. `config` is the task's entry under `configs` in its results file."""
    try:
        heading = Heading(**config["metadata"]["punsuite"])
    except (KeyError, TypeError) as error:
        raise InputError(f"the results of {config.get('task')} carry no punsuite signature") from error
    return summarise(heading, samples, model)


def paired_differences(
    plus: Iterable[tuple[str, float]], minus: Iterable[tuple[str, float]]
) -> list[tuple[str, float]]:
    """For each subject that has both, the difference of its mean scores."""
    first, second = _subject_means(plus), _subject_means(minus)
    return [(subject, first[subject] - second[subject]) for subject in first if subject in second]


def _subject_means(values: Iterable[tuple[str, float]]) -> dict[str, float]:
    groups: dict[str, list[float]] = {}
    for subject, value in values:
        groups.setdefault(subject, []).append(value)
    return {subject: sum(group) / len(group) for subject, group in groups.items()}


def _values(samples: Iterable[Sample], metric: str) -> list[tuple[str, float]]:
    return [(sample.subject, sample.scores[metric]) for sample in samples if metric in sample.scores]


def _figure(values: Sequence[tuple[str, float]], bounds: tuple[float, float] | None = None) -> dict[str, float]:
    subjects, scores = zip(*sorted(values), strict=True)
    interval = mean_interval(scores, subjects, bounds=bounds)
    return {"value": interval.value, "low": interval.low, "high": interval.high, "n": len(values)}


def _breakdowns(samples: Sequence[Sample], metric: str, skipped: set[str]) -> dict[str, dict[str, dict[str, float]]]:
    groups: dict[str, dict[str, list[tuple[str, float]]]] = {}
    for sample in samples:
        for tag, labels in sample.tags.items():
            if tag in skipped or metric not in sample.scores:
                continue
            for label in labels if isinstance(labels, list) else [labels]:
                groups.setdefault(tag, {}).setdefault(str(label), []).append((sample.subject, sample.scores[metric]))
    return {tag: {label: _figure(group[label]) for label in sorted(group)} for tag, group in sorted(groups.items())}
