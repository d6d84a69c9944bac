"""The chat-completions format: the body that is sent, and the reply that is read from what comes back."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from punsuite.chat.dialect import Dialect
from punsuite.chat.pictures import Picture
from punsuite.chat.request import Message
from punsuite.reply import Reply
from punsuite.storage import without_surrogates

__all__ = ["Dialect", "complaint_in", "read_reply", "reply_in_error", "wire_messages"]

_ENDS_WITHOUT_TEXT = ("length", "content_filter", "tool_calls", "function_call")
_ENDS = {
    "content_filter": re.compile("filter|safety|prohibited|block|refus|recitation|sensitive|spii|guardrail|moderat"),
    "broken": re.compile("error|abort|insufficient|resource|cancel|fail|time_?out|overload|interrupt|unavailable"),
    "length": re.compile("length|max_.*tokens|token_limit|context_window"),
    "stop": re.compile("stop|end_turn|eos"),
}
_FILTERED = re.compile(
    r"content.?(filter|policy|management policy|moderation)|ResponsibleAI|data.?inspection.?failed|prohibited.content"
    r"|safety (system|filter|polic)|usage polic",
    re.I,
)
_FILTER_IS_DOWN = re.compile("content_filter_error|unavailable|time.?out", re.I)
_OUT_OF_TOKENS = re.compile("output limit was reached|try again with (a )?higher max", re.I)


def wire_messages(turns: Sequence[Message], url_of: Callable[[Picture], Mapping[str, str]]) -> list[dict[str, Any]]:
    def content(parts: Sequence[str | Picture]) -> object:
        # Text-only servers, and many chat templates' system turns, take nothing but a plain string.
        if len(parts) == 1 and isinstance(parts[0], str):
            return parts[0]
        return [
            {"type": "text", "text": p} if isinstance(p, str) else {"type": "image_url", "image_url": url_of(p)}
            for p in parts
        ]

    return [{"role": turn.role, "content": content(turn.parts)} for turn in turns]


def read_reply(body: str, latency: float) -> Reply:
    """The reply in a body that came with status 200. One that holds no completion gives a failure."""
    try:
        data = json.loads(body)
        if data.get("error") or not data.get("choices"):
            failure = Reply(None, error=f"the server sent no choices: {complaint_in(body)}")
            return reply_in_error(json.dumps(data.get("error"))) or failure
        usage = _usage(data.get("usage") or {}, latency)
        return replace(_reply(data["choices"][0]), usage=usage, served_model=_text(data.get("model")) or None)
    except (ValueError, AttributeError, KeyError, TypeError, RecursionError):
        return Reply(None, error=f"the server's answer is not a chat completion: {complaint_in(body)}")


def reply_in_error(body: str) -> Reply | None:
    """Some servers report as an error what others give as a reply's end: their filter, or the token limit."""
    if _FILTERED.search(body) and not _FILTER_IS_DOWN.search(body):
        return Reply("", "content_filter")
    return Reply("", "length") if _OUT_OF_TOKENS.search(body) else None


def complaint_in(body: str) -> str:
    """The message in an error body, on one line, with the parameter that it blames and any upstream cause."""
    try:
        complaint = _complaint(body)
    except RecursionError:
        complaint = body
    return without_surrogates(" ".join(complaint.split()))[:500] or "(no body)"


def _complaint(found: Any) -> str:
    if isinstance(found, str):
        try:
            found = json.loads(found)
        except ValueError:
            return found
    if isinstance(found, list) and found:
        return "; ".join(map(_complaint, found))
    if not isinstance(found, dict):
        return str(found)
    inner = found.get("error") if isinstance(found.get("error"), dict | list) else None
    said = inner or found.get("message") or found.get("msg") or found.get("detail") or found.get("error")
    complaint = _complaint(said) if said else str(found)
    if (parameter := found.get("param") or found.get("loc")) and str(parameter) not in complaint:
        complaint += f" (parameter: {parameter})"
    # A router keeps its provider's own error here.
    upstream = found["metadata"].get("raw") if isinstance(found.get("metadata"), dict) else None
    return f"{complaint}: {_complaint(upstream)}" if upstream else complaint


def _reply(choice: Mapping[str, Any]) -> Reply:
    if choice.get("error"):
        body = json.dumps(choice["error"])
        return reply_in_error(body) or Reply(None, error=f"the server broke off the reply: {complaint_in(body)}")
    given = (choice.get("finish_reason") or "").lower()
    end = next((name for name, pattern in _ENDS.items() if pattern.search(given)), given or None)
    message = choice.get("message") or {}
    text = _text(message.get("content"))
    reasoning = _text(message.get("reasoning_content") or message.get("reasoning")) or _thinking(message.get("content"))
    if message.get("refusal") and (text or "").strip() in ("", message["refusal"]):
        text, end = _text(message["refusal"]), "content_filter"
    if end == "broken":
        return Reply(None, error=f"the server broke off the reply (finish_reason {given})")
    if text is None and not reasoning and end not in _ENDS_WITHOUT_TEXT:
        return Reply(None, error="the server sent null content")
    return Reply(text or "", end, reasoning=reasoning or None)


def _thinking(content: object) -> str:
    """Mistral, for one, sends its thinking as a part of the content."""
    parts = content if isinstance(content, list) else []
    return "".join(_text(part.get("thinking")) or "" for part in parts)


def _text(content: object) -> str | None:
    if isinstance(content, list):
        content = "".join(part.get("text") or "" for part in content if part.get("type", "text") == "text")
    if not isinstance(content, str):
        return None
    # A lone surrogate makes lmms-eval drop rows from its sample log.
    return without_surrogates(content)


def _usage(usage: Mapping[str, Any], latency: float) -> dict[str, float]:
    given = {
        "input_tokens": usage.get("prompt_tokens"),
        "output_tokens": usage.get("completion_tokens"),
        "reasoning_tokens": (usage.get("completion_tokens_details") or {}).get("reasoning_tokens"),
        "total": usage.get("total_tokens"),
        "latency": round(latency, 3),
    }
    counts = {name: n for name, n in given.items() if isinstance(n, int | float) and math.isfinite(n)}
    # Gemini and Grok leave the thinking out of the completion's count, though it is paid for as output.
    uncounted = counts.pop("total", 0) - counts.get("input_tokens", math.inf) - counts.get("output_tokens", 0)
    if uncounted > 0:
        counts["output_tokens"] = counts.get("output_tokens", 0) + uncounted
        counts["reasoning_tokens"] = counts.get("reasoning_tokens") or uncounted
    return counts
