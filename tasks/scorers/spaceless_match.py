"""Puzzled by Puzzles' match, which ignores only case and spaces."""

from __future__ import annotations

from punsuite.metrics.published import spaceless_match
from punsuite.tasks.scorers import Attempt, Score, Scorer


class SpacelessMatchScorer(Scorer):
    needs_answer = True

    def grade(self, attempt: Attempt) -> Score:
        return Score({"spaceless_match": spaceless_match(attempt.parsed.answer, attempt.item.accepted)})
