"""Read a model's reply: its answer, its reasoning steps, its status and the rule that fired."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence

from punsuite.reply import ParsedReply, Reply

VERSION = 1


def extract_json(text: str) -> object | None:
    for found in list(re.finditer(r"[{\[]", text))[:20]:
        try:
            return json.JSONDecoder().raw_decode(text, found.start())[0]
        except (ValueError, RecursionError):
            continue
    return None


def split_steps(text: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in re.split(r"(?<=[.!?])\s+|\n", text) if part.strip())


def parse_reply(
    reply: Reply | str | None, *, expect: str = "phrase", options: Sequence[str] = (), prompt: str | None = None
) -> ParsedReply:
    reply = reply if isinstance(reply, Reply) else getattr(reply, "reply", None) or Reply(reply)
    text = (reply.text or "").strip()
    if reply.error or text.startswith("[LMMS_EVAL_REQUEST_FAILED"):
        return ParsedReply(None, "failed", "request_failed")
    if not text:
        return ParsedReply(None, "truncated" if reply.finish_reason == "length" else "no_answer", "empty")
    value = extract_json(text)
    if isinstance(value, dict) and "answer" in value:
        steps = tuple(step["text"] if isinstance(step, dict) else step for step in value.get("steps", ()))
        return ParsedReply(str(value["answer"]), "ok", "json", steps)
    before, _, answer = text.rpartition("Answer:")
    if expect == "choice" and (letter := re.search(r"\b[A-Z]\b", answer)):
        answer = letter[0]
    return ParsedReply(answer.strip(" ."), "ok", "marker", split_steps(before))
