"""`vpun_api` inside stock lmms-eval."""

from __future__ import annotations

from typing import Any

from lmms_eval.models.model_utils import usage_metrics

from punsuite.chat.client import Budget
from punsuite.harness.backends.base import Backend
from punsuite.harness.backends.server import ServedModel
from punsuite.reply import Reply


class ApiModel(ServedModel, Backend):
    # The protocol has no beam search, and lmms-eval's own `openai` runs such benchmarks without it.
    _passed_over = (*Backend._passed_over, "num_beams")

    def __init__(self, model: str | None = None, **arguments: Any) -> None:
        Backend.__init__(self)
        ServedModel.__init__(self, model, **arguments)
        self.budget = _TokenBudget(self.model_name)
        self._join_ranks(cpu=True)


class _TokenBudget(Budget):
    """Feeds lmms-eval's usage totals, and obeys its `--max_tokens`."""

    def __init__(self, model: str) -> None:
        self._model = model

    def charge(self, reply: Reply) -> None:
        if reply.usage:
            read, written = (int(reply.usage.get(name, 0)) for name in ("input_tokens", "output_tokens"))
            # The protocol counts reasoning tokens within the output, and lmms-eval adds them to it.
            thought = min(written, int(reply.usage.get("reasoning_tokens", 0)))
            usage_metrics.log_usage(self._model, None, read, written - thought, thought)

    def is_spent(self) -> bool:
        return usage_metrics.is_budget_exceeded()
