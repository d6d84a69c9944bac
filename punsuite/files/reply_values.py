"""The reply in one saved record, whether punsuite, lmms-eval, an API or a script wrote it."""

from __future__ import annotations

import json
import math
from typing import Any

from punsuite.files.cells import unstringified
from punsuite.files.rows import DateText, Row, as_text, column_key
from punsuite.reply import STATUSES, Reply

FINISH_COLUMNS = ("finish_reason", "stop_reason")
ERROR_COLUMNS = ("error", "error_message", "exception")
_NO_ERROR = ("", "false", "none", "null", "nan", "n/a", "na", "no", "0", "-", "{}", "[]")
_OUT_OF_TOKENS = ("length", "maxtokens", "maxoutputtokens", "finishreasonmaxtokens")
_USAGE_NAMES = {"prompt_tokens": "input_tokens", "completion_tokens": "output_tokens"}


def own_record(row: Row) -> Row | None:
    """The sample record, if `row` is one of ours or is an lmms-eval log line that holds one."""
    inner = unstringified(row.values.get("punsuite"))
    record = Row(inner, row.place) if isinstance(inner, dict) else row
    ours = record.values.get("status") in STATUSES and {"id", "subject", "scores"} <= record.values.keys()
    return record if ours else None


def own_reply(record: Row) -> Reply | None:
    """Exactly the reply that the sample was made from, or None for a missing one."""
    values = {key: value for key, value in record.values.items() if value != "" or not record.is_cells}
    if values["status"] == "missing":
        return None
    text, error = _text(values.get("response")), _text(values.get("error"))
    return Reply(
        text,
        finish_reason=_text(values.get("finish_reason")),
        error=error or ("the request failed" if values["status"] == "failed" and not text else None),
        reasoning=_text(values.get("reasoning")),
        usage=_usage(values.get("usage")),
        token_limit=int(limit) if (limit := str(values.get("token_limit"))).isdecimal() and len(limit) < 10 else None,
    )


def other_reply(row: Row, value: Any) -> Reply | None:
    """`value` is what the row has in its reply column.

    Beside a reply, `error` or `status: failed` alone may only mean a wrong answer, and leaving those out would raise
    the score. So a row that has a reply is a failure only if both say so.
    """
    if isinstance(value, DateText):
        return Reply(str(value), error="the spreadsheet turned this reply into a date; format its column as text")
    while isinstance(value, list) and len(value) == 1 and isinstance(value[0], (list, str)):
        value = value[0]
    reply = _from_api(value) or Reply(_text(value))
    status, error = row.text("status").lower(), error_of(row) or reply.error
    empty = not (reply.text or "").strip()
    if empty and status == "missing":
        return None
    broke = status in ("failed", "error", "timeout")
    finish = row.text(*FINISH_COLUMNS) or reply.finish_reason
    return Reply(
        reply.text,
        finish_reason="length" if column_key(finish or "") in _OUT_OF_TOKENS else finish,
        error=(error or f"its status is {status}") if (error and broke) or (empty and (error or broke)) else None,
        reasoning=row.text("reasoning_content", "thinking") or reply.reasoning,
        usage=_usage(row.get("usage")) or reply.usage,
    )


def error_of(row: Row) -> str | None:
    error = row.text(*ERROR_COLUMNS)
    return None if error.lower() in _NO_ERROR else error


def _text(value: Any) -> str | None:
    """A reply that was stored as parsed JSON goes back to text, which is what the parser reads."""
    if value is None or isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False) if isinstance(value, (dict, list)) else as_text(value)


def _from_api(value: Any) -> Reply | None:
    """A whole chat completion, a batch line's wrapper round one, a message, or a list of content parts."""
    if isinstance(value, list):
        if not value or not all(isinstance(part, dict) for part in value):
            return None
        if "message" in value[0]:
            return _from_api({"choices": value})
        texts = [part["text"] for part in value if part.get("type") == "text" and isinstance(part.get("text"), str)]
        return Reply("".join(texts)) if texts else None
    if not isinstance(value, dict):
        return None
    if isinstance(value.get("body"), dict):
        return _from_api(value["body"])
    if value.get("error") and value.keys() <= {"error", "type", "status", "code", "request_id"}:
        return Reply(None, error=_text(value["error"]))
    choices = value.get("choices")
    choice = choices[0] if isinstance(choices, list) and choices and isinstance(choices[0], dict) else value
    message = choice.get("message", choice)
    if not isinstance(message, dict) or "content" not in message:
        return None
    if message is value and value.get("role") != "assistant":
        return None
    content = message["content"] or message.get("refusal")
    return Reply(
        (_from_api(content) or Reply(_text(content))).text,
        finish_reason=_text(choice.get("finish_reason") or choice.get("stop_reason")),
        reasoning=_text(message.get("reasoning_content")),
        usage=_usage(value.get("usage")),
    )


def _usage(value: Any) -> dict[str, float]:
    value = unstringified(value)
    if not isinstance(value, dict):
        return {}
    numbers = {key: item for key, item in value.items() if isinstance(item, (int, float)) and abs(item) < math.inf}
    return {_USAGE_NAMES.get(key, key): item for key, item in numbers.items()}
