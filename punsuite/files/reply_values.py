"""The reply in one saved record, whether punsuite, lmms-eval, an API or a script wrote it."""

from __future__ import annotations

import json
import math
import re
from dataclasses import replace
from typing import Any

from punsuite.files.cells import unstringified
from punsuite.files.envelopes import failure_in, open_envelope
from punsuite.files.rows import DateText, FileRecord, as_text, column_key
from punsuite.reply import STATUSES, Reply

FINISH_COLUMNS = ("finish_reason", "stop_reason")
ERROR_COLUMNS = ("error", "error_message", "exception")
_NO_ERROR = ("", "false", "none", "null", "nan", "n/a", "na", "no", "0", "-", "{}", "[]")
_OUT_OF_TOKENS = ("length", "maxtokens", "maxoutputtokens", "finishreasonmaxtokens")
_USAGE_NAMES = {"prompt_tokens": "input_tokens", "completion_tokens": "output_tokens"}
_TOKEN_COLUMNS = (*_USAGE_NAMES, *_USAGE_NAMES.values())
_MAY_BE_ENVELOPE = re.compile(
    r"""["'](?:choices|candidates|role|output_text|generated_text|usage|status_code|promptFeedback|errored)["']"""
)


def own_record(row: FileRecord) -> FileRecord | None:
    """The sample record, if `row` is one of ours or is an lmms-eval log line that holds one."""
    inner = unstringified(row.values.get("punsuite"))
    record = FileRecord(inner, row.place) if isinstance(inner, dict) else row
    ours = record.values.get("status") in STATUSES and {"id", "subject", "scores"} <= record.values.keys()
    return record if ours else None


def own_reply(record: FileRecord) -> Reply | None:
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


def other_reply(row: FileRecord, value: Any) -> Reply | None:
    """`value` is what the row has in its reply column.

    Beside a reply, `error` or `status: failed` alone may only mean a wrong answer, and leaving those out would raise
    the score. So a row that has a reply is a failure only if both say so.
    """
    if isinstance(value, DateText):
        return Reply(str(value), error="the spreadsheet turned this reply into a date; format its column as text")
    reply = enveloped(value) or Reply(_text(unnested(value)))
    empty = not (reply.text or "").strip()
    if empty and not reply.error and (providers_error := _providers_error(row)):
        return failure_in(providers_error)
    status, error = row.text("status").lower(), reply.error or error_of(row)
    if empty and status == "missing":
        return None
    broke = status in ("failed", "error", "timeout")
    finish = reply.finish_reason or row.text(*FINISH_COLUMNS) or None
    return replace(
        reply,
        finish_reason="length" if column_key(finish or "") in _OUT_OF_TOKENS else finish,
        error=(error or f"its status is {status}") if (error and broke) or (empty and (error or broke)) else None,
        reasoning=row.text("reasoning_content", "thinking") or reply.reasoning,
        usage=reply.usage or _usage(row.get("usage")) or _usage({name: _count(row, name) for name in _TOKEN_COLUMNS}),
    )


def unnested(value: Any) -> Any:
    """lmms-eval and pipelines wrap a reply in lists of one."""
    while isinstance(value, list) and len(value) == 1 and isinstance(value[0], (list, str)):
        value = value[0]
    return value


def enveloped(value: Any) -> Reply | None:
    """The reply in a provider's envelope, which a table holds as text."""
    value = unnested(value)
    if not isinstance(value, str):
        return open_envelope(value)
    # As text, a bare {"error": ...} or a list of typed steps may well be what the model wrote.
    decoded = unstringified(value) if _MAY_BE_ENVELOPE.search(value) else None
    return open_envelope(decoded)


def _providers_error(row: FileRecord) -> Any:
    """A batch job's failure is an object, which Gemini calls `status`."""
    return next((value for name in ("error", "status") if isinstance(value := row.get(name), dict) and value), None)


def _count(row: FileRecord, name: str) -> int | None:
    return int(text) if (text := row.text(name)).isdecimal() and len(text) < 16 else None


def error_of(row: FileRecord) -> str | None:
    error = row.text(*ERROR_COLUMNS) or as_text(_providers_error(row))
    return None if error.lower() in _NO_ERROR else error


def _text(value: Any) -> str | None:
    """A reply that was stored as parsed JSON goes back to text, which is what the parser reads."""
    if value is None or isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False) if isinstance(value, (dict, list)) else as_text(value)


def _usage(value: Any) -> dict[str, float]:
    value = unstringified(value)
    if not isinstance(value, dict):
        return {}
    numbers = {key: item for key, item in value.items() if isinstance(item, (int, float)) and abs(item) < math.inf}
    return {_USAGE_NAMES.get(key, key): item for key, item in numbers.items()}
