"""How often a twin, whose pun is broken, still gets the original's answer."""

from __future__ import annotations

from collections.abc import Sequence

from punsuite.metrics.answers import accuracy
from punsuite.tasks.scorers import Attempt, Scorer


class GuessScorer(Scorer):
    def score(self, attempts: Sequence[Attempt]) -> None:
        for attempt in attempts:
            attempt.sample.scores["guess_rate"] = accuracy(attempt.parsed.answer, attempt.item.accepted)
