"""BERTScore (Zhang et al., 2020): F1, without idf weights or baseline rescaling, as the bert-score package defaults."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from punsuite.errors import InputError
from punsuite.metrics.pretrained import Pretrained, batches, load

__all__ = ["DEFAULT_MODEL", "bertscore", "tuned_layer"]

DEFAULT_MODEL = "FacebookAI/roberta-large"

# The layers that BERTScore's authors chose on WMT16.
_LAYERS = {
    "bert-base-multilingual-cased": 9,
    "bert-base-uncased": 9,
    "bert-large-uncased": 18,
    "deberta-xlarge-mnli": 40,
    "distilbert-base-uncased": 5,
    "distilroberta-base": 5,
    "roberta-base": 10,
    "roberta-large": 17,
    "xlm-roberta-base": 9,
    "xlm-roberta-large": 17,
}
# Token vectors are held for this many candidates at a time.
_CHUNK = 256


def tuned_layer(model: str) -> int:
    layer = _LAYERS.get(model.rstrip("/").rpartition("/")[2])
    if layer is None:
        raise InputError(
            f"BERTScore has no tuned layer for '{model}'; choose one with --metric_args bertscore_layer=N, "
            f"or use one of {', '.join(_LAYERS)}"
        )
    return layer


def bertscore(
    candidates: Sequence[str],
    references: Sequence[Sequence[str]],
    model: str = DEFAULT_MODEL,
    layer: int | None = None,
    device: str | None = None,
) -> list[float]:
    """Each candidate's best F1 over its references. Text beyond the model's window is dropped."""
    from tqdm import trange

    layer = tuned_layer(model) if layer is None else layer
    encoder = load(model, "AutoModel", "bertscore_model", device)
    if not 0 <= layer <= (depth := encoder.model.config.num_hidden_layers):
        raise InputError(f"bertscore_layer is {layer}, but '{model}' has layers 0 to {depth}")
    pairs = list(zip(candidates, references, strict=True))
    scores = []
    for start in trange(0, len(pairs), _CHUNK, desc="BERTScore", unit="batch", delay=2, leave=False, disable=None):
        chunk = pairs[start : start + _CHUNK]
        vectors = _vectors(encoder, layer, list(dict.fromkeys(text for one, many in chunk for text in (one, *many))))
        scores += [max(_f1(vectors[one], vectors[other]) for other in many) for one, many in chunk]
    return scores


def _vectors(encoder: Pretrained, layer: int, texts: Sequence[str]) -> dict[str, Any]:
    import torch

    # RoBERTa has other tokens for a word that no space precedes.
    prefix = " " if encoder.model.config.model_type == "roberta" else ""
    rows = encoder.encode([prefix + " ".join(text.split()) for text in texts])
    lengths = [len(row["input_ids"]) for row in rows]
    vectors = {}
    for group in batches(lengths, "BERTScore"):
        with torch.no_grad():
            output = encoder.model(**encoder.padded([rows[index] for index in group]), output_hidden_states=True)
        unit = torch.nn.functional.normalize(output.hidden_states[layer], dim=-1).cpu()
        vectors.update({texts[index]: unit[at, : lengths[index]] for at, index in enumerate(group)})
    return vectors


def _f1(candidate: Any, reference: Any) -> float:
    """The start and end tokens may be matched, but are not counted."""
    if min(len(candidate), len(reference)) <= 2:
        return 0.0
    cosines = candidate @ reference.T
    precision, recall = (float(cosines.amax(side)[1:-1].mean()) for side in (1, 0))
    return min(round(2 * precision * recall / (precision + recall), 6), 1.0) if min(precision, recall) > 0 else 0.0
