"""The share of puzzles solved by the end of each round."""

from __future__ import annotations

from punsuite.metrics.answers import accuracy
from punsuite.tasks.scorers import Attempt, Score, Scorer


class RoundsScorer(Scorer):
    fields = ("rounds",)

    def grade(self, attempt: Attempt) -> Score:
        answers = [parsed.answer for parsed in (*attempt.earlier, attempt.parsed)]
        values = {
            f"accuracy_round_{number}": accuracy(
                answers[:number][-1], attempt.item.accepted, attempt.item.puzzle.language
            )
            for number in range(1, attempt.item.fields["rounds"] + 1)
        }
        return Score(values, details={"round_answers": answers})
