"""A question to a model, in the forms that our back ends and lmms-eval's take."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from punsuite.images import load_image
from punsuite.reply import Reply
from punsuite.tasks.conversation import Message, flatten, follow_up_messages, messages
from punsuite.tasks.filters import as_reply
from punsuite.tasks.item import Item, Round
from punsuite.tasks.plan import Plan

SPLIT = "test"


@dataclass(frozen=True)
class Question:
    """One round of one item. Called, it is lmms-eval's `doc_to_messages`, with images as a person would see them."""

    plan: Plan
    item: Item
    turn: Round | None = None
    # The reply with no answer that this question follows up.
    after: Reply | None = None

    @property
    def number(self) -> int:
        return self.plan.numbers[self.item.id]

    def with_files(self, doc: Any = None) -> list[Message]:
        """The messages with file paths for images, so that our back ends decode only what they must."""
        follow_up = follow_up_messages(self.plan, self.item, self.after) if self.after else []
        return [*messages(self.plan, self.item, self.turn), *follow_up]

    def __call__(self, doc: Any = None) -> list[Message]:
        conversation = self.with_files()
        for part in (part for message in conversation for part in message["content"] if part["type"] == "image"):
            part["url"] = load_image(Path(part["url"]))
        return conversation

    def text(self) -> str:
        return flatten(self.with_files())[0]

    def images(self, doc: Any = None) -> list[Any]:
        return [load_image(Path(path)) for path in flatten(self.with_files())[1]]

    def arguments(self, settings: Mapping[str, Any], *, chat: bool) -> tuple[Any, ...]:
        """The head of a request's arguments. The document's number, the task and the split follow it."""
        own = copy.deepcopy(dict(settings))
        return (self.text(), self, own) if chat else (self.text(), own, self.images)


def documents(plan: Plan) -> list[dict[str, str]]:
    """lmms-eval's back ends look up a request's document, and hand it to the `Question`."""
    return [{"id": item.question_id, "target": "".join(item.accepted[:1])} for item in plan.items[:: plan.repeats]]


def reply_of(response: Any, token_counts: Sequence[Any] = ()) -> Reply:
    reply = as_reply(response)
    counts = token_counts[0] if token_counts else None
    return replace(reply, usage=counts.to_dict()) if counts and not reply.usage else reply
