"""Which column of a user's table is which field of the record format."""

from __future__ import annotations

import logging
import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import takewhile
from pathlib import Path, PurePosixPath
from string import ascii_lowercase
from typing import Any
from urllib.parse import unquote

from punsuite.errors import InputError
from punsuite.files.cells import split_cell, unstringified
from punsuite.files.json_rows import KEY, VALUE
from punsuite.files.rows import DateText, FileRecord, as_text, column_key
from punsuite.record_format import URL
from punsuite.records import split_id

logger = logging.getLogger(__name__)

IMAGE_COLUMNS = (
    *("image", "image_path", "image_file", "image_name", "image_filename", "img", "img_path"),
    *("file_name", "file", "file_path", "path", "picture", "photo"),
)
ID_COLUMNS = ("subject_id", "id", "puzzle_id", "item_id", "question_id", "sample_id", "image_id", "pid", "qid", "uid")
GOLD_COLUMNS = ("ground_truth", "gold", "gold_answer", "correct_answer", "gt")
IMAGE_SUFFIX = re.compile(r"\.(?:png|jpe?g|jfif|webp|gif|bmp|tiff?|avif)$", re.IGNORECASE)

# Each field of the record format, and the columns that can fill it, best first.
_COLUMNS = {
    "format_version": ("format_version",),
    "subject_id": (*ID_COLUMNS, KEY),
    "image": IMAGE_COLUMNS,
    "prompt": ("prompt", "question"),
    "answers": ("answers", *GOLD_COLUMNS, "answer", "ans", "solution", "target", "phrase", "pun", "label", VALUE),
    "aliases": ("aliases", "alias", "also_accept", "alternatives", "alternative_answers", "accepted_answers"),
    "test_queries": ("test_queries", "hops"),
    "multihop_reasoning": ("multihop_reasoning", "explanation", "explanations", "reasoning", "rationale"),
    "skills": ("skills", "skill"),
    "caption": ("caption",),
    "options": ("options", "choices"),
    "difficulty": ("difficulty",),
    "is_pun": ("is_pun",),
}
PUZZLE_COLUMNS = tuple(name for names in _COLUMNS.values() for name in names)
# The flags that name a column, and the fields that they fill.
FLAGS = {"answer_column": "answers", "puzzle_id_column": "subject_id"}

_OPTIONAL = {*_COLUMNS, "language"} - {"subject_id", "answers"}
_NUMBERED_ALIAS = re.compile(r"(?:alias|answer|alternative)\d+")
_NOT_GOLD = re.compile("model|predict|wrong|incorrect|author|extract|alt|accept|type|id$", re.IGNORECASE)
_ID_KEYS = {column_key(name) for name in ID_COLUMNS}


def puzzle_records(rows: list[FileRecord], source: Path, named: Mapping[str, str] | None = None) -> list[FileRecord]:
    """Rows under the record format's own field names. `named` has the user's columns, by the flags in `FLAGS`."""
    if not rows:
        raise InputError(f"{source} has no puzzles; it needs a header and rows with an image and an answer")
    if named:
        rows = _with_named_columns(rows, named, source)
    rows = _renamed(rows, "answers", _names_an_answer)
    if not any(row.column(*_COLUMNS["answers"], "is_pun") for row in rows):
        lack = f"{source} has no answer column (it has {_header(rows)})"
        if not any(row.column(*_COLUMNS["multihop_reasoning"]) for row in rows):
            raise InputError(f"{lack}; name it with --answer_column, or call it `answer`")
        logger.warning("%s, so only explanations are scored; if it has one, name it with --answer_column", lack)
    rows = _renamed(rows, "image", _holds_an_image)
    _warn_of_commas(rows)
    records = [FileRecord(_record(row), row.place) for row in _without_footer(rows)]
    if not any(record.values.get("subject_id") not in (None, "") for record in records):
        _name_after_images(records, source)
    return records


def _header(rows: list[FileRecord]) -> str:
    return ", ".join(list(rows[0].values)[:12])


def _with_named_columns(rows: list[FileRecord], named: Mapping[str, str], source: Path) -> list[FileRecord]:
    for flag, name in named.items():
        if not any(row.column(name) for row in rows):
            raise InputError(f"{source} has no column `{name}` for --{flag}; it has {_header(rows)}")
    return [replace(row, values=_under_field_names(row, named)) for row in rows]


