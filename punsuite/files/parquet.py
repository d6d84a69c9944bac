"""Parquet files, whose size says little of what they hold: a repeated value is stored once."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import pyarrow
from pyarrow import compute, parquet

from punsuite import limits
from punsuite.errors import InputError
from punsuite.files.json_scan import DECODER
from punsuite.files.rows import FileRecord, Table

# About what a record and a value take once they are read, without their text.
_RECORD_BYTES = 200
_VALUE_BYTES = 32


def read_parquet(data: bytes, path: Path) -> Table:
    try:
        _check_size(data, path)
        records = parquet.ParquetFile(pyarrow.BufferReader(data)).read().to_pylist()
        text = json.dumps(records, default=lambda value: None if isinstance(value, bytes) else str(value))
        plain = DECODER.decode(text)
    except (pyarrow.ArrowException, OSError, RecursionError) as error:
        raise InputError(f"{path} is not a readable Parquet file ({error})") from error
    return Table([FileRecord(record, f"{path}, row {number}") for number, record in enumerate(plain, 1)])


def _check_size(data: bytes, path: Path) -> None:
    """Add up what the values would take, without spelling them out."""
    metadata = parquet.ParquetFile(pyarrow.BufferReader(data)).metadata
    groups = [metadata.row_group(number) for number in range(metadata.num_row_groups)]
    limits.check_file_size(path, sum(group.total_byte_size for group in groups))
    chunks = [(metadata.schema.column(n), group.column(n)) for group in groups for n in range(group.num_columns)]
    size = _RECORD_BYTES * metadata.num_rows
    size += sum(chunk.num_values * (_VALUE_BYTES + max(0, column.length)) for column, chunk in chunks)
    limits.check_file_size(path, size)

    texts = {column.path for column, _ in chunks if column.physical_type == "BYTE_ARRAY"}
    # Texts that are stored as differences cannot be read as a dictionary, so they are read a few rows at a time.
    deltas = {column.path for column, chunk in chunks if any(name.startswith("DELTA") for name in chunk.encodings)}
    file = parquet.ParquetFile(pyarrow.BufferReader(data), read_dictionary=sorted(texts - deltas))
    for name in sorted(texts):
        for batch in file.iter_batches(16 if name in deltas else 2**16, columns=[name]):
            size += sum(map(_text_bytes, batch.columns))
            limits.check_file_size(path, size)


def _text_bytes(array: Any) -> int:
    kind = array.type
    if pyarrow.types.is_dictionary(kind):
        return compute.sum(compute.binary_length(array.dictionary).take(array.indices)).as_py() or 0
    if pyarrow.types.is_struct(kind):
        return sum(map(_text_bytes, array.flatten()))
    return _text_bytes(array.values) if pyarrow.types.is_nested(kind) else array.nbytes
