"""The pictures and reference hops behind the cases. The report is still written when they are gone."""

from __future__ import annotations

import base64
import io
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from tqdm import tqdm

from punsuite.errors import InputError
from punsuite.images import load_image
from punsuite.leaderboard.breakdowns import STEP_NAMES
from punsuite.leaderboard.report.source_sets import SourceSets
from punsuite.records import Puzzle
from punsuite.results import Sample, Summary

THUMBNAIL = (320, 320)


class Library:
    """Gives each puzzle that a case needs a number, and each picture one thumbnail."""

    def __init__(self, override: str | None = None) -> None:
        self._sets = SourceSets(override)
        self.notes = self._sets.notes
        self._numbers: dict[int, int] = {}
        self._puzzles: list[Puzzle] = []
        # Pillow releases the interpreter, so thumbnails are made while the samples are read.
        self._pool = ThreadPoolExecutor(2)
        self._thumbnails: dict[Path, Future[str | None]] = {}

    def number(self, summary: Summary, sample: Sample) -> int | None:
        puzzle = self._sets.puzzle(summary, sample)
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
            self._sets.note(f"{len(lost)} of {len(paths)} pictures are missing or unreadable, such as {lost[0].name}.")
        places = {picture: place for place, picture in enumerate(dict.fromkeys(filter(None, made)))}
        by_path = {path: places[picture] for path, picture in zip(paths, made, strict=True) if picture}
        records = [{"picture": by_path.get(p.image) if p.image else None, **_labels(p)} for p in self._puzzles]
        return {"pictures": list(places), "puzzles": records}

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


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
    reference = puzzle.references[0] if puzzle.references and not hops else None
    return {"hops": hops, "reference": reference, "twin": "twin" in puzzle.extra, "answer": puzzle.answer}


def _thumbnail(path: Path) -> str | None:
    try:
        image = load_image(path)
    except InputError:
        return None
    image.thumbnail(THUMBNAIL)
    image.save(out := io.BytesIO(), "WEBP", quality=75, method=0)
    return f"data:image/webp;base64,{base64.b64encode(out.getvalue()).decode()}"
