"""RebusBench's F1, over sets of words."""

from __future__ import annotations

from collections.abc import Sequence

from punsuite.metrics.published import set_f1
from punsuite.tasks.scorers import Attempt, Scorer


class SetF1Scorer(Scorer):
    def score(self, attempts: Sequence[Attempt]) -> None:
        for attempt in attempts:
            attempt.sample.scores["set_f1"] = set_f1(attempt.parsed.answer, attempt.item.accepted)
            # `punsuite export` writes these two, and has only the samples to go by.
            puzzle, details = attempt.item.puzzle, attempt.sample.details
            details["accepted"] = list(attempt.item.accepted)
            if puzzle.image:
                details["image"] = f"{puzzle.image.parent.name}/{puzzle.image.name}"
