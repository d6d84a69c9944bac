"""From lines of cells to records: find the header under any title, and skip what is not data."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from punsuite.errors import InputError
from punsuite.files.rows import FileRecord, Table, column_key

# How many lines that are not empty are searched for the header.
HEAD = 40


class Line(NamedTuple):
    place: str
    cells: list[str]


def filled(cells: Iterable[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def known_names(cells: Iterable[str], known: Collection[str]) -> int:
    return len({key for cell in cells if len(cell) < 100 and (key := column_key(cell)) in known})


def find_header(lines: Sequence[Line], known: Collection[str]) -> int:
    """The line with the most `known` column keys; without two of them, the first line of the usual width."""
    head = lines[:HEAD]
    names = [known_names(line.cells, known) for line in head]
    widths = [filled(line.cells) for line in head]
    usual = Counter(width for width in widths if width > 1).most_common(1) or [(1, 0)]
    if max(names) > 1:
        return max(range(len(head)), key=lambda index: (names[index], widths[index] == usual[0][0], -index))
    # A header may leave the cell above an index column empty.
    least = max(usual[0][0] - 1, min(usual[0][0], 2))
    first = next(index for index, width in enumerate(widths) if width >= least)
    return next((index for index in range(first, min(first + 3, len(head))) if names[index]), first)


def to_table(lines: Sequence[Line], known: Collection[str], *, spill_is_damage: bool) -> Table:
    """`lines` are not empty. With `spill_is_damage`, a cell past the header shows a delimiter that lacks its quotes."""
    table = Table()
    if not lines:
        return table
    start = find_header(lines, known)
    titles = [line.cells for line in lines[:start]]
    header = _names(lines[start], known)
    spelled = _spelling(lines[start].cells)
    for line in lines[start + 1 :]:
        if _is_header(line.cells, spelled, known):
            header = _names(line, known)
        elif line.cells in titles:
            continue
        elif spill_is_damage and filled(line.cells[len(header) :]):
            table.damage.append(
                f"{line.place}: {len(line.cells)} cells under a header of {len(header)}; "
                "put quotes round a cell that contains the delimiter"
            )
        else:
            cells = line.cells + [""] * (len(header) - len(line.cells))
            values = {name: cell for name, cell in zip(header, cells, strict=False) if name.strip() or cell.strip()}
            table.rows.append(FileRecord(_named(values), line.place, is_cells=True))
    return table


def _named(values: dict[str, str]) -> dict[str, str]:
    if all(name.strip() for name in values):
        return values
    return {name.strip() or f"column {len(name)}": cell for name, cell in values.items()}


def _spelling(cells: Iterable[str]) -> set[str]:
    return {column_key(cell) for cell in cells if cell.strip()}


def _is_header(cells: list[str], spelled: set[str], known: Collection[str]) -> bool:
    """Concatenated files repeat the header, perhaps with other columns or in another order."""
    if any(len(cell) > 100 for cell in cells):
        return False
    keys = _spelling(cells)
    return keys == spelled or len(keys.intersection(spelled).intersection(known)) > 1


def _names(line: Line, known: Collection[str]) -> list[str]:
    """A column with no name is given as many spaces as its number, which `_named` spells out where it has a value."""
    names = []
    seen: Counter[str] = Counter()
    for number, cell in enumerate(line.cells, 1):
        name = " ".join(cell.replace("\ufeff", "").replace("\u200b", "").split())
        key = column_key(name) or name
        seen[key] += 1
        if name and seen[key] > 1:
            if key in known:
                raise InputError(f"{line.place}: two columns are named '{name}'; rename or remove one")
            name = f"{name} ({seen[key]})"
        names.append(name or " " * number)
    return names
