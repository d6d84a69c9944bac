"""One metric's per-item scores, small enough to keep for hundreds of runs, and joined by id."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from punsuite.results import Sample


@dataclass(frozen=True, eq=False)
class Scores:
    """The items that have the metric, sorted by id. An item with several draws has their mean."""

    ids: tuple[str, ...]
    subjects: tuple[str, ...]
    golds: tuple[str, ...]
    values: np.ndarray

    @classmethod
    def of(cls, samples: Iterable[Sample], metric: str) -> Scores:
        draws: dict[str, list[Sample]] = {}
        for sample in samples:
            if sample.scored and metric in sample.scores:
                draws.setdefault(sample.question_id, []).append(sample)
        ids = sorted(draws)
        return cls(
            tuple(map(sys.intern, ids)),
            tuple(sys.intern(draws[name][0].subject) for name in ids),
            tuple(sys.intern(draws[name][0].gold or "") for name in ids),
            np.array(
                [sum(draw.scores[metric] for draw in draws[name]) / len(draws[name]) for name in ids], dtype=float
            ),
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
