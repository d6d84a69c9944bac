"""The rules matcher."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from punsuite.metrics.hops.findings import MISSING, Explanation, Finding
from punsuite.normalise import mentions, same_answer
from punsuite.records import Hop


def _find(hop: Hop, explanation: Explanation) -> Finding:
    steps = tuple(
        place
        for place, step in enumerate(explanation.steps)
        if any(mentions(step, form) and not same_answer(step, form) for form in hop.accepted)
    )
    return Finding("present", steps) if steps else MISSING


class RulesMatcher:
    identity: Mapping[str, object] = {"matcher": "rules"}

    def match(self, explanations: Sequence[Explanation]) -> list[list[Finding] | None]:
        return [[_find(hop, explanation) for hop in explanation.puzzle.hops] for explanation in explanations]
