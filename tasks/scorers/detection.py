"""Pun or no pun: the share of each kind that is told rightly, and F1."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from punsuite.metrics.detection import F1
from punsuite.parsing.cleaning import what_was_said
from punsuite.parsing.detection import opening_verdict, pun_verdict
from punsuite.reply import ParsedReply
from punsuite.tasks.item import Item
from punsuite.tasks.scorers import Attempt, Score, Scorer


class DetectionScorer(Scorer):
    fields = ("holds_pun",)
    gives = ("accuracy",)

    def absent(self, items: Sequence[Item]) -> Mapping[str, str]:
        kinds = {item.fields["holds_pun"] for item in items}
        if False not in kinds:
            return dict.fromkeys(("non_pun_recall", F1), "every picture holds a pun; mark others with `is_pun: false`")
        return {} if True in kinds else dict.fromkeys(("pun_recall", F1), "no picture holds a pun")

    def needs_no_follow_up(self, attempt: Attempt) -> bool:
        return _in_other_words(attempt) is not None

    def grade(self, attempt: Attempt) -> Score:
        reading = _in_other_words(attempt)
        right = float((reading or attempt.parsed).answer == attempt.item.accepted[0])
        recall = "pun_recall" if attempt.item.fields["holds_pun"] else "non_pun_recall"
        return Score({"accuracy": right, recall: right}, reading=reading)


def _in_other_words(attempt: Attempt) -> ParsedReply | None:
    """The verdict of a reply that says "pun" or "this is not a pun", and neither yes nor no."""
    sample = attempt.sample
    is_cut = sample.rule == "cut_off"
    if not is_cut and (sample.status != "no_answer" or sample.rule == "too_long"):
        return None
    said = what_was_said(sample.response or "", sample.prompt or "").text
    verdict = opening_verdict(said) if is_cut else pun_verdict(said)
    return ParsedReply(verdict, "ok", "pun_or_not") if verdict else None
