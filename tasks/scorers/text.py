"""BLEU and ROUGE against the reference explanations, overall and for each hop type."""

from __future__ import annotations

from collections.abc import Sequence

from punsuite.languages import ENGLISH
from punsuite.metrics.text import OVERLAP_METRICS, overlap_scores
from punsuite.tasks.scorers._reference import ReferenceScorer


class TextScorer(ReferenceScorer):
    metrics = OVERLAP_METRICS
    # A hop is one sentence, on which rougeLsum is rougeL.
    hop_metrics = ("bleu", "rouge1", "rouge2", "rougeL")

    def measure(self, candidates: Sequence[str], references: Sequence[Sequence[str]]) -> list[dict[str, float]]:
        return self.measure_in(ENGLISH, candidates, references)

    def measure_in(
        self, language: str, candidates: Sequence[str], references: Sequence[Sequence[str]]
    ) -> list[dict[str, float]]:
        return [overlap_scores(*pair, language) for pair in zip(candidates, references, strict=True)]
