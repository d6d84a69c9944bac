"""Reading and writing run folders: `<output>/<model>/<task>/{samples.jsonl,summary.json}`."""

from __future__ import annotations

import json
import logging
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from punsuite.errors import InputError
from punsuite.results import Sample, Summary
from punsuite.storage import digest, to_json, write_atomic, write_jsonl

log = logging.getLogger(__name__)

SAMPLES = "samples.jsonl"
SUMMARY = "summary.json"
# Beside exported requests: the head of the summary that their results will get.
PLAN_SUFFIX = ".plan.json"
_CHOICES = ("subset", "prompts", "offset", "task_args", "template", "system_instruction")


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

    Another model, data set or prompt gets a folder of its own, and so does a `--limit` trial after a larger run.
    A rerun takes the earlier run's place. Where that would lose replies or scores, the old files move to `replaced/`.
    """
    folder = _folder_for(output, summary)
    _keep_replaced(folder, summary, samples)
    # Without its summary a folder is no run, so a crash cannot pair old figures with new samples.
    (folder / SUMMARY).unlink(missing_ok=True)
    write_jsonl(folder / SAMPLES, (sample.to_record() for sample in samples))
    write_atomic(folder / SUMMARY, to_json(summary.to_record(), indent=2) + "\n")
    return folder


def _folder_for(output: Path, summary: Summary) -> Path:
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
    return [summary.data.get(key) for key in _CHOICES]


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
    if not kept:
        log.warning(
            "the run in %s had other replies, and has moved to replaced/ there; to keep both, give each its own --name",
            folder,
        )
