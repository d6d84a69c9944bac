"""The reply inside what an API, a batch job or a pipeline returned.

Each format is restated as a chat completion, and read by the code that reads a live server's.
"""

from __future__ import annotations

import json
import re
from dataclasses import replace
from typing import Any

from punsuite.files.rows import FileRecord, column_key
from punsuite.reply import Reply

# What providers put beside a reply, and a model does not put in its own JSON.
_PROVIDERS_KEYS = frozenset(
    {"usage", "usagemetadata", "finishreason", "stopreason", "donereason", "statuscode", "modelversion", "created"}
    | {"requestid", "generations"}
)
_PRINTED_OBJECT = re.compile(r"\s*\[?\w*(?:Completion|Message|Response|Output|Block|Choice)\w*\(\s*\w+=")
_THINKING_TYPES = ("thinking", "reasoning", "redacted_thinking")
_ERROR_KEYS = {"error", "type", "status", "status_code", "code", "request_id", "body"}
# Google's client libraries may save the reason as its number.
_GEMINI_ENDS = {"1": "stop", "2": "length", **dict.fromkeys(("3", "4", "7", "8", "9"), "content_filter")}
_UNFINISHED = ("errored", "canceled", "cancelled", "expired", "failed", "in_progress", "queued")


def open_envelope(value: Any) -> Reply | None:
    """The reply in `value`, or None if that is in no format that is known here."""
    if isinstance(value, list):
        return _in_list(value)
    if not isinstance(value, dict):
        return None
    fields = FileRecord(value, "")
    if fields.column("answer", "final_answer"):
        return None
    if failure := _failure(fields):
        return failure
    if _objects(fields.get("choices"), "message", "text", "finish_reason", "error"):
        return _chat_completion(value)
    if _objects(fields.get("candidates"), "content", "finish_reason") or fields.get("prompt_feedback"):
        return _gemini(fields)
    output = fields.get("output")
    if _are_output_items(output) or (fields.column("status") and (output == [] or _objects(output, "type"))):
        return _responses(fields)
    if isinstance(fields.get("generated_text"), str):
        return Reply(fields.get("generated_text"))
    if fields.text("type") == "succeeded":
        return open_envelope(fields.get("message"))
    for wrapper in ("body", "result", "response", "model_output", "generated_text"):
        if inner := open_envelope(fields.get(wrapper)):
            return inner
    return _message(fields)


def is_envelope(value: Any) -> bool:
    """Whether `value`, which `open_envelope` cannot read, shows that it is a provider's work and not a model's."""
    if isinstance(value, str):
        return bool(_PRINTED_OBJECT.match(value))
    if isinstance(value, list):
        return any(isinstance(part, dict) and is_envelope(part) for part in value)
    if not isinstance(value, dict) or FileRecord(value, "").column("answer", "final_answer"):
        return False
    inner = [part for part in value.values() if not isinstance(part, str)]
    # A model may well describe an idiom's `usage`.
    keys = (column_key(key) for key, part in value.items() if key != "usage" or isinstance(part, dict))
    return not _PROVIDERS_KEYS.isdisjoint(keys) or any(map(is_envelope, inner))


def failure_in(error: Any) -> Reply:
    """A provider's error as a failed request, unless it says that its filter or the token limit ended the reply."""
    from punsuite.chat.wire import complaint_in, reply_in_error

    body = error if isinstance(error, str) else json.dumps(error)
    return reply_in_error(body) or Reply(None, error=complaint_in(body))


def _objects(value: Any, *keys: str) -> bool:
    """Whether `value` is a list of objects, the first of which has one of `keys`."""
    is_objects = isinstance(value, list) and value and all(isinstance(part, dict) for part in value)
    return bool(is_objects and FileRecord(value[0], "").column(*keys))


def _are_output_items(value: Any) -> bool:
    """A model's own steps may have a `type` too."""
    return _objects(value, "type") and any(item.get("type") == "message" or "summary" in item for item in value)


def _inner(fields: FileRecord, *names: str) -> FileRecord:
    value = fields.get(*names)
    return FileRecord(value if isinstance(value, dict) else {}, "")


def _failure(fields: FileRecord) -> Reply | None:
    state, code = fields.text("type", "status"), fields.get("status_code")
    error = fields.get("error")
    # A model's own JSON may have a remark under `error`.
    if error and (isinstance(error, dict) or fields.values.keys() <= _ERROR_KEYS):
        return failure_in(error)
    if state in _UNFINISHED:
        return Reply(None, error=f"the request is marked {state}")
    if isinstance(code, int) and code >= 400:
        return failure_in(fields.get("body") or f"status {code}")
    return None


