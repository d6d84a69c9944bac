"""Filters for users' own lmms-eval tasks. They read replies as our tasks do, and never look at the documents.

The text of a failed request passes through unchanged, so that our metric functions leave the item unscored.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any, Literal

from punsuite.normalise import answer_key
from punsuite.reply import ParsedReply, Reply
from punsuite.storage import without_surrogates


def as_reply(response: Any) -> Reply:
    """What a back end returned, with all that ours attach to it."""
    attached = getattr(response, "reply", None)
    return attached if isinstance(attached, Reply) else Reply(None if response is None else str(response))


def read(response: Any, **how: Any) -> ParsedReply:
    from punsuite.parsing import parse_reply

    return parse_reply(as_reply(response), **how)


class _EachReply:
    def convert(self, response: str) -> str:
        raise NotImplementedError

    def apply(self, resps: Sequence[Any], docs: Any = None) -> list[Any]:
        """Before lmms-eval's `take_first` an item has a list of replies, and after it one."""
        return [[self._one(r) for r in each] if isinstance(each, list | tuple) else self._one(each) for each in resps]

    def _one(self, response: str | None) -> str:
        failed = read(response).status == "failed"
        return without_surrogates(str(response) if failed else self.convert("" if response is None else response))


class ExtractAnswer(_EachReply):
    """The answer that a reply commits to, or an empty string."""

    def __init__(
        self, expect: Literal["phrase", "choice", "yes_no", "number"] = "phrase", options: Sequence[str] = ()
    ) -> None:
        self.expect, self.options = expect, tuple(options)

    def convert(self, response: str) -> str:
        return read(response, expect=self.expect, options=self.options).answer or ""


class ExtractSteps(_EachReply):
    """A reply's sentences of reasoning, one to a line."""

    def convert(self, response: str) -> str:
        return "\n".join(read(response).steps)


class ExtractJson(_EachReply):
    """The JSON in a reply, or its field `key` (dotted for nested ones), or an empty string."""

    def __init__(self, key: str | None = None) -> None:
        self.path = key.split(".") if key else []

    def convert(self, response: str) -> str:
        from punsuite.parsing import extract_json

        value: Any = extract_json(response)
        for key in self.path:
            value = value.get(key) if isinstance(value, dict) else None
        return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


class Normalise(_EachReply):
    """The text without case, accents, punctuation, spacing or a leading article."""

    def convert(self, response: str) -> str:
        return answer_key(response)


FILTERS = {
    "vpun_extract_answer": ExtractAnswer,
    "vpun_extract_steps": ExtractSteps,
    "vpun_extract_json": ExtractJson,
    "vpun_normalise": Normalise,
}
