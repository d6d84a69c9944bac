"""Reading and writing run folders: `<output>/<model>/<task>/{samples.jsonl,summary.json}`."""

from __future__ import annotations

import json
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from punsuite.errors import InputError
from punsuite.limits import MAX_NESTING, too_deep
from punsuite.results import Sample, Summary
from punsuite.storage import digest, to_json, write_atomic, write_jsonl

log = logging.getLogger(__name__)

SAMPLES = "samples.jsonl"
SUMMARY = "summary.json"
# Beside exported requests: the head of the summary that their results will get.
PLAN_SUFFIX = ".plan.json"
_NEXT_SAMPLES = ".next-samples"
_NEXT_SUMMARY = ".next-summary"
_CHOICES = ("subset", "prompts", "offset", "task_args", "template", "system_instruction")


def slug(name: str) -> str:
    """`name` as one safe path component."""
    safe = re.sub(r"[^\w.+-]+", "_", name.replace("/", "__")).strip("._")
    return (safe if len(safe) <= 60 else f"{safe[:50]}-{digest(name, 8)}") or "unnamed"


def read_summary(folder: Path) -> Summary:
    path = folder / (_NEXT_SUMMARY if _is_half_replaced(folder) else SUMMARY)
    try:
        return Summary.from_record(_decoded(path.read_bytes()))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is not a readable summary ({error}); `punsuite score` can write it again") from error


def read_samples(folder: Path) -> Iterator[Sample]:
    path = folder / SAMPLES
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                yield Sample.from_record(_decoded(line))
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}") from error
            except (ValueError, TypeError, AttributeError) as error:
                raise InputError(
                    f"{path}, line {number} is damaged ({error}); `punsuite score` recovers the whole records"
                ) from error


def _decoded(text: bytes) -> Any:
    with suppress(RecursionError):
        record = json.loads(text)
        # A sample may hold the fields of a saved record, which were themselves allowed to reach the limit.
        if text.count(b"[") + text.count(b"{") <= MAX_NESTING or not too_deep(record, MAX_NESTING + 3):
            return record
    raise ValueError(f"it nests more than {MAX_NESTING} levels deep")


def write_run(output: Path, summary: Summary, samples: Sequence[Sample]) -> Path:
    """Store a run under `output` and return its folder.

    Another model, data set or prompt gets a folder of its own, and so does a `--limit` trial after a larger run.
    A rerun takes the earlier run's place. Where that would lose replies or scores, the old files move to `replaced/`.
    If the writing fails or is killed, the folder holds the earlier run, whole.
    """
    from filelock import FileLock

    models_folder = output / slug(summary.model)
    models_folder.mkdir(parents=True, exist_ok=True)
    with FileLock(models_folder / ".writing.lock"):
        folder = folder_for(output, summary)
        _settle(folder)
        _keep_replaced(folder, summary, samples)
        try:
            write_jsonl(folder / _NEXT_SAMPLES, (sample.to_record() for sample in samples))
            write_atomic(folder / _NEXT_SUMMARY, to_json(summary.to_record(), indent=2) + "\n")
            # This one step replaces the run: from here on, readers take the next summary.
            (folder / _NEXT_SAMPLES).replace(folder / SAMPLES)
        finally:
            _settle(folder)
    return folder


def _is_half_replaced(folder: Path) -> bool:
    return (folder / _NEXT_SUMMARY).exists() and not (folder / _NEXT_SAMPLES).exists()


def _settle(folder: Path) -> None:
    """Finish a replacement that has taken place, and undo one that has not."""
    if _is_half_replaced(folder):
        (folder / _NEXT_SUMMARY).replace(folder / SUMMARY)
    for name in (_NEXT_SUMMARY, _NEXT_SAMPLES):
        (folder / name).unlink(missing_ok=True)


def folder_for(output: Path, summary: Summary) -> Path:
    """Where `write_run` would put this run now."""
    plain = output / slug(summary.model) / slug(summary.task)
    identity = [*_origin(summary), *_choices(summary)]
    own, trial = (plain.with_name(f"{plain.name}-{digest(key, 6)}") for key in (identity, [*identity, "limit"]))
    for folder in (plain, own):
        earlier = _earlier(folder)
        if earlier is None:
            return folder
        if _origin(earlier) == _origin(summary) and (
            earlier.signature == summary.signature or _choices(earlier) == _choices(summary)
        ):
            return trial if _is_trial(summary, earlier) else folder
    return own


def _origin(summary: Summary) -> list[object]:
    return [summary.model, summary.task, summary.data.get("source")]


def _choices(summary: Summary) -> list[object]:
    # Any number of draws is one choice, so that more draws take the place of fewer.
    ways_of_asking = [key for key in ("repeats", "follow_up", "published") if summary.data.get(key)]
    return [*(summary.data.get(key) for key in _CHOICES), *ways_of_asking]


def _is_trial(summary: Summary, earlier: Summary) -> bool:
    return "limit" in summary.data and summary.n < earlier.n and earlier.coverage > 0


def _earlier(folder: Path) -> Summary | None:
    try:
        return read_summary(folder)
    except InputError:
        return None


def _keep_replaced(folder: Path, summary: Summary, samples: Sequence[Sample]) -> None:
    if not (folder / SAMPLES).exists():
        return
    earlier = _earlier(folder)
    new = {sample.id: sample for sample in samples}
    try:
        pairs = [(old, new.get(old.id)) for old in read_samples(folder) if old.scored]
        kept = all(sample and sample.response == old.response for old, sample in pairs)
    except InputError:
        pairs, kept = [], False
    scores_kept = all(sample and old.scores.keys() <= sample.scores.keys() for old, sample in pairs)
    if kept and scores_kept and earlier and earlier.signature == summary.signature:
        return
    content = {name: (folder / name).read_bytes() for name in (SAMPLES, SUMMARY) if (folder / name).exists()}
    stamp = digest(list(content.values()), 8)
    for name, data in content.items():
        write_atomic(folder / "replaced" / f"{name}.{stamp}", data)
    if not kept:
        log.warning(
            "the run in %s had other replies, and has moved to replaced/ there; to keep both, give each its own --name",
            folder,
        )
