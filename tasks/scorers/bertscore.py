"""BERTScore against the reference explanations, overall and for each hop type."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from punsuite.errors import InputError
from punsuite.metrics.bertscore import DEFAULT_MODEL, bertscore, tuned_layer
from punsuite.metrics.pretrained import DEVICE_SETTING, require_model
from punsuite.tasks.scorers._reference import ReferenceScorer


class BertScoreScorer(ReferenceScorer):
    metrics = hop_metrics = ("bertscore",)
    settings = {
        "bertscore_model": f"a text encoder (default: {DEFAULT_MODEL})",
        "bertscore_layer": "the layer whose vectors are matched (default: the one tuned for the model)",
        **DEVICE_SETTING,
    }

    def __init__(self, args: Mapping[str, str]) -> None:
        super().__init__(args)
        self.model = args.get("bertscore_model") or DEFAULT_MODEL
        layer = args.get("bertscore_layer", "")
        if layer and not layer.isdecimal():
            raise InputError(f"bertscore_layer must be a whole number, not '{layer}'")
        require_model(self.model, "bertscore_model", " (FacebookAI/roberta-base is a smaller one)")
        self.layer = int(layer) if layer else tuned_layer(self.model)

    def identity(self) -> Mapping[str, object]:
        return {"model": self.model, "layer": self.layer}

    def measure(self, candidates: Sequence[str], references: Sequence[Sequence[str]]) -> list[dict[str, float]]:
        scores = bertscore(candidates, references, self.model, self.layer, self.args.get("device"))
        return [{"bertscore": score} for score in scores]
