"""The hop metrics for `evaluate.load`, which copies this file and reads only one import to a line."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import datasets
import evaluate

from punsuite.errors import InputError
from punsuite.metrics.hops import MATCHER_SETTINGS
from punsuite.record_format import puzzles_from_records
from punsuite.records import Puzzle
from punsuite.reply import Reply
from punsuite.tasks.metric_functions import score_records

_INPUTS = """
predictions: raw replies.
references: for each reply, its puzzle's record with `answers` and `test_queries`, as a dict or as JSON.
hop_matcher, hop_nli_model, judge_model, ...: the settings of the hop metrics.

Returns the mean of each score, `per_item` ({scores, hops, outcome}, or None) and the number of items `unscored`:
those with no hops, with a failed request, or that the matcher could not read.
"""


def _puzzle(reference: str, number: int) -> Puzzle:
    try:
        record = json.loads(reference)
    except ValueError:
        record = None
    if not isinstance(record, dict):
        raise InputError(f"reference {number} is not a puzzle record; give a dict with answers and test_queries")
    return puzzles_from_records([{"subject_id": f"item{number}", **record}], Path(), f"reference {number}")[0]


class VpunHops(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        text = datasets.Value("string")
        return evaluate.MetricInfo(
            description="Which steps of a visual pun an explanation states, and whether its answer rests on them.",
            citation="",
            inputs_description=_INPUTS,
            features=datasets.Features({"predictions": text, "references": text}),
        )

    def add_batch(self, *, predictions: Sequence[str], references: Sequence[Any]) -> None:
        """Records differ in shape, so they are stored as JSON."""
        if isinstance(predictions, str) or isinstance(references, str | Mapping) or len(predictions) != len(references):
            raise InputError("predictions and references must be lists of the same length")
        records = [reference if isinstance(reference, str) else json.dumps(reference) for reference in references]
        super().add_batch(predictions=[reply or "" for reply in predictions], references=records)

    def add(self, *, prediction: str, reference: Any) -> None:
        """Add one reply."""
        self.add_batch(predictions=[prediction], references=[reference])

    def _compute(self, predictions: Sequence[str], references: Sequence[str], **settings: Any) -> dict[str, Any]:
        if unknown := sorted(settings.keys() - MATCHER_SETTINGS.keys()):
            raise InputError(f"unknown setting '{unknown[0]}'; choose from {', '.join(MATCHER_SETTINGS)}")
        puzzles = [_puzzle(reference, number) for number, reference in enumerate(references, 1)]
        samples = score_records("hops", settings, puzzles, [Reply(text) for text in predictions])
        rows = [sample.scores for sample in samples if sample.hops]
        names = dict.fromkeys(name for row in rows for name in row)
        return {
            **{name: fmean(row[name] for row in rows if name in row) for name in names},
            "per_item": [
                {"scores": sample.scores, "hops": sample.hops, "outcome": sample.outcome} if sample.hops else None
                for sample in samples
            ],
            "unscored": len(samples) - len(rows),
        }
