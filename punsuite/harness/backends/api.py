"""`vpun_api` inside stock lmms-eval."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from lmms_eval.models.model_utils import usage_metrics

from punsuite.chat.client import Budget
from punsuite.errors import InputError
from punsuite.harness.backends.base import Backend
from punsuite.harness.backends.server import ServedModel
from punsuite.reply import Reply


class ApiModel(ServedModel, Backend):
    def __init__(self, model: str | None = None, **arguments: Any) -> None:
        Backend.__init__(self)
        ServedModel.__init__(self, model, **arguments)
        self.budget = _TokenBudget(self.model_name)
        self._join_ranks(cpu=True)

    @classmethod
    def create_from_arg_string(cls, arg_string: str, additional_config: Mapping[str, Any] | None = None) -> Backend:
        if any(pair.strip().startswith("api_key=") and len(pair.strip()) > 16 for pair in arg_string.split(",")):
            raise InputError(
                "lmms-eval prints --model_args and saves it with the results, so a key there would leak. "
                "Put it in OPENAI_API_KEY, or name another variable with api_key_env=NAME."
            )
        return super().create_from_arg_string(arg_string, additional_config)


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
