"""A model's reply, before and after parsing."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Status = Literal["ok", "no_answer", "refused", "truncated", "failed", "missing"]
STATUSES: tuple[Status, ...] = ("ok", "no_answer", "refused", "truncated", "failed", "missing")
UNSCORED: tuple[Status, ...] = ("failed", "missing")


@dataclass(frozen=True)
class Reply:
    """What came back for one request. With an `error`, the request failed and the item is unscored.

    `usage` may hold `input_tokens`, `output_tokens`, `reasoning_tokens` and `latency` in seconds, summed over
    every try that was paid for. `served_model` is the server's own name for the model. `token_limit` is the limit
    that the reply had, with any room to think. `rejected_parameters` were left out, as the server refused them.
    """

    text: str | None
    finish_reason: str | None = None
    error: str | None = None
    reasoning: str | None = None
    usage: Mapping[str, float] = field(default_factory=dict)
    served_model: str | None = None
    token_limit: int | None = None
    rejected_parameters: tuple[str, ...] = ()


def facts_of(replies: Iterable[Reply]) -> dict[str, Any]:
    """What only the replies can tell of a run's settings. Several served models are listed with commas."""
    replies = list(replies)
    return {
        "served_model": ", ".join(sorted({reply.served_model for reply in replies if reply.served_model})) or None,
        "token_limit": max((reply.token_limit for reply in replies if reply.token_limit), default=None),
        "rejected_parameters": sorted({name for reply in replies for name in reply.rejected_parameters}),
    }


@dataclass(frozen=True)
class ParsedReply:
    """`answer` is None unless `status` is `ok`. `steps` are the reply's sentences of reasoning, in order."""

    answer: str | None
    status: Status
    rule: str
    steps: tuple[str, ...] = ()
    thinking: str = ""


class ReplyText(str):
    """lmms-eval passes only strings from a back end to a task. This one brings the whole reply along."""

    reply: Reply

    @classmethod
    def of(cls, reply: Reply) -> ReplyText:
        text = cls(f"[LMMS_EVAL_REQUEST_FAILED] {reply.error}" if reply.error else reply.text or "")
        text.reply = reply
        return text
