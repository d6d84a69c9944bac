"""Rows from JSON in its usual layouts: lines, arrays, a wrapping object, an object keyed by id, and pandas' own."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Collection
from pathlib import Path
from typing import Any

from punsuite.errors import InputError
from punsuite.files.json_scan import members, scan
from punsuite.files.rows import FileRecord, Table, column_key

# In an object keyed by id, a row has its key under KEY, and a value that is no object under VALUE.
KEY = "(key)"
VALUE = "(value)"

_IDENTIFYING = {"id", "subjectid", "image"}
_MODEL = ("model", "modelname", "modelid")
_WRAPPERS = {
    *("data", "results", "records", "items", "rows", "samples", "logs"),
    *("puzzles", "predictions", "outputs", "replies", "responses"),
}


def read_json(text: str, path: Path, known: Collection[str]) -> Table:
    if "\n" not in text:
        text = text.replace("\r", "\n")
    newlines = [found.start() for found in re.finditer("\n", text)]

    def place(position: int) -> str:
        line = bisect_left(newlines, position)
        column = position - (newlines[line - 1] if line else -1)
        return f"{path}, line {line + 1}" + (f", character {column}" if column > 40 else "")

    result = scan(text, known)
    table = Table(damage=[f"{place(position)}: {problem}" for position, problem in result.damage])
    start = len(text) - len(text.lstrip())
    is_one_damaged_value = bool(result.damage) and not any(found.is_sure for found in result.records)
    if is_one_damaged_value and (keyed := _keyed(text, start, known, is_whole_file=False)):
        table.rows = [FileRecord(values, place(position)) for values, position in keyed]
        return table
    for found in result.records:
        if _is_record(found.value, known):
            table.rows.append(FileRecord(found.value, place(found.start)))
        elif (records := _unwrapped(found.value, known, place(found.start))) is not None:
            _add_records(table, records, place(found.start))
        elif keyed := _keyed(text, found.start, known, is_whole_file=len(result.records) == 1):
            table.rows += [FileRecord(values, place(position)) for values, position in keyed]
        elif found.value:
            table.rows.append(FileRecord(found.value, place(found.start)))
    return table


def _add_records(table: Table, records: list[Any], place: str) -> None:
    for number, record in enumerate(records, 1):
        if isinstance(record, dict):
            table.rows.append(FileRecord(record, f"{place}, record {number}"))
        else:
            table.damage.append(f"{place}, record {number}: this is not a record with named fields")


def _is_record(value: Any, known: Collection[str]) -> bool:
    """It has an expected field with a plain value, and wraps no list of records."""
    if not isinstance(value, dict) or _lists_of_records(value, known, least=2):
        return False
    plain = (column_key(key) for key, item in value.items() if not isinstance(item, (dict, list)))
    return any(key in known and key not in _MODEL for key in plain)


def _lists_of_records(value: dict[str, Any], known: Collection[str], least: int) -> list[str]:
    """The keys of the lists whose first entry has `least` expected fields. A record's own lists do not count."""
    lists = [key for key, item in value.items() if isinstance(item, list) and item and isinstance(item[0], dict)]
    if lists and _has_id(value):
        return [key for key in lists if column_key(key) in _WRAPPERS and _has_id(value[key][0])]
    expected = {key: sum(column_key(name) in known for name in value[key][0]) for key in lists}
    own = sum(column_key(key) in known and key not in lists for key in value) if lists else 0
    return [key for key in lists if expected[key] >= max(least, own)]


def _has_id(record: dict[str, Any]) -> bool:
    return any(column_key(key) in _IDENTIFYING for key in record)


def _unwrapped(value: Any, known: Collection[str], place: str) -> list[Any] | None:
    if isinstance(value, list):
        return value
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = [str(name) for name in value["columns"]]
        return [dict(zip(names, row, strict=False)) if isinstance(row, list) else row for row in value["data"]]
    wrappers = _lists_of_records(value, known, least=1) or [
        key for key, item in value.items() if column_key(key) in _WRAPPERS and _is_collection(item, known)
    ]
    if len(wrappers) > 1:
        raise InputError(f"{place} holds several lists of records ({', '.join(wrappers)}); save each in its own file")
    if not wrappers:
        return _from_columns(value) if sum(column_key(key) in known for key in value) > 1 else None
    inner = value[wrappers[0]]
    records = _unwrapped(inner, known, place)
    model = {key: item for key, item in value.items() if column_key(key) in _MODEL and column_key(key) in known}
    return [
        {**model, **record} if isinstance(record, dict) else record
        for record in ([_with_key(*member) for member in inner.items()] if records is None else records)
    ]


def _is_collection(value: Any, known: Collection[str]) -> bool:
    if isinstance(value, list):
        return all(isinstance(entry, dict) for entry in value[:1])
    return isinstance(value, dict) and bool(known) and not _is_record(value, known)


def _from_columns(value: dict[str, Any]) -> list[Any] | None:
    """`{"id": [...], "response": [...]}`, or pandas' default, where each column is keyed by the row's index."""
    columns = list(value.values())
    if all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns):
        return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
    if all(isinstance(column, dict) and column.keys() == columns[0].keys() for column in columns):
        return [{name: column[index] for name, column in value.items()} for index in columns[0]]
    return None


def _with_key(key: str, value: Any) -> dict[str, Any]:
    return {**value, KEY: key} if isinstance(value, dict) else {KEY: key, VALUE: value}


def _keyed(text: str, start: int, known: Collection[str], *, is_whole_file: bool) -> list[tuple[dict[str, Any], int]]:
    """The rows of `{"m00001": ..., "m00002": ...}`, for a caller that expects `KEY`.

    Among other records, or beside damage, an object must show that its keys are ids: each has a digit or a dot.
    """
    if column_key(KEY) not in known or not text.startswith("{", start):
        return []
    pairs = list(members(text, start))
    if any(column_key(key) in known for key, _ in pairs):
        return []
    if not is_whole_file and not all(re.search(r"[\d.]", key) for key, _ in pairs):
        return []
    return [(_with_key(key, member.value), member.start) for key, member in pairs]
