"""A reply as it is being generated: the choice of each token, and when it is finished."""

from __future__ import annotations

import hashlib
import time
from dataclasses import dataclass
from typing import Any

import torch
from transformers import RepetitionPenaltyLogitsProcessor, TemperatureLogitsWarper, TopKLogitsWarper, TopPLogitsWarper

from punsuite.chat.request import Request
from punsuite.reply import Reply

# What transformers uses when neither the task nor the checkpoint sets one.
_DEFAULTS = {"repetition_penalty": 1.0, "top_k": 50, "top_p": 1.0}


@dataclass(frozen=True)
class Job:
    index: int
    request: Request
    key: str
    images: tuple[str, ...]


class Draft:
    def __init__(self, job: Job, prompt: list[int], tokenizer: Any, defaults: Any) -> None:
        self.job = job
        self.prompt = prompt
        self.tokens: list[int] = []
        self._generation = job.request.generation
        self._tokenizer = tokenizer
        self._started = time.monotonic()
        ends = tokenizer.eos_token_id if defaults.eos_token_id is None else defaults.eos_token_id
        self._ends = set(ends) if isinstance(ends, list) else {ends}
        self._adjustments = self._logits_processors(defaults)
        # Each request has its own random stream, so its sample does not depend on batches, ranks or restarts.
        self._random = torch.Generator().manual_seed(int(hashlib.sha256(job.key.encode()).hexdigest()[:15], 16))

    def _logits_processors(self, defaults: Any) -> list[Any]:
        def setting(name: str) -> Any:
            chosen = self._generation.options.get(name, getattr(defaults, name, None))
            return _DEFAULTS[name] if chosen is None else chosen

        found = []
        if setting("repetition_penalty") != 1:
            found.append(RepetitionPenaltyLogitsProcessor(float(setting("repetition_penalty"))))
        if self._generation.temperature:
            found.append(TemperatureLogitsWarper(float(self._generation.temperature)))
            found += [TopKLogitsWarper(int(setting("top_k")))] if setting("top_k") > 0 else []
            found += [TopPLogitsWarper(setting("top_p"))] if setting("top_p") < 1 else []
        return found

    @property
    def takes_likeliest(self) -> bool:
        return not self._adjustments

    def choose(self, logits: torch.Tensor) -> int:
        scores = logits[None].float()
        if self._adjustments:
            history = torch.tensor([self.prompt + self.tokens], device=scores.device)
            for adjust in self._adjustments:
                scores = adjust(history, scores)
        if not self._generation.temperature:
            return int(scores.argmax())
        return int(torch.multinomial(scores[0].softmax(-1).cpu(), 1, generator=self._random))

    @property
    def finished(self) -> bool:
        if not self.tokens:
            return False
        if self.tokens[-1] in self._ends or len(self.tokens) >= self._generation.max_tokens:
            return True
        return bool(self._generation.stop) and self._generation.stop_position(self._text()) is not None

    def reply(self) -> Reply:
        usage = {
            "input_tokens": len(self.prompt),
            "output_tokens": len(self.tokens),
            "latency": round(time.monotonic() - self._started, 3),
        }
        text = self._text()
        stop = self._generation.stop_position(text)
        ended = stop is not None or self.tokens[-1] in self._ends
        return Reply(text[:stop].strip(), "stop" if ended else "length", usage=usage)

    def _text(self) -> str:
        spoken = self.tokens[:-1] if self.tokens[-1] in self._ends else self.tokens
        return self._tokenizer.decode(spoken, skip_special_tokens=True)


def check_numbers(logits: torch.Tensor) -> None:
    """float16 can overflow. The likeliest token of such logits is noise, which would be scored as a wrong answer."""
    if not logits.amax(-1).isfinite().all():
        raise FloatingPointError("the model's output is not a number; try dtype=bfloat16 or dtype=float32")
