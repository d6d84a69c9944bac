"""A file of puzzle records, and the unfinished ones that wait beside it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from punsuite.data_builders.annotate.record_file import FORMAT_VERSION, Record, RecordFile, drafts_beside
from punsuite.data_builders.annotate.wordings import ready_part
from punsuite.files.rows import as_text
from punsuite.record_format import complete_records
from punsuite.records import Puzzle, split_id
from punsuite.storage import digest, write_jsonl


class LabelFile:
    """Only what `punsuite run` accepts is written to the file. A puzzle or hop without an answer waits in a draft.

    A draft has its subject's `records`, the digest of what the file held of them when it was `saved`, and their
    `places`: the lines that they would have if no puzzle were waiting.
    """

    def __init__(self, path: Path) -> None:
        self.main, self._drafts = RecordFile(path), drafts_beside(path)
        self._last_read: tuple[list[Record], list[Record]] = ([], [])
        self._working: dict[str, list[Record]] = {}

    def stored(self) -> dict[str, list[Record]]:
        """The file's records, by subject."""
        return _by_subject(self.main.records)

    def working(self) -> dict[str, list[Record]]:
        """The records with their unfinished parts. A draft is void once someone else edits its puzzle."""
        records, drafts = self.main.records, self._drafts.records
        if (records, drafts) != self._last_read:
            subjects = _by_subject(records)
            valid = [draft for draft in drafts if draft["saved"] == digest(subjects.get(draft["subject"], []))]
            self._working = subjects | {draft["subject"]: draft["records"] for draft in valid}
            self._last_read = (records, drafts)
        return self._working

    def save(self, subject: str, working: list[Record]) -> None:
        """Each record keeps its line."""
        ready, key = ready_part(working), {"subject": subject}
        # The draft is written first and dropped last, so that a crash between the two files loses nothing.
        with self.main.editing() as records:
            lines = self._with_waiting(records)
            places = [at for at, (owner, _) in enumerate(lines) if owner == subject]
            if len(places) != len(working):
                lines = [line for line in lines if line[0] != subject] + [(subject, None)] * len(working)
                places = list(range(len(lines) - len(working), len(lines)))
            if ready != working:
                self._drafts.put(key, {"records": working, "saved": digest(ready), "places": places})
            for place, record in zip_longest(places, ready):
                # An equal record stays the one that was read, and so keeps its text.
                if record != lines[place][1]:
                    lines[place] = (subject, record)
            records[:] = [record for _, record in lines if record]
        if ready == working and self._drafts.find(key):
            self._drafts.put(key, None)

    def _with_waiting(self, records: list[Record]) -> list[tuple[str, Record | None]]:
        """Each line's subject and record, with None in the places of those that wait."""
        lines: list[tuple[str, Record | None]] = [(subject_of(record), record) for record in records]
        in_file = {subject for subject, _ in lines}
        waiting = [draft for draft in self._drafts.records if draft["subject"] not in in_file]
        for place, subject in sorted((place, draft["subject"]) for draft in waiting for place in _places(draft)):
            lines.insert(place, (subject, None))
        return lines


def start_file(path: Path, puzzles: Sequence[Puzzle]) -> None:
    """Write a new file of `puzzles`, of which those without an answer wait beside it."""
    records = complete_records(puzzles, path.absolute().parent)
    waiting = {subject: group for subject, group in _by_subject(records).items() if not ready_part(group)}
    places = {id(record): place for place, record in enumerate(records)}
    if waiting:
        drafts = (
            {"subject": subject, "records": group, "saved": digest([]), "places": [places[id(each)] for each in group]}
            for subject, group in waiting.items()
        )
        write_jsonl(drafts_beside(path).path, ({"format_version": FORMAT_VERSION, **draft} for draft in drafts))
    write_jsonl(path, (record for record in records if subject_of(record) not in waiting))


def subject_of(record: Record) -> str:
    return split_id(as_text(record.get("subject_id")))[0]


def _by_subject(records: list[Record]) -> dict[str, list[Record]]:
    subjects: dict[str, list[Record]] = {}
    for record in records:
        subjects.setdefault(subject_of(record), []).append(record)
    return subjects


def _places(draft: Record) -> Sequence[int]:
    """The first release stored only the first record's `place`."""
    return draft.get("places") or [draft["place"] + offset for offset in range(len(draft["records"]))]
