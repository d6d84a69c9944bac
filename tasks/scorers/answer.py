"""Accuracy, lenient accuracy, exact match and token F1 of the extracted answer."""

from __future__ import annotations

from punsuite.languages import ENGLISH
from punsuite.metrics.answers import accuracy, exact_match, token_f1
from punsuite.metrics.lenient import accuracy_lenient
from punsuite.tasks.scorers import Attempt, Score, Scorer

# An item with one of these tags also counts towards `accuracy_<value>`.
_CONDITIONS = ("stage", "perturbation")


class AnswerScorer(Scorer):
    version = 3
    gives = ("accuracy",)
    needs_answer = True

    def grade(self, attempt: Attempt) -> Score:
        item, answer = attempt.item, attempt.parsed.answer
        values = {"accuracy": accuracy(answer, item.accepted, item.puzzle.language)}
        if not item.options:
            if item.puzzle.language == ENGLISH:
                values["accuracy_lenient"] = accuracy_lenient(answer, item.accepted)
            values["exact_match"] = exact_match(answer, item.accepted)
            values["token_f1"] = token_f1(answer, item.accepted)
        values |= {f"accuracy_{item.tags[tag]}": values["accuracy"] for tag in _CONDITIONS if tag in item.tags}
        return Score(values)
