"""The judge matcher: a language model gives a verdict on each hop."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from punsuite.metrics.hops.findings import MISSING, Explanation, HopFinding, Probe, likeness, statement
from punsuite.metrics.judge import Case, make_judge
from punsuite.records import Hop


def _finding(verdict: str, hop: Hop, steps: Sequence[str]) -> HopFinding:
    """The judge reads the whole reply and cites nothing, so the evidence is the step most like the reference."""
    if verdict == "missing":
        return MISSING
    closest = max(range(len(steps)), key=lambda place: likeness(steps[place], statement(hop)))
    return HopFinding("present" if verdict == "present" else "contradicted", (closest,))


def _whole(explanation: Explanation) -> str:
    return "\n".join([*explanation.steps, *([f"Answer: {explanation.answer}"] if explanation.answer else [])])


class JudgeMatcher:
    def __init__(self, args: Mapping[str, str]) -> None:
        self._judge = make_judge(args)

    @property
    def identity(self) -> Mapping[str, object]:
        return {"matcher": "judge", "judge": self._judge.identity}

    def check(self, probes: Sequence[Probe]) -> list[bool | None]:
        rulings = self._judge.ask("answer", [Case(each.puzzle, each.text, each.hop, each.accepted) for each in probes])
        return [None if ruling.values is None else all(ruling.values.values()) for ruling in rulings]

    def match(self, explanations: Sequence[Explanation]) -> list[list[HopFinding] | None]:
        cases = [
            (explanation.puzzle, hop, _whole(explanation))
            for explanation in explanations
            if explanation.steps
            for hop in explanation.puzzle.hops
        ]
        verdicts = iter(self._judge.hop_verdicts(cases) if cases else ())
        found: list[list[HopFinding] | None] = []
        for explanation in explanations:
            hops, steps = explanation.puzzle.hops, explanation.steps
            given = [next(verdicts) if steps else "missing" for _ in hops]
            read = [_finding(verdict, hop, steps) for verdict, hop in zip(given, hops, strict=True) if verdict]
            found.append(read if len(read) == len(hops) else None)
        return found
