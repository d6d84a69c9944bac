"""Stated confidence against being right, and "I don't know" apart from a wrong answer."""

from __future__ import annotations

from punsuite.normalise import answer_key
from punsuite.parsing.cleaning import even_spacing, what_was_said
from punsuite.parsing.confidence import stated_confidence
from punsuite.parsing.declining import gives_up
from punsuite.tasks.scorers import Attempt, Score, Scorer


class ConfidenceScorer(Scorer):
    """`calibration_error` belongs to the whole run, so the summary computes it from `mean_confidence`."""

    needs = ("accuracy",)
    lower_is_better = ("brier", "calibration_error", "wrong_rate")

    def needs_no_follow_up(self, attempt: Attempt) -> bool:
        """The prompt offers "I don't know". Pressing would turn it into a wrong answer."""
        return _abstains(attempt)

    def grade(self, attempt: Attempt) -> Score:
        sample, right = attempt.sample, float(attempt.correct)
        abstained = _abstains(attempt)
        answered = attempt.parsed.answer is not None and not abstained
        values = {"abstention_rate": float(abstained), "wrong_rate": float(answered and not right)}
        if not answered:
            return Score(values)
        said = what_was_said(sample.response or "", even_spacing(sample.prompt or "")).text
        # The first reply's confidence is not about the answer that a follow-up drew out.
        is_own = "follow_up" not in sample.details
        confidence = stated_confidence(said, cut=sample.finish_reason == "length") if is_own else None
        values |= {"answered_accuracy": right, "confidence_rate": float(confidence is not None)}
        if confidence is None:
            return Score(values)
        values |= {"mean_confidence": confidence, "brier": (confidence - right) ** 2}
        return Score(values, details={"confidence": confidence})


def _abstains(attempt: Attempt) -> bool:
    parsed = attempt.parsed
    if parsed.answer is not None:
        return answer_key(parsed.answer) == "unknown" and not attempt.correct
    return parsed.status != "truncated" and (parsed.rule == "gave_up" or any(map(gives_up, parsed.steps)))
