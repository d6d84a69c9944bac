"""Accuracy, exact match and token F1 of the extracted answer."""

from __future__ import annotations

from collections.abc import Sequence

from punsuite.metrics.answers import accuracy, exact_match, token_f1
from punsuite.tasks.scorers import Attempt, Scorer

# An item with one of these tags also counts towards `accuracy_<value>`.
_CONDITIONS = ("stage", "perturbation")


class AnswerScorer(Scorer):
    def score(self, attempts: Sequence[Attempt]) -> None:
        for attempt in attempts:
            item, answer, scores = attempt.item, attempt.parsed.answer, attempt.sample.scores
            scores["accuracy"] = accuracy(answer, item.accepted)
            if not item.options:
                scores["exact_match"] = exact_match(answer, item.accepted)
                scores["token_f1"] = token_f1(answer, item.accepted)
            for tag in _CONDITIONS:
                if tag in item.tags:
                    scores[f"accuracy_{item.tags[tag]}"] = scores["accuracy"]
