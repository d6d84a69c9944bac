"""95% intervals for a mean, resampling subjects.

The plain bootstrap can only redraw what it saw, so no hits in 300 gives [0, 0]. Here each draw gives every subject a
random weight (Rubin's Bayesian bootstrap), and half a subject stands at each end of the scale for what was not seen.
For independent right-or-wrong items that is Jeffreys' interval, and away from the ends it is the usual bootstrap's.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

LEVEL = 0.95
DRAWS = 4000
SEED = 0
DIFFERENCE = (-1.0, 1.0)

_BLOCK = 128


class Interval(NamedTuple):
    value: float
    low: float
    high: float


def mean_interval(
    values: Sequence[float],
    subjects: Sequence[str],
    *,
    bounds: tuple[float, float] | None = None,
    level: float = LEVEL,
) -> Interval:
    """The mean of `values`, with its interval. `subjects[i]` is the image behind `values[i]`.

    `bounds` is the scale: 0 to 1, or -1 to 1 if a value is negative. Pass `DIFFERENCE` for differences, since they may
    happen to have no negative one. The result depends on neither the order of the items nor the subjects' names.
    """
    totals, sizes = subject_totals(values, subjects)
    least, most = min(values), max(values)
    floor, ceiling = bounds or (DIFFERENCE if least < 0 else (0.0, 1.0))
    floor, ceiling = min(floor, least), max(ceiling, most)
    value = math.fsum(values) / len(values)
    means = _resampled_means(totals, sizes, floor, ceiling)
    low, high = np.quantile(means, [(1 - level) / 2, (1 + level) / 2])
    return Interval(value, min(round(float(low), 6), value), max(round(float(high), 6), value))


def subject_totals(values: Sequence[float], subjects: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each subject's sum and count of values, sorted by sum and then count."""
    if len(values) != len(subjects) or not len(values):
        raise ValueError(f"need one subject for each value, and at least one: got {len(subjects)} for {len(values)}")
    groups: dict[str, list[float]] = {}
    for value, subject in zip(values, subjects, strict=True):
        groups.setdefault(subject, []).append(value)
    totals = np.array([math.fsum(group) for group in groups.values()])
    sizes = np.array([len(group) for group in groups.values()], dtype=float)
    if not np.isfinite(totals).all():
        raise ValueError("a score is not a finite number")
    order = np.lexsort((sizes, totals))
    return totals[order], sizes[order]


def _resampled_means(totals: np.ndarray, sizes: np.ndarray, floor: float, ceiling: float) -> np.ndarray:
    at_floor, at_ceiling = _end_weights() * sizes.mean()
    total, size = at_floor * floor + at_ceiling * ceiling, at_floor + at_ceiling
    # Equal subjects are neighbours, so running sums of weights serve a whole stretch of them with one row.
    for block, start in enumerate(range(0, len(totals), _BLOCK)):
        running = _running_weights(block)
        total = total + _weighted_sum(totals[start : start + _BLOCK], running)
        size = size + _weighted_sum(sizes[start : start + _BLOCK], running)
    return total / size


def _weighted_sum(values: np.ndarray, running: np.ndarray) -> np.ndarray:
    """Summation by parts. einsum, unlike BLAS, gives the same bits whatever the number of threads."""
    steps = values - np.append(values[1:], 0)
    changes = np.flatnonzero(steps)
    if len(changes) > len(values) // 2:
        return np.einsum("i,ij->j", steps, running[: len(values)])
    return np.einsum("i,ij->j", steps[changes], running[changes])


@lru_cache(maxsize=16)
def _running_weights(block: int) -> np.ndarray:
    weights = np.random.default_rng([SEED, block + 1]).standard_exponential((_BLOCK, DRAWS))
    return np.cumsum(weights, axis=0, out=weights)


@lru_cache(maxsize=1)
def _end_weights() -> np.ndarray:
    return np.random.default_rng([SEED, 0]).standard_gamma(0.5, (2, DRAWS))
