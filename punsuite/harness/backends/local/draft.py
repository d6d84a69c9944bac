"""A reply as it is being generated: the choice of each token, and when it is finished."""

from __future__ import annotations

import hashlib
import time
from dataclasses import dataclass
from typing import Any

import torch
import transformers

from punsuite.chat.request import Generation, Request
from punsuite.chat.room import MOST_ROOM
from punsuite.errors import InputError
from punsuite.harness.backends.local.prompts import Prompter
from punsuite.parsing.thinking import split_thinking
from punsuite.reply import Reply

# What transformers uses when neither the task nor the checkpoint sets one.
_DEFAULTS = {"repetition_penalty": 1.0, "top_k": 50, "top_p": 1.0, "min_p": 0.0}
# A seed takes effect through the request's key.
_DRAFT_SETTINGS = (*_DEFAULTS, "seed")
_GENERATE_SETTINGS = ("num_beams", "length_penalty", "min_new_tokens", "no_repeat_ngram_size")


@dataclass(frozen=True)
class Job:
    """`room` is added to the token limit. With None, the limit grows for as long as the model thinks."""

    index: int
    request: Request
    key: str
    images: tuple[str, ...]
    room: int | None = None


class Draft:
    def __init__(self, job: Job, prompt: list[int], prompter: Prompter, model: Any) -> None:
        tokenizer, defaults = prompter.tokenizer, model.generation_config
        self.job = job
        self.prompt = prompt
        self.tokens: list[int] = []
        self._generation = job.request.generation
        self._tokenizer = tokenizer
        self._opened_thinking = prompter.opened_thinking
        self.limit = self.most = self._generation.max_tokens + (job.room or 0)
        if job.room is None:
            context = context_of(model) or MOST_ROOM
            self.most = max(self.limit, min(self.limit + MOST_ROOM, context - len(prompt)))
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

        found: list[Any] = []
        if setting("repetition_penalty") != 1:
            found.append(transformers.RepetitionPenaltyLogitsProcessor(float(setting("repetition_penalty"))))
        if self._generation.temperature:
            found.append(transformers.TemperatureLogitsWarper(float(self._generation.temperature)))
            found += [transformers.TopKLogitsWarper(int(setting("top_k")))] if setting("top_k") > 0 else []
            found += [transformers.TopPLogitsWarper(setting("top_p"))] if setting("top_p") < 1 else []
            found += [transformers.MinPLogitsWarper(setting("min_p"))] if setting("min_p") > 0 else []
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
        if self.tokens[-1] in self._ends or (len(self.tokens) >= self.limit and not self._make_room()):
            return True
        return bool(self._generation.stop) and self._generation.stop_position(self._text()) is not None

    def _make_room(self) -> bool:
        """Raise the limit by what was spent on thinking, so that the answer has the whole of the task's."""
        if self.limit < self.most and self._thinks():
            split = split_thinking(text := self._text())
            answer = "" if split.cut_off else split.final + text[len(text.rstrip()) :]
            answered = len(self._tokenizer.encode(answer, add_special_tokens=False))
            self.limit = min(self.most, len(self.tokens) - answered + self._generation.max_tokens)
        return len(self.tokens) < self.limit

    def reply(self) -> Reply:
        usage = {
            "input_tokens": len(self.prompt),
            "output_tokens": len(self.tokens),
            "latency": round(time.monotonic() - self._started, 3),
        }
        text = self._text()
        stop = self._generation.stop_position(text)
        ended = stop is not None or self.tokens[-1] in self._ends
        limit = self.most if self._thinks() else self.limit
        return Reply(text[:stop].strip(), "stop" if ended else "length", usage=usage, token_limit=limit)

    def _text(self) -> str:
        """Some models' thinking marks are special tokens, without which the thinking would pass for the answer."""
        return self._decoded(special_tokens=self._thinks())

    def _thinks(self) -> bool:
        split = split_thinking(self._decoded(special_tokens=True))
        return bool(split.thinking or split.cut_off)

    def _decoded(self, *, special_tokens: bool) -> str:
        spoken = self.tokens[:-1] if self.tokens[-1] in self._ends else self.tokens
        return self._opened_thinking + self._tokenizer.decode(spoken, skip_special_tokens=not special_tokens)


def context_of(model: Any) -> int | None:
    return getattr(model.config.get_text_config(), "max_position_embeddings", None)


def check_settings(generation: Generation) -> None:
    """Refuse what would be recorded but have no effect."""
    for name, value in generation.options.items():
        if name not in (*_DRAFT_SETTINGS, *_GENERATE_SETTINGS):
            taken = ", ".join(sorted(("max_new_tokens", "temperature", "until", *_DRAFT_SETTINGS, *_GENERATE_SETTINGS)))
            hint = " enable_thinking and thinking_tokens go in --model_args." if "think" in name else ""
            raise InputError(f"vpun_hf has no generation setting {name!r}.{hint} It takes {taken}.")
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise InputError(f"{name} must be a number, not {value!r}.")
    searches = generation.options.get("num_beams", 1) > 1
    if searches and generation.temperature:
        raise InputError("vpun_hf does not sample in a beam search. Leave out temperature or num_beams.")
    if "length_penalty" in generation.options and not searches:
        raise InputError("length_penalty has no effect without num_beams.")


def for_generate(generation: Generation) -> dict[str, Any]:
    """The settings that only the model's own `generate` can apply."""
    return {name: value for name, value in generation.options.items() if name in _GENERATE_SETTINGS}


def check_numbers(logits: torch.Tensor) -> None:
    """float16 can overflow. The likeliest token of such logits is noise, which would be scored as a wrong answer."""
    if not logits.amax(-1).isfinite().all():
        raise FloatingPointError("the model's output is not a number; try dtype=bfloat16 or dtype=float32")
