"""BLEURT against the reference explanations, overall and for each hop type."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence

from punsuite.errors import InputError
from punsuite.metrics.bleurt import bleurt
from punsuite.metrics.pretrained import DEVICE_SETTING, require_model
from punsuite.tasks.scorers._reference import ReferenceScorer

logger = logging.getLogger(__name__)


class BleurtScorer(ReferenceScorer):
    metrics = hop_metrics = ("bleurt",)
    settings = {"bleurt_model": "a BLEURT checkpoint in the transformers format (required)", **DEVICE_SETTING}

    def __init__(self, args: Mapping[str, str]) -> None:
        super().__init__(args)
        if not args.get("bleurt_model"):
            raise InputError(
                "BLEURT has no default checkpoint; name one in the transformers format with "
                "--metric_args bleurt_model=NAME_OR_FOLDER"
            )
        self.model = args["bleurt_model"]
        require_model(self.model, "bleurt_model")

    def identity(self) -> Mapping[str, object]:
        return {"model": self.model}

    def measure(self, candidates: Sequence[str], references: Sequence[Sequence[str]]) -> list[dict[str, float]]:
        scores = bleurt(candidates, references, self.model, self.args.get("device"))
        if outside := sum(not 0 <= score <= 1 for score in scores):
            logger.warning(
                "%d of %d BLEURT scores lay outside 0 to 1 and were clipped; samples keep details.bleurt_unclipped",
                outside,
                len(scores),
            )
        return [{"bleurt": min(max(score, 0.0), 1.0), "bleurt_unclipped": score} for score in scores]
