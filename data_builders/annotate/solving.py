"""Solve puzzles as a person, into a file of replies."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from punsuite.data_builders.annotate.desk import Card, Form
from punsuite.data_builders.annotate.record_file import Record, RecordFile
from punsuite.errors import InputError
from punsuite.files.rows import as_text
from punsuite.storage import digest

# Scored as no answer, where an item that was left blank is missing.
GIVE_UP = "I don't know."


@dataclass(frozen=True)
class PosedPuzzle:
    """A person cannot meet a picture afresh, so one reply stands for all `ids`, the wordings of one puzzle.

    `card` must not give the answer away, as an id or a file name might. `fingerprint` identifies the puzzle.
    """

    ids: tuple[str, ...]
    card: Card
    fingerprint: str


Question = PosedPuzzle  # the released name


class SolveDesk:
    """The order is shuffled, so that an unfinished sitting is still a fair sample."""

    def __init__(self, questions: Sequence[PosedPuzzle], path: Path, name: str) -> None:
        self.path, self.name = path, name
        self._file = RecordFile(path)
        self._questions = sorted(questions, key=lambda question: digest([name, question.ids[0]]))
        fingerprints = {each: question.fingerprint for question in questions for each in question.ids}
        for record in self._file.records:
            now = fingerprints.get(as_text(record.get("id")))
            if now and record.get("puzzle_digest", now) != now:
                raise InputError(
                    f"{path} answers {record['id']} of another task or puzzle set; choose another --output_path"
                )

    def __len__(self) -> int:
        return len(self._questions)

    def finished(self) -> list[bool]:
        answered = {as_text(record.get("id")) for record in self._file.records if self._is_own(record)}
        return [question.ids[0] in answered for question in self._questions]

    def card(self, index: int) -> Card:
        question = self._questions[index]
        return replace(question.card, key=f"{question.ids[0]} {question.fingerprint}", worker=self.name)

    def form(self, index: int) -> Form:
        record = self._file.find({"id": self._questions[index].ids[0], "model": self.name})
        return {"response": as_text(record.get("response"))}

    def save(self, index: int, form: Form) -> None:
        question, response = self._questions[index], form["response"].strip()
        fields = {"response": response, "puzzle_digest": question.fingerprint} if response else None
        self._file.put_all([{"id": each, "model": self.name} for each in question.ids], fields)

    def notes(self, index: int) -> list[str]:
        return []

    def _is_own(self, record: Record) -> bool:
        return as_text(record.get("model")) == self.name
