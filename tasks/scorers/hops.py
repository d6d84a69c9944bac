"""Hop metrics on a free explanation."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from punsuite.metrics.hops import MATCHER_SETTINGS, make_matcher, read_explanation, score_chain
from punsuite.tasks.item import Item
from punsuite.tasks.scorers import Attempt, Scorer


class HopScorer(Scorer):
    settings = MATCHER_SETTINGS

    def __init__(self, args: Mapping[str, str]) -> None:
        super().__init__(args)
        self.matcher = make_matcher(args)

    def identity(self) -> Mapping[str, object]:
        return self.matcher.identity

    def absent(self, items: Sequence[Item]) -> Mapping[str, str]:
        if any(item.puzzle.hops for item in items):
            return {}
        return {"hop_score": "no puzzle has hops (test_queries), so there are no steps to look for"}

    def score(self, attempts: Sequence[Attempt]) -> None:
        attempts = [attempt for attempt in attempts if attempt.item.puzzle.hops]
        explanations = [
            read_explanation(attempt.item.puzzle, attempt.sample.response or "", attempt.parsed) for attempt in attempts
        ]
        for attempt, explanation, findings in zip(
            attempts, explanations, self.matcher.match(explanations), strict=True
        ):
            if findings is None:
                attempt.sample.unscored["hop_score"] = "the judge failed, or its verdict was unreadable"
                continue
            chain = score_chain(explanation, findings, correct=attempt.correct)
            attempt.sample.scores.update(chain.scores)
            attempt.sample.hops, attempt.sample.outcome = chain.hops, chain.outcome
