"""The records of a file, whatever its format."""

from __future__ import annotations

import unicodedata
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

_INVISIBLE = "\0\u200b\u200e\u200f\u2060\ufeff"


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """A column's name without case, spaces or punctuation: `Image Path` and `image_path` are the same column."""
    return "".join(char for char in unicodedata.normalize("NFKC", name).casefold() if char.isalnum())


class DateText(str):
    """A workbook cell that holds a date, which is often not what was typed: `1/2` becomes 2 January."""


@dataclass(frozen=True)
class FileRecord:
    """One record. `place` says where it is, such as `answers.csv, line 4`.

    From a table, every value is text, an empty cell is "", and `is_cells` is true. From JSON, values keep their types.
    """

    values: dict[str, Any]
    place: str
    is_cells: bool = False

    @cached_property
    def _names(self) -> dict[str, str]:
        return {column_key(name): name for name in reversed(self.values)}

    def column(self, *names: str) -> str | None:
        """The file's own spelling of the first of `names` that this row has."""
        for name in names:
            if name in self.values:
                return name
            if (key := column_key(name)) and key in self._names:
                return self._names[key]
        return None

    def get(self, *names: str) -> Any:
        """The value of the first of `names` that this row has, or None."""
        column = self.column(*names)
        return None if column is None else self.values[column]

    def text(self, *names: str) -> str:
        """`get` as stripped text; "" for none."""
        return as_text(self.get(*names))


Row = FileRecord  # the released name


@dataclass
class Table:
    """Every whole record of a file. Each entry of `damage` says where something else was found, and what."""

    rows: list[FileRecord] = field(default_factory=list)
    damage: list[str] = field(default_factory=list)


def as_text(value: Any) -> str:
    """A scalar as stripped text. A whole number has no `.0`."""
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).strip().strip(_INVISIBLE).strip()


def listed(problems: list[str], most: int = 10) -> str:
    """The first problems, one to a line, and a count of the others."""
    more = [f"and {len(problems) - most} more"] if len(problems) > most else []
    return "".join(f"\n  {line}" for line in [*problems[:most], *more])
