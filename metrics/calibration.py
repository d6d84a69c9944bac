"""How well stated confidence matches the chance of being right."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from punsuite.metrics.statistics import LEVEL, SEED, Interval

BINS = 10
_DRAWS = 1000


class Forecast(NamedTuple):
    """One answer: its stated `confidence` from 0 to 1, whether it was `right`, and the picture that it is about."""

    confidence: float
    right: float
    subject: str = ""


def reliability(forecasts: Sequence[Forecast]) -> list[dict[str, float]]:
    """The mean `confidence`, the `accuracy` and the size `n` of each bin from `low` to `high` that is not empty."""
    confidence, right, bins = _columns(forecasts)
    return [
        {
            "low": number / BINS,
            "high": (number + 1) / BINS,
            "confidence": round(float(confidence[bins == number].mean()), 12),
            "accuracy": float(right[bins == number].mean()),
            "n": int((bins == number).sum()),
        }
        for number in sorted(set(bins.tolist()))
    ]


def calibration_error(forecasts: Sequence[Forecast]) -> Interval:
    """The expected calibration error: each bin's gap between confidence and accuracy, weighted by its size.

    The interval gives each subject a random weight, as those of means do.

    >>> calibration_error([Forecast(0.75, 1, "a"), Forecast(0.75, 0, "b")]).value
    0.25
    """
    forecasts = sorted(forecasts)
    confidence, right, bins = _columns(forecasts)
    _, subjects = np.unique([each.subject for each in forecasts], return_inverse=True)

    def error(weights: np.ndarray) -> float:
        return float(np.abs(np.bincount(bins, weights * (confidence - right))).sum() / weights.sum())

    chance, count = np.random.default_rng(SEED), subjects.max() + 1
    draws = [error(chance.standard_exponential(count)[subjects]) for _ in range(_DRAWS)]
    value = round(error(np.ones(len(forecasts))), 12)
    low, high = (round(float(end), 6) for end in np.quantile(draws, [(1 - LEVEL) / 2, (1 + LEVEL) / 2]))
    return Interval(value, min(low, value), max(high, value))


def _columns(forecasts: Sequence[Forecast]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A bin includes its upper edge, so 90% is in the bin from 80% to 90%."""
    confidence = np.array([each.confidence for each in forecasts], dtype=float)
    bins = np.maximum(np.ceil(np.round(confidence * BINS, 9)).astype(int) - 1, 0)
    return confidence, np.array([each.right for each in forecasts], dtype=float), bins
