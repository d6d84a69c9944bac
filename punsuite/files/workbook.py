"""Excel workbooks, read as the text that their cells show."""

from __future__ import annotations

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Collection
from pathlib import Path
from typing import Any

from punsuite.errors import InputError
from punsuite.files.grid import Line, filled, find_header, known_names, to_table
from punsuite.files.rows import DateText, Table
from punsuite.limits import check_file_size

_ESCAPED = re.compile(r"_x(00[01][0-9A-Fa-f])_")


def read_workbook(data: bytes, path: Path, known: Collection[str], sheet: str | None) -> Table:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_file_size(path, sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings():
            # openpyxl warns about styles and extensions that have no bearing on values.
            warnings.simplefilter("ignore")
            sheets = _sheets(data, path, sheet)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets the errors of zipfile, zlib and two XML parsers through.
        raise InputError(f"{path} is not a readable .xlsx workbook ({error}); save it as .xlsx or CSV") from error
    return to_table(_chosen(sheets, path, known), known, spill_is_damage=False)


def _sheets(data: bytes, path: Path, wanted: str | None) -> dict[str, list[Line]]:
    from openpyxl import load_workbook

    typed, computed = (load_workbook(io.BytesIO(data), read_only=True, data_only=only) for only in (False, True))
    names = [sheet.title for sheet in typed.worksheets]
    if wanted is not None and wanted not in names:
        raise InputError(f"{path} has no sheet '{wanted}'; its sheets are {', '.join(names)}")
    chosen = [wanted] if wanted else [name for name in names if typed[name].sheet_state == "visible"]
    sheets = {name: _lines(typed[name], computed[name], f"{path}, sheet '{name}'") for name in chosen}
    return {name: lines for name, lines in sheets.items() if lines}


def _lines(typed: Any, computed: Any, place: str) -> list[Line]:
    # Some programs store a wrong size, and openpyxl would stop there.
    typed.reset_dimensions()
    computed.reset_dimensions()
    rows = list(typed.iter_rows())
    if any(cell.data_type == "f" for row in rows for cell in row):
        rows = [list(map(_result, *pair)) for pair in zip(rows, computed.iter_rows(), strict=True)]
    lines = (Line(f"{place}, row {number}", [_shown(cell) for cell in row]) for number, row in enumerate(rows, 1))
    return [line for line in lines if filled(line.cells)]


def _result(typed: Any, computed: Any) -> Any:
    """A formula that was never computed, or gave an error, is text that happened to begin with "="."""
    has_none = computed.value is None and computed.data_type != "str"
    return typed if has_none or computed.data_type == "e" else computed


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, (datetime.date, datetime.time, datetime.timedelta)):
        return DateText(str(value).removesuffix(" 00:00:00"))
    if isinstance(value, (int, float)):
        style = cell.number_format or ""
        if style.endswith("%"):
            return f"{value * 100:.15g}%"
        text = str(value) if isinstance(value, int) else f"{value:.15g}"
        return text.zfill(len(style)) if set(style) == {"0"} else text
    return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), str(value)).replace("\r\n", "\n")


def _chosen(sheets: dict[str, list[Line]], path: Path, known: Collection[str]) -> list[Line]:
    """The one sheet that has the expected columns. Without expectations, the first."""
    matches = {name: known_names(lines[find_header(lines, known)].cells, known) for name, lines in sheets.items()}
    best = min(max(matches.values(), default=0), 2)
    fitting = [name for name, count in matches.items() if count >= best]
    if best and len(fitting) > 1:
        raise InputError(
            f"{path} has several sheets that could be meant ({', '.join(fitting)}); name one, as in "
            f"'{path.name}#{fitting[0]}'"
        )
    return sheets[fitting[0]] if fitting else []