def _in_list(values: list[Any]) -> Reply | None:
    if _objects(values, "message", "finish_reason"):
        return open_envelope({"choices": values}) or open_envelope({"candidates": values})
    if _objects(values, "generated_text"):
        return open_envelope(values[0])
    if _are_output_items(values):
        return _responses(FileRecord({"output": values}, ""))
    if _objects(values, "role"):
        return _message(FileRecord(values[-1], ""))
    if _objects(values, "type") and all(
        part.get("type") in ("text", "output_text", "thinking", "redacted_thinking") for part in values
    ):
        return _completion(values, None)
    return None


def _texts(content: Any, *, thinking: bool = False) -> list[tuple[bool, str]]:
    """Each text in a message's content, and whether it is thinking."""
    if isinstance(content, str):
        return [(thinking, content)]
    if isinstance(content, list):
        return [text for part in content for text in _texts(part, thinking=thinking)]
    if not isinstance(content, dict):
        return []
    is_thought = content.get("type") in _THINKING_TYPES or content.get("thought") is True
    thinking = thinking or is_thought or content.get("phase") == "commentary"
    said = [content.get(key) for key in ("text", "refusal", "content", "parts")]
    thought = [content.get(key) for key in ("thinking", "summary", "reasoning", "reasoning_content")]
    return _texts(thought, thinking=True) + _texts(said, thinking=thinking)


def _completion(content: Any, end: str | None, model: str = "", **counts: Any) -> Reply:
    texts = _texts(content)
    message = {
        "content": "".join(text for thinking, text in texts if not thinking),
        "reasoning": "\n".join(text for thinking, text in texts if thinking),
    }
    usage = {**counts, "completion_tokens_details": {"reasoning_tokens": counts.get("reasoning_tokens")}}
    return _chat_completion({"choices": [{"message": message, "finish_reason": end}], "usage": usage, "model": model})


def _chat_completion(value: dict[str, Any]) -> Reply:
    from punsuite.chat.wire import read_reply

    choice = FileRecord(value, "").get("choices")[0]
    if isinstance(choice.get("text"), str) and not choice.get("message"):
        choice = {**choice, "message": {"content": choice["text"]}}
    end = choice.get("finish_reason") or choice.get("stop_reason") or None
    # vLLM's `stop_reason` may be the number of the token that ended the reply.
    choice = {**choice, "finish_reason": "stop" if isinstance(end, int) else end}
    reply = read_reply(json.dumps({**value, "choices": [choice]}), 0)
    return replace(reply, usage={name: count for name, count in reply.usage.items() if name != "latency"})


def _sum(fields: FileRecord, *names: str) -> float | None:
    counts = [count for name in names if isinstance(count := fields.get(name), int | float)]
    return sum(counts) if counts else None


def _gemini(fields: FileRecord) -> Reply:
    candidate = FileRecord(
        fields.get("candidates")[0] if _objects(fields.get("candidates"), "content", "finish_reason") else {}, ""
    )
    usage = _inner(fields, "usage_metadata")
    blocked = _inner(fields, "prompt_feedback").text("block_reason")
    end = candidate.text("finish_reason")
    return _completion(
        candidate.get("content"),
        "content_filter" if blocked else _GEMINI_ENDS.get(end, end),
        fields.text("model_version"),
        prompt_tokens=usage.get("prompt_token_count"),
        completion_tokens=_sum(usage, "candidates_token_count", "thoughts_token_count"),
        reasoning_tokens=usage.get("thoughts_token_count"),
    )


def _responses(fields: FileRecord) -> Reply:
    output, usage = fields.get("output"), _inner(fields, "usage")
    refused = any(_objects(item.get("content"), "refusal") for item in output)
    end = {"completed": "stop", "incomplete": "length"}.get(fields.text("status"))
    return _completion(
        output,
        "content_filter" if refused else _inner(fields, "incomplete_details").text("reason") or end,
        fields.text("model"),
        prompt_tokens=usage.get("input_tokens"),
        completion_tokens=usage.get("output_tokens"),
        reasoning_tokens=_inner(usage, "output_tokens_details").get("reasoning_tokens"),
    )


def _message(fields: FileRecord) -> Reply | None:
    """An assistant's message, alone or under `message`, as Anthropic, Bedrock, Cohere and Ollama send it."""
    places = (_inner(fields, "message"), _inner(_inner(fields, "output"), "message"), fields)
    for message in places:
        is_message = (
            message is not fields or message.text("role") in ("assistant", "model") or fields.column("stop_reason")
        )
        if is_message and message.column("content", "parts"):
            break
    else:
        return None
    ending = message if message.column("stop_reason") else fields
    usage = _inner(ending, "usage")
    read = _sum(usage, "input_tokens", "prompt_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
    return _completion(
        {key: part for key, part in message.values.items() if key != "text"},
        "content_filter" if message.get("refusal") else ending.text("stop_reason", "finish_reason", "done_reason"),
        ending.text("model"),
        prompt_tokens=fields.get("prompt_eval_count") or read,
        completion_tokens=fields.get("eval_count") or usage.get("output_tokens", "completion_tokens"),
    )
