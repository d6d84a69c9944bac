"""From the finding on each hop to the scores of the whole chain of reasoning."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from punsuite.metrics.hops.findings import Explanation, HopFinding
from punsuite.normalise import same_answer
from punsuite.records import Hop
from punsuite.results import OUTCOMES

OUTCOME_METRICS = dict(
    zip(
        OUTCOMES,
        (
            "outcome_correct_correct",
            "outcome_correct_incomplete",
            "outcome_correct_incorrect",
            "outcome_incorrect_partial",
            "outcome_incorrect_incorrect",
        ),
        strict=True,
    )
)


@dataclass(frozen=True)
class ChainScore:
    """`hops` has a record for each required hop, with its verdict and the sentence that is the evidence."""

    scores: dict[str, float]
    hops: list[dict[str, Any]]
    outcome: str


def prerequisites(hops: Sequence[Hop]) -> list[set[int]]:
    """For each hop, the indices of the hops that it rests on directly.

    Where a record does not say, only the combining hop rests on anything: on every earlier hop. The rest may come in
    any order, since the record's order is one valid order among several.
    """
    index = {str(hop.hop_id): place for place, hop in enumerate(hops)}
    needs = []
    for place, hop in enumerate(hops):
        if hop.depends_on is not None:
            needs.append({index[str(other)] for other in hop.depends_on if str(other) in index} - {place})
        else:
            needs.append(set(range(place)) if hop.hop_type == "multihop" else set())
    return needs


def _ancestors(needs: Sequence[set[int]]) -> list[set[int]]:
    closed = [set(direct) for direct in needs]
    for middle in range(len(closed)):
        for found in closed:
            if middle in found:
                found |= closed[middle]
    return [found - {place} for place, found in enumerate(closed)]


def _places(findings: Sequence[HopFinding], ancestors: Sequence[set[int]]) -> dict[int, int]:
    """The step at which each present hop is taken.

    A step devoted to the hop counts before one that states it in passing or together with a hop that rests on it.
    Among equals it is the first that keeps the order valid, so a preview or a recap costs nothing.
    """
    present = [place for place, finding in enumerate(findings) if finding.verdict == "present" and finding.steps]
    places: dict[int, int] = {}
    for hop in sorted(present, key=lambda place: len(ancestors[place])):
        finding = findings[hop]
        later = {
            step
            for other in present
            if hop in ancestors[other]
            for step in set(findings[other].steps) - set(findings[other].passing)
        }
        direct = [step for step in finding.steps if step not in finding.passing]
        choices = [step for step in direct if step not in later] or list(finding.steps)
        earliest = max((places[other] for other in ancestors[hop] if other in places), default=0)
        places[hop] = next((step for step in choices if step >= earliest), choices[0])
    return places


def _outcome(correct: bool, verdicts: Sequence[str]) -> str:
    if not correct:
        return OUTCOMES[3] if "present" in verdicts else OUTCOMES[4]
    if "contradicted" in verdicts:
        return OUTCOMES[2]
    return OUTCOMES[1] if "missing" in verdicts else OUTCOMES[0]


def _grounds(hops: Sequence[Hop]) -> list[int]:
    """The hops that turn what is seen into the answer; what is seen, where the puzzle has no others."""
    turning = [place for place, hop in enumerate(hops) if hop.hop_type in ("spatial", "linguistic")]
    seen = [place for place, hop in enumerate(hops) if hop.hop_type != "multihop"]
    return turning or seen or list(range(len(hops)))


def _kinds(hop: Hop) -> tuple[str, ...]:
    """Reading text and naming objects are both recognition, and are also scored apart where the record says which."""
    seen = hop.extra.get("recognises") if hop.hop_type == "recognition" else None
    return (hop.hop_type, seen) if seen in ("text", "object") else (hop.hop_type,)


def _of_expected_category(hop: Hop, step: int | None, labels: Sequence[str | None]) -> bool:
    return step is not None and (step >= len(labels) or labels[step] in (None, hop.hop_type))


def _concluded(explanation: Explanation, findings: Sequence[HopFinding]) -> list[HopFinding]:
    """Giving the answer is the combining step, once all that it rests on is stated. It counts as the last step."""
    hops, settled = explanation.puzzle.hops, list(findings)
    for place, (hop, needs) in enumerate(zip(hops, prerequisites(hops), strict=True)):
        gives = any(same_answer(form, right) for form in hop.accepted for right in explanation.puzzle.accepted)
        grounded = bool(needs) and all(settled[other].verdict == "present" for other in needs)
        if hop.hop_type == "multihop" and gives and grounded and settled[place].verdict == "missing":
            settled[place] = HopFinding("present", (len(explanation.steps),))
    return settled


def score_chain(
    explanation: Explanation, findings: Sequence[HopFinding], *, correct: bool, answer_concludes: bool = True
) -> ChainScore:
    """The scores of one explanation of a puzzle that has hops. `correct` says whether its answer was right.

    `answer_concludes` is for a matcher that misses most derivations: a right answer then stands in for one.
    """
    hops = explanation.puzzle.hops
    findings = _concluded(explanation, findings) if correct and answer_concludes else findings
    verdicts = [finding.verdict for finding in findings]
    present = [verdict == "present" for verdict in verdicts]
    outcome = _outcome(correct, verdicts)
    ancestors = _ancestors(prerequisites(hops))
    places = _places(findings, ancestors)

    scores = {"hop_score": fmean(present)}
    kinds = [_kinds(hop) for hop in hops]
    for kind in dict.fromkeys(kind for own in kinds for kind in own):
        scores[f"hop_score_{kind}"] = fmean(found for found, own in zip(present, kinds, strict=True) if kind in own)
    scores["hop_contradicted"] = fmean(verdict == "contradicted" for verdict in verdicts)
    in_order = [places[before] <= places[hop] for hop in places for before in ancestors[hop] if before in places]
    if in_order:
        scores["hop_order"] = float(all(in_order))
    cited = [places.get(place, next(iter(finding.steps), None)) for place, finding in enumerate(findings)]
    scores["hop_category_match"] = fmean(
        _of_expected_category(hop, step, explanation.labels) for hop, step in zip(hops, cited, strict=True)
    )
    grounded = all(present[place] for place in _grounds(hops)) and "contradicted" not in verdicts
    scores["punchline_follows"] = float(correct and grounded)
    scores["right_despite_steps"] = float(correct and not all(present))
    scores.update({metric: float(name == outcome) for name, metric in OUTCOME_METRICS.items()})

    records = [
        {
            "hop_id": hop.hop_id,
            "hop_type": hop.hop_type,
            "category": hop.category,
            "present": verdict == "present",
            "verdict": verdict,
            "evidence": None if step is None else (*explanation.steps, explanation.answer)[step],
        }
        for hop, verdict, step in zip(hops, verdicts, cited, strict=True)
    ]
    return ChainScore(scores, records, outcome)
