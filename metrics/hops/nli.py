"""The NLI matcher: a sentence states a hop if it entails the hop's reference sentence."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from punsuite.metrics.hops.findings import MISSING, Explanation, HopFinding, likeness, rules_digest, statement
from punsuite.metrics.hops.rules import assertions
from punsuite.metrics.pretrained import Nli, NliScores, require_model

SETTING = "hop_nli_model"
DEFAULT_MODEL = "cross-encoder/nli-deberta-v3-xsmall"

_LIKELY = 0.5
# NLI models call any two unrelated sentences a contradiction, so only a near twin of the reference may contradict it.
_SAME_TOPIC = 0.6


def _finding(reference: str, steps: Mapping[int, str], scores: Mapping[tuple[str, str], NliScores]) -> HopFinding:
    entailing = [place for place, step in steps.items() if scores[step, reference].entailment > _LIKELY]
    if entailing:
        best = max(likeness(steps[place], reference) for place in entailing)
        passing = (place for place in entailing if likeness(steps[place], reference) < best)
        return HopFinding("present", tuple(entailing), tuple(passing))
    against = tuple(
        place
        for place, step in steps.items()
        if scores[step, reference].contradiction > _LIKELY and likeness(step, reference) >= _SAME_TOPIC
    )
    return HopFinding("contradicted", against) if against else MISSING


class NliMatcher:
    def __init__(self, args: Mapping[str, str]) -> None:
        self._model, self._device = args.get(SETTING) or DEFAULT_MODEL, args.get("device")
        require_model(self._model, SETTING)

    @property
    def identity(self) -> Mapping[str, object]:
        return {"matcher": "nli", "model": self._model, "rules": rules_digest()}

    def match(self, explanations: Sequence[Explanation]) -> list[list[HopFinding] | None]:
        premises = [assertions(explanation) for explanation in explanations]
        references = [[statement(hop) for hop in explanation.puzzle.hops] for explanation in explanations]
        pairs = [
            (step, reference)
            for steps, wanted in zip(premises, references, strict=True)
            for step in steps.values()
            for reference in wanted
        ]
        found = Nli(self._model, SETTING, self._device).probabilities(pairs) if pairs else []
        scores = dict(zip(pairs, found, strict=True))
        return [
            [_finding(reference, steps, scores) for reference in wanted]
            for steps, wanted in zip(premises, references, strict=True)
        ]
