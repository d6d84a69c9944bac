"""Whether two runs differ: a paired test over subjects, an unpaired one from intervals, and Holm's correction."""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from punsuite.metrics.statistics import SEED, Interval, subject_totals

ALPHA = 0.05
FLIPS = 9999

_ENUMERATED = 14
_LATTICE = 20_000
_CHUNK = 256


def paired_p_value(differences: Sequence[float], subjects: Sequence[str]) -> float:
    """The two-sided sign-flip test: were the runs alike, each subject's total difference could have either sign.

    It is exact for whole-number totals (McNemar's test, with one item a subject) and for a few subjects. Otherwise it
    draws seeded flips.
    """
    totals, _ = subject_totals(differences, subjects)
    observed = abs(math.fsum(totals))
    sizes = np.sort(np.abs(totals[np.abs(totals) > 1e-12]))
    if observed < 1e-9:
        return 1.0
    if sizes.sum() <= _LATTICE and np.array_equal(sizes, np.rint(sizes)):
        return _convolved(sizes.astype(int), observed)
    if len(sizes) <= _ENUMERATED:
        return _enumerated(sizes, observed)
    return _sampled(sizes, observed)


def _convolved(sizes: np.ndarray, observed: float) -> float:
    chances = np.zeros(sizes.sum() + 1)
    chances[0] = 1
    for size in sizes:
        chances[size:] += chances[:-size]
        chances /= 2
    sums = 2 * np.arange(len(chances)) - sizes.sum()
    return min(1.0, float(chances[np.abs(sums) >= observed - 1e-9].sum()))


def _enumerated(sizes: np.ndarray, observed: float) -> float:
    sums = np.zeros(1)
    for size in sizes:
        sums = np.concatenate([sums - size, sums + size])
    return float(np.mean(np.abs(sums) >= observed - 1e-9))


def _sampled(sizes: np.ndarray, observed: float) -> float:
    # Hoeffding's bound is never below the true p. It takes over where the flips are too few to resolve the tail,
    # without which no difference would survive a correction for a thousand pairs.
    bound = 2 * math.exp(-(observed**2) / (2 * float(np.square(sizes).sum())))
    if bound < 1 / (FLIPS + 1):
        return bound
    random = np.random.default_rng(SEED)
    kept = np.zeros(FLIPS)
    for start in range(0, len(sizes), _CHUNK):
        chunk = sizes[start : start + _CHUNK]
        kept += np.einsum("i,ij->j", chunk, random.integers(0, 2, (len(chunk), FLIPS), dtype=bool))
    extreme = int(np.count_nonzero(np.abs(2 * kept - sizes.sum()) >= observed - 1e-9))
    return min(bound, (extreme + 1) / (FLIPS + 1))


def intervals_differ(one: Interval, other: Interval) -> bool:
    """Newcombe's unpaired test at the intervals' own level, for runs whose samples are gone."""
    lower, upper = sorted((one, other))
    return upper.value - lower.value > math.hypot(upper.value - upper.low, lower.high - lower.value)


def widest_interval(value: float, subjects: int) -> Interval:
    """Wilson's interval as if each subject were wholly right or wrong, which no score from 0 to 1 varies more than.

    It decides ties when only a mean is known, and is not shown as that mean's interval.
    """
    pull = NormalDist().inv_cdf(1 - ALPHA / 2) ** 2 / max(1, subjects)
    reach = math.sqrt(pull * max(0, value * (1 - value)) + pull**2 / 4)
    return Interval(value, (value + pull / 2 - reach) / (1 + pull), (value + pull / 2 + reach) / (1 + pull))


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted p-values, in the order given, that bound the chance of any false finding among them."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return [min(1.0, float(value)) for value in adjusted]
