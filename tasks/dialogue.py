"""Styles of several rounds. A dialogue sees the replies so far, and gives the next turn or None to stop."""

from __future__ import annotations

import json
from collections.abc import Sequence

from punsuite.metrics.answers import accuracy
from punsuite.parsing import parse_reply
from punsuite.parsing.cleaning import what_was_said
from punsuite.reply import Reply, facts_of
from punsuite.tasks.item import Item, Round
from punsuite.tasks.items import Args


def refine(item: Item, replies: Sequence[Reply], args: Args) -> Round | None:
    """Tell the model that it was wrong, until it is right or out of rounds. It reads replies as the scorer will."""
    language = item.puzzle.language
    answers = [parse_reply(reply, prompt=item.fields.get("prompt"), language=language).answer for reply in replies]
    if len(replies) >= args["rounds"] or accuracy(answers[-1], item.accepted, language):
        return None
    return Round({"wrong_answers": [answer for answer in dict.fromkeys(answers) if answer]})


def describe_then_solve(item: Item, replies: Sequence[Reply], args: Args) -> Round | None:
    """The second round has the model's own caption in place of the picture, without the thinking before it."""
    if len(replies) > 1:
        return None
    return Round({"caption": what_was_said(replies[0].text or "", "").text}, with_image=False)


def pack(replies: Sequence[Reply]) -> Reply:
    """All rounds as one reply, since lmms-eval keeps one. A failed round fails the item."""
    rounds = [{"response": reply.text, "finish_reason": reply.finish_reason} for reply in replies]
    keys = {key for reply in replies for key in reply.usage}
    return Reply(
        json.dumps({"rounds": rounds}, ensure_ascii=False),
        finish_reason=replies[-1].finish_reason,
        error=replies[-1].error,
        reasoning="\n\n".join(reply.reasoning for reply in replies if reply.reasoning) or None,
        usage={key: sum(reply.usage.get(key, 0) for reply in replies) for key in sorted(keys)},
        **facts_of(replies),
    )


def unpack(reply: Reply) -> list[Reply]:
    """The rounds of a packed reply. Any other reply is a single round."""
    if reply.error:
        return [reply]
    try:
        rounds = [Reply(row["response"], row.get("finish_reason")) for row in json.loads(reply.text or "")["rounds"]]
    except (ValueError, TypeError, KeyError, RecursionError):
        return [reply]
    return rounds if rounds and all(isinstance(each.text, str | None) for each in rounds) else [reply]