def _under_field_names(row: FileRecord, named: Mapping[str, str]) -> dict[str, Any]:
    """A column that would have filled the field by its name is kept as `table_NAME`, so that it cannot stand in."""
    values = dict(row.values)
    for flag, name in named.items():
        column, usual = row.column(name), {column_key(each) for each in _COLUMNS[FLAGS[flag]]} - {column_key(KEY)}
        values = {f"table_{key}" if column_key(key) in usual and key != column else key: values[key] for key in values}
        if column is not None and column_key(column) not in usual:
            values["answer" if flag == "answer_column" else "id"] = row.values[column]
            if column not in map(row.column, IMAGE_COLUMNS):
                values.pop(column, None)
    return values


def _renamed(rows: list[FileRecord], field: str, fits: Callable[[str, Any], bool]) -> list[FileRecord]:
    """Where no column has a usual name for `field`, the only one that `fits` serves."""
    names = [name for name, value in rows[0].values.items() if fits(name, value) and name != KEY]
    if len(names) != 1 or any(row.column(*_COLUMNS[field]) for row in rows):
        return rows
    logger.warning("%s: the column `%s` is read as `%s`", rows[0].place, names[0], field.removesuffix("s"))
    spelled = {names[0]: field.removesuffix("s")}
    return [replace(row, values={spelled.get(name, name): cell for name, cell in row.values.items()}) for row in rows]


def _names_an_answer(name: str, value: Any) -> bool:
    return bool(re.search("answer|solution", name, re.IGNORECASE)) and not _NOT_GOLD.search(name)


def _holds_an_image(name: str, value: Any) -> bool:
    return isinstance(value, str) and bool(IMAGE_SUFFIX.search(value.strip())) and column_key(name) not in _ID_KEYS


def _without_footer(rows: list[FileRecord]) -> list[FileRecord]:
    """A note or a total under a table has no answer and names no image."""
    end = len(rows)
    while end > 1 and rows[end - 1].is_cells:
        cells = [cell.strip() for cell in rows[end - 1].values.values() if cell.strip()]
        if rows[end - 1].text(*_COLUMNS["answers"]) or any(map(IMAGE_SUFFIX.search, cells)):
            break
        is_sentence = len(cells) == 1 and " " in cells[0] and " " not in rows[0].text(*ID_COLUMNS)
        if not (is_sentence or column_key(cells[0]) in ("total", "count", "sum")):
            break
        end -= 1
        logger.warning("%s was taken for a note, not a puzzle: %r", rows[end].place, cells[0][:60])
    return rows[:end]


def _record(row: FileRecord) -> dict[str, Any]:
    columns = {field: column for field, names in _COLUMNS.items() if (column := row.column(*names)) is not None}
    numbered = [name for name in row.values if _NUMBERED_ALIAS.fullmatch(column_key(name))]
    lettered = [] if "options" in columns else _lettered_options(row)
    used = (*columns.values(), *numbered, *lettered, KEY)
    record = {name: value for name, value in row.values.items() if name not in used}
    record |= {field: row.values[column] for field, column in columns.items()}
    record = {name: value for name, value in record.items() if name not in _OPTIONAL or not _is_blank(value, row)}
    if isinstance(record.get("answers"), DateText):
        raise InputError(
            f"{row.place}: the spreadsheet turned this answer into the date {record['answers']}; format the column "
            "as text and type it again"
        )
    for field in ("answers", "multihop_reasoning"):
        # "[1]" may be the answer itself; a list of strings or objects is not.
        if isinstance(record.get(field), str) and re.match(r"""\s*(?:\[\s*["'{]|\{\s*["'])""", record[field]):
            record[field] = unstringified(record[field])
    if row.is_cells:
        record = _from_cells({name: _stripped(value) for name, value in record.items() if _stripped(value)})
    if options := {name.strip()[-1]: row.text(name) for name in lettered if _is_filled(row.get(name), row)}:
        record["options"] = options
    if columns.get("subject_id") == KEY and IMAGE_SUFFIX.search(record["subject_id"]):
        record.setdefault("image", record.pop("subject_id"))
    for field in ("test_queries", "options"):
        if field in record:
            record[field] = unstringified(record[field])
    if "options" in record:
        record["options"] = _without_padding(record["options"], row)
    if isinstance(record.get("skills"), str):
        record["skills"] = split_cell(record["skills"], "\n|;,")
    if row.is_cells and column_key(columns.get("answers", "")) == "answers" and "answers" in record:
        record["answers"] = split_cell(record["answers"], "\n|;")
    aliases = split_cell(record.pop("aliases", None), _alias_separators(row)) or []
    aliases = [*(aliases if isinstance(aliases, list) else [aliases]), *map(row.text, numbered)]
    aliases = [alias for alias in aliases if _is_filled(alias, row)]
    if aliases and record.get("answers") not in (None, "", []):
        record["answers"] = _with_aliases(record["answers"], aliases)
    return record


