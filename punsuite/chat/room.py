"""Room to think. A task's token limit is for the answer, but a server counts the thinking against it too."""

from __future__ import annotations

import logging
import re
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from punsuite.parsing.thinking import split_thinking
from punsuite.reply import Reply

log = logging.getLogger(__name__)

USUAL_ROOM, MOST_ROOM = 8192, 32768
_LEAST_ROOM = 128
_GROWTH = 4
# Their chat templates open the block, so a reply that is cut off inside it has no mark.
_THINKS_UNMARKED = re.compile(r"thinking|reasoning|qwq|qvq|qwen3\.[5-9]|(?<![a-z\d])r1\b", re.I)
_LIMIT_REFUSED = re.compile(r"HTTP 4(00|13|22): .*(token|context|length)", re.I)


class Room:
    """Gives each request `first` tokens on top of its limit, and up to `most` if its thinking needs them."""

    def __init__(self, model: str, first: int, most: int, *, fixed: bool) -> None:
        self.most = most
        self.first = first
        self._least = first if fixed else 0
        self._thinks_in_text = False
        self._named_a_thinker = bool(_THINKS_UNMARKED.search(model))
        self._guesses = True

    async def reply(self, ask: Callable[[int], Awaitable[Reply]], max_tokens: int) -> Reply:
        """`ask` sends the request with so much room. The reply's usage covers every try."""
        tries: list[Reply] = []
        room, too_little, may_grow, asked_twice = self.first, -1, True, False
        while True:
            reply = await ask(room)
            if reply.error and _LIMIT_REFUSED.match(reply.error) and room > self._least:
                # More than the model's context or the server's ceiling.
                room, may_grow = max(self._least, room // 2 if room > _LEAST_ROOM else 0), False
                if room > too_little:
                    continue
                break
            tries.append(reply)
            if is_empty(reply) and not asked_twice:
                asked_twice = True
                continue
            limit_is_ours = reply.token_limit == max_tokens + room
            if not (may_grow and limit_is_ours and room < self.most and self.is_starved(reply, max_tokens)):
                break
            too_little, room = room, min(self.most, max(USUAL_ROOM, room * _GROWTH))
        return replace(self._choose(tries, room), usage=_total(tries))

    def is_starved(self, reply: Reply, max_tokens: int) -> bool:
        """Whether thinking left the answer fewer tokens than the task allows it."""
        if reply.finish_reason != "length":
            return False
        split = split_thinking(reply.text or "", out_of_tokens=self._guesses)
        if split.cut_off or not split.final:
            return True
        if not _shows_thinking(reply):
            return self._thinks_in_text or (self._guesses and self._named_a_thinker)
        spent = reply.token_limit or max_tokens
        if counted := reply.usage.get("reasoning_tokens"):
            return spent - counted < max_tokens
        thought = len(split.thinking) + len(reply.reasoning or "")
        return spent * len(split.final) / (len(split.final) + thought) < max_tokens

    def _choose(self, tries: Sequence[Reply], room: int) -> Reply:
        """The try that counts. What it shows of the model saves later requests a try."""
        first, last = tries[0], tries[-1]
        if last.error:
            return last
        self._thinks_in_text |= bool(split_thinking(last.text or "").thinking)
        was_cut_unmarked = first.finish_reason == "length" and bool(first.text) and not _shows_thinking(first)
        if last.finish_reason == "length":
            if self._thinks_in_text and last.text and not _shows_thinking(last):
                return replace(last, text="", reasoning=last.text)
        elif was_cut_unmarked and not _shows_thinking(last) and not self._thinks_in_text:
            # It was only a long answer, which gets the limit that every other model has.
            self._guesses = False
            return first
        elif room > self.first:
            log.warning("The model thinks first, so requests now get %d tokens on top of the task's limit.", room)
            self.first = room
        return last


def is_empty(reply: Reply) -> bool:
    """Whether the model stopped of its own accord with nothing to say, apart from any thinking."""
    return not reply.error and reply.finish_reason in ("stop", None) and not split_thinking(reply.text or "").final


def ran_out_thinking(reply: Reply) -> bool:
    return reply.finish_reason == "length" and not split_thinking(reply.text or "", out_of_tokens=True).final


def _shows_thinking(reply: Reply) -> bool:
    return bool(reply.reasoning or reply.usage.get("reasoning_tokens") or split_thinking(reply.text or "").thinking)


def _total(tries: Sequence[Reply]) -> dict[str, float]:
    total: Counter[str] = Counter()
    for reply in tries:
        total.update(reply.usage)
    return {name: round(amount, 3) for name, amount in total.items()}
