"""The fast way: read an image's prefix once for all its questions, and keep the batch full as replies end."""

from __future__ import annotations

import inspect
import os
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import torch
from transformers import DynamicCache
from transformers.cache_utils import DynamicLayer

from punsuite.harness.backends.local.batch import Batch, Slot
from punsuite.harness.backends.local.draft import Draft, Job, check_numbers
from punsuite.harness.backends.local.prompts import Prompter
from punsuite.harness.backends.local.versions import FAMILIES

# A checkpoint whose generation settings go beyond these needs `generate` itself.
_UNDERSTOOD = {
    *("bos_token_id", "eos_token_id", "pad_token_id", "max_length", "max_new_tokens", "use_cache"),
    *("do_sample", "temperature", "top_k", "top_p", "repetition_penalty"),
    *("transformers_version", "_from_model_config", "attn_implementation"),
}


def can_share(model: Any) -> bool:
    try:
        text = model.config.get_text_config(decoder=True)
        attention, layers = text._attn_implementation, DynamicCache(config=model.config).layers
    except (AttributeError, TypeError):
        # transformers has changed its internals.
        return False
    settings = {name for name, value in model.generation_config.to_diff_dict().items() if value}
    rope = str((getattr(text, "rope_parameters", None) or {}).get("rope_type"))
    return (
        model.config.model_type in FAMILIES
        and attention in ("sdpa", "eager")
        and all(type(layer) is DynamicLayer for layer in layers)
        and settings <= _UNDERSTOOD
        # Its frequencies switch with the longest row of a batch.
        and rope != "longrope"
    )


class SharedPrefixDecoder:
    def __init__(self, model: Any, prompter: Prompter) -> None:
        self._model, self._prompter = model, prompter
        # transformers renamed this argument during version 5.
        self._cache_name = "cache" if "cache" in inspect.signature(model.forward).parameters else "past_key_values"
        self._filler = prompter.tokenizer.pad_token_id

    def generate(self, jobs: Sequence[Job], batch_size: int) -> Iterator[Draft]:
        """Yields each draft as it is finished. `jobs` about the same images must be next to each other."""
        waiting = deque(_groups(jobs, batch_size))
        rows: list[Slot] = []
        while waiting or rows:
            while waiting and len(rows) + len(waiting[0]) <= batch_size:
                drafts, started = self._start(waiting.popleft())
                rows += started
                yield from (draft for draft in drafts if draft.finished)
            if rows:
                batch = Batch(rows, self._model.device)
                while not any(draft.finished for draft in batch.drafts):
                    self._advance(batch, [draft.tokens[-1:] for draft in batch.drafts])
                yield from (draft for draft in batch.drafts if draft.finished)
                rows = batch.unfinished_rows()

    def _start(self, jobs: Sequence[Job]) -> tuple[list[Draft], list[Slot]]:
        """Read the prompts of jobs about the same images, and choose each one's first token."""
        drafts, by_opening = [], dict[tuple[int, ...], tuple[Any, list[Draft]]]()
        for job in jobs:
            inputs = self._prompter.inputs([job.request.turns()])
            prompt = inputs.input_ids[0].tolist()
            drafts.append(Draft(job, prompt, self._prompter, self._model))
            images_end = _after_last(prompt, self._model.config.image_token_id) if job.images else 1
            by_opening.setdefault(tuple(prompt[:images_end]), (inputs, []))[1].append(drafts[-1])
        return drafts, [row for inputs, alike in by_opening.values() for row in self._read(inputs, alike)]

    def _read(self, inputs: Any, drafts: Sequence[Draft]) -> list[Slot]:
        """`inputs` are the first draft's. The prompts agree at least up to the end of their last image."""
        prompts = [draft.prompt for draft in drafts]
        shared = len(os.path.commonprefix(prompts))
        identical = all(len(prompt) == shared for prompt in prompts)
        if not identical:
            shared = min(shared, min(map(len, prompts)) - 1)
        cache = DynamicCache()
        prefix = self._prefix(inputs, shared)
        logits = self._forward(prefix, cache)
        position = int(prefix["position_ids"].max()) + 1
        rows = [Slot(draft, [(c.keys[0], c.values[0]) for c in cache.layers], position) for draft in drafts]
        if identical:
            _choose(drafts, logits.expand(len(drafts), -1))
            return [row for row in rows if not row.draft.finished]
        batch = Batch(rows, self._model.device, spare=max(map(len, prompts)) - shared)
        self._advance(batch, [prompt[shared:] for prompt in prompts])
        return batch.unfinished_rows()

    def _prefix(self, inputs: Any, length: int) -> dict[str, Any]:
        inputs = inputs.to(self._model.device, dtype=self._model.dtype)
        positions = torch.arange(inputs.input_ids.shape[1], device=self._model.device)[None]
        if "image_grid_thw" in inputs:
            # Qwen-VL gives an image's tokens positions in three dimensions.
            rope_index = self._model.base_model.get_rope_index
            wanted = inspect.signature(rope_index).parameters
            positions, _ = rope_index(**{name: value for name, value in inputs.items() if name in wanted})
        per_token = ("input_ids", "attention_mask", "token_type_ids", "mm_token_type_ids")
        prefix = {name: value[:, :length] if name in per_token else value for name, value in inputs.items()}
        return {**prefix, "position_ids": positions[..., :length]}

    def _advance(self, batch: Batch, tokens: Sequence[Sequence[int]]) -> None:
        _choose(batch.drafts, self._forward(batch.inputs_for(tokens, self._filler), batch.cache))

    def _forward(self, inputs: dict[str, Any], cache: Any) -> torch.Tensor:
        return self._model(**inputs, **{self._cache_name: cache}, use_cache=True, logits_to_keep=1).logits[:, -1]


def _choose(drafts: Sequence[Draft], logits: torch.Tensor) -> None:
    check_numbers(logits)
    for draft, likeliest, row in zip(drafts, logits.argmax(-1).tolist(), logits, strict=True):
        draft.tokens.append(likeliest if draft.takes_likeliest else draft.choose(row))


def _groups(jobs: Sequence[Job], size: int) -> Iterator[list[Job]]:
    for _, same_images in groupby(jobs, key=lambda job: job.images):
        alike = list(same_images)
        yield from (alike[start : start + size] for start in range(0, len(alike), size))


def _after_last(tokens: list[int], token: int) -> int:
    return len(tokens) - tokens[::-1].index(token)
