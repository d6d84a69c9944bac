"""The sizes past which input is refused. Each is far above real use."""

from __future__ import annotations

from pathlib import Path

from punsuite.errors import InputError

# A table or results file, after decompression.
MAX_FILE_BYTES = 2**30
# A longer reply costs its own item only.
MAX_REPLY_CHARS = 1_000_000
# Lists and objects inside one record.
MAX_NESTING = 100
MAX_PIXELS = 80_000_000
MAX_IMAGE_BYTES = 2**28


def check_file_size(path: Path, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"{path} holds more than the limit of {MAX_FILE_BYTES:,} bytes; split it into several files")


def too_deep(value: object, limit: int = MAX_NESTING) -> bool:
    """Whether lists and dicts nest more than `limit` levels in `value`."""
    level = [value] if isinstance(value, (dict, list)) else []
    for _ in range(limit):
        if not level:
            return False
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, (dict, list))
        ]
    return bool(level)
