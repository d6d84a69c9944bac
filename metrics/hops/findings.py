"""What a matcher is asked, and what it finds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from punsuite.normalise import words
from punsuite.records import Hop, Puzzle

Verdict = Literal["present", "missing", "contradicted"]


@dataclass(frozen=True)
class Explanation:
    """A reply's sentences about one puzzle, and the answer that it gave.

    `labels` holds the hop type that the reply gave each step, where it gave one.
    """

    puzzle: Puzzle
    steps: tuple[str, ...]
    answer: str | None = None
    labels: tuple[str | None, ...] = ()


@dataclass(frozen=True)
class Finding:
    """One hop in one explanation.

    `steps` are the indices of the sentences that bear out the verdict. `passing` are those among them that state the
    hop only on the way to something else, as "MAN is above BOARD" names both words.
    """

    verdict: Verdict
    steps: tuple[int, ...] = ()
    passing: tuple[int, ...] = ()


MISSING = Finding("missing")


class Matcher(Protocol):
    @property
    def identity(self) -> Mapping[str, object]:
        """Whatever changes its verdicts, for the signature."""

    def match(self, explanations: Sequence[Explanation]) -> list[list[Finding] | None]:
        """For each explanation, a finding for each of its puzzle's hops; or None where the matcher failed."""


def statement(hop: Hop) -> str:
    """The hop as a sentence, or its question and answer where the record has none."""
    return hop.reasoning or " ".join((hop.question, *hop.accepted[:1]))


def likeness(first: str, second: str) -> float:
    """The share of their words that two sentences have in common."""
    ours, theirs = set(words(first)), set(words(second))
    return 2 * len(ours & theirs) / max(1, len(ours) + len(theirs))
