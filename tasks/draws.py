"""`--repeats`: each question is asked several times, and each reply is a sample of its own."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from punsuite.errors import InputError
from punsuite.metrics.draws import majority_accuracy, pass_at
from punsuite.results import Sample, draw_id
from punsuite.tasks.item import Item

MOST_DRAWS = 1000


def with_draws(items: Sequence[Item], repeats: int) -> list[Item]:
    if not 1 <= repeats <= MOST_DRAWS:
        raise InputError(f"--repeats must be from 1 to {MOST_DRAWS}, not {repeats}")
    if repeats == 1:
        return list(items)
    return [replace(item, id=draw_id(item.id, draw), draw=draw) for item in items for draw in range(1, repeats + 1)]


def score_draws(items: Sequence[Item], samples: Sequence[Sample], repeats: int) -> None:
    """Give each draw its question's figures. A question with an unscored draw has none."""
    questions: dict[str, list[Sample]] = {}
    for sample in samples:
        if sample.draw and "accuracy" in sample.scores:
            questions.setdefault(sample.question_id, []).append(sample)
    languages = {item.id: item.puzzle.language for item in items if item.draw}
    fewer = [2**power for power in range(1, repeats.bit_length()) if 2**power < repeats]
    for draws in (draws for draws in questions.values() if len(draws) == repeats):
        right = [sample.scores["accuracy"] == 1 for sample in draws]
        figures = {
            "pass_at_k": pass_at(repeats, right),
            **{f"pass_at_{k}": pass_at(k, right) for k in fewer},
            "majority_accuracy": majority_accuracy([sample.answer for sample in draws], right, languages[draws[0].id]),
        }
        for sample in draws:
            sample.scores.update(figures)


def all_alike(samples: Sequence[Sample]) -> bool:
    """Whether questions have several replies, and none has two that differ."""
    replies = [(sample.question_id, sample.response) for sample in samples if sample.scored]
    return len(set(replies)) == len(dict(replies)) < len(replies)
