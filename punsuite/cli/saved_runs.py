"""Sort the paths given to `punsuite score` into one group for each model and task."""

from __future__ import annotations

import json
import logging
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from punsuite.errors import InputError
from punsuite.leaderboard.comparability import signature_parts, with_prompt
from punsuite.results import FORMAT_VERSION, Summary
from punsuite.run_folder import PLAN_SUFFIX, SAMPLES, SUMMARY, read_summary
from punsuite.storage import digest

logger = logging.getLogger(__name__)

_LMMS_LOG = re.compile(r"(.+)_samples_(.+)\.jsonl")
_GENERIC_NAMES = {"samples", "replies", "responses", "results", "predictions", "output", "outputs", "part", "shard", ""}
# What differs between the parts of one run.
_SLICE = ("limit", "offset", "subjects", "images", "item_range")


@dataclass(frozen=True)
class SavedRun:
    """Files of replies, and what the summary beside them says, if there is one."""

    paths: tuple[Path, ...]
    model: str | None = None
    task: str | None = None
    signature: str | None = None
    data: Mapping[str, Any] = field(default_factory=dict)
    model_info: Mapping[str, Any] = field(default_factory=dict)
    run: Mapping[str, Any] = field(default_factory=dict)

    @property
    def name(self) -> str:
        """The model, or else what the files' names have in common."""
        if self.model:
            return self.model
        stems = [path.name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem for path in self.paths]
        shared = stems[0] if len(set(stems)) == 1 else re.sub(r"[\W_]+[^\W_]*$", "", os.path.commonprefix(stems))
        return (self.paths[0].resolve().parent.name or "model") if shared.lower() in _GENERIC_NAMES else shared

    def carry_over(self, summary: Summary) -> None:
        """Give a new summary what only the live run could know, such as the digest of the images that it showed."""
        summary.model_info, summary.run = dict(self.model_info), dict(self.run)
        same_slice = all(self.data.get(key) == summary.data.get(key) for key in ("subjects", "offset", "subset"))
        if same_slice:
            summary.data |= {key: self.data[key] for key in ("images", "item_range") if key in self.data}
        if "published" in self.data and self.signature:
            summary.data["published"] = self.data["published"]
            summary.signature = with_prompt(summary.signature, signature_parts(self.signature).get("prompt", "unknown"))
        if self.signature not in (None, summary.signature):
            logger.info("the data, prompt or scorers differ from those of the saved run, which had %s", self.signature)


def find_saved_runs(paths: Sequence[Path], task: str | None) -> list[SavedRun]:
    """Runs of one model and task are joined. Files that say nothing of their origin are the parts of one run."""
    groups: dict[str, SavedRun] = {}
    loose: list[Path] = []
    for path in dict.fromkeys(path.expanduser() for path in paths):
        runs = _runs_at(path)
        if not runs:
            loose.append(path)
        for run in _of_task(runs, task, path):
            key = digest([run.model, run.task, {k: v for k, v in run.data.items() if k not in _SLICE}])
            groups[key] = _joined(groups[key], run) if key in groups else run
    if not groups and (exported := _export_beside(loose, task)):
        return [replace(exported, paths=tuple(loose))]
    if not loose:
        if idle := [run for run in groups.values() if not run.paths]:
            raise InputError(f"the plan file of {idle[0].task} holds no replies; name the batch job's results after it")
        return list(groups.values())
    if len(groups) > 1:
        raise InputError(f"{loose[0]} does not say which of the {len(groups)} runs it belongs to; score it separately")
    first = next(iter(groups.values()), SavedRun(()))
    if first.paths:
        logger.warning("%s is taken to hold more replies of %s", ", ".join(map(str, loose)), first.name)
    return [replace(first, paths=(*first.paths, *loose))]


def _of_task(runs: list[SavedRun], task: str | None, path: Path) -> list[SavedRun]:
    if task is None or len(runs) < 2:
        return runs
    if chosen := [run for run in runs if run.task == task]:
        return chosen
    raise InputError(f"{path} has no run of {task}; it has {', '.join(sorted({str(run.task) for run in runs}))}")


def _joined(first: SavedRun, second: SavedRun) -> SavedRun:
    """Slices that differ are scored against the whole set."""
    data = first.data if first.data == second.data else {k: v for k, v in first.data.items() if k not in _SLICE}
    signature = first.signature if first.data == second.data else None
    return replace(first, paths=tuple(dict.fromkeys(first.paths + second.paths)), data=data, signature=signature)


