"""Hop metrics on a free explanation."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from punsuite.metrics.hops import MATCHER_SETTINGS, make_matcher, read_explanation, score_chain
from punsuite.metrics.hops.matchers import FAILED, NOT_ENGLISH, can_read, can_read_hops, reads_sentence_by_sentence
from punsuite.tasks.item import Item
from punsuite.tasks.scorers import Attempt, Score, Scorer


class HopScorer(Scorer):
    version = 3
    settings = MATCHER_SETTINGS
    needs = ("accuracy",)
    gives = ("hop_score",)
    lower_is_better = ("hop_contradicted", "right_despite_steps", "outcome_incorrect", "outcome_correct_in")

    def __init__(self, args: Mapping[str, str]) -> None:
        super().__init__(args)
        self.matcher = make_matcher(args)

    def identity(self) -> Mapping[str, object]:
        return self.matcher.identity

    def absent(self, items: Sequence[Item]) -> Mapping[str, str]:
        if any(can_read_hops(self.matcher, item.puzzle) for item in items):
            return {}
        if any(item.puzzle.hops for item in items):
            return {"hop_score": "the hops are not in English, which is all that this grader reads; use a judge"}
        return {"hop_score": "no puzzle has hops (test_queries), so there are no steps to look for"}

    def grade_all(self, attempts: Sequence[Attempt]) -> list[Score]:
        scores, explanations = [Score() for _ in attempts], {}
        for place, attempt in enumerate(attempts):
            if can_read_hops(self.matcher, attempt.item.puzzle):
                explanation = read_explanation(attempt.item.puzzle, attempt.sample.response or "", attempt.parsed)
                if can_read(self.matcher, explanation.steps):
                    explanations[place] = explanation
                else:
                    scores[place] = Score(unscored={"hop_score": NOT_ENGLISH})
        answer_concludes = reads_sentence_by_sentence(self.matcher)
        for place, findings in zip(explanations, self.matcher.match(list(explanations.values())), strict=True):
            if findings is None:
                scores[place] = Score(unscored={"hop_score": FAILED})
                continue
            # "Keeping the wolf from the door" solves the pun, though the set may list only "keep".
            correct = attempts[place].correct or attempts[place].sample.scores.get("accuracy_lenient") == 1
            chain = score_chain(explanations[place], findings, correct=correct, answer_concludes=answer_concludes)
            if attempts[place].item.accepted:
                scores[place] = Score(chain.scores, hops=chain.hops, outcome=chain.outcome)
            else:
                of_hops = {name: value for name, value in chain.scores.items() if name.startswith("hop_")}
                scores[place] = Score(of_hops, hops=chain.hops)
        return scores
