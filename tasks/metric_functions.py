"""Metrics in the form that users' own lmms-eval tasks call: `(references, predictions)` for one item.

Each gives None for a failed request, and the aggregation `vpun_mean` leaves those items out.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from punsuite.errors import InputError
from punsuite.records import Answer, Puzzle, PuzzleSet
from punsuite.reply import ParsedReply, Reply
from punsuite.results import Sample
from punsuite.tasks.catalogue import find_task
from punsuite.tasks.filters import as_reply, read
from punsuite.tasks.item import Item
from punsuite.tasks.options import Options
from punsuite.tasks.scorers import Attempt, scorer_class

if TYPE_CHECKING:
    from punsuite.tasks.plan import Plan

MetricFunction = Callable[..., float | None]


def mean_of_scored(values: Sequence[float | None]) -> float | None:
    scored = [value for value in values if value is not None]
    return sum(scored) / len(scored) if scored else None


def numbered_plan(task: str, scorers: tuple[str, ...], settings: Mapping[str, Any], puzzles: Sequence[Puzzle]) -> Plan:
    """`task` with other scorers, on puzzles that may repeat: each takes its place in the list as its id."""
    # Every lmms-eval run imports this module, and most have no use for ours.
    from punsuite.tasks.plan import Plan

    numbered = tuple(replace(puzzle, id=str(number)) for number, puzzle in enumerate(puzzles))
    options = Options(metric_args={key: str(value) for key, value in settings.items() if value is not None})
    return Plan(replace(find_task(task), scorers=scorers), options, PuzzleSet("the references", "", numbered))


def score_records(
    scorer: str, settings: Mapping[str, Any], puzzles: Sequence[Puzzle], replies: Sequence[Reply]
) -> list[Sample]:
    """Each raw reply to its puzzle, scored as a run of `vpun_explain` with `answer` and this scorer would score it."""
    plan = numbered_plan("vpun_explain", ("answer", scorer), settings, puzzles)
    samples = plan.score({str(number): reply for number, reply in enumerate(replies)})
    return sorted(samples, key=lambda sample: int(sample.id))


def _against_texts(score: Callable[[str, list[str]], float]) -> MetricFunction:
    def metric(references: Sequence[Any], predictions: Sequence[str]) -> float | None:
        failed = read(predictions[0]).status == "failed"
        return None if failed else score(predictions[0], [str(reference) for reference in references])

    return metric


def _of_answer(name: str) -> MetricFunction:
    """The prediction is the answer that a filter extracted."""

    def score(answer: str, references: list[str]) -> float:
        item = Item.of(Puzzle("item", tuple(map(Answer, references))))
        attempt = Attempt(item, ParsedReply(answer, "ok", "filter"), Sample(item.id, item.id, "ok"))
        return scorer_class("answer")({}).grade(attempt).values[name]

    return _against_texts(score)


def _overlap(name: str) -> MetricFunction:
    def score(text: str, references: list[str]) -> float:
        from punsuite.tasks.scorers.text import TextScorer

        return TextScorer({}).measure([text], [references])[0][name]

    return _against_texts(score)


def _against_record(scorer: str, default: str) -> MetricFunction:
    """The target is a puzzle record as JSON, and the prediction the raw reply. `score` picks among the scorer's."""

    def metric(
        references: Sequence[Any], predictions: Sequence[str], score: str = default, **args: Any
    ) -> float | None:
        settings = {key: value for key, value in args.items() if key in scorer_class(scorer).settings}
        [sample] = score_records(scorer, settings, [_puzzle(references[0])], [as_reply(predictions[0])])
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
    **{f"vpun_{name}": _of_answer(name) for name in ("accuracy", "exact_match", "token_f1")},
    **{f"vpun_{name}": _overlap(name) for name in ("bleu", "rouge1", "rouge2", "rougeL", "rougeLsum")},
    "vpun_hop_score": _against_record("hops", "hop_score"),
    "vpun_roscoe": _against_record("roscoe", "roscoe_reasoning_alignment"),
    "vpun_bertscore": _against_record("bertscore", "bertscore"),
    "vpun_bleurt": _against_record("bleurt", "bleurt"),
    "vpun_judge": _against_record("judge", "judge_accuracy"),
    "vpun_rubric": _against_record("rubric", "rubric"),
}
