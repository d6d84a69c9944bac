"""Figures over several sampled replies to one question."""

from __future__ import annotations

import math
import statistics
from collections.abc import Sequence

import numpy as np

from punsuite.metrics.statistics import LEVEL, SEED, Interval
from punsuite.normalise import answer_key, number_key


def pass_at(k: int, right: Sequence[bool]) -> float:
    """The chance that `k` of the draws, picked at random, hold a right one.

    >>> pass_at(2, [True, False, False, False])
    0.5
    """
    return 1 - math.comb(len(right) - sum(right), k) / math.comb(len(right), k)


def majority_accuracy(answers: Sequence[str | None], right: Sequence[bool], language: str | None = None) -> float:
    """Whether the commonest normalised answer is right. A draw with no answer has no vote, and a tie is shared.

    >>> majority_accuracy(["Big deal", "a big deal!", "ideal", None], [True, True, False, False])
    1.0
    """
    votes: dict[str, list[bool]] = {}
    for answer, is_right in zip(answers, right, strict=True):
        if answer:
            votes.setdefault(number_key(answer) or answer_key(answer, language), []).append(is_right)
    most = max(map(len, votes.values()), default=0)
    winners = [is_right for group in votes.values() if len(group) == most for is_right in group]
    return statistics.fmean(winners) if winners else 0.0


def spread(scores: Sequence[float]) -> Interval:
    """The standard deviation of the draws' scores on the whole set, with its chi-squared interval."""
    deviation, freedom = statistics.stdev(scores), len(scores) - 1
    chi_squared = np.random.default_rng(SEED).chisquare(freedom, 200_000)
    low, high = deviation * np.sqrt(freedom / np.quantile(chi_squared, [(1 + LEVEL) / 2, (1 - LEVEL) / 2]))
    return Interval(deviation, round(float(low), 6), min(round(float(high), 6), 1.0))
