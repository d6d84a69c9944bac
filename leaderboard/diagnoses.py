"""Choosing the runs behind a model's paired diagnosis, and saying which were left out."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from punsuite.data_builders.sources import BUILTIN
from punsuite.leaderboard.comparability import describe_data
from punsuite.leaderboard.lineups import Lineup, lineups, marked
from punsuite.leaderboard.ranking import Entry
from punsuite.metrics.diagnosis import PROBES, SOLVING, TWINS, diagnose
from punsuite.results import Sample

PAIRED_TASKS = (*SOLVING, PROBES, TWINS)
# `guess_rate` is also the metric of vpun_twins, where it is the share of all twins and not of the puns solved.
GUESSED = "solved_by_guessing"
RATES = ("composition_gap", "lucky_rate", GUESSED)


def diagnose_model(
    entries: Sequence[Entry], samples: Mapping[Entry, Sequence[Sample]]
) -> tuple[dict[str, dict[str, Any]], list[str]]:
    """One model's diagnoses by label, and a sentence for each of its runs that should have had a part in one."""
    entries = [entry for entry in entries if entry.summary.task in PAIRED_TASKS]
    if not _has_both_kinds(entries):
        return {}, []
    usable = [entry for entry in entries if entry.comparable and entry in samples]
    solving = next((task for task in SOLVING if any(entry.summary.task == task for entry in usable)), None)
    # Runs of the styles that come after the chosen one are not needed, so they are not missed.
    needless = SOLVING[SOLVING.index(solving) + 1 :] if solving else ()
    wanted = [entry for entry in entries if entry.summary.task not in needless]
    diagnoses, used = {}, set()
    for label, lineup in lineups(entry for entry in usable if entry in wanted).items():
        runs = _partners(lineup, solving) if solving else []
        if len(runs) > 1:
            found = diagnose({entry.summary.task: samples[entry] for entry in runs})
            for figures in (found, found["absent"]):
                figures |= {GUESSED: figures["guess_rate"]} if "guess_rate" in figures else {}
            diagnoses[marked(label, runs)] = {**found, "runs": {e.summary.task: str(e.run.path) for e in runs}}
            used.update(runs)
    left_out = [
        f"The diagnosis leaves out {entry.label} on {entry.summary.task} ({entry.run.path}): "
        f"{_why_unused(entry, entry in samples, usable, solving)}."
        for entry in wanted
        if entry not in used
    ]
    return diagnoses, left_out


def _has_both_kinds(entries: Sequence[Entry]) -> bool:
    tasks = {entry.summary.task for entry in entries}
    return bool(tasks & set(SOLVING)) and bool(tasks & {PROBES, TWINS})


def unpaired_models(entries: Sequence[Entry]) -> list[str]:
    """Those that were never run on both a solving task and its probes or twins."""
    models: dict[str, list[Entry]] = {}
    for entry in entries:
        models.setdefault(entry.summary.model, []).append(entry)
    return [model for model, runs in models.items() if not _has_both_kinds(runs)]


def _partners(lineup: Lineup, solving: str) -> list[Entry]:
    """Ids pair up only within one set, and the twins are those of the built-in set."""
    source = lineup[solving].summary.data.get("source")
    runs = [lineup[solving]]
    if PROBES in lineup and lineup[PROBES].summary.data.get("source") == source:
        runs.append(lineup[PROBES])
    if TWINS in lineup and source == BUILTIN:
        runs.append(lineup[TWINS])
    return runs


def _why_unused(entry: Entry, is_read: bool, usable: Sequence[Entry], solving: str | None) -> str:
    summary = entry.summary
    if not is_read:
        return "its samples are damaged" if entry.damage else "it has no samples"
    if not entry.comparable:
        return f"{entry.reason}. Give its folder alone to diagnose it"
    rivals = [other for other in usable if other is not entry and other.summary.task == summary.task]
    if not summary.complete and any(other.summary.coverage >= summary.coverage for other in rivals):
        return "it is incomplete, and a fuller run stands for it"
    needed = f"{PROBES} or {TWINS}" if summary.task == solving else SOLVING[0]
    return f"the model has no usable run of {needed} on the same set ({describe_data(summary)})"
