"""Samples' scores in the form that stock lmms-eval aggregates. The figures equal those of `tasks/summary.py`."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

from punsuite.metrics.calibration import Forecast, calibration_error
from punsuite.metrics.detection import F1, RECALLS, f1_terms
from punsuite.results import Sample
from punsuite.tasks.summary import forecasts, paired_differences

Contrasts = Mapping[str, list[str]]


def aggregations(samples: Iterable[Sample], contrasts: Contrasts) -> dict[str, Callable[..., float | None]]:
    """The function for each metric that these samples have."""
    names = {"coverage", *(name for sample in samples for name in sample.scores)}
    if names.issuperset(RECALLS):
        names.add(F1)
    calibration = {"calibration_error": _calibration_error} if "brier" in names else {}
    return {**dict.fromkeys(sorted(names), _mean), **dict.fromkeys(contrasts, _contrast), **calibration}


def scores_of(draws: Sequence[Sample], contrasts: Contrasts, names: Collection[str]) -> dict[str, Any]:
    """One question's share of each metric. `names` are the task's metrics."""
    values: dict[str, list[float]] = {}
    for sample in draws:
        for name, value in {**sample.scores, "coverage": float(sample.scored)}.items():
            values.setdefault(name, []).append(value)
        if F1 in names and (terms := f1_terms(sample.scores)):
            values.setdefault(F1, []).extend(terms)
    subject = draws[0].subject
    scores = {name: {"score": fmean(each), "n": len(each), "subject": subject} for name, each in values.items()}
    for name, (plus, minus) in contrasts.items():
        sides = {side: fmean(values[key]) for side, key in (("plus", plus), ("minus", minus)) if key in values}
        if sides:
            scores[name] = {**sides, "subject": subject}
    if stated := forecasts(draws):
        scores["calibration_error"] = {"forecasts": stated, "subject": subject}
    return scores


def _mean(values: Sequence[Mapping[str, Any]]) -> float:
    return sum(value["score"] * value["n"] for value in values) / sum(value["n"] for value in values)


def _calibration_error(values: Sequence[Mapping[str, Any]]) -> float:
    return calibration_error([Forecast(*each) for value in values for each in value["forecasts"]]).value


def _contrast(values: Sequence[Mapping[str, Any]]) -> float | None:
    plus, minus = ([(each["subject"], each[side]) for each in values if side in each] for side in ("plus", "minus"))
    differences = paired_differences(plus, minus)
    return sum(difference for _, difference in differences) / len(differences) if differences else None
