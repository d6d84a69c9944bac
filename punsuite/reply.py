"""A model's reply, before and after parsing."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Status = Literal["ok", "no_answer", "refused", "truncated", "failed", "missing"]
STATUSES: tuple[Status, ...] = ("ok", "no_answer", "refused", "truncated", "failed", "missing")
UNSCORED: tuple[Status, ...] = ("failed", "missing")


@dataclass(frozen=True)
class Reply:
    """What came back for one request. With an `error`, the request failed and the item is unscored.

    `usage` may hold `input_tokens`, `output_tokens`, `reasoning_tokens` and `latency` in seconds.
    """

    text: str | None
    finish_reason: str | None = None
    error: str | None = None
    reasoning: str | None = None
    usage: Mapping[str, float] = field(default_factory=dict)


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
