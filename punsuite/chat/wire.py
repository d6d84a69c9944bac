"""The chat-completions format: the body that is sent, and the reply that is read from what comes back."""

from __future__ import annotations

import json
import logging
import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from punsuite.chat.pictures import Picture
from punsuite.chat.request import Generation, Turn
from punsuite.reply import Reply
from punsuite.storage import without_surrogates

log = logging.getLogger(__name__)

_REJECTION = re.compile(r"unsupported|not supported|does not support|unrecogni[sz]ed|unknown|not permitted", re.I)
_OPTIONAL = ("temperature", "top_p", "top_k", "repetition_penalty")
_ENDS_WITHOUT_TEXT = ("length", "content_filter", "tool_calls", "function_call")
_BROKEN_ENDS = ("error", "abort")
_STANDARD_ENDS = {"max_tokens": "length", "model_length": "length", "end_turn": "stop", "eos": "stop"}


class Dialect:
    """The parameters that a server takes. It learns from a rejection, as reasoning models refuse the usual ones."""

    def __init__(self, fixed: Mapping[str, Any], *, completion_tokens: bool, thinking_tokens: int) -> None:
        self._fixed = fixed
        self._thinking_tokens = thinking_tokens
        self._limit_name = "max_completion_tokens" if completion_tokens else "max_tokens"
        self._limit_changed = False
        self.dropped: list[str] = []

    def parameters(self, generation: Generation) -> dict[str, Any]:
        wanted = {
            self._limit_name: generation.max_tokens + self._thinking_tokens,
            "temperature": generation.temperature,
            **generation.options,
        }
        return {**{name: value for name, value in wanted.items() if name not in self.dropped}, **self._fixed}

    def learn(self, sent: Mapping[str, Any], complaint: str) -> None:
        named = [name for name in sent if name in complaint]
        # An error that quotes the whole request blames none of its parameters.
        quotes_request = "temperature" in named and any(name.startswith("max_") for name in named)
        if quotes_request or not _REJECTION.search(complaint):
            return
        if self._limit_name in named and not self._limit_changed:
            self._limit_name = "max_completion_tokens" if self._limit_name == "max_tokens" else "max_tokens"
            self._limit_changed = True
        for name in _OPTIONAL:
            if name in named and name not in self.dropped and name not in self._fixed:
                self.dropped.append(name)
                log.warning("The server rejects `%s`, so its own default applies.", name)


def wire_messages(turns: Sequence[Turn], url_of: Callable[[Picture], Mapping[str, str]]) -> list[dict[str, Any]]:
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
            return Reply(None, error=f"the server sent no choices: {complaint_in(body)}")
        return _reply(data["choices"][0], _usage(data.get("usage") or {}, latency))
    except (ValueError, AttributeError, KeyError, TypeError):
        return Reply(None, error=f"the server's answer is not a chat completion: {complaint_in(body)}")


def complaint_in(body: str) -> str:
    """The message in an error body, on one line."""
    found: Any = body
    try:
        found = json.loads(body)
        found = found[0] if isinstance(found, list) and found else found
        while isinstance(found, dict) and (inner := found.get("error") or found.get("message") or found.get("detail")):
            found = found["message"] if isinstance(inner, str) and found.get("message") else inner
    except ValueError:
        pass
    return without_surrogates(" ".join(str(found).split()))[:500] or "(no body)"


def _reply(choice: Mapping[str, Any], usage: Mapping[str, float]) -> Reply:
    message = choice["message"]
    end = choice.get("finish_reason")
    end = _STANDARD_ENDS.get(end.lower(), end.lower()) if end else None
    text = _text(message.get("content"))
    reasoning = _text(message.get("reasoning_content") or message.get("reasoning"))
    if not text and message.get("refusal"):
        text, end = _text(message["refusal"]), "content_filter"
    if end in _BROKEN_ENDS:
        return Reply(None, error=f"the server broke off the reply (finish_reason {end})")
    if text is None and not reasoning and end not in _ENDS_WITHOUT_TEXT:
        return Reply(None, error="the server sent null content")
    return Reply(text or "", end, reasoning=reasoning or None, usage=usage)


def _text(content: object) -> str | None:
    if isinstance(content, list):
        content = "".join(part.get("text") or "" for part in content if part.get("type", "text") == "text")
    if not isinstance(content, str):
        return None
    # A lone surrogate makes lmms-eval drop rows from its sample log.
    return without_surrogates(content)


def _usage(usage: Mapping[str, Any], latency: float) -> dict[str, float]:
    counts = {
        "input_tokens": usage.get("prompt_tokens"),
        "output_tokens": usage.get("completion_tokens"),
        "reasoning_tokens": (usage.get("completion_tokens_details") or {}).get("reasoning_tokens"),
        "latency": round(latency, 3),
    }
    return {name: n for name, n in counts.items() if isinstance(n, int | float) and math.isfinite(n)}
