"""Accuracy on one closed question about a hop, overall and by hop type."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from punsuite.metrics.answers import accuracy, exact_match, token_f1
from punsuite.metrics.hops import MATCHER_SETTINGS, Probe, make_matcher
from punsuite.metrics.hops.explanations import read_probe
from punsuite.metrics.hops.rules import RulesMatcher
from punsuite.metrics.probes import right_by_rules
from punsuite.records import HOP_TYPES
from punsuite.reply import ParsedReply
from punsuite.tasks.item import Item
from punsuite.tasks.scorers import Attempt, Score, Scorer


class ProbeScorer(Scorer):
    version = 2
    settings = MATCHER_SETTINGS
    gives = ("accuracy",)

    def __init__(self, args: Mapping[str, str]) -> None:
        super().__init__(args)
        self.matcher = make_matcher(args)
        self._check = getattr(self.matcher, "check", None)

    def identity(self) -> Mapping[str, object]:
        return self.matcher.identity if self._check else RulesMatcher.identity

    def absent(self, items: Sequence[Item]) -> Mapping[str, str]:
        present = {item.hop.hop_type for item in items if item.hop}
        return {f"accuracy_{kind}": f"these puzzles have no {kind} hop" for kind in HOP_TYPES if kind not in present}

    def grade_all(self, attempts: Sequence[Attempt]) -> list[Score]:
        probes = {
            place: read_probe(item.puzzle, item.hop, each.sample.response or "", each.parsed, each.sample.prompt or "")
            for place, each in enumerate(attempts)
            if (item := each.item).hop
        }
        verdicts: dict[int, bool | None] = {place: right_by_rules(probe) for place, probe in probes.items()}
        if self._check:
            doubtful = {place: probe for place, probe in probes.items() if _needs_reading(probe, attempts[place])}
            verdicts |= zip(doubtful, self._check(list(doubtful.values())), strict=True)
        return [
            _score(attempt, probes[place], verdicts[place]) if place in probes else Score()
            for place, attempt in enumerate(attempts)
        ]


def _needs_reading(probe: Probe, attempt: Attempt) -> bool:
    """The hop that asks for the pun gets the plain rule, as the pun does in every other task."""
    has_spoken = attempt.parsed.status in ("ok", "no_answer") and bool(probe.text)
    return has_spoken and probe.hop.hop_type != "multihop" and not accuracy(probe.text, probe.accepted)


def _score(attempt: Attempt, probe: Probe, right: bool | None) -> Score:
    hop, answer = probe.hop, probe.answer
    values = {"exact_match": exact_match(answer, probe.accepted), "token_f1": token_f1(answer, probe.accepted)}
    if right is None:
        return Score(values, unscored={"accuracy": "the grader failed, or its verdict was unreadable"})
    values |= dict.fromkeys(("accuracy", f"accuracy_{hop.hop_type}"), float(right))
    if hop.hop_type == "recognition" and hop.extra.get("recognises") in ("text", "object"):
        values[f"accuracy_{hop.extra['recognises']}"] = float(right)
    # The grader found an answer where the parser found none.
    return Score(values, reading=ParsedReply(probe.text, "ok", "grader") if right and answer is None else None)
