"""Reading plain lmms-eval output: `DATE_results.json`, beside a `DATE_samples_TASK.jsonl` for each task."""

from __future__ import annotations

import json
import logging
import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from punsuite.errors import InputError
from punsuite.results import Sample, Summary

logger = logging.getLogger(__name__)

RESULTS = "_results.json"

# An adapter names the model better than the base it sits on.
_NAMING_ARGS = ("peft", "delta", "pretrained", "model", "model_version", "model_name", "model_id", "path", "engine")

Reader = Callable[[], Iterator[Sample]]


def read_results(path: Path, faults: list[str]) -> list[tuple[Summary, Reader | None]]:
    """A summary for each of our tasks in the file. A task that cannot be read is described in `faults`."""
    try:
        results = json.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a readable results file of lmms-eval ({error}); run it again") from error
    if not isinstance(results, dict) or not all(isinstance(results.get(key), dict) for key in ("results", "configs")):
        logger.info("%s: skipped, since it is not lmms-eval's", path)
        return []
    tasks = [task for task in results["results"] if task in results["configs"]]
    ours = [task for task in tasks if task.startswith("vpun_") or '"punsuite":' in json.dumps(results["configs"][task])]
    if others := [task for task in tasks if task not in ours]:
        logger.info("%s: skipped the tasks of other suites (%s)", path, ", ".join(others))
    found = []
    for task in ours:
        try:
            found.append(_read_task(path, results, task))
        except InputError as error:
            faults.append(f"{path}, task {task}: {error}")
        except (OSError, KeyError, TypeError, ValueError, AttributeError) as error:
            faults.append(f"{path}, task {task}: the record is damaged ({error!r}); run it again")
    return found


def _pairs(arguments: Mapping[str, Any] | str | None) -> Mapping[str, Any]:
    if isinstance(arguments, str):
        return {key.strip(): value for key, _, value in (part.partition("=") for part in arguments.split(",") if part)}
    return arguments or {}


def settings_in(results: Mapping[str, Any], task: str) -> dict[str, Any]:
    from punsuite.chat.secrets import public
    from punsuite.chat.values import SHAPING, typed

    config = results.get("config") or {}
    arguments = _pairs(config.get("model_args"))
    shaping = {name: arguments[name] for name in SHAPING if name in arguments}
    given = {**(results["configs"][task].get("generation_kwargs") or {}), **shaping, **_pairs(config.get("gen_kwargs"))}
    return {name: public(name, typed(value)) for name, value in given.items()}


def model_name(config: Mapping[str, Any]) -> str:
    arguments = _pairs(config.get("model_args"))
    named = (str(arguments[key]).strip() for key in _NAMING_ARGS if arguments.get(key))
    return next(named, str(config.get("model") or "unnamed"))


def _read_task(path: Path, results: Mapping[str, Any], task: str) -> tuple[Summary, Reader | None]:
    model = model_name(results.get("config") or {})
    stated = _stated_summary(results, task, model)
    log = path.with_name(f"{path.name.removesuffix(RESULTS)}_samples_{task}.jsonl")
    if not log.exists():
        return stated, None
    from punsuite.tasks.summary import summary_from_lmms

    samples = list(read_log(log))
    # lmms-eval stops writing the log at the first row that it cannot encode, and says so only in passing.
    if not samples or (stated.n and len(samples) != stated.n):
        raise InputError(f"{log.name} has {len(samples)} rows for {stated.n} items; run it again")
    summary = summary_from_lmms(results["configs"][task], samples, model)
    summary.run = stated.run
    return summary, partial(read_log, log)


def is_log(path: Path) -> bool:
    return path.match("*_samples_*.jsonl")


def read_log(path: Path) -> Iterator[Sample]:
    """Each item once, in the task's order: lmms-eval writes a row for every filter pipeline, and rank after rank."""
    found: dict[str, tuple[int, Sample]] = {}
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                row = json.loads(line)
                sample = Sample.from_record(row["punsuite"])
                found.setdefault(sample.id, (int(row.get("doc_id", number)), sample))
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}") from error
            except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
                raise InputError(f"{path}, line {number} holds no whole punsuite sample ({error!r})") from error
    return (sample for _, sample in sorted(found.values(), key=lambda pair: pair[0]))


def _stated_summary(results: Mapping[str, Any], task: str, model: str) -> Summary:
    """What the results file alone says. Intervals and statuses need the samples."""
    figures = {key.partition(",")[0]: value for key, value in results["results"][task].items() if "," in key}
    numbers = {
        name: float(value)
        for name, value in figures.items()
        if isinstance(value, int | float) and math.isfinite(value) and "_stderr" not in name
    }
    heading = results["configs"][task].get("metadata", {}).get("punsuite", {})
    described = ("signature", "n", "style", "headline", "higher_is_better", "absent", "data")
    return Summary(
        model=model,
        task=task,
        coverage=numbers.pop("coverage", 0.0),
        statuses={},
        run={"settings": settings_in(results, task)},
        metrics={name: {"value": value} for name, value in numbers.items()},
        **{"signature": "", "n": 0, **{name: heading[name] for name in described if name in heading}},
    )
