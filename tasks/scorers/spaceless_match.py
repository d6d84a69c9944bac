"""Puzzled by Puzzles' match, which ignores only case and spaces."""

from __future__ import annotations

from collections.abc import Sequence

from punsuite.metrics.published import spaceless_match
from punsuite.tasks.scorers import Attempt, Scorer


class SpacelessMatchScorer(Scorer):
    def score(self, attempts: Sequence[Attempt]) -> None:
        for attempt in attempts:
            attempt.sample.scores["spaceless_match"] = spaceless_match(attempt.parsed.answer, attempt.item.accepted)
