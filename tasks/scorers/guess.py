"""How often a twin, whose pun is broken, still gets the original's answer."""

from __future__ import annotations

from punsuite.metrics.answers import accuracy
from punsuite.tasks.scorers import Attempt, Score, Scorer


class GuessScorer(Scorer):
    lower_is_better = ("guess_rate",)

    def grade(self, attempt: Attempt) -> Score:
        return Score(
            {"guess_rate": accuracy(attempt.parsed.answer, attempt.item.accepted, attempt.item.puzzle.language)}
        )
