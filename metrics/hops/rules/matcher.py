"""From the stances of a reply's sentences to one verdict on each hop."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from punsuite.metrics.hops.findings import MISSING, Explanation, Finding
from punsuite.metrics.hops.rules.casting import Record
from punsuite.metrics.hops.rules.claims.shown import Shown
from punsuite.metrics.hops.rules.interpret import Requirement, interpret
from punsuite.metrics.hops.rules.passage import Claim, Sentence, Stance, read_passage
from punsuite.metrics.hops.rules.tokens import tokenise
from punsuite.records import Hop


def _corrects(passage: Sequence[Sentence], after: int, step: int) -> bool:
    """Whether the reply takes back what it said at `after` by the time it reaches `step`."""
    return any(
        "correction" in unit.senses for sentence in passage if after < sentence.step <= step for unit in sentence.units
    )


def _weigh(claim: Claim, passage: Sequence[Sentence], verbatim: Sequence[int]) -> Finding:
    steps: dict[Stance, set[int]] = {stance: set() for stance in Stance}
    for step, stance in claim.stances(passage):
        steps[stance if step not in verbatim else Stance.STATES].add(step)
    stated, denied = steps[Stance.STATES] | set(verbatim), steps[Stance.DENIES]
    passing = steps[Stance.MENTIONS] - stated
    # A sentence that says a thing and its opposite offers a choice if it has an "or", and is wrong if not.
    choices = {s.step for s in passage if s.step in stated & denied and any(u.role == "or" for u in s.units)}
    stated, denied = stated - choices, denied - choices
    if denied and not (stated and _corrects(passage, max(denied), max(stated))):
        return Finding("contradicted", tuple(sorted(denied)))
    if steps[Stance.DIFFERS] and not stated and not (passing and isinstance(claim, Shown)):
        return Finding("contradicted", tuple(sorted(steps[Stance.DIFFERS])))
    if not stated and not passing:
        return MISSING
    found = stated | passing
    return Finding("present", tuple(sorted(found)), tuple(sorted(found - (set(verbatim) or stated))))


def _all_of(findings: Sequence[Finding]) -> Finding:
    """The hop is complete at the steps that state every claim, or else where its last claim is first stated."""
    for verdict in ("contradicted", "missing"):
        if failed := [finding for finding in findings if finding.verdict == verdict]:
            return failed[0]
    steps = set.intersection(*(set(finding.steps) for finding in findings))
    passing = {step for finding in findings for step in finding.passing}
    steps = steps or {max(finding.steps[0] for finding in findings)}
    return Finding("present", tuple(sorted(steps)), tuple(sorted(steps & passing)))


def _find(hop: Hop, requirement: Requirement, steps: Sequence[str]) -> Finding:
    passage = read_passage(steps, requirement.cast)
    reference = [token.text for token in tokenise(hop.reasoning)]
    verbatim = [
        place
        for place, step in enumerate(steps)
        if len(reference) > 2 and [token.text for token in tokenise(step)] == reference
    ]
    return _all_of([_weigh(claim, passage, verbatim) for claim in requirement.claims])


class RulesMatcher:
    """Reads each sentence with a small grammar of claims about pictures. It needs no model."""

    identity: Mapping[str, object] = {"matcher": "rules"}

    def match(self, explanations: Sequence[Explanation]) -> list[list[Finding] | None]:
        # The prompt variants of one picture have the same labels, which take longer to read than a short reply.
        requirements: dict[str, list[Requirement]] = {}
        found: list[list[Finding] | None] = []
        for explanation in explanations:
            puzzle = explanation.puzzle
            labels = repr((puzzle.answers, puzzle.hops, puzzle.references, puzzle.caption))
            if labels not in requirements:
                record = Record(puzzle)
                requirements[labels] = [interpret(hop, record) for hop in puzzle.hops]
            pairs = zip(puzzle.hops, requirements[labels], strict=True)
            found.append([_find(hop, requirement, explanation.steps) for hop, requirement in pairs])
        return found


def assertions(explanation: Explanation) -> dict[int, str]:
    """The steps that assert something, by index: no question, heap of keywords or bare answer."""
    passage = read_passage(explanation.steps, Record(explanation.puzzle).empty_cast)
    telling = ("name", "thing", "word", "cue")
    return {
        sentence.step: explanation.steps[sentence.step]
        for sentence in passage
        if any((unit.role in telling or "link" in unit.senses) and not unit.unasserted for unit in sentence.units)
    }
