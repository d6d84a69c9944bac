"""What an importer declares, and what it returns."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from punsuite.errors import InputError
from punsuite.files.tables import read_rows
from punsuite.records import Answer, Puzzle, split_id

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp")
NO_LICENCE = "none stated; ask the authors before you redistribute it"

_NOTE = re.compile(r"\s*\(([^()]*)\)\s*$")
# A slash between digits is a fraction or a date ("24/7"), not a second answer.
_ALTERNATIVES = re.compile(r"(?<!\d)/|/(?!\d)")


class RecordError(Exception):
    """One record of a source cannot be used. The rest can."""


@dataclass
class Reading:
    """The puzzles of a source, and a line for each record that could not be used."""

    benchmark: Benchmark
    root: Path
    puzzles: dict[str, Puzzle] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    _images: dict[str, Path] | None = None

    @contextmanager
    def record(self, place: str) -> Iterator[None]:
        try:
            yield
        except RecordError as error:
            self.problems.append(f"{place}: {error}")

    def add(self, puzzle: Puzzle) -> None:
        if split_id(puzzle.id)[1]:
            # Left alone, this id would read as a prompt variant of another puzzle, and inherit from it.
            puzzle = replace(puzzle, id=f"{puzzle.id}_")
        if puzzle.id in self.puzzles:
            raise RecordError(f"the id {puzzle.id} is used by an earlier record")
        extra = {name: value for name, value in puzzle.extra.items() if value not in (None, "", [])}
        self.puzzles[puzzle.id] = replace(puzzle, extra={**extra, **self.benchmark.provenance})

    def image(self, name: str) -> Path:
        """Where the image `name` is, or should be. Another suffix or letter case will do."""
        if not name.strip(".") or re.search(r"[/\\\0]", name):
            raise RecordError(f"{name!r} is not a plain file name")
        path = self.root / self.benchmark.images / name
        if path.is_file():
            return path
        if self._images is None:
            present = sorted(path.parent.glob("*"))
            self._images = {file.stem.lower(): file for file in present if file.suffix.lower() in IMAGE_SUFFIXES}
        return self._images.get(path.stem.lower(), path)


@dataclass(frozen=True)
class Benchmark:
    """A published set, pinned to one commit of its GitHub repository.

    `labels` are the patterns of its label files; the first is a plain path, by which a clone is recognised. `digest`
    is `labels_digest` at the pinned commit, and `images` the folder of its images.
    """

    name: str
    title: str
    credit: str
    licence: str
    repository: str
    commit: str
    labels: tuple[str, ...]
    images: str
    digest: str
    count: int
    read: Callable[[Reading], None]

    @property
    def url(self) -> str:
        return f"https://github.com/{self.repository}"

    @property
    def variable(self) -> str:
        return f"PUNSUITE_{self.name.upper()}"

    @property
    def provenance(self) -> dict[str, str]:
        return {"benchmark": self.name, "source": self.url, "credit": self.credit, "licence": self.licence}

    def labels_digest(self, root: Path) -> str:
        """SHA-256 over the names and contents of the label files. Git may convert line endings, so they don't count."""
        combined = hashlib.sha256()
        files = {path.relative_to(root).as_posix() for pattern in self.labels for path in root.glob(pattern)}
        for name in sorted(files):
            content = (root / name).read_bytes()
            content = content if name.endswith(".xlsx") else content.replace(b"\r\n", b"\n")
            combined.update(f"{name}\0{hashlib.sha256(content).hexdigest()}\n".encode())
        return combined.hexdigest()

    def is_pinned(self, root: Path) -> bool:
        return self.labels_digest(root) == self.digest


def json_records(root: Path, name: str, columns: Iterable[str] = ()) -> list[tuple[str, Mapping[str, Any]]]:
    """Each record, with its place in the file. `columns` are those of `read_rows`."""
    return [(row.place.removeprefix(f"{root}{os.sep}"), row.values) for row in read_rows(root / name, columns=columns)]


def text_of(record: object, key: str) -> str:
    """The field `key` as text, which must not be empty."""
    value = record.get(key) if isinstance(record, Mapping) else None
    if isinstance(value, bool) or not isinstance(value, (str, int, float)) or not str(value).strip():
        raise RecordError(f"it has no '{key}'")
    return str(value).strip()


def number_of(record: object, key: str) -> str:
    """The field `key` as a whole number's digits, however a spreadsheet has saved it."""
    found = re.fullmatch(r"(\d{1,9})(\.0+)?", text := text_of(record, key))
    if not found:
        raise RecordError(f"'{key}' should be a whole number, not {text!r}")
    return str(int(found[1]))


def answers_from(label: str) -> tuple[tuple[Answer, ...], dict[str, str]]:
    """`A/B` accepts either, and a closing note in brackets is set aside. Also returns the fields that keep both."""
    note = _NOTE.search(label)
    bare = label[: note.start()] if note and note.start() else label
    answers = distinct_answers(_ALTERNATIVES.split(bare))
    if not answers:
        raise RecordError(f"{label!r} holds no answer")
    kept = {} if [label] == [answer.value for answer in answers] else {"source_answer": label}
    return answers, {**kept, **({"answer_note": note[1].strip()} if note and bare != label else {})}


def answer_with_aliases(label: str, forms: Iterable[str]) -> tuple[tuple[Answer, ...], dict[str, str]]:
    """The `forms` of one label as an answer. Also returns the field that keeps a label which they changed."""
    values = [answer.value for answer in distinct_answers(forms)]
    if not values:
        raise RecordError(f"{label!r} holds no answer")
    return (Answer(values[0], tuple(values[1:])),), {} if values == [label] else {"source_answer": label}


def distinct_answers(values: Iterable[str]) -> tuple[Answer, ...]:
    return tuple(Answer(value) for value in dict.fromkeys(" ".join(value.split()) for value in values) if value)


def table_rows(
    root: Path, name: str, required: Sequence[str], optional: Sequence[str] = ()
) -> list[tuple[str, dict[str, str]]]:
    """Each row that is not empty: its place in the file, and the text in the columns asked for."""
    columns = (*required, *optional)
    rows = read_rows(root / name, columns=columns)
    if rows and (lacking := [column for column in required if rows[0].column(column) is None]):
        raise InputError(f"{root / name} has no column '{lacking[0]}'; it needs {', '.join(required)}")
    return [(row.place.removeprefix(f"{root}{os.sep}"), {key: row.text(key) for key in columns}) for row in rows]