def _runs_at(path: Path) -> list[SavedRun]:
    if path.name.endswith(PLAN_SUFFIX):
        return [_exported_run(path)]
    if not path.is_dir():
        file = path.with_name(SAMPLES) if path.name == SUMMARY and path.with_name(SAMPLES).is_file() else path
        run = _own_run(file) if file.name == SAMPLES else _lmms_run(file)
        return [run] if run else []
    own = [_own_run(file) or SavedRun((file,), *_named_by_folders(file)) for file in sorted(path.rglob(SAMPLES))]
    logs = [_lmms_run(file) for file in sorted(path.rglob("*_samples_vpun*.jsonl"))]
    # A run of ours may keep lmms-eval's log of the same replies.
    return own or [run for run in logs if run]


def _exported_run(plan_file: Path) -> SavedRun:
    """The run whose requests `--export_requests` wrote. Its replies are in other files."""
    try:
        record = json.loads(plan_file.read_bytes())
        if record["format_version"] != FORMAT_VERSION:
            raise ValueError("its format version is not one that this release reads; upgrade punsuite")
        model, task, signature = (str(record[name]) for name in ("model", "task", "signature"))
        return SavedRun((), model, task, signature, {**record["data"]}, {**record["model_info"]}, {**record["run"]})
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(f"{plan_file} is not a readable plan file ({error!r}); export the requests again") from error


def _export_beside(results: Sequence[Path], task: str | None) -> SavedRun | None:
    """For a batch job's results, the one plan file in their folder that has their task and model."""
    if not results or not all(path.is_file() for path in results):
        return None
    # The error file may come first. It may be empty, and names no model.
    start = "".join(map(_start_of, results))
    served = re.search(r'"model": ?"([^"]*)"', start)
    fitting = {}
    for plan_file in sorted(results[0].parent.glob(f"*{PLAN_SUFFIX}")) if '"custom_id"' in start else ():
        with suppress(InputError, LookupError, TypeError):
            run = _exported_run(plan_file)
            if task in (None, run.task) and (
                not served or is_served_as(run.run["backend_settings"]["model"], served[1])
            ):
                fitting[plan_file] = run
    if len(fitting) != 1:
        return None
    ((plan_file, run),) = fitting.items()
    logger.info("these are taken for the results of the requests that %s describes", plan_file)
    return run


def _start_of(path: Path) -> str:
    with path.open("rb") as file:
        return file.read(2**16).decode(errors="replace")


def is_served_as(asked: str, served: str) -> bool:
    """Servers add a date or a build number to a name. `gpt-5-mini` and `gpt-5.1` are other models than `gpt-5`."""
    return bool(re.fullmatch(rf"{re.escape(asked)}([-@]\d{{3,}}[\d-]*)?", served))


def _named_by_folders(samples: Path) -> tuple[str, str | None]:
    folder = samples.resolve().parent
    return (
        (folder.parent.name, folder.name.partition("-")[0]) if folder.name.startswith("vpun") else (folder.name, None)
    )


def _own_run(samples: Path) -> SavedRun | None:
    if not samples.with_name(SUMMARY).is_file():
        return None
    try:
        summary = read_summary(samples.parent)
    except InputError as error:
        if "upgrade punsuite" in str(error):
            raise
        logger.warning("%s cannot be read, so the run's data and selection are unknown", samples.with_name(SUMMARY))
        return SavedRun((samples,), *_named_by_folders(samples))
    return SavedRun(
        (samples,), summary.model, summary.task, summary.signature, summary.data, summary.model_info, summary.run
    )


def _lmms_run(log: Path) -> SavedRun | None:
    """lmms-eval writes `MODEL/DATE_samples_TASK.jsonl` beside `DATE_results.json`."""
    named = _LMMS_LOG.fullmatch(log.name)
    if not named or not named[2].startswith("vpun"):
        return None
    from punsuite.leaderboard.lmms_output import model_name, settings_in

    run = SavedRun((log,), log.resolve().parent.name, named[2])
    try:
        results = json.loads(log.with_name(f"{named[1]}_results.json").read_bytes())
        heading = results["configs"][named[2]]["metadata"]["punsuite"]
        config, data = results["config"], dict(heading["data"])
        if config.get("limit") not in (None, -1) or config.get("offset"):
            # lmms-eval's own --limit and --offset count questions, not puzzles or draws.
            start = int(config.get("offset") or 0)
            data["item_range"] = [start, start + heading["n"] // data.get("repeats", 1)]
        settings = {"settings": settings_in(results, named[2])}
        return replace(run, model=model_name(config), signature=heading["signature"], data=data, run=settings)
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return run
