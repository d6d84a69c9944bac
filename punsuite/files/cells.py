"""Values that were squeezed into text: lists in a cell, and JSON in a string."""

from __future__ import annotations

import ast
import json
import re
import warnings
from typing import Any

from punsuite import limits
from punsuite.files.json_scan import DECODER

_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL)


def unstringified(value: Any) -> Any:
    """The list or object that a string spells in JSON or as Python prints it. Anything else is returned as it is."""
    if not isinstance(value, str) or len(value) > limits.MAX_REPLY_CHARS:
        return value
    text = value.strip()
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1].strip()
    if text[:1] + text[-1:] not in ("{}", "[]"):
        return value
    for read in (DECODER.decode, _python_literal):
        try:
            decoded = read(text)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        return value if limits.too_deep(decoded) else decoded
    return value


def _python_literal(text: str) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return DECODER.decode(json.dumps(ast.literal_eval(_NanAsText().visit(ast.parse(text, mode="eval")))))


class _NanAsText(ast.NodeTransformer):
    """pandas prints a missing member of a list as a bare `nan`."""

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Constant("nan") if node.id == "nan" else node


def split_cell(value: Any, separators: str) -> Any:
    """A cell as a list. The first of `separators` that it contains divides it."""
    value = unstringified(value)
    if not isinstance(value, str):
        return value
    separator = next((mark for mark in separators if mark in value.strip()), None)
    parts = value.split(separator) if separator else [value]
    return [part.strip() for part in parts if part.strip()]
