"""The judge matcher: a language model gives a verdict on each hop."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from punsuite.metrics.hops.findings import MISSING, Explanation, Finding, likeness, statement
from punsuite.metrics.judge import make_judge
from punsuite.records import Hop


def _finding(verdict: str, hop: Hop, steps: Sequence[str]) -> Finding:
    """The judge reads the whole reply and cites nothing, so the evidence is the step most like the reference."""
    if verdict == "missing":
        return MISSING
    closest = max(range(len(steps)), key=lambda place: likeness(steps[place], statement(hop)))
    return Finding("present" if verdict == "present" else "contradicted", (closest,))


class JudgeMatcher:
    def __init__(self, args: Mapping[str, str]) -> None:
        self._judge = make_judge(args)

    @property
    def identity(self) -> Mapping[str, object]:
        return {"matcher": "judge", "judge": self._judge.identity}

    def match(self, explanations: Sequence[Explanation]) -> list[list[Finding] | None]:
        cases = [
            (explanation.puzzle, hop, "\n".join(explanation.steps))
            for explanation in explanations
            if explanation.steps
            for hop in explanation.puzzle.hops
        ]
        verdicts = iter(self._judge.hop_verdicts(cases) if cases else ())
        found: list[list[Finding] | None] = []
        for explanation in explanations:
            hops, steps = explanation.puzzle.hops, explanation.steps
            given = [next(verdicts) if steps else "missing" for _ in hops]
            read = [_finding(verdict, hop, steps) for verdict, hop in zip(given, hops, strict=True) if verdict]
            found.append(read if len(read) == len(hops) else None)
        return found
