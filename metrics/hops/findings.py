"""What a matcher is asked, and what it finds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

from punsuite.normalise import words
from punsuite.records import Hop, Puzzle
from punsuite.storage import digest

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
class HopFinding:
    """One hop in one explanation.

    `steps` are the indices of the sentences that bear out the verdict. `passing` are those among them that state the
    hop only on the way to something else, as "MAN is above BOARD" names both words.
    """

    verdict: Verdict
    steps: tuple[int, ...] = ()
    passing: tuple[int, ...] = ()


Finding = HopFinding
MISSING = HopFinding("missing")


@dataclass(frozen=True)
class Probe:
    """A reply to one hop's question. `text` is all that it said, and `answer` what the parser read out of it.

    `sentence` is its reasoning, where that is a single sentence.
    """

    puzzle: Puzzle
    hop: Hop
    accepted: tuple[str, ...]
    text: str
    answer: str | None
    sentence: str = ""


class Matcher(Protocol):
    """A grader of hops, built from the `--metric_args` mapping.

    It may also have `check(probes)`, giving for each `Probe` whether it is right, or None where it failed; without
    that, the rules grade probes. With `english_only = True` it is given no reply or puzzle in another language.
    """

    @property
    def identity(self) -> Mapping[str, object]:
        """Whatever changes its verdicts, for the signature."""

    def match(self, explanations: Sequence[Explanation]) -> list[list[HopFinding] | None]:
        """For each explanation, a finding for each of its puzzle's hops; or None where the matcher failed."""


def rules_digest() -> str:
    """Of the rules' source, so that a word added to their vocabulary changes the signature."""
    files = sorted(Path(__file__).with_name("rules").rglob("*.py"), key=Path.as_posix)
    return digest([path.read_text(encoding="utf-8") for path in files])


def statement(hop: Hop) -> str:
    """The hop as a sentence, or its question and answer where the record has none."""
    return hop.reasoning or " ".join((hop.question, *hop.accepted[:1]))


def likeness(first: str, second: str) -> float:
    """The share of their words that two sentences have in common."""
    ours, theirs = set(words(first)), set(words(second))
    return 2 * len(ours & theirs) / max(1, len(ours) + len(theirs))
