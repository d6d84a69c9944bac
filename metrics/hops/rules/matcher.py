"""From the stances of a reply's sentences to one verdict on each hop."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from punsuite.metrics.hops.findings import MISSING, Explanation, HopFinding, rules_digest
from punsuite.metrics.hops.rules.claims.shown import Shown
from punsuite.metrics.hops.rules.hop_forms import Record, Requirement, requirements
from punsuite.metrics.hops.rules.passage import Claim, Sentence, Stance, read_passage
from punsuite.metrics.hops.rules.tokens import words_of
from punsuite.records import Hop


def _corrects(passage: Sequence[Sentence], after: int, step: int) -> bool:
    """Whether the reply takes back what it said at `after` by the time it reaches `step`."""
    return any(
        "correction" in unit.senses for sentence in passage if after < sentence.step <= step for unit in sentence.units
    )


def _weigh(claim: Claim, passage: Sequence[Sentence]) -> HopFinding:
    steps: dict[Stance, set[int]] = {stance: set() for stance in Stance}
    for step, stance in claim.stances(passage):
        steps[stance].add(step)
    stated, denied = steps[Stance.STATES], steps[Stance.DENIES]
    passing = steps[Stance.MENTIONS] - stated
    # A sentence that says a thing and its opposite offers a choice if it has an "or", and is wrong if not.
    choices = {s.step for s in passage if s.step in stated & denied and any(u.role == "or" for u in s.units)}
    stated, denied = stated - choices, denied - choices
    if denied and not (stated and _corrects(passage, max(denied), max(stated))):
        return HopFinding("contradicted", tuple(sorted(denied)))
    if steps[Stance.DIFFERS] and not stated and not (passing and isinstance(claim, Shown)):
        return HopFinding("contradicted", tuple(sorted(steps[Stance.DIFFERS])))
    if not stated and not passing:
        return MISSING
    return HopFinding("present", tuple(sorted(stated | passing)), tuple(sorted(passing)))


def _all_of(findings: Sequence[HopFinding]) -> HopFinding:
    """The hop is complete at the steps that state every claim, or else where its last claim is first stated."""
    for verdict in ("contradicted", "missing"):
        if failed := [finding for finding in findings if finding.verdict == verdict]:
            return failed[0]
    steps = set.intersection(*(set(finding.steps) for finding in findings))
    passing = {step for finding in findings for step in finding.passing}
    steps = steps or {max(finding.steps[0] for finding in findings)}
    return HopFinding("present", tuple(sorted(steps)), tuple(sorted(steps & passing)))


def _find(hop: Hop, requirement: Requirement, steps: Sequence[str]) -> HopFinding:
    passage = read_passage(steps, requirement.cast)
    finding = _all_of([_weigh(claim, passage) for claim in requirement.claims])
    reference = words_of(hop.reasoning)
    quoting = tuple(place for place, step in enumerate(steps) if words_of(step) == reference and "?" not in step[-2:])
    # The reference itself always counts, even where the grammar cannot follow it, and is the clearest evidence.
    if quoting and len(reference) > 2 and (finding.verdict == "present" or not requirement.fits(hop)):
        others = tuple(step for step in finding.steps if step not in quoting and finding.verdict == "present")
        return HopFinding("present", tuple(sorted(quoting + others)), others)
    return finding


class RulesMatcher:
    """Reads each sentence with a small grammar of claims about pictures. It needs no model."""

    identity: Mapping[str, object] = {"matcher": "rules", "rules": rules_digest()}

    def match(self, explanations: Sequence[Explanation]) -> list[list[HopFinding] | None]:
        return [
            [
                _find(hop, requirement, explanation.steps)
                for hop, requirement in zip(explanation.puzzle.hops, requirements(explanation.puzzle), strict=True)
            ]
            for explanation in explanations
        ]


def assertions(explanation: Explanation) -> dict[int, str]:
    """The steps that assert something, by index: no question, heap of keywords or bare answer."""
    passage = read_passage(explanation.steps, Record(explanation.puzzle).empty_cast)
    telling = ("name", "thing", "word", "cue")
    return {
        sentence.step: explanation.steps[sentence.step]
        for sentence in passage
        if any((unit.role in telling or "link" in unit.senses) and not unit.unasserted for unit in sentence.units)
    }
