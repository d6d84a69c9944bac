"""What the network is asked about an explanation or a probe. Training and grading both go through here."""

from __future__ import annotations

import re
from collections.abc import Sequence

from punsuite.metrics.answers import accuracy
from punsuite.metrics.hops.findings import Explanation, HopFinding, Probe, statement
from punsuite.metrics.hops.learned.encoding import Claim
from punsuite.metrics.lenient import accuracy_lenient
from punsuite.normalise import mentions
from punsuite.parsing.sentences import sentences
from punsuite.records import Hop

Case = tuple[tuple[str, ...], tuple[Claim, ...]]

_SHOWN_ANSWERS = 3
_PRONOUN = re.compile(r"\b(?:he|him|his|she|her|it|they|them|their)\b", re.IGNORECASE)
_FEWEST_WORDS = 5


def _as_claim(hop: Hop) -> str:
    """A sentence such as "It is on the later one" cannot be checked without its question and answer."""
    sentence = statement(hop)
    holds_answer = any(mentions(sentence, form) for form in hop.accepted)
    stands_alone = holds_answer and len(sentence.split()) >= _FEWEST_WORDS and not _PRONOUN.search(sentence)
    if stands_alone or not hop.reasoning or not hop.accepted:
        return sentence
    return f"{hop.question} Answer: {hop.accepted[0]}. {sentence}"


def explanation_case(explanation: Explanation, by_rules: Sequence[HopFinding]) -> Case:
    puzzle, answer = explanation.puzzle, explanation.answer
    # Where a reply marks no answer, the parser may have taken one of its sentences for it.
    solved = accuracy_lenient(answer, puzzle.accepted)
    if accuracy(answer, explanation.steps) and not solved:
        answer = None
    ending = [f"Answer: {answer}"] if answer else []
    result = ("solved" if solved else "unsolved",) if answer else ()
    claims = [
        Claim(_as_claim(hop), hop.accepted, (hop.hop_type, f"rules say {finding.verdict}", *result))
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
