"""`vpun_api`: any server that speaks OpenAI's chat-completions protocol."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any

from punsuite.chat import ChatClient, Request
from punsuite.chat.client import Budget
from punsuite.errors import InputError
from punsuite.harness.backends.responder import Responder, argument_names, journal_path, reject_unknown
from punsuite.reply import Reply


class ServedModel(Responder):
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
        reject_unknown("vpun_api", client_arguments, argument_names(ServedModel.__init__, ChatClient.__init__))
        if not (name := model or model_version):
            raise InputError("vpun_api needs the model's name: --model_args model=NAME,base_url=URL")
        self.client = ChatClient(name, journal=journal_path(journal), **client_arguments)
        self.model_name = self.client.model
        self.journal = self.client.journal
        self.budget = Budget()

    @property
    def settings(self) -> dict[str, Any]:
        return self.client.settings

    def answer(self, requests: Sequence[Request], progress: str | None) -> list[Reply]:
        return self.client.answer(requests, progress=progress, budget=self.budget)
