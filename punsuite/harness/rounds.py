"""Running a dialogue of several rounds on a back end that knows only single requests."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from lmms_eval.api.instance import Instance, unwrap_generation_output

from punsuite.harness.requests import Question, reply_of
from punsuite.reply import Reply, ReplyText
from punsuite.tasks.conversation import next_turn
from punsuite.tasks.dialogue import pack


def agentic_step(question: Question, doc: Any, *, previous_output: Sequence[str], **_: Any) -> tuple[Any, ...]:
    """One step of lmms-eval's agentic loop, which works on every back end but asks one request at a time."""
    replies = [reply_of(output) for output in previous_output]
    turn = next_turn(question.plan, question.item, replies)
    if turn is None:
        return None, None, True, [ReplyText.of(pack(replies))], None
    following = replace(question, turn=turn)
    return following.images(), following.text(), False, None, None


def batched_rounds(model: Any, requests: Sequence[Instance]) -> list[str]:
    """The same dialogues with each round's requests sent together, so that batching and concurrency apply."""
    asking: dict[int, Question] = {index: request.args[1] for index, request in enumerate(requests)}
    replies: list[list[Reply]] = [[] for _ in requests]
    while asking:
        batch = [_single(requests[index], question, chat=not model.is_simple) for index, question in asking.items()]
        for (index, question), output in zip(list(asking.items()), model.generate_until(batch), strict=True):
            text, counts = unwrap_generation_output(output)
            replies[index].append(reply_of(text, [counts]))
            if turn := next_turn(question.plan, question.item, replies[index]):
                asking[index] = replace(question, turn=turn)
            else:
                del asking[index]
    return [ReplyText.of(pack(rounds)) for rounds in replies]


def _single(request: Instance, question: Question, *, chat: bool) -> Instance:
    _, _, settings, *place = request.args
    arguments = (*question.arguments(settings, chat=chat), *place)
    return Instance("generate_until", arguments, idx=0, metadata=request.metadata)
