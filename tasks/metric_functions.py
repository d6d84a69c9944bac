"""Metrics in the form that users' own lmms-eval tasks call: `(references, predictions)` for one item.

Each gives None for a failed request, and the aggregation `vpun_mean` leaves those items out.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from punsuite.errors import InputError
from punsuite.metrics import answers
from punsuite.records import Puzzle
from punsuite.results import Sample
from punsuite.tasks.filters import read
from punsuite.tasks.item import Item
from punsuite.tasks.scorers import Attempt, scorer_class

MetricFunction = Callable[..., float | None]


def mean_of_scored(values: Sequence[float | None]) -> float | None:
    scored = [value for value in values if value is not None]
    return sum(scored) / len(scored) if scored else None


def _against_texts(score: Callable[[str, list[str]], float]) -> MetricFunction:
    def metric(references: Sequence[Any], predictions: Sequence[str]) -> float | None:
        failed = read(predictions[0]).status == "failed"
        return None if failed else score(predictions[0], [str(reference) for reference in references])

    return metric


def _overlap(name: str) -> MetricFunction:
    def score(text: str, references: list[str]) -> float:
        from punsuite.metrics.text import overlap_scores

        return overlap_scores(text, references)[name]

    return _against_texts(score)


def _against_record(scorer: str, default: str) -> MetricFunction:
    """The target is a puzzle record as JSON, and the prediction the raw reply. `score` picks among the scorer's."""

    def metric(
        references: Sequence[Any], predictions: Sequence[str], score: str = default, **args: Any
    ) -> float | None:
        puzzle, parsed = _puzzle(references[0]), read(predictions[0])
        sample = Sample(puzzle.id, puzzle.subject, parsed.status, predictions[0], parsed.answer)
        if not sample.scored:
            return None
        for name in ("answer", scorer):
            settings = {key: str(value) for key, value in args.items()}
            scorer_class(name)(settings).score([Attempt(Item.of(puzzle), parsed, sample)])
        return sample.scores.get(score)

    return metric


def _puzzle(target: Any) -> Puzzle:
    from punsuite.record_format import puzzles_from_records

    try:
        record = target if isinstance(target, Mapping) else json.loads(target)
    except (ValueError, TypeError) as error:
        raise InputError("this metric needs `doc_to_target` to give the whole puzzle record as JSON") from error
    return puzzles_from_records([record], Path.cwd(), "doc_to_target")[0]


METRICS: dict[str, MetricFunction] = {
    "vpun_accuracy": _against_texts(answers.accuracy),
    "vpun_exact_match": _against_texts(answers.exact_match),
    "vpun_token_f1": _against_texts(answers.token_f1),
    **{f"vpun_{name}": _overlap(name) for name in ("bleu", "rouge1", "rouge2", "rougeL", "rougeLsum")},
    "vpun_hop_score": _against_record("hops", "hop_score"),
    "vpun_roscoe": _against_record("roscoe", "roscoe_reasoning_alignment"),
    "vpun_bertscore": _against_record("bertscore", "bertscore"),
    "vpun_bleurt": _against_record("bleurt", "bleurt"),
    "vpun_judge": _against_record("judge", "judge_accuracy"),
    "vpun_rubric": _against_record("rubric", "rubric"),
}
