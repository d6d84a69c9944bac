"""RebusBench's F1, over sets of words."""

from __future__ import annotations

from punsuite.metrics.published import set_f1
from punsuite.tasks.scorers import Attempt, Score, Scorer


class SetF1Scorer(Scorer):
    needs_answer = True

    def grade(self, attempt: Attempt) -> Score:
        item = attempt.item
        # `punsuite export` writes these details, and has only the samples to go by.
        details: dict[str, object] = {"accepted": list(item.accepted)}
        if image := item.puzzle.image:
            details["image"] = f"{image.parent.name}/{image.name}"
        return Score({"set_f1": set_f1(attempt.parsed.answer, item.accepted)}, details=details)
