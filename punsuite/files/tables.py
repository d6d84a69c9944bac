"""Read the records of any supported file. The format is recognised by content, so a wrong extension does no harm."""

from __future__ import annotations

import gzip
import io
import re
import zlib
from collections.abc import Collection, Iterable
from pathlib import Path

from punsuite import limits
from punsuite.errors import InputError
from punsuite.files.delimited import read_delimited
from punsuite.files.encoding import decode
from punsuite.files.json_rows import read_json
from punsuite.files.rows import FileRecord, Table, column_key, listed

TABLE_SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xlsx", ".xlsm", ".parquet")

_JSON_START = re.compile(r"""\s*(?:\{\s*["'}]|\[\s*[\[\]{"]|"\[?\s*\{\s*\\")""")
_JSON_LINE = re.compile(r'^\s*\[?\s*\{\s*"[^"\n]+"\s*:', re.MULTILINE)


def read_rows(path: Path | str, *, columns: Iterable[str] = ()) -> list[FileRecord]:
    """Every record of a JSON, JSON Lines, CSV, TSV, xlsx or Parquet file. Any damage is an `InputError`.

    `columns` are names that the caller hopes to find. They help to tell the header from title rows, and to choose the
    delimiter and the sheet; none is required. `book.xlsx#Name` names a sheet.
    """
    table = recover_rows(path, columns=columns)
    if table.damage:
        raise InputError(f"{path} is damaged; mend or remove these parts:{listed(table.damage)}")
    return table.rows


def recover_rows(path: Path | str, *, columns: Iterable[str] = ()) -> Table:
    """Like `read_rows`, but return the whole records of a damaged file, and where the damage is."""
    file, sheet = split_sheet(path)
    known = frozenset(map(column_key, columns)) - {""}
    data = _read_bytes(file)
    if data.startswith(b"PK\x03\x04"):
        from punsuite.files.workbook import read_workbook

        return read_workbook(data, file, known, sheet)
    if data.startswith(b"PAR1"):
        from punsuite.files.parquet import read_parquet

        return read_parquet(data, file)
    if data.startswith((b"\xd0\xcf\x11\xe0", b"\x89PNG", b"\xff\xd8\xff", b"%PDF", b"\x80\x04", b"\x80\x05")):
        raise InputError(f"{file} is not in a format that can be read; save it as CSV, JSON Lines or unprotected .xlsx")
    return _text_rows(decode(data, file), file, known)


def read_text(path: Path) -> str:
    """A text file in any usual encoding, within the size limit."""
    return decode(_read_bytes(path), path)


def split_sheet(path: Path | str) -> tuple[Path, str | None]:
    """`book.xlsx#Name` as the file and the sheet."""
    whole = Path(path).expanduser()
    found = re.fullmatch(r"(.+\.xls[xm])#(.+)", str(whole), re.IGNORECASE)
    return (Path(found[1]), found[2]) if found and not whole.exists() else (whole, None)


def tables_in(folder: Path) -> list[Path]:
    """The readable files directly in `folder`, without hidden files and Excel's lock files."""
    return sorted(
        path
        for path in folder.iterdir()
        if path.name.lower().removesuffix(".gz").endswith(TABLE_SUFFIXES)
        and not path.name.startswith((".", "~$"))
        and path.is_file()
    )


def _read_bytes(path: Path) -> bytes:
    try:
        limits.check_file_size(path, path.stat().st_size)
        with path.open("rb") as stream:
            data = _read_limited(stream, path)
        return _read_limited(gzip.GzipFile(fileobj=io.BytesIO(data)), path) if data.startswith(b"\x1f\x8b") else data
    except FileNotFoundError as error:
        raise InputError(f"{path} does not exist") from error
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}") from error


def _read_limited(stream: io.BufferedIOBase, path: Path) -> bytes:
    """A pipe or a compressed file does not tell its size."""
    chunks, size = [], 0
    while chunk := stream.read(2**22):
        size += len(chunk)
        limits.check_file_size(path, size)
        chunks.append(chunk)
    return b"".join(chunks)


def _text_rows(text: str, path: Path, known: Collection[str]) -> Table:
    if text.startswith("```") and text.rstrip().endswith("\n```"):
        # Pasted from a chat. The first line stays, empty, so that line numbers hold.
        text = text[text.index("\n") :].rstrip()[:-3]
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    named_json, named_table = "json" in suffix, suffix in (".csv", ".tsv")
    if _JSON_START.match(text) or (not named_table and _JSON_LINE.search(text, 0, 2**20)):
        return read_json(text, path, known)
    table = read_delimited(text, path, known)
    if named_json and not any(column_key(name) in known for row in table.rows[:1] for name in row.values):
        return read_json(text, path, known)
    return table
