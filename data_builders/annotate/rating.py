"""Rate replies on the rubric, without knowing whose they are."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from punsuite.data_builders.annotate.desk import Card, Form
from punsuite.data_builders.annotate.record_file import Record, RecordFile, drafts_beside
from punsuite.errors import InputError
from punsuite.files.rows import as_text
from punsuite.storage import digest

# The levels of `punsuite.metrics.rubric`, which this layer does not import. A test keeps the two alike.
_GRADES = {"low": 0, "medium": 0.5, "high": 1}
LEVELS: dict[str, dict[str, float]] = {
    "logic": _GRADES,
    "correctness": {"incorrect": 0, "correct": 1},
    "readability": _GRADES,
}


@dataclass(frozen=True)
class RatedReply:
    """`card` must not name the model, or show a scorer's verdict."""

    model: str
    task: str
    id: str
    response: str
    card: Card

    @property
    def fingerprint(self) -> str:
        return f"r{digest([self.task, self.response])}"


class RateDesk:
    """The order is shuffled, differently for each rater and the same each time."""

    def __init__(self, replies: Sequence[RatedReply], path: Path, rater: str) -> None:
        self.path, self.rater = path, rater
        self._file, self._drafts = RecordFile(path), drafts_beside(path)
        self._replies = sorted(replies, key=lambda reply: digest([rater, reply.model, reply.id]))
        fingerprints = {(reply.model, reply.id): reply.fingerprint for reply in replies}
        for record in self._file.records:
            now = fingerprints.get(_reply_key(record))
            if now and record.get("reply_digest", now) != now:
                raise InputError(
                    f"{path} rates a different reply to {record['id']}, from an earlier run or another task; "
                    "choose another --output_path"
                )

    def __len__(self) -> int:
        return len(self._replies)

    def finished(self) -> list[bool]:
        own = (record for record in self._file.records if as_text(record.get("rater")) == self.rater)
        rated = {_reply_key(record) for record in own if record.get("logic") not in (None, "")}
        return [(reply.model, reply.id) in rated for reply in self._replies]

    def card(self, index: int) -> Card:
        reply = self._replies[index]
        return replace(reply.card, key=f"{reply.model} {reply.id} {reply.fingerprint}", worker=self.rater)

    def form(self, index: int) -> Form:
        record = self._file.find(self._key(index)) or self._draft(index)
        return {**{name: _level(name, record.get(name)) for name in LEVELS}, "comment": record.get("comment") or ""}

    def save(self, index: int, form: Form) -> None:
        reply, key = self._replies[index], self._key(index)
        ratings = {name: levels.get(form[name]) for name, levels in LEVELS.items()}
        fields = {"task": reply.task, **ratings, "comment": form["comment"].strip(), "reply_digest": reply.fingerprint}
        fields = {**self._draft(index), **self._file.find(key), **fields}
        # `punsuite rubric` refuses a reply that is rated on only some criteria.
        home, other = (self._drafts, self._file) if None in ratings.values() else (self._file, self._drafts)
        home.put(key, fields)
        if other.find(key):
            other.put(key, None)

    def notes(self, index: int) -> list[str]:
        form = self.form(index)
        unrated = [name for name in LEVELS if form[name] is None]
        return [f"Still to rate: {', '.join(unrated)}."] if unrated else []

    def _key(self, index: int) -> Record:
        return {"id": self._replies[index].id, "model": self._replies[index].model, "rater": self.rater}

    def _draft(self, index: int) -> Record:
        return self._drafts.find({**self._key(index), "reply_digest": self._replies[index].fingerprint})


def _reply_key(record: Record) -> tuple[str, str]:
    return as_text(record.get("model")), as_text(record.get("id"))


def _level(criterion: str, stored: object) -> str | None:
    text = as_text(stored).lower()
    return next((word for word, value in LEVELS[criterion].items() if text in (word, as_text(value))), None)
