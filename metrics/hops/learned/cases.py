"""What the network is asked about an explanation or a probe. Training and grading both go through here."""

from __future__ import annotations

from collections.abc import Sequence

from punsuite.metrics.answers import accuracy
from punsuite.metrics.hops.findings import Explanation, HopFinding, Probe, statement
from punsuite.metrics.hops.learned.encoding import Claim
from punsuite.parsing.sentences import sentences

Case = tuple[tuple[str, ...], tuple[Claim, ...]]

_SHOWN_ANSWERS = 3


def explanation_case(explanation: Explanation, by_rules: Sequence[HopFinding]) -> Case:
    puzzle, answer = explanation.puzzle, explanation.answer
    # Where a reply marks no answer, the parser may have taken one of its sentences for it.
    if accuracy(answer, explanation.steps) and not accuracy(answer, puzzle.accepted):
        answer = None
    ending = [f"Answer: {answer}"] if answer else []
    result = ("solved" if accuracy(answer, puzzle.accepted) else "unsolved",) if answer else ()
    claims = [
        Claim(statement(hop), hop.accepted, (hop.hop_type, f"rules say {finding.verdict}", *result))
        for hop, finding in zip(puzzle.hops, by_rules, strict=True)
    ]
    return (*explanation.steps, *ending), tuple(claims)


def probe_case(probe: Probe, right_by_rules: bool) -> Case:
    """The reply is read whole: the answer that the parser picked out of a sentence may be the wrong part of it."""
    hop = probe.hop
    by_rules = "rules say present" if right_by_rules else "rules say missing"
    text = f"Answer: {' / '.join(probe.accepted[:_SHOWN_ANSWERS])}. {hop.reasoning}"
    said = [sentence.text.replace("**", "") for sentence in sentences(probe.text)]
    return tuple(said), (Claim(f"{hop.question} {text}", probe.accepted, ("probe", hop.hop_type, by_rules)),)
