"""One of lmms-eval's own back ends, as `punsuite run` asks it."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from typing import Any

from punsuite.harness.ranks import gather
from punsuite.harness.requests import SPLIT, Question, documents, reply_of
from punsuite.reply import Reply
from punsuite.tasks.plan import Plan


class StockModel:
    def __init__(self, model: Any, backend: str) -> None:
        self._model = model
        self.model_name = getattr(model, "model_name", None) or backend
        self.settings = getattr(model, "settings", {})

    def ask(self, plan: Plan, questions: Sequence[Question], settings: Mapping[str, Any], seed: int) -> list[Reply]:
        import numpy
        import torch
        from lmms_eval.api.instance import unwrap_generation_output

        for set_seed in (random.seed, numpy.random.seed, torch.manual_seed):
            set_seed(seed)
        self._model.task_dict[plan.spec.name] = {SPLIT: documents(plan)}
        # A sharded model needs as many requests on each rank.
        padding = [Question(plan, plan.items[0])] * (max(gather(len(questions))) - len(questions))
        outputs = self._model.generate_until([self._instance(each, settings) for each in (*questions, *padding)])
        return [reply_of(text, [counts]) for text, counts in map(unwrap_generation_output, outputs[: len(questions)])]

    def _instance(self, question: Question, settings: Mapping[str, Any]) -> Any:
        from lmms_eval.api.instance import Instance

        task, number = question.plan.spec.name, question.number
        arguments = (*question.arguments(settings, chat=not self._model.is_simple), number, task, SPLIT)
        return Instance("generate_until", arguments, 0, {"task": task, "doc_id": number, "repeats": 1, "split": SPLIT})
