"""The case browser's data: a block for each run, which the page unpacks only when it is asked for."""

from __future__ import annotations

import base64
import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from punsuite.leaderboard.comparability import describe_data
from punsuite.leaderboard.naming import lower_is_better, task_order
from punsuite.leaderboard.ranking import Entry
from punsuite.leaderboard.report.page import Block
from punsuite.leaderboard.report.pictures import Library
from punsuite.results import Sample

MOST_CHARACTERS = 4000

# Smaller blocks stay plain JSON, so that a small report can be searched with grep.
_PLAIN_BYTES = 32_000
_SHOWN_SCORES = ("hop_score", "rougeL")


@dataclass
class _Group:
    """The runs with one signature, which were asked the same questions."""

    title: str
    order: tuple[object, ...]
    has_hops: bool = False
    items: list[dict[str, Any]] = field(default_factory=list)
    places: dict[str, int] = field(default_factory=dict)
    runs: list[tuple[int, str, str]] = field(default_factory=list)


class CaseBook:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._groups: dict[tuple[str, str], _Group] = {}
        self._blocks: list[Block] = []

    def add(self, row: Entry, place: int, samples: Sequence[Sample], patterns: Mapping[str, str]) -> None:
        """`place` orders the run among its task's."""
        summary = row.summary
        key = (summary.task, "" if row.comparable else f"{summary.signature}{summary.data.get('images')}")
        if key not in self._groups:
            apart = "" if row.comparable else f" (as run for {row.label})"
            title = f"{summary.task}: {describe_data(summary)}{apart}"
            self._groups[key] = _Group(title, (not row.comparable, task_order(summary.task)))
        group = self._groups[key]
        group.has_hops |= row.comparable and any(sample.hops for sample in samples)
        for sample in samples:
            if sample.id not in group.places:
                group.places[sample.id] = len(group.items)
                group.items.append(_item(sample, self._library.number(summary, sample)))
        shown = [
            m for m in summary.metrics if m in _SHOWN_SCORES or m.startswith("judge") or m == row.metric != "accuracy"
        ]
        replies = [{"item": group.places[s.id], **_reply(s, row, patterns.get(s.id), shown)} for s in samples]
        self._blocks.append(_block(f"run-{len(self._blocks)}", replies))
        group.runs.append((place, row.marked_label, self._blocks[-1].name))

    def blocks(self) -> list[Block]:
        if not self._groups:
            return []
        groups = sorted(self._groups.values(), key=lambda group: group.order)
        index = [
            {
                "title": group.title,
                "hops": group.has_hops,
                "items": f"items-{number}",
                "runs": [{"label": label, "block": name} for _, label, name in sorted(group.runs)],
            }
            for number, group in enumerate(groups)
        ]
        return [
            _block("case-index", index),
            _block("library", self._library.content(), packed=False),
            *(_block(f"items-{number}", group.items) for number, group in enumerate(groups)),
            *self._blocks,
        ]


def case_address(task: str, name: str) -> str:
    """The link to an item, or to all the items of a subject."""
    return "#cases?" + urlencode({"task": task, "id": name}, errors="replace")


def _block(name: str, value: object, *, packed: bool = True) -> Block:
    text = json.dumps(value, separators=(",", ":"), check_circular=False)
    if packed and len(text) > _PLAIN_BYTES:
        return Block(name, "deflate", base64.b64encode(zlib.compress(text.encode(), 3)).decode())
    return Block(name, "json", text.replace("<", "\\u003c").replace(">", "\\u003e").replace("&", "\\u0026"))


def _shortened(value: object) -> str | None:
    """Cut from the middle, since the answer is usually at the end."""
    text = None if value is None else str(value)
    if text is None or len(text) <= MOST_CHARACTERS:
        return text
    half = MOST_CHARACTERS // 2
    return (
        f"{text[:half]}\n[… {len(text) - 2 * half:,} characters left out; the samples file has them …]\n{text[-half:]}"
    )


def _item(sample: Sample, puzzle: int | None) -> dict[str, Any]:
    tags = {tag: list(map(str, value if isinstance(value, list) else [value])) for tag, value in sample.tags.items()}
    return {"id": sample.id, "gold": sample.gold, "prompt": _shortened(sample.prompt), "tags": tags, "puzzle": puzzle}


def _verdict(sample: Sample, row: Entry) -> str:
    metric = "accuracy" if "accuracy" in sample.scores else row.summary.headline
    if not sample.scored or metric not in sample.scores:
        return "unscored"
    score = 1 - sample.scores[metric] if lower_is_better(metric, row.summary) else sample.scores[metric]
    return "right" if score >= 1 else "wrong" if score <= 0 else "partly right"


def _reply(sample: Sample, row: Entry, pattern: str | None, shown: Sequence[str]) -> dict[str, Any]:
    hops = [
        [
            str(hop.get("hop_id")),
            hop.get("category") or hop.get("hop_type") or "",
            hop.get("verdict") or ("present" if hop.get("present") else "missing"),
            _shortened(hop.get("evidence")),
        ]
        for hop in sample.hops or ()
    ]
    record = {
        "verdict": _verdict(sample, row),
        "status": sample.status,
        "answer": _shortened(sample.answer),
        "response": _shortened(sample.response),
        "reasoning": _shortened(sample.reasoning),
        "error": _shortened(sample.error),
        "outcome": sample.outcome,
        "pattern": pattern,
        "hops": hops,
        "judge": _shortened("\n\n".join(f"{name}: {sample.details[name]}" for name in shown if name in sample.details)),
        "scores": {name: round(sample.scores[name], 2) for name in shown if name in sample.scores},
    }
    return {key: value for key, value in record.items() if value}
