"""Flesch reading ease of the explanation, with the grade-level formulas as details."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from punsuite.metrics.readability import readability
from punsuite.tasks.item import Item
from punsuite.tasks.scorers import Attempt, Score, Scorer


class ReadabilityScorer(Scorer):
    def absent(self, items: Sequence[Item]) -> Mapping[str, str]:
        # A summary drops this reason as soon as one reply has the metric.
        return {"reading_ease": "no reply has an explanation in the Latin script"}

    def grade(self, attempt: Attempt) -> Score:
        if not (found := readability(attempt.parsed.steps)):
            return Score()
        ease = min(max(found["flesch_reading_ease"] / 100, 0.0), 1.0)
        return Score({"reading_ease": ease}, details={name: round(value, 3) for name, value in found.items()})
