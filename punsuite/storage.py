"""Where files are cached, and how they are written so that a crash leaves no half of one."""

from __future__ import annotations

import hashlib
import json
import os
import re
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import Any

_SURROGATE = re.compile("[\ud800-\udfff]")


def cache_dir() -> Path:
    """`$PUNSUITE_CACHE`, or `punsuite` in the user's cache folder."""
    if chosen := os.environ.get("PUNSUITE_CACHE"):
        return Path(chosen).expanduser().absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "punsuite"


def write_atomic(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step: readers see the old content or the new, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def to_json(value: Any, *, indent: int | None = None) -> str:
    """Readable JSON that is always valid UTF-8, and that no line splitter cuts inside a string."""
    text = json.dumps(value, ensure_ascii=False, indent=indent, allow_nan=False)
    if text.isascii():
        return text
    return re.sub("[\ud800-\udfff\x85\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", text)


def write_jsonl(path: Path, records: Iterable[Any]) -> None:
    write_atomic(path, "".join(to_json(record) + "\n" for record in records))


def without_surrogates(text: str) -> str:
    """`text` with each lone surrogate replaced, for libraries that cannot encode one."""
    return _SURROGATE.sub("\ufffd", text)


def digest(value: Any, length: int = 12) -> str:
    """A short stable hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:length]
