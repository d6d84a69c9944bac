"""Item builders that ask one puzzle under several conditions: the ladder of hints, and perturbations."""

from __future__ import annotations

import random
import re
from collections.abc import Sequence

from punsuite.data_builders.perturb import PERTURBATIONS
from punsuite.normalise import answer_spans, mentions, same_answer, words
from punsuite.records import Hop, Puzzle, PuzzleSet
from punsuite.tasks.item import Item
from punsuite.tasks.items import Args, needs, unrelated

STAGES = {
    "none": (),
    "shown": ("recognition",),
    "arrangement": ("recognition", "spatial"),
    "wordplay": ("recognition", "spatial", "linguistic"),
}
_BLANK = "___"


def ladder(puzzles: PuzzleSet, args: Args) -> Sequence[Item]:
    """Every puzzle is asked at every stage, so that the stages' accuracies are over the same puzzles."""
    items = []
    for puzzle in puzzles.puzzles:
        hints = [(hop.hop_type, hint(hop, puzzle)) for hop in puzzle.hops if hop.hop_type != "multihop"]
        if not hints:
            continue
        for stage, types in STAGES.items():
            given = [text for hop_type, text in hints if hop_type in types]
            items.append(Item.of(puzzle, id=f"{puzzle.id}:{stage}", fields={"hints": given}, tags={"stage": stage}))
    return needs(items, puzzles, "hops (`test_queries`)")


def hint(hop: Hop, puzzle: Puzzle) -> str:
    """The hop as a fact, with any spelling of the puzzle's answer blanked out."""
    text = str(hop.extra.get("hint") or hop.reasoning or f"{hop.question} {hop.accepted[0]}")
    for answer in sorted(puzzle.accepted, key=len, reverse=True):
        # Scripts without spaces have no whole words to look for.
        if not answer.isascii():
            text = text.replace(answer, _BLANK)
        while mentions(text, answer):
            text = _blank(text, answer)
    return text


def _blank(text: str, answer: str) -> str:
    pieces = [(token, found.span()) for found in re.finditer(r"\S+", text) for token in words(found[0])]
    start, stop = answer_spans([token for token, _ in pieces], answer)[0]
    head, tail = text[: pieces[stop - 1][1][1]], text[pieces[stop - 1][1][1] :]
    return text[: pieces[start][1][0]] + _BLANK + head[len(head.rstrip(".,;:!?")) :] + tail


def perturbed(puzzles: PuzzleSet, args: Args) -> list[Item]:
    pool = sorted(puzzles.puzzles, key=lambda puzzle: puzzle.id)
    items = []
    for puzzle in puzzles.puzzles:
        decoy = _decoy(puzzle, pool)
        for condition in ("original", *PERTURBATIONS, "context"):
            items.append(
                Item.of(
                    puzzle,
                    id=f"{puzzle.id}:{condition}",
                    perturbation=condition if condition in PERTURBATIONS else None,
                    fields={"decoy": decoy if condition == "context" else None},
                    tags={"perturbation": condition},
                )
            )
    return items


def _decoy(puzzle: Puzzle, pool: list[Puzzle]) -> str:
    """A wrong answer to suggest: one of the puzzle's own wrong options, or another puzzle's answer."""
    start = random.Random(puzzle.subject).randrange(len(pool))
    other = next(unrelated(pool[start:] + pool[:start], puzzle), None)
    candidates = [*puzzle.options, *([other.answer] if other and other.answer else []), "piece of cake", "time flies"]
    return next(text for text in candidates if not any(same_answer(text, form) for form in puzzle.accepted))
