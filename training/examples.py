"""The training examples: labelled replies, and replies made from the puns' own sentences."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from punsuite.data_builders.sources import open_set
from punsuite.files.tables import read_rows
from punsuite.metrics.answers import accuracy
from punsuite.metrics.hops import read_explanation
from punsuite.metrics.hops.explanations import read_probe
from punsuite.metrics.hops.learned.cases import Case, explanation_case, probe_case
from punsuite.metrics.hops.rules import RulesMatcher
from punsuite.metrics.probes import right_by_rules
from punsuite.parsing import parse_reply
from punsuite.records import Puzzle
from tests.metrics.hops import sentence_sets

DATA = Path(__file__).with_name("data")

# The verdicts that each label allows. A wrong probe answer or a scrambled sentence need only be denied credit.
ALLOWED = {
    "present": ("present",),
    "missing": ("missing",),
    "contradicted": ("contradicted",),
    "absent": ("missing", "contradicted"),
    "unclear": ("present", "missing", "contradicted"),
}
_SOLVING_KINDS = ("sound", "skip", "parts", "wrong_step", "invented")
_CONVERSES = {
    "above": "below",
    "inside": "outside",
    "left": "right",
    "behind": "in front of",
    "upwards": "downwards",
    "bigger": "smaller",
    "longer": "shorter",
    "thicker": "thinner",
    "top": "bottom",
    "first": "last",
}
_CONVERSES |= {second: first for first, second in _CONVERSES.items()}


class Example(NamedTuple):
    case: Case
    labels: Sequence[str]


class LabelledReply(NamedTuple):
    puzzle: Puzzle
    response: str
    labels: Sequence[str]
    solves: bool = False

    def example(self) -> Example:
        explanation = read_explanation(self.puzzle, self.response)
        return Example(explanation_case(explanation, RulesMatcher().match([explanation])[0] or []), self.labels)


def puns() -> dict[str, Puzzle]:
    sets = (open_set(source, images=False) for source in ("builtin", str(DATA / "puns.jsonl")))
    return {subject: group[0] for each in sets for subject, group in each.by_subject().items()}


def replies(puzzles: dict[str, Puzzle]) -> Iterator[LabelledReply]:
    for row in read_rows(DATA / "explanations.jsonl"):
        puzzle = puzzles[row.values["id"]]
        labels = [row.values["labels"][str(hop.hop_id)] for hop in puzzle.hops]
        yield LabelledReply(puzzle, row.values["response"], labels, row.values["kind"] in _SOLVING_KINDS)


def sentences(puzzles: dict[str, Puzzle]) -> Iterator[Example]:
    """The single sentences that the rules were developed on, but for those about the test set's puns."""
    held_out = [form for subject in (DATA / "held-out.txt").read_text().split() for form in puzzles[subject].accepted]
    for puzzle, lines in sentence_sets.blocks():
        for verdicts, text in [] if accuracy(puzzle.answer, held_out) else lines:
            yield LabelledReply(puzzle, text, list(verdicts) if len(verdicts) == 1 else ["absent"]).example()


def probes(puzzles: dict[str, Puzzle]) -> Iterator[Example]:
    """Those that grading would put to the network: a reply that is just the gold answer never gets there."""
    for row in read_rows(DATA / "probes.jsonl"):
        subject, _, hop_id = row.values["id"].partition(":h")
        [hop] = [hop for hop in puzzles[subject].hops if str(hop.hop_id) == hop_id]
        probe = read_probe(puzzles[subject], hop, row.values["response"])
        if probe.text and not accuracy(probe.text, probe.accepted):
            yield Example(probe_case(probe, right_by_rules(probe)), ["present" if row.values["right"] else "absent"])


def _scrambled(text: str, chance: random.Random) -> str:
    tokens = text.rstrip(".").split()
    return " ".join(chance.sample(tokens, len(tokens))) + "."


def _spoiled(sentence: str, chance: random.Random) -> str:
    """The relation reversed, its parties swapped, or the fact denied."""
    converse = re.sub(rf"\b({'|'.join(_CONVERSES)})\b", lambda found: _CONVERSES[found[1]], sentence, count=1)
    relation = r"T(he .+) is (above|below|inside|behind|to the left of|to the right of) t(he .+)\."
    swapped = re.sub(relation, r"T\3 is \2 t\1.", sentence)
    denied = re.sub(r" (is|are) (only )?", r" \1 not ", sentence, count=1)
    return chance.choice([each for each in (converse, swapped, denied) if each != sentence] or [sentence])


def made_up(puzzle: Puzzle, others: Sequence[Puzzle], sound: str, chance: random.Random) -> LabelledReply:
    """A reply whose labels follow from how it is made. `sound` is a good explanation of the puzzle."""
    facts = [hop.reasoning for hop in puzzle.hops]
    ending, count = chance.choice([f"\nAnswer: {puzzle.answer}"] * 4 + [""]), len(facts)
    keywords = [form for hop in puzzle.hops for form in hop.accepted[: chance.choice([1, 4])]]
    spoiled = [_spoiled(hop.reasoning, chance) if hop.hop_type == "spatial" else hop.reasoning for hop in puzzle.hops]
    turned = ["contradicted" if new != old else "unclear" for new, old in zip(spoiled, facts, strict=True)]
    parts = [hop.reasoning for hop in puzzle.hops if hop.hop_type == "recognition"]
    seen = [{"recognition": "present", "multihop": "missing"}.get(hop.hop_type, "unclear") for hop in puzzle.hops]
    bare = chance.choice(['This picture represents "{}".', "I think the puzzle shows {}.", "It is clearly {}."])
    steps = read_explanation(puzzle, sound).steps
    kinds = [
        (4, " ".join(_scrambled(fact, chance) for fact in facts), ["missing"] * count),
        (2, " ".join(_scrambled(step, chance) for step in steps if len(step.split()) > 5), ["absent"] * count),
        (1, _scrambled(" ".join(re.findall(r"\w+", " ".join(facts))), chance), ["missing"] * count),
        (1, chance.choice([" ", ", ", "\n"]).join(keywords), ["missing"] * count),
        (1, " ".join(hop.question for hop in puzzle.hops), ["missing"] * count),
        (1, " ".join(hop.reasoning for hop in chance.choice(others).hops), ["absent"] * count),
        (1, bare.format(puzzle.answer), ["missing"] * count),
        (3, " ".join(facts), ["present"] * count),
        (1, " ".join(chance.sample(facts, count)), ["present"] * count),
        (1, " ".join(parts), seen),
        (6 * ("contradicted" in turned), " ".join(spoiled), turned),
    ]
    [(_, text, labels)] = chance.choices(kinds, [weight for weight, _, _ in kinds])
    return LabelledReply(puzzle, text + ending, labels)


def varied(reply: LabelledReply, chance: random.Random) -> LabelledReply:
    """Most get the answer line that our prompts ask for. A few lose their hops' sentences, as a user's set may."""
    puzzle = reply.puzzle
    if reply.solves and chance.random() < 0.75 and not accuracy(parse_reply(reply.response).answer, puzzle.accepted):
        reply = reply._replace(response=f"{reply.response}\nAnswer: {puzzle.answer}")
    if chance.random() < 0.04:
        reply = reply._replace(puzzle=replace(puzzle, hops=tuple(replace(hop, reasoning="") for hop in puzzle.hops)))
    return reply
