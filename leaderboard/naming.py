"""How runs, tasks and metrics are named and ordered in tables."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Sequence

from punsuite.leaderboard.escaping import one_line
from punsuite.leaderboard.lmms_output import RESULTS
from punsuite.leaderboard.runs import Run
from punsuite.records import HOP_TYPES
from punsuite.results import LOWER_IS_BETTER, Summary

_CORE_TASKS = ("vpun_answer", "vpun_explain", "vpun_stepwise", "vpun_perhop", "vpun_multihop")
_ORDERED_GROUPS = (
    *("text", "object", *HOP_TYPES),
    *("easy", "medium", "hard"),
    *("none", "shown", "arrangement", "wordplay"),
    *("original", "crop", "noise", "blur", "context"),
)


def task_order(task: str) -> tuple[int, str]:
    return (_CORE_TASKS.index(task) if task in _CORE_TASKS else len(_CORE_TASKS)), task


def group_order(group: str) -> tuple[object, ...]:
    """Stages and levels in their own order, and anything else with p2 before p10."""
    known = _ORDERED_GROUPS.index(group) if group in _ORDERED_GROUPS else len(_ORDERED_GROUPS)
    return known, re.sub(r"\d+", lambda digits: digits[0].zfill(12), group.casefold()), group


def lower_is_better(metric: str, summary: Summary) -> bool:
    if metric == summary.headline:
        return not summary.higher_is_better
    return metric in summary.lower_is_better or metric.startswith(LOWER_IS_BETTER)


def distinct_labels(runs: Sequence[Run], preferred: Collection[Run] = ()) -> list[str]:
    """Each run's model name. Namesakes add the part of their paths that differs, but for a sole `preferred` one."""
    namesakes: dict[str, list[Run]] = {}
    for run in runs:
        namesakes.setdefault(one_line(run.summary.model) or "unnamed", []).append(run)
    labels = {}
    for name, group in namesakes.items():
        plain = group if len(group) == 1 else [run for run in group if run in preferred]
        for run, place in zip(group, _differing_parts(group), strict=True):
            labels[run] = name if plain == [run] else f"{name} ({place})"
    return [labels[run] for run in runs]


def _differing_parts(runs: Sequence[Run]) -> list[str]:
    paths = [tuple(os.path.abspath(run.path).removesuffix(RESULTS).split(os.sep)) for run in runs]
    if len(set(paths)) < len(paths):
        paths = [(*path, run.summary.task) for path, run in zip(paths, runs, strict=True)]
    while all(len(path) > 1 for path in paths) and len({path[0] for path in paths}) == 1:
        paths = [path[1:] for path in paths]
    while all(len(path) > 1 for path in paths) and len({path[-1] for path in paths}) == 1:
        paths = [path[:-1] for path in paths]
    return ["/".join(path) for path in paths]
