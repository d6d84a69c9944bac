"""What our back ends share. It needs no lmms-eval."""

from __future__ import annotations

import abc
from collections.abc import Mapping, Sequence
from typing import Any

from punsuite.chat.request import Generation, Request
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
