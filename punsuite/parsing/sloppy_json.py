"""Find JSON in a reply, and read it even where it is sloppy or cut off."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from punsuite.limits import MAX_REPLY_CHARS
from punsuite.parsing.limits import MAX_DEPTH

_KEY = r"""(?:["“][^"“”\n]{1,60}["”]|'[^'\n]{1,60}'|[A-Za-z_][\w -]{0,30})\s{0,9}:"""
_QUOTED_KEY = r"""["'“][^"'“”\n]{1,60}["'”]\s{0,9}:"""
_COMMENT = r"(?://[^\n]{0,200}\s{0,40})?"
_START = re.compile(rf"""\[\s{{0,40}}(?=["']|\{{\s{{0,40}}{_KEY})|(?<!\{{\{{\{{)\{{(?=\s{{0,40}}{_COMMENT}{_KEY})""")
_KEY_HERE = re.compile(_KEY)
_GAP = re.compile(r"(?:[\s,]+|//[^\n]*|/\*[^*]{0,400}\*/){0,20}")
_BARE = re.compile(r"[^,}\]\n]*")
_BARE_TEXT = re.compile(rf"(?:(?!,\s{{0,40}}(?:{_KEY}|[}}\]]))[^}}\]\n]){{0,2000}}")
_CLOSERS = {'"': '"”', "“": '”"', "'": "'", "‘": "’'"}
_STRING_STOP = re.compile(r"""\\.|["”'’]|\n```""", re.DOTALL)
# A quote closes a string only if JSON goes on after it. Any other quote is part of the text.
_ENDS = r"\s{0,40}(?:[}\]]|\Z)|,? ?(?:\n|//|/\*)|,\s{0,40}(?:[}\]]|\Z)"
_AFTER_MEMBER = re.compile(rf"""{_ENDS}|,\s{{0,40}}(?:{_KEY}|["'][\w ]{{0,60}}["']?\Z)|[;.]?\s{{0,40}}{_QUOTED_KEY}""")
_AFTER_ELEMENT = re.compile(rf"""{_ENDS}|,\s{{0,40}}["'“{{\[\d]""")
# A string's only quote closes it after all where a sentence's punctuation stands in for the brace.
_STRAY_STOP = re.compile(r"""[^\n]{0,2000}[^\s\\](["”'’])[.;!)>]+(?!\w)""")
_ESCAPE = re.compile(r"\\(?:u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", '"': '"', "'": "'", "\\": "\\", "/": "/"}
_WORDS = {"true": True, "false": False, "null": None, "True": True, "False": False, "None": None}
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,17})(\.\d{1,17})?")
_DECODER = json.JSONDecoder(strict=False)
# The standard decoder counts lines from the start of the text each time that it fails.
_STRICT_FAILURES = 8


class Cut(str):
    """A value that the text ends in the middle of."""


@dataclass(frozen=True)
class Document:
    value: object
    start: int
    stop: int
    closed: bool


def extract_json(text: str) -> object | None:
    """The last JSON object in `text`, else its last array, else None. Values that are cut off are left out."""
    if len(text) > MAX_REPLY_CHARS:
        return None
    text = unstringified(text.strip())
    try:
        if isinstance(whole := json.loads(text), (dict, list)):
            return _without_cut(whole, MAX_DEPTH)
    except (ValueError, RecursionError):
        pass
    values = [value for found in documents(text) if (value := _without_cut(found.value, MAX_DEPTH))]
    objects: list[object] = [value for value in values if isinstance(value, dict)]
    return (objects or values or [None])[-1]


def unstringified(text: str) -> str:
    """What `text` holds if it is one JSON string, as when a reply was serialised twice."""
    for _ in range(4):
        if text.startswith(('{\\"', "{\\n", '[{\\"')):
            text = f'"{text}"'
        if not text.startswith('"') or "\\" not in text:
            break
        try:
            text = json.loads(text, strict=False).strip()
        except ValueError:
            if not text.startswith(('"{', '"[', '"```')):
                break
            text = _unescaped(text[1:].rstrip("\\"))
    return text


