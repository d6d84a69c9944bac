"""Batches through the model's own `generate`. It suits any architecture and any generation setting."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import torch

from punsuite.harness.backends.local.draft import Draft, Job, check_numbers
from punsuite.harness.backends.local.prompts import Prompter


def generate_plainly(model: Any, prompter: Prompter, jobs: Sequence[Job], batch_size: int) -> Iterator[Draft]:
    for _, alike in groupby(jobs, key=lambda job: (job.request.generation, len(job.images))):
        waiting = list(alike)
        for start in range(0, len(waiting), batch_size):
            yield from _generate(model, prompter, waiting[start : start + batch_size])


def _generate(model: Any, prompter: Prompter, jobs: Sequence[Job]) -> list[Draft]:
    inputs = prompter.inputs([job.request.turns() for job in jobs])
    prompts = [ids[mask.bool()].tolist() for ids, mask in zip(inputs.input_ids, inputs.attention_mask, strict=True)]
    drafts = [Draft(j, p, prompter.tokenizer, model.generation_config) for j, p in zip(jobs, prompts, strict=True)]
    generation = jobs[0].request.generation
    beams = int(generation.options.get("num_beams", 1))
    options = dict(generation.options) if beams > 1 else _steered_by(drafts)
    output = model.generate(
        **inputs.to(model.device, dtype=model.dtype),
        **{**options, "num_beams": beams},
        do_sample=False,
        max_new_tokens=generation.max_tokens,
        pad_token_id=prompter.tokenizer.pad_token_id,
    )
    if beams > 1:
        start = 1 if model.config.is_encoder_decoder else inputs.input_ids.shape[1]
        for draft, tokens in zip(drafts, output[:, start:].tolist(), strict=True):
            draft.tokens.extend(token for token in tokens if not draft.finished)
    return drafts


def _steered_by(drafts: Sequence[Draft]) -> dict[str, Any]:
    """Options under which the drafts choose the tokens, so that padding and batch-mates cannot affect a reply."""

    def choose(_: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        check_numbers(scores[[not draft.finished for draft in drafts]])
        forced = torch.full_like(scores, -torch.inf)
        for row, draft in enumerate(drafts):
            if not draft.finished:
                draft.tokens.append(draft.choose(scores[row]))
            forced[row, draft.tokens[-1]] = 0
        return forced

    def finished(ids: torch.Tensor, *_: Any, **__: Any) -> torch.Tensor:
        return torch.tensor([draft.finished for draft in drafts], device=ids.device)

    return {"logits_processor": [choose], "stopping_criteria": [finished], "repetition_penalty": 1.0}
