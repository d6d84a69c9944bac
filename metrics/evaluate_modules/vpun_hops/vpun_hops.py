"""The hop metrics for `evaluate.load`, which copies this file and reads only one import to a line."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import datasets
import evaluate

from punsuite.errors import InputError
from punsuite.metrics.hops import MATCHER_SETTINGS, ChainScore, make_matcher, read_explanation, score_chain
from punsuite.normalise import same_answer
from punsuite.parsing import parse_reply
from punsuite.record_format import puzzles_from_records
from punsuite.records import Puzzle
from punsuite.reply import UNSCORED

_INPUTS = """
predictions: raw replies.
references: for each reply, its puzzle's record with `answers` and `test_queries`, as a dict or as JSON.
hop_matcher, hop_nli_model, judge_model, ...: the settings of the hop metrics.

Returns the mean of each score, `per_item` ({scores, hops, outcome}, or None) and the number of items `unscored`:
those with no hops, with a failed request, or on which the judge failed.
"""


def _puzzle(reference: str, number: int) -> Puzzle:
    try:
        record = json.loads(reference)
    except ValueError:
        record = None
    if not isinstance(record, dict):
        raise InputError(f"reference {number} is not a puzzle record; give a dict with answers and test_queries")
    return puzzles_from_records([{"subject_id": f"item{number}", **record}], Path(), f"reference {number}")[0]


def _chains(replies: Sequence[str], puzzles: Sequence[Puzzle], settings: Mapping[str, str]) -> dict[int, ChainScore]:
    parsed = [parse_reply(reply) for reply in replies]
    explanations = {
        place: read_explanation(puzzle, replies[place], parsed[place])
        for place, puzzle in enumerate(puzzles)
        if puzzle.hops and parsed[place].status not in UNSCORED
    }
    found = make_matcher(settings).match(list(explanations.values()))
    chains = {}
    for (place, explanation), findings in zip(explanations.items(), found, strict=True):
        answer = explanation.answer
        correct = answer is not None and any(same_answer(answer, form) for form in explanation.puzzle.accepted)
        if findings is not None:
            chains[place] = score_chain(explanation, findings, correct=correct)
    return chains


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
        given = {key: str(value) for key, value in settings.items() if value is not None}
        chains = _chains(predictions, puzzles, given)
        rows = [chain.scores for chain in chains.values()]
        names = dict.fromkeys(name for row in rows for name in row)
        return {
            **{name: fmean(row[name] for row in rows if name in row) for name in names},
            "per_item": [vars(chains[place]) if place in chains else None for place in range(len(puzzles))],
            "unscored": len(puzzles) - len(chains),
        }
