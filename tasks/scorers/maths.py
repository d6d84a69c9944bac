"""Accuracy of a maths answer: the right option, or the right value at the problem's precision."""

from __future__ import annotations

from punsuite.metrics.maths import same_value
from punsuite.tasks.item import Item
from punsuite.tasks.scorers import Attempt, Score, Scorer


class MathsScorer(Scorer):
    gives = ("accuracy",)

    def grade(self, attempt: Attempt) -> Score:
        answer = attempt.parsed.answer
        return Score({"accuracy": float(answer is not None and _right(answer, attempt.item))})


def _right(answer: str, item: Item) -> bool:
    if item.options:
        return answer in item.accepted
    return any(same_value(answer, gold, item.fields.get("precision")) for gold in item.accepted)
