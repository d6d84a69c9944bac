"""How far two raters or scorers agree on the same items."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

__all__ = ["MOST_LEVELS", "Agreement", "agreement"]

# Numbers with more distinct values than this are measurements, which rarely match exactly.
MOST_LEVELS = 21


@dataclass(frozen=True)
class Agreement:
    """A figure is None where it is undefined, as when a side never varies, or does not suit the values.

    `confusion[i][j]` counts the items given `labels[i]` by the first side and `labels[j]` by the second.
    """

    n: int
    observed: float | None = None
    kappa: float | None = None
    weighted_kappa: float | None = None
    spearman: float | None = None
    labels: Sequence[float | str] | None = None
    confusion: Sequence[Sequence[int]] | None = None


def agreement(first: Sequence[float | str], second: Sequence[float | str]) -> Agreement:
    """Cohen's kappa and the confusion table; for numbers, also quadratic-weighted kappa and Spearman's rho."""
    if len(first) != len(second) or not first:
        raise ValueError(f"need the same number of values on each side, and some: got {len(first)} and {len(second)}")
    numeric = not any(isinstance(value, str) for value in (*first, *second))
    weighted = spearman = None
    if numeric:
        # Sums that differ only by rounding must tie.
        ours, theirs = np.round(np.array([first, second], dtype=float), 9)
        weighted, spearman = _weighted_kappa(ours, theirs), _spearman(ours, theirs)
        first, second = ours.tolist(), theirs.tolist()
    n, labels = len(first), sorted({*first, *second}, key=lambda label: (isinstance(label, str), label))
    if numeric and len(labels) > MOST_LEVELS:
        return Agreement(n, weighted_kappa=weighted, spearman=spearman)
    counts, rows, columns = Counter(zip(first, second, strict=True)), Counter(first), Counter(second)
    same = sum(counts[label, label] for label in labels)
    chance = sum(rows[label] * columns[label] for label in labels)
    kappa = (n * same - chance) / (n * n - chance) if chance < n * n else None
    confusion = [[counts[row, column] for column in labels] for row in labels]
    return Agreement(n, same / n, kappa, weighted, spearman, labels, confusion)


def _weighted_kappa(first: np.ndarray, second: np.ndarray) -> float | None:
    """A disagreement weighs the square of its size, so a level that nobody used still keeps its neighbours apart."""
    if np.ptp([first, second]) == 0:
        return None
    by_chance = first.var() + second.var() + (first.mean() - second.mean()) ** 2
    return round(float(1 - ((first - second) ** 2).mean() / by_chance), 12) + 0.0


def _spearman(first: np.ndarray, second: np.ndarray) -> float | None:
    if np.ptp(first) == 0 or np.ptp(second) == 0:
        return None
    return round(float(np.corrcoef(_ranks(first), _ranks(second))[0, 1]), 12) + 0.0


def _ranks(values: np.ndarray) -> np.ndarray:
    """Tied values share their mean rank."""
    _, group, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - (sizes - 1) / 2)[group]
