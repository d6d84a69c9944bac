"""A place where a reply commits to an answer, and the choice between several."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum


class Rank(IntEnum):
    """How firmly a reply commits."""

    REMARKED = 0  # This phrase is common in films.
    HINTED = 1  # a bold phrase, or a short last line
    GUESSED = 2  # One possible answer is X.
    CONCLUDED = 3  # Together they make X.
    LEADING = 4  # X, then an explanation
    NAMED = 5  # The phrase is X.
    STATED = 6  # The answer is X.
    MARKED = 7  # Answer: X


@dataclass(frozen=True)
class Candidate:
    """`answer` is None where the reply declines to choose. `unfinished` means that the text ends inside the answer."""

    answer: str | None
    rule: str
    rank: Rank
    position: int = 0
    unfinished: bool = False


_SECOND_THOUGHT = re.compile(
    r"(?:^|[\n.!?,] ?|\b[Bb]ut )[*_]{0,2}(?:wait[,.!—]|actually\b|no,|correction\b|on (?:second thought|reflection)"
    r"|scratch that|i was wrong|let me reconsider|that(?:['’]s| is) (?:wrong|not right|incorrect))",
    re.IGNORECASE,
)


def last_commitment(candidates: Iterable[Candidate], text: str) -> Candidate | None:
    """The last of the firmest candidates. A weaker one wins only after the reply says that it has changed its mind."""
    ordered = sorted(candidates, key=lambda candidate: (candidate.position, candidate.rank))
    if len(ordered) < 2:
        return ordered[0] if ordered else None
    turns = [found.end() for found in _SECOND_THOUGHT.finditer(text)]
    best = ordered[0]
    for candidate in ordered[1:]:
        changed_mind = bisect_left(turns, best.position + 1) < bisect_left(turns, candidate.position + 1)
        if _replaces(candidate, best) or (changed_mind and candidate.rank >= Rank.GUESSED):
            best = candidate
    return best


def _replaces(later: Candidate, earlier: Candidate) -> bool:
    if later.rank == earlier.rank == Rank.GUESSED:
        # Guesses come best first, and "another possibility" withdraws nothing.
        return earlier.answer is None
    return later.rank >= earlier.rank


Finding = Candidate  # the released name
