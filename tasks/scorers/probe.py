"""Accuracy on one closed question about a hop, overall and by hop type."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from punsuite.metrics.answers import exact_match, token_f1
from punsuite.metrics.probes import probe_is_right
from punsuite.records import HOP_TYPES
from punsuite.tasks.item import Item
from punsuite.tasks.scorers import Attempt, Score, Scorer


class ProbeScorer(Scorer):
    gives = ("accuracy",)

    def absent(self, items: Sequence[Item]) -> Mapping[str, str]:
        present = {item.hop.hop_type for item in items if item.hop}
        return {f"accuracy_{kind}": f"these puzzles have no {kind} hop" for kind in HOP_TYPES if kind not in present}

    def grade(self, attempt: Attempt) -> Score:
        item, answer = attempt.item, attempt.parsed.answer
        if item.hop is None:
            return Score()
        sentence = attempt.explanation if len(attempt.parsed.steps) == 1 else ""
        right = float(probe_is_right(answer, item.accepted, item.hop, item.puzzle, sentence))
        values = {
            "accuracy": right,
            "exact_match": exact_match(answer, item.accepted),
            "token_f1": token_f1(answer, item.accepted),
            f"accuracy_{item.hop.hop_type}": right,
        }
        if item.hop.hop_type == "recognition" and item.hop.extra.get("recognises") in ("text", "object"):
            values[f"accuracy_{item.hop.extra['recognises']}"] = right
        return Score(values)
