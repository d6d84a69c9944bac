"""One metric's per-item scores, small enough to keep for hundreds of runs, and joined by id."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from punsuite.results import Sample


@dataclass(frozen=True, eq=False)
class Scores:
    """The items that have the metric, sorted by id."""

    ids: tuple[str, ...]
    subjects: tuple[str, ...]
    golds: tuple[str, ...]
    values: np.ndarray

    @classmethod
    def of(cls, samples: Iterable[Sample], metric: str) -> Scores:
        kept = sorted((s for s in samples if s.scored and metric in s.scores), key=lambda sample: sample.id)
        return cls(
            tuple(sys.intern(sample.id) for sample in kept),
            tuple(sys.intern(sample.subject) for sample in kept),
            tuple(sys.intern(sample.gold or "") for sample in kept),
            np.array([sample.scores[metric] for sample in kept], dtype=float),
        )

    def only(self, ids: set[str]) -> Scores:
        kept = [index for index, name in enumerate(self.ids) if name in ids]
        names, subjects, golds = (tuple(texts[i] for i in kept) for texts in (self.ids, self.subjects, self.golds))
        return Scores(names, subjects, golds, self.values[kept])


def paired(one: Scores, other: Scores) -> tuple[Scores, Scores]:
    """Both, cut to the items that they share."""
    if one.ids == other.ids:
        return one, other
    shared = set(one.ids) & set(other.ids)
    return one.only(shared), other.only(shared)
