"""The case browser's data: a block for each run, which the page unpacks only when it is asked for."""

from __future__ import annotations

import base64
import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from punsuite.data_builders.sources import BUILTIN
from punsuite.leaderboard.breakdowns import STEP_NAMES
from punsuite.leaderboard.caveats import other_prompt
from punsuite.leaderboard.comparability import describe_data
from punsuite.leaderboard.naming import task_order
from punsuite.leaderboard.ranking import Entry
from punsuite.leaderboard.report.case_records import MOST_CHARACTERS as MOST_CHARACTERS
from punsuite.leaderboard.report.case_records import item_record, own_prompt, reply_record
from punsuite.leaderboard.report.page import Block
from punsuite.leaderboard.report.pictures import Library
from punsuite.results import Sample, Summary
from punsuite.tasks.catalogue import find_task, task_files
from punsuite.tasks.shown_options import gold_phrase

# Smaller blocks stay plain JSON, so that a small report can be searched with grep.
_PLAIN_BYTES = 32_000
_SHOWN_SCORES = ("hop_score", "rougeL")
_GUESSES = {"right": "not guessed", "wrong": "guessed"}


@dataclass
class _Group:
    """One task's runs on one set, whatever their prompts and scorers, so that any two can stand side by side.

    `summary` is of a ranked run if there is one. `places` numbers the items by id and answer, since a set may have
    been edited between two runs.
    """

    summary: Summary
    is_ranked: bool = False
    has_hops: bool = False
    items: list[dict[str, Any]] = field(default_factory=list)
    places: dict[tuple[str, str | None], int] = field(default_factory=dict)
    runs: list[tuple[int, dict[str, str]]] = field(default_factory=list)

    def record(self) -> dict[str, Any]:
        task = self.summary.task
        return {
            "key": task if self.is_ranked else f"{task} on {self.summary.data.get('name')}",
            "title": f"{task}: {describe_data(self.summary)}",
            "hops": self.has_hops and self.is_ranked,
            "notice": _notice(self.summary),
            "verdicts": _GUESSES if self.summary.headline == "guess_rate" else {},
            "runs": [run for _, run in sorted(self.runs, key=lambda placed: placed[0])],
        }


class CaseBook:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._groups: dict[tuple[str, str], _Group] = {}
        self._blocks: list[Block] = []

    def add(self, row: Entry, place: int, samples: Sequence[Sample], patterns: Mapping[str, str]) -> None:
        """`place` orders the run among its task's."""
        summary = row.summary
        group = self._groups.setdefault((summary.task, str(summary.data.get("name"))), _Group(summary))
        if row.comparable:
            group.summary, group.is_ranked = summary, True
        group.has_hops |= any(sample.hops for sample in samples)
        shown = [
            m for m in summary.metrics if m in _SHOWN_SCORES or m.startswith("judge") or m == row.metric != "accuracy"
        ]
        replies = []
        for sample in samples:
            number = self._item_number(group, summary, sample)
            reply = reply_record(sample, summary, patterns.get(sample.id), shown)
            replies.append({"item": number, **reply, **own_prompt(sample, group.items[number])})
        self._blocks.append(_block(f"run-{len(self._blocks)}", replies))
        group.runs.append((place, {"label": row.label, "caveats": _caveats(row), "block": self._blocks[-1].name}))

    def _item_number(self, group: _Group, summary: Summary, sample: Sample) -> int:
        key = sample.question_id, gold_phrase(sample)
        if key not in group.places:
            group.places[key] = len(group.items)
            group.items.append(item_record(sample, self._library.number(summary, sample)))
        return group.places[key]

    def blocks(self) -> list[Block]:
        if not self._groups:
            return []
        groups = sorted(self._groups.values(), key=lambda group: (not group.is_ranked, task_order(group.summary.task)))
        index = [{**group.record(), "items": f"items-{number}"} for number, group in enumerate(groups)]
        return [
            _block("case-index", {"groups": index, "steps": STEP_NAMES}),
            _block("library", self._library.content(), packed=False),
            *(_block(f"items-{number}", group.items) for number, group in enumerate(groups)),
            *self._blocks,
        ]


def _caveats(row: Entry) -> str:
    apart = other_prompt(row.summary) or (None if row.comparable else "another signature")
    return ", ".join(filter(None, [*row.flags, apart]))


def _notice(summary: Summary) -> str | None:
    """How what the model saw differs from the puzzle as it was made."""
    if summary.data.get("source") == f"{BUILTIN}:twins":
        return "A twin: the picture was altered to break its pun. Giving the old answer, below, is a guess."
    return None if _shows_picture(summary) else "The model saw no picture."


def _shows_picture(summary: Summary) -> bool:
    """Older summaries do not say, but then our own tasks' files do."""
    if summary.data.get("text_only"):
        return False
    return summary.task not in task_files() or find_task(summary.task).shows_image


def case_address(task: str, name: str) -> str:
    """The link to an item, or to all the items of a subject."""
    return "#cases?" + urlencode({"task": task, "id": name}, errors="replace")


def _block(name: str, value: object, *, packed: bool = True) -> Block:
    text = json.dumps(value, separators=(",", ":"), check_circular=False)
    if packed and len(text) > _PLAIN_BYTES:
        return Block(name, "deflate", base64.b64encode(zlib.compress(text.encode(), 3)).decode())
    return Block(name, "json", text.replace("<", "\\u003c").replace(">", "\\u003e").replace("&", "\\u0026"))
