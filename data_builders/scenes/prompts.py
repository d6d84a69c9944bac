"""The wordings in which every pun is asked."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from punsuite.data_builders.scenes.phrasebook import phrasebook
from punsuite.languages import ENGLISH
from punsuite.records import Puzzle

PROMPTS = tuple(phrasebook().prompts)


def with_prompts(subjects: Iterable[Puzzle], images: Path, wordings: int = len(PROMPTS)) -> tuple[Puzzle, ...]:
    """Each subject once for each wording, with its image in the folder `images`."""
    puzzles = []
    for subject in subjects:
        fields = {**vars(subject), "image": images / f"{subject.id}.png"}
        prompts = phrasebook(subject.extra.get("language", ENGLISH)).prompts
        for number, prompt in enumerate(prompts[:wordings], 1):
            puzzles.append(Puzzle(**{**fields, "id": f"{subject.id}_p{number}", "prompt": prompt}))
    return tuple(puzzles)
