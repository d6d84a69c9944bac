"""Label a folder of images, into a file of puzzle records."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from punsuite.data_builders.annotate.desk import Card, Form
from punsuite.data_builders.annotate.label_form import canonical, complete_part, form_of, with_form
from punsuite.data_builders.annotate.record_file import Record, RecordFile, drafts_beside
from punsuite.data_builders.validate import check_set
from punsuite.errors import InputError
from punsuite.files.puzzle_columns import IMAGE_SUFFIX
from punsuite.files.puzzles import load_puzzles
from punsuite.files.rows import as_text
from punsuite.record_format import puzzles_from_records
from punsuite.records import Puzzle, PuzzleSet, split_id
from punsuite.storage import digest


class LabelDesk:
    """One item for each subject of the file and each other image in the folder.

    The file holds only what `punsuite run` accepts. A puzzle or hop without an answer waits among the drafts.
    """

    def __init__(self, folder: Path, path: Path) -> None:
        self.path = path.absolute()
        self._file, self._drafts = RecordFile(self.path), drafts_beside(self.path)
        puzzles = self._stored_puzzles()
        known = {puzzle.subject: puzzle.image for puzzle in reversed(puzzles)}
        known = {puzzle.subject: known[puzzle.subject] for puzzle in puzzles}
        for draft in self._drafts.records:
            image = draft["records"][0].get("image")
            known.setdefault(draft["subject"], self.path.parent / image if image else None)
        self._images = _with_new_images(known, _images_in(folder))
        if not self._images:
            raise InputError(f"{folder} has no images (PNG, JPEG, WebP, GIF, BMP, TIFF or AVIF); name another folder")
        self._subjects = sorted(self._images, key=lambda subject: (str(self._images[subject]), subject))
        self.skills = sorted({skill for puzzle in puzzles for skill in puzzle.skills})
        drafted = [len(draft["records"][0].get("test_queries", ())) for draft in self._drafts.records]
        self.most_hops = max([*drafted, *(len(puzzle.hops) for puzzle in puzzles)], default=0)

    def __len__(self) -> int:
        return len(self._subjects)

    def finished(self) -> list[bool]:
        stored = set(map(_subject_of, self._file.records))
        return [subject in stored for subject in self._subjects]

    def card(self, index: int) -> Card:
        subject = self._subjects[index]
        image = self._images[subject]
        return Card(image, (("Puzzle", f"{subject} ({image.name})" if image else subject),))

    def form(self, index: int) -> Form:
        return form_of(self._working(self._subjects[index])[0])

    def save(self, index: int, form: Form) -> None:
        subject = self._subjects[index]
        # The draft is written first and dropped last, so that a crash between the two files loses nothing.
        with self._file.editing() as records:
            old = self._working(subject)
            first = with_form(old[0], form)
            working = [first, *(_following(variant, old[0], first) for variant in old[1:])]
            ready = _ready(working)
            places = [at for at, record in enumerate(records) if _subject_of(record) == subject]
            place = places[0] if places else self._drafts.find({"subject": subject}).get("place", len(records))
            if ready != working:
                self._drafts.put({"subject": subject}, {"records": working, "saved": digest(ready), "place": place})
            for at in reversed(places):
                del records[at]
            records[place:place] = ready
        if ready == working and self._drafts.find({"subject": subject}):
            self._drafts.put({"subject": subject}, None)

    def notes(self, index: int) -> list[str]:
        working = self._working(self._subjects[index])
        form = form_of(working[0])
        if not (ready := _ready(working)):
            return ["It needs an answer to join the set."]
        waiting = [number for number, hop in enumerate(form["hops"], 1) if not hop["answer"].partition("|")[0].strip()]
        rows = {hop["id"]: number for number, hop in enumerate(form["hops"], 1)}
        numbered = partial(_numbered_by_row, rows)
        findings = check_set(PuzzleSet("", "", tuple(map(numbered, self._puzzles(ready)))), images=False)
        return [
            *(f"Hop {number} needs an answer to join the set." for number in waiting),
            *(f.message for f in findings),
        ]

    def _puzzles(self, records: list[Record]) -> tuple[Puzzle, ...]:
        return puzzles_from_records(records, self.path.parent, str(self.path))

    def _stored_puzzles(self) -> tuple[Puzzle, ...]:
        if not (records := self._file.records):
            return ()
        loaded = load_puzzles(self.path).puzzles
        try:
            if self._puzzles(records) == loaded:
                return loaded
        except InputError:
            pass
        raise InputError(
            f"{self.path} has field names of its own, so it cannot be edited in place; "
            f"label a copy with --data {self.path} --output_path NEW.jsonl"
        )

    def _working(self, subject: str) -> list[Record]:
        """The subject's records with any unfinished parts. A draft is void once someone else edits the puzzle."""
        stored = [record for record in self._file.records if _subject_of(record) == subject]
        draft = self._drafts.find({"subject": subject})
        if draft and draft["saved"] == digest(stored):
            return draft["records"]
        if stored:
            return [canonical(stored[0], self._puzzles(stored)[0]), *stored[1:]]
        image = self._images[subject]
        relative = (
            Path(os.path.relpath(image.parent.resolve(), self.path.parent.resolve()), image.name) if image else None
        )
        return [{"subject_id": subject, **({"image": relative.as_posix()} if relative else {})}]


def _subject_of(record: Record) -> str:
    return split_id(as_text(record.get("subject_id")))[0]


def _numbered_by_row(rows: dict[int | str, int], puzzle: Puzzle) -> Puzzle:
    """A hop keeps its id when it moves, but messages should use the number that the page shows."""
    hops = (
        replace(
            hop, hop_id=rows.get(hop.hop_id, hop.hop_id), depends_on=tuple(rows.get(n, n) for n in hop.depends_on or ())
        )
        for hop in puzzle.hops
    )
    return replace(puzzle, hops=tuple(hops))


def _ready(working: list[Record]) -> list[Record]:
    first = complete_part(working[0])
    return [first, *(_following(variant, working[0], first) for variant in working[1:])] if first else []


def _following(variant: Record, old: Record, new: Record) -> Record:
    """A prompt variant that repeats a field of its subject's first record follows a change to it."""
    repeated = [name for name in old if name != "subject_id" and name in variant and variant[name] == old[name]]
    return {
        name: new[name] if name in repeated else value
        for name, value in variant.items()
        if name in new or name not in repeated
    }


def _images_in(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder; name the folder that holds the images")
    found = (path for path in folder.rglob("*") if IMAGE_SUFFIX.search(path.name) and path.is_file())
    visible = (path for path in found if not any(part.startswith(".") for part in path.relative_to(folder).parts))
    return sorted(path.absolute() for path in visible)


def _with_new_images(known: dict[str, Path | None], images: Iterable[Path]) -> dict[str, Path | None]:
    """New subjects are named after their files' stems, unless that name is shared or looks like a prompt variant."""
    labelled = {image.resolve() for image in known.values() if image}
    new = [image for image in images if image.resolve() not in labelled]
    stems = Counter(image.stem for image in new)
    subjects = dict(known)
    for image in new:
        names = [image.name, f"{image.parent.name}/{image.name}", f"{image.name}-{digest(str(image), 6)}"]
        if stems[image.stem] == 1 and not split_id(image.stem.strip())[1]:
            names.insert(0, image.stem)
        subjects[next(name.strip() for name in names if name.strip() and name.strip() not in subjects)] = image
    return subjects
