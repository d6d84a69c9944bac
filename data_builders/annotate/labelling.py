"""Label a folder of images, into a file of puzzle records."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from punsuite.data_builders.annotate.desk import Card, Form
from punsuite.data_builders.annotate.label_file import LabelFile
from punsuite.data_builders.annotate.label_form import drafted_parts, form_of, is_labelled, needs_review
from punsuite.data_builders.annotate.record_file import Record
from punsuite.data_builders.annotate.wordings import edited, main_record, own_fields, ready_part
from punsuite.data_builders.validate import check_set
from punsuite.errors import InputError
from punsuite.files.puzzle_columns import IMAGE_SUFFIX
from punsuite.files.puzzles import load_puzzles
from punsuite.files.rows import as_text
from punsuite.record_format import check_records
from punsuite.records import Puzzle, PuzzleSet, split_id
from punsuite.storage import digest


class LabelDesk:
    """One item for each subject of the file and each other image in the folder."""

    def __init__(self, folder: Path, path: Path) -> None:
        self.path = path.absolute()
        self._file = LabelFile(self.path)
        self._check_field_names()
        mains = {subject: main_record(records) for subject, records in self._file.working().items()}
        known = {subject: self._image_of(record) for subject, record in mains.items()}
        self._images = _with_new_images(known, _images_in(folder))
        if not self._images:
            raise InputError(f"{folder} has no images (PNG, JPEG, WebP, GIF, BMP, TIFF or AVIF); name another folder")
        self._subjects = sorted(self._images, key=lambda name: _counting(f"{self._images[name] or ''} {name}"))
        forms = [form_of(record) for record in mains.values()]
        self.skills = sorted({skill for form in forms for skill in form["skills"]})
        self.most_hops = max((len(form["hops"]) for form in forms), default=0)
        # For each subject, its records before this sitting's edits and after the last one.
        self._edits: dict[str, tuple[list[Record], list[Record]]] = {}

    def __len__(self) -> int:
        return len(self._subjects)

    def finished(self) -> list[bool]:
        stored = self._file.stored()
        return [subject in stored and _is_finished(stored[subject]) for subject in self._subjects]

    def card(self, index: int) -> Card:
        subject = self._subjects[index]
        image, records = self._images[subject], self._working(subject)
        main = main_record(records)
        questions = dict.fromkeys(as_text(record.get("prompt")) for record in records)
        texts = {
            "Puzzle": f"{subject} ({image.name})" if image else subject,
            f"Drafted by {as_text(main.get('drafted_by')) or 'a model'}": ", ".join(drafted_parts(main)),
            "Question": "\n".join(filter(None, questions)),
        }
        return Card(image, tuple((name, text) for name, text in texts.items() if text), key=subject)

    def form(self, index: int) -> Form:
        return form_of(main_record(self._working(self._subjects[index])))

    def is_drafted(self) -> bool:
        """Whether a model wrote a part of any puzzle."""
        return any(map(drafted_parts, self._file.main.records))

    def save(self, index: int, form: Form) -> None:
        """Each keystroke is applied to the records as they were found.

        Otherwise a wording with an answer of its own would be carried along once the typed text passed through it.
        """
        subject = self._subjects[index]
        now = self._working(subject)
        found, last = self._edits.get(subject, (now, now))
        found = found if last == now else now
        working = edited(found, form)
        self._file.save(subject, working)
        # A hop that is added later may get the id of a removed one, and must not get its other fields.
        hop_counts = [len(form_of(main_record(records))["hops"]) for records in (now, working)]
        self._edits[subject] = (working if hop_counts[1] < hop_counts[0] else found, working)

    def notes(self, index: int) -> list[str]:
        working = self._working(self._subjects[index])
        return list(self._notes(working))

    def _notes(self, working: list[Record]) -> Iterator[str]:
        main, ready = main_record(working), ready_part(working)
        form = form_of(main)
        if not ready:
            yield "It needs an answer to join the set."
        elif not form["answer"] and not form["no_pun"]:
            yield "It has no answer, so only its explanation is scored."
        if needs_review(main):
            yield "Check the model's draft, and then tick Reviewed."
        for name, fields in own_fields(working):
            yield f"{name} has its own {' and '.join(fields)}, which only an edit of the file changes."
        if not ready:
            return
        for number, hop in enumerate(form["hops"], 1):
            if not hop["answer"].partition("|")[0].strip():
                yield f"Hop {number} needs an answer to join the set."
        rows = {hop["id"]: number for number, hop in enumerate(form["hops"], 1)}
        puzzles, problems = self._puzzles(ready)
        yield from problems
        numbered = tuple(_numbered_by_row(rows, puzzle) for puzzle in puzzles)
        yield from (fault.message for fault in check_set(PuzzleSet("", "", numbered), images=False))

    def _puzzles(self, records: list[Record]) -> tuple[tuple[Puzzle, ...], list[str]]:
        return check_records(records, self.path.parent, str(self.path), unlabelled=True)

    def _image_of(self, record: Record) -> Path | None:
        """Only the picture is read, as the rest of the record may be unfinished."""
        puzzles, _ = self._puzzles([{name: record.get(name) for name in ("subject_id", "image")}])
        return puzzles[0].image if puzzles else None

    def _check_field_names(self) -> None:
        if not (records := self._file.main.records):
            return
        if load_puzzles(self.path, unlabelled=True).puzzles != self._puzzles(records)[0]:
            raise InputError(
                f"{self.path} has field names of its own, so it cannot be edited in place; "
                f"label a copy with --data {self.path} --output_path NEW.jsonl"
            )

    def _working(self, subject: str) -> list[Record]:
        if records := self._file.working().get(subject):
            return records
        image = self._images[subject]
        relative = (
            Path(os.path.relpath(image.parent.resolve(), self.path.parent.resolve()), image.name) if image else None
        )
        return [{"subject_id": subject, **({"image": relative.as_posix()} if relative else {})}]


def _is_finished(records: list[Record]) -> bool:
    main = main_record(records)
    return is_labelled(main) and not needs_review(main)


def _counting(name: str) -> list[str | int]:
    """A key that sorts as people count: 1, 2, 10."""
    return [int(part) if at % 2 else part for at, part in enumerate(re.split(r"(\d{1,100})", name.casefold()))]


def _numbered_by_row(rows: dict[int | str, int], puzzle: Puzzle) -> Puzzle:
    """A hop keeps its id when it moves, but messages should use the number that the page shows."""
    hops = (
        replace(
            hop, hop_id=rows.get(hop.hop_id, hop.hop_id), depends_on=tuple(rows.get(n, n) for n in hop.depends_on or ())
        )
        for hop in puzzle.hops
    )
    return replace(puzzle, hops=tuple(hops))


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
