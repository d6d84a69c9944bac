"""The share of puzzles solved by the end of each round."""

from __future__ import annotations

from collections.abc import Sequence

from punsuite.metrics.answers import accuracy
from punsuite.tasks.scorers import Attempt, Scorer


class RoundsScorer(Scorer):
    fields = ("rounds",)

    def score(self, attempts: Sequence[Attempt]) -> None:
        for attempt in attempts:
            answers = [parsed.answer for parsed in (*attempt.earlier, attempt.parsed)]
            attempt.sample.details["round_answers"] = answers
            for number in range(1, attempt.item.fields["rounds"] + 1):
                standing = answers[:number][-1]
                attempt.sample.scores[f"accuracy_round_{number}"] = accuracy(standing, attempt.item.accepted)
