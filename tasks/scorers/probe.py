"""Accuracy on one closed question about a hop, overall and by hop type."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from punsuite.metrics.answers import exact_match, token_f1
from punsuite.metrics.probes import probe_is_right
from punsuite.records import HOP_TYPES
from punsuite.tasks.item import Item
from punsuite.tasks.scorers import Attempt, Scorer


class ProbeScorer(Scorer):
    def absent(self, items: Sequence[Item]) -> Mapping[str, str]:
        present = {item.hop.hop_type for item in items if item.hop}
        return {f"accuracy_{kind}": f"these puzzles have no {kind} hop" for kind in HOP_TYPES if kind not in present}

    def score(self, attempts: Sequence[Attempt]) -> None:
        for attempt in attempts:
            item, answer, scores = attempt.item, attempt.parsed.answer, attempt.sample.scores
            if item.hop is None:
                continue
            sentence = attempt.explanation if len(attempt.parsed.steps) == 1 else ""
            scores["accuracy"] = float(probe_is_right(answer, item.accepted, item.hop, item.puzzle, sentence))
            scores["exact_match"] = exact_match(answer, item.accepted)
            scores["token_f1"] = token_f1(answer, item.accepted)
            scores[f"accuracy_{item.hop.hop_type}"] = scores["accuracy"]
            if item.hop.hop_type == "recognition" and item.hop.extra.get("recognises") in ("text", "object"):
                scores[f"accuracy_{item.hop.extra['recognises']}"] = scores["accuracy"]
