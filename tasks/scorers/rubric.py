"""The weighted rubric as the judge rates it, with the readability formulas beside it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from punsuite.metrics.judge import JUDGE_SETTINGS, Ruling, make_judge
from punsuite.metrics.rubric import CRITERIA, Criteria, parse_weights
from punsuite.tasks.item import Item
from punsuite.tasks.scorers import Attempt, Score, Scorer
from punsuite.tasks.scorers.judge import whole_reply
from punsuite.tasks.scorers.readability import ReadabilityScorer


class RubricScorer(Scorer):
    settings = {**JUDGE_SETTINGS, "rubric_weights": f"for {'+'.join(CRITERIA)} (default: 0.5+0.3+0.2)"}

    def __init__(self, args: Mapping[str, str]) -> None:
        super().__init__(args)
        self.weights = parse_weights(args.get("rubric_weights"))
        self.judge = make_judge(args)

    def identity(self) -> Mapping[str, object]:
        return {**self.judge.identity, "weights": self.weights}

    def absent(self, items: Sequence[Item]) -> Mapping[str, str]:
        return {} if any(item.hop is None for item in items) else {"rubric": "the task asks about single hops"}

    def grade_all(self, attempts: Sequence[Attempt]) -> list[Score]:
        cases = {place: whole_reply(attempt) for place, attempt in enumerate(attempts) if attempt.item.hop is None}
        asked = {place: case for place, case in cases.items() if case.reply}
        rulings = dict(zip(asked, self.judge.ask("rubric", list(asked.values())), strict=True))
        return [
            self._rated(attempt, rulings.get(place)) if place in cases else Score()
            for place, attempt in enumerate(attempts)
        ]

    def _rated(self, attempt: Attempt, ruling: Ruling | None) -> Score:
        """With no ruling, the model gave nothing to rate."""
        formulas = ReadabilityScorer(self.args).grade(attempt)
        if ruling and not ruling.values:
            return replace(formulas, unscored={"rubric": ruling.text})
        ratings = Criteria(**ruling.values) if ruling and ruling.values else Criteria(0.0, 0.0, 0.0)
        values = {f"rubric_{name}": value for name, value in ratings._asdict().items()}
        return Score(
            {**formulas.values, "rubric": ratings.weighted(self.weights), **values},
            details={**formulas.details, **({"rubric": ruling.text} if ruling else {})},
        )
