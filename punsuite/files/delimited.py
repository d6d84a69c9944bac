"""CSV and TSV.

The `csv` module cannot serve here: it either joins the rest of a file to a cut-off cell or stops at it, and it has
one cell-size limit for the whole process.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from punsuite.files.grid import HEAD, Line, filled, find_header, known_names, to_table
from punsuite.files.rows import Table

_DELIMITERS = ",;\t|"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*(?=\n)', re.IGNORECASE)


def read_delimited(text: str, path: Path, known: Collection[str]) -> Table:
    text = _unix_lines(text).replace("\n\ufeff", "\n").rstrip("\x1a\0")
    if declared := _DECLARED.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        choices = "\t" + _DELIMITERS if ".tsv" in path.name.lower() else _DELIMITERS
        delimiter = max(choices, key=lambda choice: _fit(text, choice, known))
    damage: list[str] = []
    lines = list(_lines(text, delimiter, str(path), damage))
    if _ends_mid_row(text, lines):
        damage.append(f"{lines.pop().place}: the file ends in the middle of this row")
    table = to_table(lines, known, spill_is_damage=True)
    table.damage += damage
    return table


def _unix_lines(text: str) -> str:
    """Line ends inside cells change too, so that a file reads the same from any system."""
    return re.sub(r"\r+\n|\r", "\n", text) if "\r" in text else text


def _fit(text: str, delimiter: str, known: Collection[str]) -> tuple[int, bool, int]:
    lines = list(islice(_lines(text, delimiter, "", []), HEAD))
    if not lines:
        return 0, False, 0
    header = lines[find_header(lines, known)].cells
    return known_names(header, known), len(header) > 1, sum(len(line.cells) == len(header) for line in lines)


def _ends_mid_row(text: str, lines: list[Line]) -> bool:
    if text.endswith("\n") or len(lines) < 3:
        return False
    widths = {len(line.cells) for line in lines[-HEAD:-1] if filled(line.cells) > 1}
    return len(widths) == 1 and len(lines[-1].cells) < min(widths)


def _lines(text: str, delimiter: str, name: str, damage: list[str]) -> Iterator[Line]:
    """The rows that are not empty. After a cell that never closes, reading goes on at the next full row."""
    mark = re.escape(delimiter)
    cell = re.compile(
        rf' *"(?P<quoted>[^"]*(?:""[^"]*)*)"[ \xa0]*(?:{mark}|\n|\Z)'
        rf'|(?P<bare>(?! *"(?:[^"\n]|"")*(?:\n|\Z))[^{mark}\n]*)(?:{mark}|\n|\Z)'
    )
    position, number, width, lost = 0, 1, 0, False
    while position < len(text):
        start = position
        cells, position = _cells(text, position, delimiter, cell)
        place = f"{name}, line {number}"
        number += text.count("\n", start, position)
        if cells is None:
            if not lost:
                damage.append(f"{place}: a quoted cell is cut off, or its closing quote is missing")
            lost = True
        elif filled(cells) and not (lost and (len(cells) != width or " " in cells[0].strip())):
            width, lost = len(cells), False
            yield Line(place, cells)


def _cells(text: str, position: int, delimiter: str, cell: re.Pattern[str]) -> tuple[list[str] | None, int]:
    """The row at `position`, or None if it is broken, and where the next one starts."""
    end = _line_end(text, position)
    if text.find('"', position, end) < 0:
        return text[position:end].split(delimiter), end + 1
    cells = []
    while found := cell.match(text, position):
        cells.append(found["bare"] if found["quoted"] is None else found["quoted"].replace('""', '"'))
        position = found.end()
        if not found[0].endswith(delimiter):
            return cells, position
    return None, _line_end(text, position) + 1


def _line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end
