"""Find every whole JSON record in a text, however the rest is damaged. Nothing is ever repaired or completed."""

from __future__ import annotations

import ast
import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from punsuite import limits
from punsuite.files.rows import column_key

# pandas writes NaN for an empty cell.
DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)

_BETWEEN = re.compile(r"(?:[\s,\ufeff\x1a]+|(?<![^\n])[ \t]*(?://|#)[^\n]*|//[^\n]*)*")
_RECORD_START = re.compile(r"""\{\s*"|(?<=\n)\{'""")
_SEPARATORS = re.compile(r"[\s,\[\]]*")
_STRUCTURE = re.compile(r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|[\[\]{}]|\n(?=\{)')
_AFTER_MEMBER = re.compile(r'\s*(?:,\s*(?:["}]|\Z)|\})|(?<=["\]}])\s*\Z')
_MEMBER = re.compile(r'[\s,]*("(?:[^"\\\n]|\\.)*")\s*:\s*')


@dataclass(frozen=True)
class Found:
    """`is_sure` is false for an object that may be only a part of a damaged record."""

    value: Any
    start: int
    end: int
    is_sure: bool = True


@dataclass
class Scan:
    records: list[Found] = field(default_factory=list)
    damage: list[tuple[int, str]] = field(default_factory=list)


def scan(text: str, known: Collection[str]) -> Scan:
    """The values of `text` in order, with the brackets of top-level arrays ignored."""
    result = Scan()
    position, opened, lost, indent = 0, 0, False, 0
    while (position := _skip(text, position)) < len(text):
        if text[position] in "[]":
            opened += 1 if text[position] == "[" else -1
            position += 1
            continue
        lost = lost and not (text[position] == "{" and _indent(text, position) in (0, indent))
        try:
            value, end = _value(text, position)
        except ValueError as error:
            if not lost:
                result.damage.append((position, _describe(error, text, position)))
                indent = _indent(text, position) or 0
            position, lost = _next_record(text, position, error), True
            continue
        if end - position > 2 * limits.MAX_NESTING and limits.too_deep(value):
            result.damage.append((position, str(_TooDeepError())))
        else:
            result.records.append(Found(value, position, end, is_sure=not lost))
        position = end
    if opened > 0 and not result.damage:
        result.damage.append((len(text.rstrip()) - 1, "an array is never closed, so the file may be cut off"))
    result.records = _without_fragments(result.records, text, known) if result.damage else result.records
    return result


def members(text: str, start: int) -> Iterator[tuple[str, Found]]:
    """The whole members of the object at `start`, repeated keys included.

    After damage, an indented object goes on at the next key of the same indent.
    """
    position, indent = start + 1, None
    while key := _MEMBER.match(text, position):
        indent = indent or _indent(text, key.start(1))
        try:
            name = DECODER.decode(key[1])
            value, position = _decode(text, key.end())
            # An unescaped quote ends a string early, and the end of the file may cut a number.
            if not _AFTER_MEMBER.match(text, position) or limits.too_deep(value):
                raise ValueError
        except ValueError:
            position = text.find(f'\n{" " * indent}"', key.end()) if indent else -1
            if position < 0:
                return
        else:
            yield name, Found(value, key.start(1), position)


class _TooDeepError(ValueError):
    def __str__(self) -> str:
        return f"a record nests deeper than the limit of {limits.MAX_NESTING} levels"


def _skip(text: str, position: int) -> int:
    found = _BETWEEN.match(text, position)
    return found.end() if found else position


def _indent(text: str, position: int) -> int | None:
    """The column of `position`, if only white space comes before it on its line."""
    before = text[max(0, position - 80) : position]
    _, newline, start = before.rpartition("\n")
    return len(start) if (newline or position <= 80) and not start.strip() else None


def _value(text: str, position: int) -> tuple[Any, int]:
    if text.startswith("{'", position):
        return _printed_dict(text, position)
    value, end = _decode(text, position)
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        value = _decode(value.strip(), 0)[0]
    if not isinstance(value, (dict, list)):
        raise ValueError("this is not a record with named fields")
    return value, end


def _decode(text: str, position: int) -> tuple[Any, int]:
    """Decodes from a growing window, because each JSONDecodeError counts the lines of all the text before it."""
    size = 4096
    while True:
        window = text[position : position + size]
        try:
            value, end = DECODER.raw_decode(window)
            return value, position + end
        except RecursionError:
            raise _TooDeepError from None
        except json.JSONDecodeError as error:
            if len(window) < size or not _ran_out(error):
                raise
            size *= 4


def _ran_out(error: json.JSONDecodeError) -> bool:
    return error.msg.startswith("Unterminated") or error.pos > len(error.doc) - 16


def _printed_dict(text: str, position: int) -> tuple[Any, int]:
    """A line that Python's `print` wrote in place of JSON."""
    end = text.find("\n", position)
    end = len(text) if end < 0 else end
    try:
        return DECODER.decode(json.dumps(dict(ast.literal_eval(text[position:end].rstrip("\r, "))))), end
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise ValueError("this is not JSON, which needs double quotes") from None


def _describe(error: ValueError, text: str, position: int) -> str:
    excerpt = " ".join(text[position : position + 200].split())[:50]
    if not isinstance(error, json.JSONDecodeError):
        return f"{error}: {excerpt!r}"
    if text[position] != "{":
        return f"this is not a JSON record: {excerpt!r}"
    if error.msg.startswith("Unterminated") or error.pos >= len(error.doc.rstrip()):
        return f"a record is cut off: {excerpt!r}"
    if error.doc[: error.pos + 1].rstrip(" \t\r\n]}").endswith(",") and error.doc[error.pos] in ",]}":
        return f"a record has a comma with nothing after it, on its line {error.lineno}: {excerpt!r}"
    return f"a record is cut off or is not valid JSON ({error.msg}, on its line {error.lineno}): {excerpt!r}"


def _next_record(text: str, position: int, error: ValueError) -> int:
    start = _past_brackets(text, position) if isinstance(error, _TooDeepError) else position + 1
    found = _RECORD_START.search(text, start)
    return found.start() if found else len(text)


def _past_brackets(text: str, position: int) -> int:
    """Where the bracket at `position` closes, or else where a line starts with a new record."""
    depth = 0
    for token in _STRUCTURE.finditer(text, position):
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        if depth == 0 or token[0] == "\n":
            return token.end()
    return len(text)


def _without_fragments(records: list[Found], text: str, known: Collection[str]) -> list[Found]:
    """Keep an unsure object if it is shaped like the whole records, or directly follows one that was kept."""
    objects = [found for found in records if isinstance(found.value, dict)]
    shapes = Counter(frozenset(found.value) for found in objects if found.is_sure)
    if not shapes:
        shapes = Counter(frozenset(found.value) for found in objects)
        best = max(shapes, key=lambda keys: (sum(column_key(key) in known for key in keys), shapes[keys]), default=None)
        shapes = Counter([] if best is None else [best])
    usual = [keys for keys, _ in shapes.most_common(20)]
    kept: list[Found] = []
    for found in records:
        follows = bool(kept) and _only_separators(text, kept[-1].end, found.start)
        keys = frozenset(found.value if isinstance(found.value, dict) else ())
        if found.is_sure or follows or any(2 * len(keys & shape) > len(keys | shape) for shape in usual):
            kept.append(found)
    return kept


def _only_separators(text: str, start: int, end: int) -> bool:
    return end - start < 200 and _SEPARATORS.fullmatch(text, start, end) is not None
