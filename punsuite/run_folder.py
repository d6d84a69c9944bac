"""Reading and writing run folders: `<output>/<model>/<task>/{samples.jsonl,summary.json}`."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from punsuite.errors import InputError
from punsuite.results import Sample, Summary
from punsuite.storage import digest, to_json, write_atomic, write_jsonl

SAMPLES = "samples.jsonl"
SUMMARY = "summary.json"


def slug(name: str) -> str:
    """`name` as one safe path component."""
    safe = re.sub(r"[^\w.+-]+", "_", name.replace("/", "__")).strip("._")
    return (safe if len(safe) <= 60 else f"{safe[:50]}-{digest(name, 8)}") or "unnamed"


def read_summary(folder: Path) -> Summary:
    path = folder / SUMMARY
    try:
        return Summary.from_record(json.loads(path.read_text(encoding="utf-8-sig")))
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
                yield Sample.from_record(json.loads(line))
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}") from error
            except (ValueError, TypeError, AttributeError) as error:
                raise InputError(
                    f"{path}, line {number} is damaged ({error}); `punsuite score` recovers the whole records"
                ) from error


def write_run(output: Path, summary: Summary, samples: Sequence[Sample]) -> Path:
    """Store a run under `output` and return its folder.

    Another model, data set or choice of prompts gets a folder of its own. A rerun takes the earlier run's place, and
    where that would lose replies or scores, the earlier files move to `replaced/`.
    """
    folder = output / slug(summary.model) / slug(summary.task)
    earlier = _earlier(folder)
    if earlier and _identity(earlier) != _identity(summary):
        folder = folder.with_name(f"{folder.name}-{digest(_identity(summary), 6)}")
    _keep_replaced(folder, summary, samples)
    # Without its summary a folder is no run, so a crash cannot pair old figures with new samples.
    (folder / SUMMARY).unlink(missing_ok=True)
    write_jsonl(folder / SAMPLES, (sample.to_record() for sample in samples))
    write_atomic(folder / SUMMARY, to_json(summary.to_record(), indent=2) + "\n")
    return folder


def _identity(summary: Summary) -> list[object]:
    return [summary.model, summary.task, *(summary.data.get(key) for key in ("source", "subset", "prompts"))]


def _earlier(folder: Path) -> Summary | None:
    try:
        return read_summary(folder)
    except InputError:
        return None


def _keep_replaced(folder: Path, summary: Summary, samples: Sequence[Sample]) -> None:
    if not (folder / SAMPLES).exists():
        return
    earlier = _earlier(folder)
    replies = {sample.id: sample.response for sample in samples}
    try:
        kept = all(replies.get(old.id) == old.response for old in read_samples(folder) if old.scored)
    except InputError:
        kept = False
    if kept and earlier and earlier.signature == summary.signature:
        return
    content = {name: (folder / name).read_bytes() for name in (SAMPLES, SUMMARY) if (folder / name).exists()}
    stamp = digest(list(content.values()), 8)
    for name, data in content.items():
        write_atomic(folder / "replaced" / f"{name}.{stamp}", data)
