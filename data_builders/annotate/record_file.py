"""A JSON Lines file that is edited in place, by one or several programs."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from punsuite.errors import InputError
from punsuite.files.rows import as_text
from punsuite.limits import check_file_size, too_deep
from punsuite.storage import to_json, write_atomic

FORMAT_VERSION = 1

Record = dict[str, Any]


class RecordFile:
    """Records are never changed in place: put a new one in the list. Those left alone keep their exact text."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != ".jsonl" or path.is_dir():
            raise InputError(f"{path} is not a JSON Lines file; give --output_path a name that ends in .jsonl")
        self.path = path
        self._stamp: tuple[int, int, int] | None = None
        self._lines: list[tuple[Record, str]] = []
        self._line_end = "\n"

    @property
    def records(self) -> list[Record]:
        """What the file holds now."""
        if (stamp := self._current_stamp()) != self._stamp:
            self._lines, self._stamp = self._read() if stamp else [], stamp
        return [record for record, _ in self._lines]

    @contextmanager
    def editing(self) -> Iterator[list[Record]]:
        """The records, to change. They are written in one step on leaving, if they differ."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self.path.with_name(f".{self.path.name.lstrip('.')}.lock")):
            before = self.records
            records = list(before)
            yield records
            if records != before:
                known = {id(record): line for record, line in self._lines}
                lines = [(record, known.get(id(record)) or to_json(record)) for record in records]
                write_atomic(self.path.resolve(), "".join(line + self._line_end for _, line in lines))
                self._lines, self._stamp = lines, self._current_stamp()

    def find(self, key: Record) -> Record:
        """The record that has the fields of `key`, or an empty one."""
        return next((record for record in self.records if _has_fields(record, key)), {})

    def put(self, key: Record, fields: Record | None) -> None:
        """Set `fields` in the record that `key` finds, keeping its other fields. None removes the record."""
        self.put_all([key], fields)

    def put_all(self, keys: list[Record], fields: Record | None) -> None:
        with self.editing() as records:
            for key in keys:
                index = next((at for at, record in enumerate(records) if _has_fields(record, key)), len(records))
                old = records[index] if index < len(records) else {}
                new = [] if fields is None else [{"format_version": FORMAT_VERSION, **key, **old, **fields}]
                records[index : index + 1] = new

    def _current_stamp(self) -> tuple[int, int, int] | None:
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return None
        return status.st_ino, status.st_mtime_ns, status.st_size

    def _read(self) -> list[tuple[Record, str]]:
        check_file_size(self.path, self.path.stat().st_size)
        content = self.path.read_bytes()
        try:
            text = content.decode("utf-16" if content.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig")
        except UnicodeDecodeError as error:
            raise InputError(f"{self.path} is not UTF-8 text; save it as UTF-8") from error
        self._line_end = "\r\n" if "\r\n" in text else "\n"
        lines = enumerate(text.replace("\r", "\n").split("\n") if "\n" not in text else text.split("\n"), 1)
        return [(self._record(line, number), line.strip()) for number, line in lines if line.strip()]

    def _record(self, line: str, number: int) -> Record:
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict) or too_deep(record):
            raise InputError(f"{self.path}, line {number} is not a JSON record; mend it, as saving would lose it")
        if as_text(record.get("format_version")) not in ("", str(FORMAT_VERSION)):
            raise InputError(f"{self.path}, line {number} has a format that this release cannot read; upgrade punsuite")
        return record


def _has_fields(record: Record, key: Record) -> bool:
    return all(as_text(record.get(name)) == value for name, value in key.items())


def drafts_beside(path: Path) -> RecordFile:
    """Where unfinished work waits, so that the main file is valid at every moment."""
    return RecordFile(path.with_name(f".{path.stem}.drafts.jsonl"))
