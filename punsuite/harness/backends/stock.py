"""One of lmms-eval's own back ends, as `punsuite run` asks it."""

from __future__ import annotations

import logging
import random
from collections.abc import Mapping, Sequence
from typing import Any

from punsuite.chat.dialect import seed_of_draw
from punsuite.errors import InputError
from punsuite.harness.ranks import gather
from punsuite.harness.requests import SPLIT, Question, documents, reply_of
from punsuite.reply import Reply
from punsuite.tasks.plan import Plan

log = logging.getLogger(__name__)

_ALWAYS_GIVEN = ("max_new_tokens", "temperature", "do_sample")
_SENT_BY_OPENAI = ("top_p", "seed", "presence_penalty", "frequency_penalty")


class StockModel:
    def __init__(self, model: Any, backend: str) -> None:
        self._model, self._backend = model, backend
        self._is_openai = type(model).__module__ == "lmms_eval.models.chat.openai"
        self.model_name = getattr(model, "model_name", None) or backend
        self.settings = getattr(model, "settings", {})

    def ask(self, plan: Plan, questions: Sequence[Question], settings: Mapping[str, Any], seed: int) -> list[Reply]:
        import numpy
        import torch
        from lmms_eval.api.instance import unwrap_generation_output

        self._check([name for name, value in settings.items() if name not in _ALWAYS_GIVEN and value != []])
        for set_seed in (random.seed, numpy.random.seed, torch.manual_seed):
            set_seed(seed)
        self._model.task_dict[plan.spec.name] = {SPLIT: documents(plan)}
        # A sharded model needs as many requests on each rank.
        padding = [Question(plan, plan.items[0])] * (max(gather(len(questions))) - len(questions))
        outputs = self._model.generate_until([self._instance(each, settings, seed) for each in (*questions, *padding)])
        return [reply_of(text, [counts]) for text, counts in map(unwrap_generation_output, outputs[: len(questions)])]

    def _check(self, names: Sequence[str]) -> None:
        if self._is_openai and (unsent := [name for name in names if name not in _SENT_BY_OPENAI]):
            raise InputError(f"the back end {self._backend} would not send {unsent[0]}; vpun_api does")
        if names and not self._is_openai:
            log.warning("%s is handed %s, and does not say whether it obeys", self._backend, ", ".join(names))

    def _instance(self, question: Question, settings: Mapping[str, Any], seed: int) -> Any:
        from lmms_eval.api.instance import Instance

        if self._is_openai and settings["temperature"]:
            settings = {**settings, "seed": seed_of_draw(settings.get("seed", seed), question.item.draw or 1)}
        task, number = question.plan.spec.name, question.number
        arguments = (*question.arguments(settings, chat=not self._model.is_simple), number, task, SPLIT)
        return Instance("generate_until", arguments, 0, {"task": task, "doc_id": number, "repeats": 1, "split": SPLIT})