def _is_blank(value: Any, row: FileRecord) -> bool:
    """pandas writes `nan` for an empty cell. It is a word only in a record whose answer it is."""
    return as_text(value) == "nan" and row.text(*_COLUMNS["answers"]).lower() != "nan"


def _is_filled(value: Any, row: FileRecord) -> bool:
    return bool(as_text(value)) and not _is_blank(value, row)


def _without_padding(options: Any, row: FileRecord) -> Any:
    """Options with `nan` after the last one dropped. An earlier one is left empty, which the record format refuses."""
    if isinstance(options, dict):
        return {letter: option for letter, option in options.items() if not _is_blank(option, row)}
    if not isinstance(options, list):
        return options
    options = [None if _is_blank(option, row) else option for option in options]
    while options and options[-1] is None:
        options.pop()
    return options


def _alias_separators(row: FileRecord) -> str:
    """Where the answer has a comma of its own, so may its alias: "ready, set, go" must not accept "go"."""
    return "\n|;" if "," in row.text(*_COLUMNS["answers"]) else "\n|;,"


def _warn_of_commas(rows: list[FileRecord]) -> None:
    cells = [(row, row.get(*_COLUMNS["aliases"])) for row in rows if "," in _alias_separators(row)]
    split = [
        (row, cell) for row, cell in cells if isinstance(cell, str) and re.fullmatch(r"[^\n|;\[,]*,[^\n|;]*", cell)
    ]
    if split:
        logger.warning(
            "%s: %r is read as several aliases (%d such cells); if a comma is part of an alias, end the cell with ';'",
            *(split[0][0].place, split[0][1][:60], len(split)),
        )


def _lettered_options(row: FileRecord) -> list[str]:
    """The columns `A`, `B`, ... or `option_a`, `option_b`, ..."""
    for prefix in ("option_", "choice_", ""):
        names = list(takewhile(bool, (row.column(prefix + letter) or "" for letter in ascii_lowercase)))
        if len(names) > 1:
            return names
    return []


def _stripped(value: Any) -> Any:
    return value.strip() if isinstance(value, str) else value


def _from_cells(record: dict[str, Any]) -> dict[str, Any]:
    if "options" in record:
        record["options"] = split_cell(record["options"], "\n|;,")
    if re.fullmatch(r"\d+\.0", record.get("subject_id", "")):
        record["subject_id"] = record["subject_id"].removesuffix(".0")
    return record


def _with_aliases(answers: Any, aliases: list[Any]) -> list[Any]:
    first, *others = answers if isinstance(answers, list) else [answers]
    if not isinstance(first, dict):
        return [{"value": first, "aliases": aliases}, *others] if as_text(first) else others
    return [first, *others, *aliases]


def image_path(text: str) -> PurePosixPath:
    """The folders and name in a path or a URL."""
    if text.startswith("data:"):
        return PurePosixPath()
    if URL.match(text):
        return PurePosixPath(unquote(re.split("[?#]", text)[0].partition("://")[2]))
    return PurePosixPath(text.replace("\\", "/"))


def _name_after_images(records: list[FileRecord], source: Path) -> None:
    """Ids from file stems. Where different images would become one subject, their whole paths tell them apart."""
    paths = [image_path(record.text("image", "image_url", "img_url", "url")) for record in records]
    if not any(path.name for path in paths):
        raise InputError(
            f"{source} has neither an id nor an image column; name the ids with --puzzle_id_column, "
            "or call a column `id` or `image`"
        )
    stems = {path: IMAGE_SUFFIX.sub("", path.name) for path in paths}
    subjects = Counter(split_id(stem)[0] for stem in stems.values())
    for record, path in zip(records, paths, strict=True):
        record.values["subject_id"] = stems[path] if subjects[split_id(stems[path])[0]] == 1 else str(path)
