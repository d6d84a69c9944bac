"""A loaded model that answers every job it is given, whatever goes wrong with some of them."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch

from punsuite.errors import PunsuiteError
from punsuite.harness.backends.local.draft import Draft, Job, context_of, for_generate
from punsuite.harness.backends.local.hardware import is_out_of_memory, release_memory
from punsuite.harness.backends.local.plain import generate_plainly
from punsuite.harness.backends.local.prompts import Prompter
from punsuite.harness.backends.local.reuse import remember_calls
from punsuite.harness.backends.local.versions import FAMILIES, own_decoder
from punsuite.reply import Reply

log = logging.getLogger(__name__)

_HOPELESS_AFTER = 20
_FEATURE_BYTES = 500_000_000
_OUT_OF_MEMORY = "out of memory"


class Engine:
    def __init__(self, model: Any, prompter: Prompter, batch_size: int, *, share_prefix: bool) -> None:
        self.model, self._prompter, self.batch_size = model, prompter, batch_size
        self._decoder: Any = own_decoder() if share_prefix else None
        self.shares_prefix = self._decoder is not None and self._decoder.can_share(model)
        self._wanted_batch_size = batch_size
        self._ever_answered = False
        self._context = context_of(model)
        # On a CPU the vision encoder is most of the work, and the next task shows the same images.
        lasting = model.device.type == "cpu" and model.config.model_type in FAMILIES
        remember_calls(model.base_model, "get_image_features", budget=_FEATURE_BYTES if lasting else 0)

    @torch.inference_mode()
    def run(self, jobs: Sequence[Job], done: Callable[[Job, Reply], None]) -> None:
        """`jobs` about the same images must be next to each other."""
        left = {job.index: job for job in jobs}
        failures = 0

        def finish(job: Job, reply: Reply) -> None:
            nonlocal failures
            failures += bool(reply.error)
            self._ever_answered |= not reply.error
            if failures >= _HOPELESS_AFTER and not self._ever_answered:
                raise PunsuiteError(f"The model's first {failures} requests all failed. The last: {reply.error}")
            done(left.pop(job.index), reply)

        while left:
            problem = self._attempt(self._drafts(list(left.values()), self.batch_size), finish)
            if problem is None:
                continue
            if problem == _OUT_OF_MEMORY and self.batch_size > 1:
                self.batch_size = max(1, min(self.batch_size, len(left)) // 2)
                log.warning("Out of memory. Going on with batches of %d.", self.batch_size)
            else:
                self._one_by_one(list(left.values())[: 2 * self.batch_size], finish, problem)

    def _one_by_one(self, suspects: Sequence[Job], finish: Callable[[Job, Reply], None], problem: str) -> None:
        """Find the requests at fault. If there is none, the fault is in the way they were run."""
        blamed = False
        for job in suspects:
            if error := self._attempt(generate_plainly(self.model, self._prompter, [job], 1), finish):
                finish(job, Reply(None, error=error))
                blamed = True
        if blamed:
            self.batch_size = self._wanted_batch_size if problem == _OUT_OF_MEMORY else self.batch_size
        elif self.shares_prefix:
            self.shares_prefix = False
            log.warning("Sharing an image's prefix failed with this model (%s). Going on without it.", problem)
        elif self.batch_size > 1:
            self.batch_size = 1
            log.warning("Batching failed with this model (%s). Going on with one request at a time.", problem)

    def _drafts(self, jobs: Sequence[Job], batch_size: int) -> Iterator[Draft]:
        if self.shares_prefix and not any(for_generate(job.request.generation) for job in jobs):
            return self._decoder.SharedPrefixDecoder(self.model, self._prompter).generate(jobs, batch_size)
        # On a CPU, encoding an image once is worth more than a batch, and only a lone request finds it remembered.
        alone = self.model.device.type == "cpu" and len({job.images for job in jobs}) < len(jobs) and jobs[-1].images
        return generate_plainly(self.model, self._prompter, jobs, 1 if alone else batch_size)

    def _attempt(self, drafts: Iterator[Draft], finish: Callable[[Job, Reply], None]) -> str | None:
        """What went wrong, if anything. The exception is let go, since it holds on to the tensors."""
        while True:
            try:
                draft = next(drafts, None)
            except Exception as error:
                log.debug("Generation failed.", exc_info=True)
                problem = _OUT_OF_MEMORY if is_out_of_memory(error) else f"{type(error).__name__}: {error}"
                break
            if draft is None:
                return None
            self._check_length(draft)
            finish(draft.job, draft.reply())
        if problem == _OUT_OF_MEMORY:
            release_memory()
        return problem

    def _check_length(self, draft: Draft) -> None:
        if self._context and len(draft.prompt) + len(draft.tokens) > self._context:
            log.warning("A request ran past the model's context of %d tokens, where replies degrade.", self._context)
            self._context = None
