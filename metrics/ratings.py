"""Ratings of replies, from people's tables or from the scores in a run folder."""

from __future__ import annotations

import logging
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from punsuite.errors import InputError
from punsuite.files.rows import FileRecord, as_text, column_key, listed
from punsuite.files.tables import read_rows
from punsuite.metrics.readability import FORMULAS
from punsuite.metrics.rubric import CRITERIA, LEVELS, Criteria, level_value
from punsuite.records import split_id
from punsuite.results import Sample
from punsuite.run_folder import SAMPLES, SUMMARY, read_samples, read_summary

logger = logging.getLogger(__name__)

FORMAT_VERSION = "1"

_ID = ("id", "subject_id", "item_id", "puzzle_id", "question_id", "question_no", "question_number", "pid", "item")
_MODEL = ("model", "model_name")
_RATER = ("rater", "annotator")
_NOT_RATINGS = frozenset(map(column_key, (*_ID, *_MODEL, *_RATER, "format_version")))
_STEMS = {"logic": "logic", "correctness": "correct", "readability": "readab"}
# Help the reader to find the header below title rows.
_HINTS = (*_ID, *_MODEL, *_RATER, *CRITERIA, "logical correctness", "mathematical correctness", "comments")
# The draws of one picture are one subject. An id that is only "#3" is a question's number.
_DRAW = re.compile(r"(?<=\w)#\d+$")
_NO_RATING = ("", "n/a", "na", "nan", "-")


@dataclass(frozen=True)
class Rating:
    """What one rater or run says of one reply. `id`, `model` and `rater` are empty where the source has none.

    `values` holds the cells that are not blank. With the three criteria, `criteria` holds them too.
    """

    id: str
    subject: str
    model: str
    rater: str
    place: str
    values: Mapping[str, float | str]
    criteria: Criteria | None = None


class Ratings(NamedTuple):
    path: Path
    rows: list[Rating]
    is_run: bool

    @property
    def is_rubric(self) -> bool:
        return any(row.criteria for row in self.rows)


def read_ratings(path: Path, columns: Iterable[str] = ()) -> Ratings:
    """A table in any supported format, or the folder of one run. `columns` are other names to expect in a table."""
    if path.is_dir() or (path.name in (SAMPLES, SUMMARY) and path.with_name(SUMMARY).exists()):
        return Ratings(path, list(_run_ratings(_run_folder(path))), is_run=True)
    table = read_rows(path, columns=(*_HINTS, *columns))
    criteria = _criteria_columns(path, list(dict.fromkeys(name for row in table for name in row.values)))
    rows, problems = [], []
    for row in table:
        try:
            rows.append(_table_rating(row, criteria))
        except InputError as error:
            problems.append(f"{row.place}: {error}")
    if problems:
        raise InputError(f"{path} has ratings that cannot be read:{listed(problems)}")
    return Ratings(path, without_repeats(rows), is_run=False)


def without_repeats(rows: Iterable[Rating]) -> list[Rating]:
    """One row for each rater's view of each reply. Rows that repeat it must agree."""
    kept: dict[tuple[str, str, str], Rating] = {}
    for row in rows:
        first = kept.setdefault((row.model, row.rater, row.id or row.place), row)
        if (first.criteria or first.values) != (row.criteria or row.values):
            raise InputError(
                f"{row.place} rates '{row.id}' again, and differs from {first.place}; keep one of them, "
                "or add a `rater` or `model` column that tells them apart"
            )
    return list(kept.values())


def mean_criteria(rows: Sequence[Rating]) -> Criteria:
    return Criteria(*map(fmean, zip(*(row.criteria for row in rows if row.criteria), strict=True)))


def _criteria_columns(path: Path, names: Sequence[str]) -> dict[str, str]:
    """The file's name for each criterion, as in `Logical Correctness (Low/Medium/High)`; nothing unless it has all."""
    keys = {name: column_key(name) for name in names}
    matches = {}
    for criterion, stem in _STEMS.items():
        near = [name for name, key in keys.items() if stem in key and (stem == "logic" or "logic" not in key)]
        rated = [name for name in near if not any(word in keys[name] for word in ("comment", "note", "answer"))]
        matches[criterion] = [name for name in near if keys[name] == criterion] or rated or near
    if not all(matches.values()):
        return {}
    for criterion, found in matches.items():
        if len({keys[name] for name in found}) > 1:
            raise InputError(f"{path}: {' and '.join(map(repr, found))} could be {criterion}; name one `{criterion}`")
    return {criterion: found[0] for criterion, found in matches.items()}


def _table_rating(row: FileRecord, columns: Mapping[str, str]) -> Rating:
    if row.text("format_version") not in ("", FORMAT_VERSION):
        raise InputError(f"format version {row.text('format_version')} is not one that this release reads")
    cells = {name: as_text(value) for name, value in row.values.items() if column_key(name) not in _NOT_RATINGS}
    values: dict[str, float | str] = {
        column_key(name): text.casefold() if (number := level_value(text)) is None else number
        for name, text in cells.items()
        if text.casefold() not in _NO_RATING
    }
    criteria = _criteria({criterion: row.text(name) for criterion, name in columns.items()})
    identifier = row.text(*_ID)
    if criteria and row.column(*_ID) and not identifier:
        raise InputError("the ratings have no id; give one, or remove the row if it is a total")
    values |= criteria._asdict() if criteria else {}
    subject = split_id(_DRAW.sub("", identifier))[0]
    return Rating(identifier, subject, row.text(*_MODEL), row.text(*_RATER), row.place, values, criteria)


def _criteria(cells: Mapping[str, str]) -> Criteria | None:
    if all(text.casefold() in _NO_RATING for text in cells.values()):
        return None
    ratings = {}
    for criterion, text in cells.items():
        levels = LEVELS[criterion]
        word = unicodedata.normalize("NFKC", text).casefold().rstrip(".")
        rating = levels.get(word) if word.isalpha() else level_value(word)
        if rating is None or rating not in levels.values():
            numbers = ", ".join(f"{number:g}" for number in dict.fromkeys(levels.values()))
            skip = "" if text else ", or leave all three blank to skip the item"
            raise InputError(f"{criterion} is {text[:40]!r}; write one of {', '.join(levels)}, {numbers}{skip}")
        ratings[criterion] = rating
    return Criteria(**ratings)


def _run_folder(path: Path) -> Path:
    if not path.is_dir():
        return path.parent
    folders = sorted(summary.parent for summary in path.rglob(SUMMARY))
    if not folders:
        raise InputError(f"{path} holds no run ({SUMMARY}); name a run's folder or a ratings file")
    if len(folders) > 1:
        raise InputError(f"{path} holds several runs; name one of these:{listed([str(each) for each in folders])}")
    return folders[0]


def _run_ratings(folder: Path) -> Iterator[Rating]:
    summary = read_summary(folder)
    if not summary.complete:
        logger.warning("%s is incomplete: its unscored items are left out", folder)
    for sample in read_samples(folder):
        found = [sample.scores[key] for key in (f"rubric_{name}" for name in CRITERIA) if key in sample.scores]
        criteria = Criteria(*found) if len(found) == len(CRITERIA) else None
        values = _sample_values(sample) | (criteria._asdict() if criteria else {})
        yield Rating(sample.id, sample.subject, summary.model, "", f"{folder}, {sample.id}", values, criteria)


def _sample_values(sample: Sample) -> dict[str, float | str]:
    formulas = {name: sample.details[name] for name in FORMULAS if name in sample.details}
    return {**sample.scores, **formulas, **({"outcome": sample.outcome} if sample.outcome else {})}