def documents(text: str) -> Iterator[Document]:
    """Each outermost object or array in `text`."""
    position = failures = 0
    while found := _START.search(text, position):
        start = found.start()
        if failures < _STRICT_FAILURES:
            try:
                value, position = _DECODER.raw_decode(text, start)
            except (ValueError, RecursionError):
                failures += 1
            else:
                yield Document(value, start, position, closed=True)
                continue
        reader = _Reader(text, start)
        value = reader.value(MAX_DEPTH, _AFTER_ELEMENT)
        position = max(reader.position, start + 1)
        yield Document(value, start, position, closed=not reader.ran_out)


def _without_cut(value: object, depth: int) -> object:
    if isinstance(value, (dict, list)) and not depth:
        return None
    if isinstance(value, dict):
        return {key: _without_cut(part, depth - 1) for key, part in value.items() if not isinstance(part, Cut)}
    if isinstance(value, list):
        return [_without_cut(part, depth - 1) for part in value if not isinstance(part, Cut)]
    return value


def _unescaped(text: str) -> str:
    def one(found: re.Match[str]) -> str:
        code = found[0][1:]
        return chr(int(code[1:], 16)) if len(code) == 5 else _ESCAPES.get(code, found[0])

    return _ESCAPE.sub(one, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class _Reader:
    """A recursive-descent reader that never fails and never goes back."""

    def __init__(self, text: str, position: int) -> None:
        self.text = text
        self.position = position
        self.ran_out = False

    def value(self, depth: int, after: re.Pattern[str]) -> object:
        char = self.text[self.position]
        if char in "{[":
            self.position += 1
            if not depth:
                return None
            return self._object(depth - 1) if char == "{" else self._array(depth - 1)
        if char in _CLOSERS:
            return self._string(after)
        return self._bare(_BARE_TEXT if after is _AFTER_MEMBER else _BARE)

    def _take(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.text, self.position)
        taken = found[0] if found else ""
        self.position += len(taken)
        return taken

    def _next(self) -> str:
        self._take(_GAP)
        char = self.text[self.position : self.position + 1]
        self.ran_out |= not char
        return char

    def _object(self, depth: int) -> dict[str, object]:
        members: dict[str, object] = {}
        while (char := self._next()) and char not in "}]":
            key = self._take(_KEY_HERE).rstrip(":").strip().strip("\"'“”")
            if not key:
                if char in _CLOSERS:
                    self._string(_AFTER_ELEMENT)
                    continue
                return members
            members[key] = self.value(depth, _AFTER_MEMBER) if self._next() else Cut()
        self.position += char == "}"
        return members

    def _array(self, depth: int) -> list[object]:
        elements: list[object] = []
        while (char := self._next()) and char not in "]`":
            if char == "}" or (char in _CLOSERS and _KEY_HERE.match(self.text, self.position)):
                return elements  # the bracket was never closed, and the enclosing object goes on
            if char == ",":
                continue
            elements.append(self.value(depth, _AFTER_ELEMENT))
        self.position += char == "]"
        return elements

    def _string(self, after: re.Pattern[str]) -> str:
        closers, start = _CLOSERS[self.text[self.position]], self.position + 1
        for stop in _STRING_STOP.finditer(self.text, start):
            if stop[0] == "\n```" or (stop[0] in closers and after.match(self.text, stop.end())):
                self.position = stop.end() if stop[0] in closers else stop.start()
                return _unescaped(self.text[start : stop.start()])
        rest = self.text[start:]
        if (closed := _STRAY_STOP.match(rest)) and sum(map(rest.count, closers)) == 1 and closed[1] in closers:
            self.position = start + closed.end()
            return _unescaped(rest[: closed.start(1)])
        if rest.endswith("}") and "{" not in rest:
            self.position = len(self.text) - 1
            return _unescaped(rest[:-1]).strip()
        self.position, self.ran_out = len(self.text), True
        return Cut(_unescaped(rest))

    def _bare(self, pattern: re.Pattern[str]) -> object:
        word = self._take(pattern).strip().rstrip(",")
        if self.position == len(self.text):
            self.ran_out = True
            return Cut(word)
        if number := _NUMBER.fullmatch(word):
            return float(word) if number[1] else int(word)
        return _WORDS.get(word, word)
