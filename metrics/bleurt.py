"""BLEURT (Sellam et al., 2020), from a checkpoint that transformers loads as a regression over a pair of texts."""

from __future__ import annotations

from collections.abc import Sequence

from punsuite.metrics.pretrained import load, unloadable

__all__ = ["bleurt"]


def bleurt(
    candidates: Sequence[str], references: Sequence[Sequence[str]], model: str, device: str | None = None
) -> list[float]:
    """Each candidate's best score over its references, on the checkpoint's own scale."""
    regressor = load(model, "AutoModelForSequenceClassification", "bleurt_model", device)
    if (outputs := regressor.model.config.num_labels) != 1:
        raise unloadable(model, "bleurt_model", f"it has {outputs} outputs, and a BLEURT checkpoint has one")
    firsts = [" ".join(text.split()) for many in references for text in many]
    seconds = [" ".join(one.split()) for one, many in zip(candidates, references, strict=True) for _ in many]
    scores = iter(regressor.logits("BLEURT", firsts, seconds)[:, 0].tolist())
    return [max(next(scores) for _ in many) for many in references]
