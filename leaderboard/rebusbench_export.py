"""Runs in RebusBench's layout: `MODEL.csv` and `MODEL.jsonl` for each model, and one `summary.csv`."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from pathlib import Path

from punsuite.errors import InputError
from punsuite.leaderboard.comparability import choose_reference, differences, incompleteness
from punsuite.leaderboard.naming import distinct_labels
from punsuite.leaderboard.runs import Run
from punsuite.leaderboard.table import to_csv
from punsuite.results import Sample
from punsuite.run_folder import slug
from punsuite.storage import write_atomic, write_jsonl

log = logging.getLogger(__name__)

DEFAULT_TASK = "vpun_rebusbench"


def runs_of_task(runs: Sequence[Run], task: str | None) -> list[Run]:
    """The layout holds one task: `task`, else RebusBench, else the only one there is."""
    tasks = sorted({run.summary.task for run in runs})
    chosen = task or (tasks[0] if len(tasks) == 1 else DEFAULT_TASK)
    if chosen not in tasks:
        raise InputError(f"there is no run of {chosen}; choose with --task among {', '.join(tasks)}")
    return [run for run in runs if run.summary.task == chosen]


def export(runs: Sequence[Run], folder: Path) -> list[Path]:
    """Write the files and return their paths. Nothing is written unless every run can be."""
    labels = distinct_labels(runs)
    f1s = [_f1_metric(run) for run in runs]
    tables = [[_row(sample, f1) for sample in run.samples] for run, f1 in zip(runs, f1s, strict=True)]
    if "token_f1" in f1s:
        log.warning("f1 is token_f1 here, and image_path is empty; scoring with `--metrics set_f1` gives RebusBench's")
    written = []
    for run, stem, rows in zip(runs, _file_stems(labels), tables, strict=True):
        written += [folder / f"{stem}.csv", folder / f"{stem}.jsonl"]
        write_atomic(written[-2], to_csv(rows))
        write_jsonl(written[-1], ({**row, **_reply(sample)} for row, sample in zip(rows, run.samples, strict=True)))
    reference = choose_reference([run.summary for run in runs])
    summaries = []
    for run, label, f1 in zip(runs, labels, f1s, strict=True):
        summary = run.summary
        note = "; ".join(filter(None, [incompleteness(summary), *differences(summary, reference)]))
        if note:
            log.warning("%s is not comparable with a complete run of the others' kind: %s", label, note)
        figures = {name: summary.metrics.get(name, {}).get("value") for name in ("exact_match", f1)}
        scores = {"model": label, "exact_match": figures["exact_match"], "f1": figures[f1]}
        summaries.append(
            {**scores, "n": summary.n, "coverage": summary.coverage, "signature": summary.signature, "note": note}
        )
    write_atomic(folder / "summary.csv", to_csv(summaries))
    return [*written, folder / "summary.csv"]


def _f1_metric(run: Run) -> str:
    metrics = run.summary.metrics
    if run.summary.coverage and "exact_match" not in metrics:
        raise InputError(f"{run.summary.task} has no exact_match, which this layout needs; export a free-answer task")
    return "token_f1" if "token_f1" in metrics and "set_f1" not in metrics else "set_f1"


def _row(sample: Sample, f1: str) -> dict[str, object]:
    """An unscored item has empty scores, never zeros."""
    exact = sample.scores.get("exact_match")
    return {
        "puzzleid": sample.id,
        "image_path": sample.details.get("image"),
        "ground_truth": "/".join(sample.details.get("accepted", ())) or sample.gold,
        "prediction": sample.answer,
        "exact_match": None if exact is None else int(exact),
        "f1": sample.scores.get(f1),
    }


def _reply(sample: Sample) -> dict[str, object]:
    return {"response": sample.response, "finish_reason": sample.finish_reason, "status": sample.status}


def _file_stems(labels: Sequence[str]) -> list[str]:
    """Distinct even on a file system that ignores case."""
    taken, stems = {"summary"}, []
    for label in labels:
        stem, number = slug(label), 1
        while stem.casefold() in taken:
            number += 1
            stem = f"{slug(label)}-{number}"
        taken.add(stem.casefold())
        stems.append(stem)
    return stems
