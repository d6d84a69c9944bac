"""Batches through the model's own `generate`. It suits any architecture and any generation setting."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import torch

from punsuite.harness.backends.local.draft import Draft, Job, check_numbers, for_generate
from punsuite.harness.backends.local.prompts import Prompter


def generate_plainly(model: Any, prompter: Prompter, jobs: Sequence[Job], batch_size: int) -> Iterator[Draft]:
    for _, alike in groupby(jobs, key=lambda job: (job.request.generation, len(job.images))):
        waiting = list(alike)
        for start in range(0, len(waiting), batch_size):
            drafts = _generate(model, prompter, waiting[start : start + batch_size])
            yield from (draft for draft in drafts if draft.finished)
            # Some caches are allocated whole at the start, so only a model that began to think gets a long one.
            if thinking := [draft.job for draft in drafts if not draft.finished]:
                yield from _generate(model, prompter, thinking, roomy=True)


def _generate(model: Any, prompter: Prompter, jobs: Sequence[Job], *, roomy: bool = False) -> list[Draft]:
    inputs = prompter.inputs([job.request.turns() for job in jobs])
    prompts = [ids[mask.bool()].tolist() for ids, mask in zip(inputs.input_ids, inputs.attention_mask, strict=True)]
    drafts = [Draft(job, prompt, prompter, model) for job, prompt in zip(jobs, prompts, strict=True)]
    generation = jobs[0].request.generation
    options = {"num_beams": 1, **for_generate(generation)}
    searches = options["num_beams"] > 1
    penalty = {name: value for name, value in generation.options.items() if name == "repetition_penalty"}
    output = model.generate(
        **inputs.to(model.device, dtype=model.dtype),
        **options,
        **(penalty if searches else _steered_by(drafts)),
        do_sample=False,
        max_new_tokens=max(draft.most if roomy or prompter.opened_thinking else draft.limit for draft in drafts),
        pad_token_id=prompter.tokenizer.pad_token_id,
    )
    if searches:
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
