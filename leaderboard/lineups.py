"""Which of a model's runs belong together, across tasks."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence

from punsuite.leaderboard.caveats import settings_of
from punsuite.leaderboard.escaping import one_line
from punsuite.leaderboard.ranking import Entry

Lineup = dict[str, Entry]


def lineups(entries: Iterable[Entry]) -> dict[str, Lineup]:
    """By label, a run of each task that the model was given.

    A complete run takes the place of an incomplete one. A model with two complete runs of a task has a line-up for
    each, filled with its nearest runs of the other tasks.
    """
    models: dict[str, dict[str, list[Entry]]] = {}
    for entry in entries:
        models.setdefault(entry.summary.model, {}).setdefault(entry.summary.task, []).append(entry)
    return {label: lineup for model, runs in models.items() for label, lineup in _of_model(model, runs).items()}


def _of_model(model: str, runs: dict[str, list[Entry]]) -> dict[str, Lineup]:
    choices = {task: _most_complete(entries) for task, entries in runs.items()}
    repeated = [task for task, entries in choices.items() if len(entries) > 1]
    if not repeated:
        return {one_line(model) or "unnamed": {task: entries[0] for task, entries in choices.items()}}
    found: dict[str, Lineup] = {}
    for entry in (entry for task in repeated for entry in choices[task]):
        if not any(entry in lineup.values() for lineup in found.values()):
            lineup = {task: _nearest(entry, entries) for task, entries in choices.items()}
            found[" + ".join(dict.fromkeys(lineup[task].label for task in repeated))] = lineup
    return found


def _most_complete(entries: Sequence[Entry]) -> list[Entry]:
    complete = [entry for entry in entries if entry.summary.complete]
    return complete or [max(entries, key=lambda entry: entry.summary.coverage)]


def _nearest(entry: Entry, candidates: Sequence[Entry]) -> Entry:
    """The one that lies in the same folder, and then the one with the most settings in common."""
    place, settings = _parts(entry), settings_of(entry.summary) or {}

    def nearness(other: Entry) -> tuple[bool, int, int]:
        theirs = settings_of(other.summary) or {}
        unlike = sum(settings.get(name) != theirs.get(name) for name in {*settings, *theirs})
        return other is entry, len(os.path.commonprefix([place, _parts(other)])), -unlike

    return max(candidates, key=nearness)


def _parts(entry: Entry) -> list[str]:
    return os.path.abspath(entry.run.path).split(os.sep)


def marked(label: str, entries: Iterable[Entry]) -> str:
    """`label`, followed by the caveats of the runs behind a line."""
    flags = dict.fromkeys(flag for entry in entries for flag in entry.flags)
    return f"{label} ({', '.join(flags)})" if flags else label
