"""The weighted rubric as the judge rates it, with the readability formulas beside it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from punsuite.metrics.judge import JUDGE_SETTINGS, make_judge
from punsuite.metrics.rubric import CRITERIA, Criteria, parse_weights
from punsuite.results import Sample
from punsuite.tasks.item import Item
from punsuite.tasks.scorers import Attempt, Scorer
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

    def score(self, attempts: Sequence[Attempt]) -> None:
        attempts = [attempt for attempt in attempts if attempt.item.hop is None]
        ReadabilityScorer(self.args).score(attempts)
        cases = [whole_reply(attempt) for attempt in attempts]
        rulings = iter(self.judge.ask("rubric", [case for case in cases if case.reply]))
        for attempt, case in zip(attempts, cases, strict=True):
            if not case.reply:
                self._record(attempt.sample, Criteria(0.0, 0.0, 0.0))
            elif (ruling := next(rulings)).values:
                self._record(attempt.sample, Criteria(**ruling.values))
                attempt.sample.details["rubric"] = ruling.text
            else:
                attempt.sample.unscored["rubric"] = ruling.text

    def _record(self, sample: Sample, ratings: Criteria) -> None:
        sample.scores["rubric"] = ratings.weighted(self.weights)
        sample.scores.update({f"rubric_{name}": value for name, value in ratings._asdict().items()})
