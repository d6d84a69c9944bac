"""What our back ends share. It needs no lmms-eval."""

from __future__ import annotations

import abc
import difflib
import inspect
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from punsuite.chat.request import Generation, Request
from punsuite.errors import InputError
from punsuite.harness.ranks import is_main_rank
from punsuite.harness.requests import Question
from punsuite.harness.settings import generation_from
from punsuite.journal import Journal
from punsuite.reply import Reply
from punsuite.tasks.plan import Plan


class Responder(abc.ABC):
    model_name: str
    journal: Journal

    @property
    @abc.abstractmethod
    def settings(self) -> dict[str, Any]:
        """The settings in effect, with no secret."""

    @abc.abstractmethod
    def answer(self, requests: Sequence[Request], progress: str | None) -> list[Reply]:
        """A reply to each request, in order."""

    def ask(self, plan: Plan, questions: Sequence[Question], settings: Mapping[str, Any], seed: int) -> list[Reply]:
        return self._answer_by_image(self.requests(plan, questions, settings, seed))

    def requests(
        self, plan: Plan, questions: Sequence[Question], settings: Mapping[str, Any], seed: int
    ) -> list[Request]:
        generation = generation_from(settings)
        return [
            request(each.with_files(), generation, f"{plan.spec.name}/{each.number}", seed, each.item.draw or 1)
            for each in questions
        ]

    def _answer_by_image(self, requests: Sequence[Request]) -> list[Reply]:
        order = sorted(range(len(requests)), key=lambda at: _image_files(requests[at]))
        progress = self.model_name if is_main_rank() and len(order) > 1 else None
        replies = dict(zip(order, self.answer([requests[at] for at in order], progress), strict=True))
        return [replies[at] for at in range(len(requests))]


def request(messages: Any, generation: Generation, place: str, seed: int, draw: int) -> Request:
    """A sampled reply is known in the journal by its place in the task, the seed and the draw."""
    return Request(messages, generation, f"{place}/{seed}", seed, draw)


def _image_files(request: Request) -> list[str]:
    """A sort key that brings together the requests about one image, where that is known without loading it."""
    if callable(request.messages):
        return []
    contents = [message["content"] for message in request.messages if not isinstance(message["content"], str)]
    return [str(part.get("url")) for content in contents for part in content if part["type"] == "image"]


def journal_path(given: str | os.PathLike[str] | None) -> Path | None:
    """A rerun with `journal=false` (or `none`) asks everything again."""
    chosen = os.environ.get("PUNSUITE_JOURNAL") if given is None else given
    if str(chosen).lower() == "true":
        raise InputError("journal takes the path of a file, such as journal=runs/journal.jsonl.")
    return None if str(chosen).lower() in ("", "none", "false") else Path(str(chosen))


def argument_names(*functions: Callable[..., Any]) -> list[str]:
    parameters = [p for function in functions for p in inspect.signature(function).parameters.values()]
    return sorted({p.name for p in parameters if p.name != "self" and p.kind is not p.VAR_KEYWORD})


def reject_unknown(backend: str, given: Iterable[str], valid: Sequence[str]) -> None:
    for name in given:
        if name not in valid:
            hint = "".join(f" Did you mean {close}?" for close in difflib.get_close_matches(name, valid, n=1))
            raise InputError(f"{backend} has no argument {name!r}.{hint} Its arguments: {', '.join(valid)}.")
