"""The pictures and reference hops behind the cases. The report is still written when they are gone."""

from __future__ import annotations

import base64
import io
import logging
import os
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from tqdm import tqdm

from punsuite.data_builders.importers import BENCHMARKS
from punsuite.data_builders.importers.locate import download_folder
from punsuite.data_builders.sources import BUILTIN, open_set
from punsuite.errors import InputError, PunsuiteError
from punsuite.images import load_image
from punsuite.leaderboard.breakdowns import STEP_NAMES
from punsuite.records import Puzzle, PuzzleSet
from punsuite.results import Sample, Summary

logger = logging.getLogger(__name__)

THUMBNAIL = (320, 320)


class Library:
    """Gives each puzzle that a case needs a number, and each picture one thumbnail."""

    def __init__(self, override: str | None = None) -> None:
        self.notes: list[str] = []
        # A mistake in --data is the user's to mend, so it is not turned into a note.
        self._override = _index(open_set(override, images=True)) if override else {}
        self._sets: dict[str, dict[str, Puzzle]] = {}
        self._numbers: dict[int, int] = {}
        self._puzzles: list[Puzzle] = []
        # Pillow releases the interpreter, so thumbnails are made while the samples are read.
        self._pool = ThreadPoolExecutor(2)
        self._thumbnails: dict[Path, Future[str | None]] = {}

    def number(self, summary: Summary, sample: Sample) -> int | None:
        source = str(summary.data.get("source") or "")
        # Twins and redrawn puns share ids and answers with the built-in set, but not its pictures.
        puzzle = None if source.startswith(f"{BUILTIN}:") else _find(self._override, sample)
        if puzzle is None and source:
            puzzles = self._open(source)
            puzzle = _find(puzzles, sample)
            if puzzles and puzzle is None:
                self._note(f"{source} has changed since the runs, so some cases have no picture or reference hops.")
        if puzzle is None:
            return None
        if id(puzzle) not in self._numbers:
            self._numbers[id(puzzle)] = len(self._puzzles)
            self._puzzles.append(puzzle)
            if puzzle.image and puzzle.image not in self._thumbnails:
                self._thumbnails[puzzle.image] = self._pool.submit(_thumbnail, puzzle.image)
        return self._numbers[id(puzzle)]

    def content(self) -> dict[str, Any]:
        paths = list(self._thumbnails)
        made = [self._thumbnails[path].result() for path in tqdm(paths, "pictures", leave=False, disable=None)]
        if lost := [path for path, picture in zip(paths, made, strict=True) if picture is None]:
            self._note(f"{len(lost)} of {len(paths)} pictures are missing or unreadable, such as {lost[0].name}.")
        places = {picture: place for place, picture in enumerate(dict.fromkeys(filter(None, made)))}
        by_path = {path: places[picture] for path, picture in zip(paths, made, strict=True) if picture}
        records = [{"picture": by_path.get(p.image) if p.image else None, **_labels(p)} for p in self._puzzles]
        return {"pictures": list(places), "puzzles": records}

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _open(self, source: str) -> dict[str, Puzzle]:
        if source not in self._sets:
            self._sets[source] = self._read(source)
        return self._sets[source]

    def _read(self, source: str) -> dict[str, Puzzle]:
        if source in BENCHMARKS and _needs_download(source):
            self._note(f"{source} is not on this machine, so its cases have no pictures. --data {source} downloads it.")
            return {}
        try:
            # Only the built-in pictures have to be drawn. A benchmark that has lost its own still has labels.
            return _index(open_set(source, images=source.partition(":")[0] == BUILTIN))
        except (PunsuiteError, OSError) as error:
            self._note(f"Some cases have no picture or reference hops ({error}). --data says where the set is now.")
            return {}

    def _note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)
            logger.warning("%s", note)


def _needs_download(name: str) -> bool:
    benchmark = BENCHMARKS[name]
    return not (os.environ.get(benchmark.variable) or benchmark.is_pinned(download_folder(benchmark)))


def _index(puzzles: PuzzleSet) -> dict[str, Puzzle]:
    return {**{puzzle.subject: puzzle for puzzle in reversed(puzzles.puzzles)}, **{p.id: p for p in puzzles.puzzles}}


def _find(puzzles: dict[str, Puzzle], sample: Sample) -> Puzzle | None:
    """The sample's puzzle, unless its gold shows that the id now stands for another one."""
    keys = (sample.id, sample.id.rpartition(":")[0], sample.subject)
    puzzle = next((puzzles[key] for key in keys if key in puzzles), None)
    if puzzle is None or sample.gold is None or (puzzle.options and len(sample.gold) == 1):
        return puzzle
    golds = [*puzzle.accepted, *(form for hop in puzzle.hops for form in hop.accepted)]
    return puzzle if sample.gold in (*golds, ", ".join(puzzle.skills), str(puzzle.extra.get("category"))) else None


def _labels(puzzle: Puzzle) -> dict[str, Any]:
    hops = [
        {
            "id": str(hop.hop_id),
            "category": STEP_NAMES.get(hop.category, hop.category),
            "question": hop.question,
            "text": hop.reasoning or f"{hop.question} {hop.accepted[0]}",
        }
        for hop in puzzle.hops
    ]
    return {"hops": hops, "reference": puzzle.references[0] if puzzle.references and not hops else None}


def _thumbnail(path: Path) -> str | None:
    try:
        image = load_image(path)
    except InputError:
        return None
    image.thumbnail(THUMBNAIL)
    image.save(out := io.BytesIO(), "WEBP", quality=75, method=0)
    return f"data:image/webp;base64,{base64.b64encode(out.getvalue()).decode()}"
