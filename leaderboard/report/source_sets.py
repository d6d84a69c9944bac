"""The puzzles behind samples, read from where their runs found them. A set that is gone gives a note, not an error."""

from __future__ import annotations

import logging
import os

from punsuite.data_builders.importers import BENCHMARKS
from punsuite.data_builders.importers.locate import download_folder
from punsuite.data_builders.sources import BUILTIN, open_set
from punsuite.errors import PunsuiteError
from punsuite.records import Puzzle, PuzzleSet
from punsuite.results import Sample, Summary

logger = logging.getLogger(__name__)


class SourceSets:
    """`override` is where the puzzles are if they have moved."""

    def __init__(self, override: str | None = None) -> None:
        self.notes: list[str] = []
        # A mistake in --data is the user's to mend, so it is not turned into a note.
        self._override = _index(open_set(override, images=True)) if override else {}
        self._sets: dict[str, dict[str, Puzzle]] = {}

    def puzzle(self, summary: Summary, sample: Sample) -> Puzzle | None:
        source = str(summary.data.get("source") or "")
        # Twins and redrawn puns share ids and answers with the built-in set, but not its pictures.
        puzzle = None if source.startswith(f"{BUILTIN}:") else _find(self._override, sample)
        if puzzle is None and source:
            if source not in self._sets:
                self._sets[source] = self._read(source)
            puzzle = _find(self._sets[source], sample)
            if self._sets[source] and puzzle is None:
                self.note(f"{source} has changed since the runs, so some items have no picture or reference hops.")
        return puzzle

    def note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)
            logger.warning("%s", note)

    def _read(self, source: str) -> dict[str, Puzzle]:
        if source in BENCHMARKS and _needs_download(source):
            self.note(f"{source} is not on this machine, so its items have no pictures. --data {source} downloads it.")
            return {}
        try:
            # Only the built-in pictures have to be drawn. A benchmark that has lost its own still has labels.
            return _index(open_set(source, images=source.startswith(BUILTIN)))
        except (PunsuiteError, OSError) as error:
            self.note(f"Some items have no picture or reference hops ({error}). --data says where the set is now.")
            return {}


def _needs_download(name: str) -> bool:
    benchmark = BENCHMARKS[name]
    return not (os.environ.get(benchmark.variable) or benchmark.is_pinned(download_folder(benchmark)))


def _index(puzzles: PuzzleSet) -> dict[str, Puzzle]:
    return {**{puzzle.subject: puzzle for puzzle in reversed(puzzles.puzzles)}, **{p.id: p for p in puzzles.puzzles}}


def _find(puzzles: dict[str, Puzzle], sample: Sample) -> Puzzle | None:
    """The sample's puzzle, unless its gold shows that the id now stands for another one."""
    keys = (sample.question_id, sample.question_id.rpartition(":")[0], sample.subject)
    puzzle = next((puzzles[key] for key in keys if key in puzzles), None)
    if puzzle is None or sample.gold is None or (puzzle.options and len(sample.gold) == 1):
        return puzzle
    is_detection = "is_pun" in sample.tags and sample.gold in ("yes", "no") and "hop_id" not in sample.tags
    if is_detection:
        return puzzle if puzzle.is_pun == (sample.gold == "yes") else None
    golds = [*puzzle.accepted, *(form for hop in puzzle.hops for form in hop.accepted)]
    return puzzle if sample.gold in (*golds, ", ".join(puzzle.skills), str(puzzle.extra.get("category"))) else None
