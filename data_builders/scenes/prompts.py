"""The wordings in which every pun is asked."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from punsuite.records import Puzzle

PROMPTS = (
    "Which word or phrase does this picture stand for?",
    "This image is a rebus. What is its solution?",
    "What familiar word or expression is hidden in this visual pun?",
)


def with_prompts(subjects: Iterable[Puzzle], images: Path, wordings: int = len(PROMPTS)) -> tuple[Puzzle, ...]:
    """Each subject once for each wording, with its image in the folder `images`."""
    puzzles = []
    for subject in subjects:
        fields = {**vars(subject), "image": images / f"{subject.id}.png"}
        for number, prompt in enumerate(PROMPTS[:wordings], 1):
            puzzles.append(Puzzle(**{**fields, "id": f"{subject.id}_p{number}", "prompt": prompt}))
    return tuple(puzzles)
