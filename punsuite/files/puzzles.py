"""A user's puzzle set, from the record format or from any table of images and answers."""

from __future__ import annotations

import logging
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

from punsuite.errors import InputError
from punsuite.files.puzzle_columns import FLAGS, PUZZLE_COLUMNS, puzzle_records
from punsuite.files.rows import listed
from punsuite.files.tables import recover_rows, split_sheet, tables_in
from punsuite.languages import ENGLISH
from punsuite.record_format import check_records
from punsuite.records import Puzzle, PuzzleSet

logger = logging.getLogger(__name__)

_GENERIC_NAMES = {"puzzles", "data", "dataset", "metadata", "answers", "labels", "annotations", "test", "index"}
_ACCENTED = re.compile("[À-ÖØ-öø-ž]")
_NAMED_COLUMNS = re.compile(rf"(.+)\?((?:{'|'.join(FLAGS)})=[^?]*)", re.DOTALL)


def with_columns(source: str | None, **columns: str | None) -> str | None:
    """`source` with the columns that the user named: `table.csv?answer_column=idiom`.

    As part of the source they are stored with a run, so that its set can be opened again.
    """
    named = {flag: name for flag, name in columns.items() if name}
    if not named:
        return source
    path, earlier = split_columns(source or "")
    if not path or not split_sheet(path)[0].exists():
        found = f"{path} does not exist" if path else "none is given"
        raise InputError(f"--{next(iter(named))} names a column of your own table, but {found}; give it with --data")
    return _joined(path, {**earlier, **named})


def split_columns(source: Path | str) -> tuple[str, dict[str, str]]:
    """The path in a `source` from `with_columns`, and its columns."""
    found = _NAMED_COLUMNS.fullmatch(str(source))
    if not found:
        return str(source), {}
    return found[1], {flag: name for flag, name in parse_qsl(found[2]) if flag in FLAGS}


def _joined(path: Path | str, named: Mapping[str, str]) -> str:
    return f"{path}?{urlencode(sorted(named.items()))}" if named else str(path)


def load_puzzles(path: Path | str, *, unlabelled: bool = False) -> PuzzleSet:
    """Read a file, or a folder's `puzzles.jsonl` or only table. Any fault is an error, and no image is opened.

    With `unlabelled`, a puzzle that still lacks its answer is no fault.
    """
    puzzles, faults = check_puzzles(path, unlabelled=unlabelled)
    if faults:
        raise InputError(
            faults[0] if len(faults) == 1 else f"{puzzles.source} has {len(faults)} faults:{listed(faults)}"
        )
    return puzzles


def check_puzzles(path: Path | str, *, unlabelled: bool = False) -> tuple[PuzzleSet, list[str]]:
    """The valid records of a set, and a message for each other part of it."""
    path, named = split_columns(path)
    source = _puzzle_file(path)
    file, sheet = split_sheet(source)
    puzzles, faults = _read(source, file.parent, named, unlabelled)
    _warn_of_doubtful_languages(puzzles, source)
    beside = file.with_name("examples.jsonl")
    has_examples = file.name == "puzzles.jsonl" and beside.is_file() and beside.stat().st_size > 0
    examples, more_faults = _read(beside, file.parent, {}) if has_examples else ((), [])
    stem = Path(file.name.removesuffix(".gz")).stem
    name = (file.parent.name or stem) if stem.lower() in _GENERIC_NAMES else stem
    name = f"{name}-{sheet}" if sheet else name
    return PuzzleSet(name, _joined(source, named), puzzles, examples), faults + more_faults


def _read(
    source: Path, base: Path, named: Mapping[str, str], unlabelled: bool = False
) -> tuple[tuple[Puzzle, ...], list[str]]:
    table = recover_rows(source, columns=(*PUZZLE_COLUMNS, *named.values()))
    if table.damage and not table.rows:
        return (), table.damage
    puzzles, faults = check_records(puzzle_records(table.rows, source, named), base, str(source), unlabelled=unlabelled)
    return puzzles, table.damage + faults


def _warn_of_doubtful_languages(puzzles: Sequence[Puzzle], source: Path) -> None:
    """Each record is guessed alone, and many a Persian word could be Arabic, or a Spanish one English."""
    guessed = [puzzle for puzzle in puzzles if not puzzle.extra.get("language")]
    counts = Counter(puzzle.language for puzzle in guessed)
    accented = sum(puzzle.language == ENGLISH and bool(_ACCENTED.search(puzzle.answer)) for puzzle in guessed)
    if len(counts) > 1 or accented > max(1, len(guessed) / 20):
        logger.warning(
            "%s: records with no `language` are asked and scored in a guessed one (%s); if wrong, add the field",
            *(source, ", ".join(f"{count} {code}" for code, count in counts.most_common())),
        )


def _puzzle_file(path: Path | str) -> Path:
    """The absolute path of the file that `path` means."""
    given = Path(path).expanduser()
    # The file itself is not resolved: the images of a linked file lie beside the link.
    if ".." in given.parts:
        given = given.resolve() if given.is_dir() else given.parent.resolve() / given.name
    given = given.absolute()
    if not given.is_dir():
        return given
    if (given / "puzzles.jsonl").is_file():
        return given / "puzzles.jsonl"
    tables = tables_in(given)
    if len(tables) != 1:
        found = f"several tables ({', '.join(table.name for table in tables[:6])})" if tables else "no table"
        raise InputError(f"{given} has no puzzles.jsonl, and {found}; name the file that lists the images and answers")
    return tables[0]
