"""Any short field of a puzzle's record, as groups to split scores by."""

from __future__ import annotations

from punsuite.files.rows import as_text, column_key
from punsuite.records import Puzzle

LONGEST_VALUE = 60

_OWN_FIELDS = ("language", "is_pun", "difficulty")


def short_fields(puzzle: Puzzle) -> dict[str, list[str]]:
    """Each field's values. A list counts towards each of its entries."""
    given = {**{name: getattr(puzzle, name, None) for name in _OWN_FIELDS}, **puzzle.extra}
    fields = {name: value if isinstance(value, list | tuple) else [value] for name, value in given.items()}
    return {name: list(map(_text, values)) for name, values in fields.items() if values and all(map(_is_short, values))}


def field_values(puzzle: Puzzle | None, name: str) -> list[str]:
    fields = short_fields(puzzle) if puzzle else {}
    return fields.get(name) or next((each for key, each in fields.items() if column_key(key) == column_key(name)), [])


def _is_short(value: object) -> bool:
    return isinstance(value, str | int | float) and 0 < len(_text(value)) <= LONGEST_VALUE


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else as_text(value)
