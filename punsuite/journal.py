"""Replies on disk as they arrive, so that a rerun asks only for what is missing."""

from __future__ import annotations

import codecs
import contextlib
import json
import logging
import os
import re
import time
from collections.abc import Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from punsuite.errors import InputError, PunsuiteError
from punsuite.reply import Reply
from punsuite.storage import to_json

FORMAT_VERSION = 1
_SYNC_SECONDS = 5.0
_LINE_START = f'{{"format_version": {FORMAT_VERSION}, "key": "'.encode()
# A whole entry with its fields in any order, or the start, the middle or the end of one.
_PART_OF_AN_ENTRY = re.compile(
    rb'^(?=.*"format_version":)(?=.*"origin":)(?=.*"reply":)|^\{"format_version": \d+, "key"|"reply": \{"text": '
    rb'|"latency": [\d.]+\}\}\}$|"rejected_parameters": \[[^]]*\]\}\}$'
)
_LINES_TO_TELL = 20

log = logging.getLogger(__name__)


class Journal:
    """An append-only JSON Lines file that several processes can share. With no path, it keeps nothing.

    Use it inside `with`, which first reads what was added since the last time. `origin` says who is
    answering; it is not part of a key, but replies of another origin are reported when they are reused.
    """

    def __init__(self, path: str | os.PathLike[str] | None, origin: str = "") -> None:
        self.path = Path(path).expanduser().absolute() if path else None
        self._origin = origin
        self._entries: dict[str, tuple[Reply, str]] = {}
        self._reported = {origin}
        self._read_up_to = (0, 0)
        self._file: BinaryIO | None = None
        self._synced = 0.0

    def __enter__(self) -> Journal:
        if self.path is not None:
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self._catch_up(self.path)
                self._file = self.path.open("a+b", buffering=0)
            except OSError as error:
                raise InputError(f"Cannot use {self.path} as a journal: {error.strerror}.") from None
            self._synced = time.monotonic()
        return self

    def __exit__(self, *_: object) -> None:
        if self._file is not None:
            with self._file, contextlib.suppress(OSError):
                os.fsync(self._file.fileno())
            self._file = None

    def get(self, key: str) -> Reply | None:
        reply, origin = self._entries.get(key, (None, self._origin))
        if origin not in self._reported:
            self._reported.add(origin)
            log.warning("Reusing replies from %s. If that was a different model, delete %s.", origin, self.path)
        return reply

    def put(self, key: str, reply: Reply) -> None:
        """Store a reply, unless it is a failure: a failed request is always asked again."""
        if self._file is None or reply.error:
            return
        entry = {"format_version": FORMAT_VERSION, "key": key, "origin": self._origin, "reply": asdict(reply)}
        try:
            _append(self._file, to_json(entry).encode() + b"\n")
            if time.monotonic() - self._synced > _SYNC_SECONDS:
                os.fsync(self._file.fileno())
                self._synced = time.monotonic()
        except OSError as error:
            raise PunsuiteError(
                f"Cannot write to the journal {self.path}: {error.strerror}. "
                "The replies already in it are safe: make room, then run the same command again."
            ) from None

    def _catch_up(self, path: Path) -> None:
        with path.open("a+b") as file:
            stat = os.fstat(file.fileno())
            inode, offset = self._read_up_to
            if inode != stat.st_ino or offset > stat.st_size:
                self._entries, offset = {}, 0
            if not _is_journal(file):
                raise InputError(f"{path} is not a punsuite journal. Give the journal a file of its own.")
            file.seek(offset)
            for line in file:
                self._take(line)
                # A line with no end may still be growing, so it is read again next time.
                offset += len(line) if line.endswith(b"\n") else 0
            self._read_up_to = (stat.st_ino, offset)

    def _take(self, line: bytes) -> None:
        with contextlib.suppress(ValueError, TypeError, KeyError, RecursionError):
            entry = json.loads(line)
            if entry["format_version"] == FORMAT_VERSION and not (reply := _reply(**entry["reply"])).error:
                self._entries.setdefault(entry["key"], (reply, str(entry["origin"])))


def _reply(rejected_parameters: Sequence[str] = (), **fields: Any) -> Reply:
    return Reply(**fields, rejected_parameters=tuple(rejected_parameters))


def _is_journal(file: BinaryIO) -> bool:
    """Whether the file is empty or holds entries. An editor may have added a BOM, and a copy may lack either end."""
    file.seek(0)
    lines = (line.removeprefix(codecs.BOM_UTF8).strip(b"\0 \t\r\n") for line in file)
    first_lines = list(islice(filter(None, lines), _LINES_TO_TELL))
    all_cut_short = all(_LINE_START.startswith(line) for line in first_lines)
    return all_cut_short or any(map(_PART_OF_AN_ENTRY.search, first_lines))


def _append(file: BinaryIO, line: bytes) -> None:
    _flock(file, "LOCK_EX")
    try:
        if file.seek(0, os.SEEK_END):
            file.seek(-1, os.SEEK_END)
            # A kill or a full disk can leave half a line, which must not swallow this one.
            line = line if file.read(1) == b"\n" else b"\n" + line
        while line:
            line = line[file.write(line) :]
    finally:
        _flock(file, "LOCK_UN")


def _flock(file: BinaryIO, operation: str) -> None:
    """Appends are atomic on local disks. NFS needs the lock; Windows and some cluster file systems have none."""
    with contextlib.suppress(ImportError, OSError):
        import fcntl

        fcntl.flock(file, getattr(fcntl, operation))
