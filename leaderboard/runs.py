"""Finding runs: our run folders and lmms-eval's output folders, at any depth under the paths given."""

from __future__ import annotations

import gc
import logging
import math
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import filterfalse
from pathlib import Path

from punsuite.errors import InputError
from punsuite.leaderboard import lmms_output
from punsuite.results import Sample, Summary
from punsuite.run_folder import SAMPLES, SUMMARY, read_samples, read_summary

logger = logging.getLogger(__name__)

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


@dataclass(eq=False)
class Run:
    """One model on one task. `path` is the run folder, or lmms-eval's results file."""

    summary: Summary
    path: Path
    reader: Callable[[], Iterable[Sample]] | None = field(default=None, repr=False)

    @property
    def has_samples(self) -> bool:
        return self.reader is not None

    @cached_property
    def samples(self) -> list[Sample]:
        """Read on first use, and kept. Raises `InputError` if they are gone or damaged."""
        return self.read_samples()

    def read_samples(self) -> list[Sample]:
        """Read afresh and not kept, so that hundreds of runs need the memory of one."""
        if self.reader is None:
            remedy = f"{SAMPLES} is missing" if self.path.is_dir() else "run lmms-eval with --log_samples"
            raise InputError(f"{self.path} has figures for {self.summary.task} but no samples: {remedy}")
        try:
            with collector_paused():
                samples = list(self.reader())
        except OSError as error:
            raise InputError(f"cannot read the samples of {self.path}: {error}") from error
        if fault := _samples_fault(samples, self.summary):
            raise InputError(f"the samples of {self.path} do not match its summary: {fault}; score the replies again")
        return samples


@contextmanager
def collector_paused() -> Iterator[None]:
    """Samples are many small objects with no cycles, and searching them for some takes a third of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def find_runs(paths: Paths, *, problems: list[str] | None = None) -> list[Run]:
    """Every run under `paths`, each once, in the order of the paths.

    A run that cannot be read is logged as a warning and added to `problems`. Raises `InputError` if a path is missing,
    or if nothing can be read.
    """
    roots = [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]
    runs: list[Run] = []
    faults: list[str] = []
    seen: set[Path] = set()
    for root in roots:
        places = list(_places(root, faults))
        if not places:
            faults.append(f"{root} holds no run: no {SUMMARY}, and no results file of lmms-eval")
        for place in places:
            if place.resolve() not in seen:
                seen.add(place.resolve())
                runs.extend(_runs_at(place, faults))
    if not runs:
        hint = f"no punsuite task was run in {', '.join(map(str, roots)) or 'the paths given'}"
        raise InputError("\n".join(faults) or hint)
    for fault in faults:
        logger.warning("%s", fault)
    if problems is not None:
        problems.extend(faults)
    return runs


def _places(root: Path, faults: list[str]) -> Iterator[Path]:
    """Run folders and lmms-eval results files."""
    if not root.exists():
        raise InputError(f"{root} does not exist; give the --output_path of `punsuite run`, `score` or lmms-eval")
    if not root.is_dir():
        if root.name not in (SUMMARY, SAMPLES) and not root.name.endswith(lmms_output.RESULTS):
            raise InputError(f"{root} is not a run; give a folder, a {SUMMARY} or lmms-eval's *{lmms_output.RESULTS}")
        yield root.parent if root.name in (SUMMARY, SAMPLES) else root
        return
    visited = set()
    for folder, subfolders, names in os.walk(root, followlinks=True, onerror=lambda error: faults.append(str(error))):
        here = Path(folder)
        if here.resolve() in visited:
            subfolders.clear()
            continue
        visited.add(here.resolve())
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        if SUMMARY in names or SAMPLES in names:
            yield here
        yield from (here / name for name in sorted(names) if name.endswith(lmms_output.RESULTS) and name[0] != ".")


def _runs_at(place: Path, faults: list[str]) -> list[Run]:
    try:
        if not place.is_dir():
            found = [Run(summary, place, reader) for summary, reader in lmms_output.read_results(place, faults)]
            if bad := next(filter(None, (_bad_field(run.summary) for run in found)), None):
                raise InputError(f"{place} has an invalid '{bad}'; run lmms-eval again")
            return found
        if not (place / SUMMARY).exists():
            raise InputError(f"{place} has {SAMPLES} but no {SUMMARY}; `punsuite score` can write it again")
        summary = read_summary(place)
        if bad := _bad_field(summary):
            raise InputError(f"{place / SUMMARY} has an invalid '{bad}'; `punsuite score` can write it again")
        return [Run(summary, place, partial(read_samples, place) if (place / SAMPLES).exists() else None)]
    except InputError as error:
        faults.append(str(error))
        return []


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)


def _holds(mapping: object, check: Callable[[object], bool]) -> bool:
    return isinstance(mapping, dict) and all(map(check, mapping.values()))


def _is_figure(figure: object) -> bool:
    if not isinstance(figure, dict):
        return False
    given = [figure[key] for key in ("low", "high", "n") if figure.get(key) is not None]
    return all(map(_is_number, [figure.get("value"), *given]))


def _is_bin(found: object) -> bool:
    keys = ("low", "high", "confidence", "accuracy", "n")
    return isinstance(found, dict) and all(_is_number(found.get(key)) for key in keys)


def _bad_field(summary: Summary) -> str | None:
    texts, mappings = ("model", "task", "signature", "headline", "style"), ("absent", "data", "model_info", "run")
    valid = {
        **{name: isinstance(getattr(summary, name), str) for name in texts},
        **{name: isinstance(getattr(summary, name), dict) for name in mappings},
        "n": isinstance(summary.n, int) and summary.n >= 0,
        "coverage": _is_number(summary.coverage) and 0 <= summary.coverage <= 1,
        "higher_is_better": isinstance(summary.higher_is_better, bool),
        "statuses": _holds(summary.statuses, _is_number),
        "unscored": _holds(summary.unscored, _is_number),
        "usage": _holds(summary.usage, lambda total: total is None or _is_number(total)),
        "reliability": isinstance(summary.reliability, list) and all(map(_is_bin, summary.reliability)),
        "metrics": _holds(summary.metrics, _is_figure),
        "breakdowns": _holds(summary.breakdowns, lambda groups: _holds(groups, _is_figure)),
    }
    return next((name for name, fine in valid.items() if not fine), None)


def _is_well_formed(sample: Sample) -> bool:
    try:
        return (
            type(sample.id) is type(sample.subject) is str
            and type(sample.tags) is type(sample.details) is dict
            and isinstance(sample.answer or "", str)
            and isinstance(sample.gold or "", str)
            and math.isfinite(sum(sample.scores.values()))
            and all(type(hop) is dict for hop in sample.hops or ())
        )
    except (TypeError, AttributeError):
        return False


def _samples_fault(samples: list[Sample], summary: Summary) -> str | None:
    if malformed := next(filterfalse(_is_well_formed, samples), None):
        return f"sample {malformed.id!r} is malformed"
    if len(samples) != summary.n or len({sample.id for sample in samples}) != summary.n:
        return f"{len(samples)} samples with {len({sample.id for sample in samples})} ids, for {summary.n} items"
    values = [sample.scores[summary.headline] for sample in samples if summary.headline in sample.scores]
    stated = summary.metrics.get(summary.headline)
    if values and stated and not math.isclose(mean := math.fsum(values) / len(values), stated["value"], abs_tol=1e-4):
        return f"their {summary.headline} is {mean:.4f}, not {stated['value']:.4f}"
    return None
