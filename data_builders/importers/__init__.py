"""Published benchmarks as puzzle sets. We ship none of their data.

To add one, write a module that defines a `Benchmark`, and list it in `BENCHMARKS`.
"""

from __future__ import annotations

import logging
import os
from dataclasses import replace
from pathlib import Path

from punsuite.data_builders.importers import (
    columbus,
    mathvista,
    punmemecn,
    puzzled,
    re_bus,
    rebus,
    rebusbench,
    visualpun,
)
from punsuite.data_builders.importers.archive import is_archive
from punsuite.data_builders.importers.benchmark import Benchmark, Reading
from punsuite.data_builders.importers.hops import with_hops
from punsuite.data_builders.importers.locate import downloaded_root, find_root, local_root
from punsuite.errors import InputError
from punsuite.records import PuzzleSet

__all__ = ["BENCHMARKS", "benchmark_set", "read_benchmark"]

logger = logging.getLogger(__name__)

_MODULES = (puzzled, rebusbench, rebus, columbus, mathvista, re_bus, visualpun, punmemecn)
BENCHMARKS: dict[str, Benchmark] = {
    benchmark.name: benchmark for benchmark in (*(module.BENCHMARK for module in _MODULES), re_bus.REDRAWN)
}


def benchmark_set(name: str, source: str | None, *, images: bool) -> PuzzleSet:
    """The benchmark `name`, from a clone, an archive, or the `puzzles.jsonl` of `punsuite data import`.

    With no `source`, from `$PUNSUITE_<NAME>`, else from the cache, else downloaded. Records whose image is missing
    are included. With `images`, a cached copy that has lost some is made again.
    """
    benchmark = _benchmark(name)
    path = _source_path(benchmark, source)
    records = path and _record_file(benchmark, path)
    if records:
        loaded = _imported(benchmark, records)
    else:
        reading = _read(benchmark, path, images)
        for problem in reading.problems:
            logger.warning("%s: left out %s", reading.root, problem)
        loaded = PuzzleSet(name, name, tuple(reading.puzzles.values()))
    return replace(loaded, source=f"{name}:{path}" if path else name)


def read_benchmark(name: str, source: str | None) -> Reading:
    """Read the source's own files, keeping a line about each record that could not be used."""
    benchmark = _benchmark(name)
    return _read(benchmark, _source_path(benchmark, source), images=True)


def _benchmark(name: str) -> Benchmark:
    if name not in BENCHMARKS:
        raise InputError(f"unknown benchmark '{name}'; choose from {', '.join(BENCHMARKS)}")
    return BENCHMARKS[name]


def _source_path(benchmark: Benchmark, source: str | None) -> Path | None:
    given = source.removeprefix(f"{benchmark.name}:") if source else None
    if given == benchmark.name and not Path(given).exists():
        given = None
    origin = "" if given else f" (from {benchmark.variable})"
    given = given or os.environ.get(benchmark.variable)
    if not given:
        return None
    path = Path(os.path.abspath(Path(given).expanduser()))
    if not path.exists():
        raise InputError(f"{given}{origin} does not exist; give a clone or an archive of {benchmark.url}")
    return path


def _record_file(benchmark: Benchmark, path: Path) -> Path | None:
    """The file of puzzle records that `path` stands for, unless it is in the source's own layout."""
    if path.is_file():
        return None if is_archive(path) or find_root(benchmark, path) else path
    if (path / benchmark.labels[0]).is_file():
        return None
    candidates = (path / benchmark.name / "puzzles.jsonl", path / "puzzles.jsonl")
    return next((file for file in candidates if file.is_file()), None)


def _imported(benchmark: Benchmark, path: Path) -> PuzzleSet:
    from punsuite.files.puzzles import load_puzzles

    loaded = load_puzzles(path)
    if any(puzzle.extra.get("benchmark") != benchmark.name for puzzle in loaded.puzzles):
        logger.warning("%s is not an import of %s, so these are not scores on that benchmark", path, benchmark.title)
        return loaded
    if len(loaded.puzzles) != benchmark.count:
        logger.warning("%s has %d records, but %s has %d", path, len(loaded.puzzles), benchmark.title, benchmark.count)
    return replace(loaded, name=benchmark.name)


def _read(benchmark: Benchmark, path: Path | None, images: bool) -> Reading:
    reading = Reading(benchmark, local_root(benchmark, path, images) if path else downloaded_root(benchmark, images))
    benchmark.read(reading)
    reading.puzzles = with_hops(benchmark.name, reading.puzzles)
    if not reading.puzzles:
        first = f"; the first fault is in {reading.problems[0]}" if reading.problems else ""
        raise InputError(f"{reading.root / benchmark.labels[0]} has no usable record{first}")
    if path and not benchmark.is_pinned(reading.root):
        logger.warning(
            "the label files in %s differ from %s at commit %s (%d records here, %d there), so scores may not be "
            "comparable with published ones",
            *(path, benchmark.title, benchmark.commit[:12], len(reading.puzzles), benchmark.count),
        )
    return reading
