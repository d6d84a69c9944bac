"""`vpun_api`: any server that speaks OpenAI's chat-completions protocol."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from lmms_eval.models.model_utils import usage_metrics

from punsuite.chat import ChatClient, Request
from punsuite.chat.client import Budget
from punsuite.errors import InputError
from punsuite.harness.backends.base import Backend, argument_names, journal_path, reject_unknown
from punsuite.reply import Reply


class ApiModel(Backend):
    """Takes `ChatClient`'s arguments. `model_version` is lmms-eval's other name for `model`.

    lmms-eval passes `batch_size`, `max_batch_size` and `device` to every model; here they have no effect.
    """

    def __init__(
        self,
        model: str | None = None,
        *,
        model_version: str | None = None,
        journal: str | os.PathLike[str] | None = None,
        batch_size: object = None,
        max_batch_size: object = None,
        device: object = None,
        **client_arguments: Any,
    ) -> None:
        super().__init__()
        reject_unknown("vpun_api", client_arguments, argument_names(ApiModel.__init__, ChatClient.__init__))
        if not (name := model or model_version):
            raise InputError("vpun_api needs the model's name: --model_args model=NAME,base_url=URL")
        self._client = ChatClient(name, journal=journal_path(journal), **client_arguments)
        self.model_name = self._client.model
        self.journal = self._client.journal
        self._join_ranks(cpu=True)

    @classmethod
    def create_from_arg_string(cls, arg_string: str, additional_config: Mapping[str, Any] | None = None) -> Backend:
        if any(pair.strip().startswith("api_key=") and len(pair.strip()) > 16 for pair in arg_string.split(",")):
            raise InputError(
                "lmms-eval prints --model_args and saves it with the results, so a key there would leak. "
                "Put it in OPENAI_API_KEY, or name another variable with api_key_env=NAME."
            )
        return super().create_from_arg_string(arg_string, additional_config)

    @property
    def settings(self) -> dict[str, Any]:
        return self._client.settings

    def answer(self, requests: Sequence[Request], progress: str | None) -> list[Reply]:
        plain = [_without_beams(request) for request in requests]
        return self._client.answer(plain, progress=progress, budget=_TokenBudget(self.model_name))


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


def _without_beams(request: Request) -> Request:
    """The protocol has no beam search."""
    options = {name: value for name, value in request.generation.options.items() if name != "num_beams"}
    return replace(request, generation=replace(request.generation, options=options))
