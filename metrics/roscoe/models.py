"""What ROSCOE asks of its models. Each function runs every distinct input once, in batches."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from punsuite.errors import InputError
from punsuite.metrics.pretrained import Pretrained, batches, choose_device, quiet_loading, unloadable
from punsuite.metrics.roscoe.catalogue import DEFAULT_MODELS, model_setting
from punsuite.storage import without_surrogates

# About 150 MB of 768-wide vectors.
_MOST_REMEMBERED = 50_000


class SentenceEncoder:
    """Remembers its vectors, so that runs scored in one process share those of their captions and references."""

    def __init__(self, name: str, device: str | None) -> None:
        from sentence_transformers import SentenceTransformer

        place = choose_device(device)
        source = str(Path(name).expanduser()) if name.startswith("~") else name
        try:
            with quiet_loading():
                self.model = SentenceTransformer(source, device=place).float()
        except Exception as error:
            raise unloadable(name, model_setting("sentence"), error) from error
        self.remembered: dict[str, np.ndarray] = {}

    def vectors(self, texts: Iterable[str]) -> dict[str, np.ndarray]:
        wanted = dict.fromkeys(texts)
        if len(self.remembered) > _MOST_REMEMBERED:
            self.remembered = {text: self.remembered[text] for text in wanted if text in self.remembered}
        new = [text for text in wanted if text not in self.remembered]
        if new:
            clean = [without_surrogates(text) for text in new]
            encoded = self.model.tokenizer(clean, truncation=True, max_length=self.model.max_seq_length)
            for group in batches([len(ids) for ids in encoded["input_ids"]], "ROSCOE sentences", budget=1024):
                found = self.model.encode(
                    [clean[index] for index in group],
                    batch_size=len(group),
                    normalize_embeddings=True,
                    show_progress_bar=False,
                )
                self.remembered.update(zip((new[index] for index in group), found, strict=True))
        return {text: self.remembered[text] for text in wanted}


sentence_encoder = lru_cache(maxsize=2)(SentenceEncoder)


def token_vectors(encoder: Pretrained, chains: Sequence[Sequence[str]]) -> list[list[np.ndarray]]:
    """Unit vectors of the sub-words of each step of each chain.

    The reference pads a chain's steps to its longest and passes no attention mask, so a step's vectors depend on that
    width. They depend on nothing else, so steps of different chains that share a width can share a batch.
    """
    import torch

    texts = list(dict.fromkeys(step for chain in chains for step in chain))
    ids = {text: row["input_ids"] for text, row in zip(texts, encoder.encode(texts), strict=True)}
    widths = [max((len(ids[step]) for step in chain), default=0) for chain in chains]
    by_width: dict[int, dict[str, np.ndarray]] = {width: {} for width in widths}
    for width, vectors in by_width.items():
        members = (chain for chain, own in zip(chains, widths, strict=True) if own == width)
        steps = list(dict.fromkeys(step for chain in members for step in chain))
        for group in batches([width] * len(steps), "ROSCOE tokens"):
            rows = [ids[steps[index]] for index in group]
            padded = [row + [encoder.tokenizer.pad_token_id] * (width - len(row)) for row in rows]
            with torch.no_grad():
                hidden = encoder.model(torch.tensor(padded, device=encoder.model.device)).last_hidden_state
            unit = torch.nn.functional.normalize(hidden, dim=-1).cpu().numpy()
            vectors.update({steps[index]: unit[at, 1 : len(rows[at]) - 1] for at, index in enumerate(group)})
    return [[by_width[width][step] for step in chain] for chain, width in zip(chains, widths, strict=True)]


class Perplexity(NamedTuple):
    value: float
    tokens: int


def perplexities(language: Pretrained, texts: Iterable[str]) -> dict[str, Perplexity]:
    import torch

    tokenizer, stride = language.tokenizer, language.window // 2
    first = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
    losses: dict[str, list[float]] = {text: [] for text in texts}
    windows = []
    for text in losses:
        ids = [first, *tokenizer(" " + without_surrogates(text), add_special_tokens=False, verbose=False)["input_ids"]]
        for start in range(0, len(ids), stride):
            begin = max(start - stride, 0)
            windows.append((text, ids[begin : start + stride], max(start - begin, 1)))
    # A small budget, since each token has a row of logits as long as the vocabulary.
    for group in batches([len(ids) for _, ids, _ in windows], "ROSCOE perplexity", budget=512):
        chosen = [windows[index] for index in group]
        width = max(len(ids) for _, ids, _ in chosen)
        # Padding on the right needs no mask: no token of a causal model sees what follows it.
        inputs = torch.tensor([ids + [first] * (width - len(ids)) for _, ids, _ in chosen]).to(language.model.device)
        with torch.no_grad():
            logits = language.model(inputs, attention_mask=torch.ones_like(inputs), use_cache=False).logits
        for at, (text, ids, scored) in enumerate(chosen):
            predicted, actual = logits[at, scored - 1 : len(ids) - 1], inputs[at, scored : len(ids)]
            losses[text] += torch.nn.functional.cross_entropy(predicted, actual, reduction="none").tolist()
    return {text: Perplexity(math.exp(sum(each) / max(len(each), 1)), len(each)) for text, each in losses.items()}


def acceptable_class(classifier: Pretrained, name: str, chosen: int | None) -> int:
    """Grammar models disagree on which class is the good one, and few name it."""
    labels = {label.lower(): int(index) for index, label in classifier.model.config.id2label.items()}
    if chosen is None:
        chosen = 0 if name == DEFAULT_MODELS["grammar"] else labels.get("acceptable")
    if chosen is None or chosen not in labels.values():
        raise InputError(
            f"say which class of '{name}' means grammatical, with --metric_args roscoe_grammar_class=N "
            f"(it has {', '.join(f'{index}: {label}' for label, index in labels.items())})"
        )
    return chosen
