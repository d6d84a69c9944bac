"""Retrieval as a task: for each picture, rank all the answers of its set."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from punsuite.data_builders.sources import open_set
from punsuite.errors import InputError
from punsuite.files.rows import listed
from punsuite.images import check_image, image_digest
from punsuite.metrics.retrieval import METRICS, AnswerPool, expected_rank, ranking_scores
from punsuite.results import Sample, Summary
from punsuite.storage import digest
from punsuite.tasks.item import Item
from punsuite.tasks.options import Options
from punsuite.tasks.selection import select, take_subset
from punsuite.tasks.signature import item_digest
from punsuite.tasks.spec import TaskSpec
from punsuite.tasks.summary import Heading, summarise

PLACEHOLDER = "{answer}"

_SPEC = TaskSpec("vpun_retrieval", {"metadata": {"version": 1}}, None, template="", prompts="first")
_KEPT_CANDIDATES = 5


class Retrieval:
    """The candidates are the whole set's answers, whichever pictures are chosen, so a part is no easier."""

    def __init__(self, options: Options, text: str = PLACEHOLDER) -> None:
        if PLACEHOLDER not in text:
            raise InputError(f"--text must contain {PLACEHOLDER}, as in 'a rebus for {PLACEHOLDER}'")
        self.options, self.text = options, text
        opened = open_set(options.data, images=True)
        self.puzzles = replace(opened, puzzles=tuple(each for each in opened.puzzles if each.is_pun and each.answers))
        if not self.puzzles.puzzles:
            raise InputError(f"no puzzle of {opened.name} has an answer, so there is nothing to rank")
        chosen = take_subset(self.puzzles, options.subset).puzzles
        self.items = select([Item.of(puzzle) for puzzle in chosen], _SPEC, options)
        # Labels come in any case, which must not be what a model tells them apart by.
        self.pool = AnswerPool(puzzle.answer.lower() for puzzle in self.puzzles.puzzles)
        if len(self.pool.candidates) < 2:
            raise InputError(f"{self.puzzles.name} has one distinct answer, so there is nothing to rank")
        self.images = _usable_images(self.items)
        self.texts = [text.replace(PLACEHOLDER, answer) for answer in self.pool.candidates]

    def score(self, similarities: Sequence[Sequence[float]]) -> list[Sample]:
        """`similarities` has a row for each of `images`, and a column for each of `texts`."""
        return [self._sample(item, row) for item, row in zip(self.items, similarities, strict=True)]

    def chance(self) -> dict[str, float]:
        """What a random order scores on average."""
        samples = self.score([[0.0] * len(self.texts)] * len(self.items))
        return {name: sum(sample.scores[name] for sample in samples) / len(samples) for name in METRICS}

    def summarise(self, samples: Sequence[Sample], model: str) -> Summary:
        parts = {
            "task": f"{_SPEC.name}.v{_SPEC.version}",
            "data": digest(sorted(sample.digest for sample in samples)),
            "candidates": digest(self.pool.candidates, 8),
            "prompt": digest(self.text, 8),
        }
        data = {
            "name": self.puzzles.name,
            "source": self.puzzles.source,
            "subjects": len(self.items),
            "candidates": len(self.texts),
            "text": self.text,
            "images": digest(sorted(map(image_digest, self.images))),
            **{key: value for key in ("limit", "offset", "subset") if (value := getattr(self.options, key))},
        }
        heading = Heading(
            task=_SPEC.name,
            signature="|".join(f"{key}:{value}" for key, value in parts.items()),
            n=len(self.items),
            style="retrieval",
            headline=METRICS[0],
            higher_is_better=True,
            contrasts={},
            absent={},
            data=data,
        )
        return summarise(heading, samples, model)

    def _sample(self, item: Item, row: Sequence[float]) -> Sample:
        puzzle, relevant = item.puzzle, self.pool.relevant(item.accepted)
        order = sorted(range(len(row)), key=lambda place: -row[place])
        best = [self.pool.candidates[place] for place in order[:_KEPT_CANDIDATES]]
        tags = {"skill": list(puzzle.skills), "device": puzzle.extra.get("devices"), "difficulty": puzzle.difficulty}
        return Sample(
            id=puzzle.subject,
            subject=puzzle.subject,
            status="ok",
            response=best[0],
            answer=best[0],
            gold=puzzle.answer,
            scores=ranking_scores(row, relevant),
            tags={tag: list(value) if isinstance(value, tuple) else value for tag, value in tags.items() if value},
            details={"rank": expected_rank(row, relevant), "best": best},
            digest=item_digest(item),
        )


def _usable_images(items: Sequence[Item]) -> list[Path]:
    images = [item.image for item in items if item.image and item.image.is_file()]
    if len(images) < len(items):
        missing = [f"{item.id}: {item.image or 'none is named'}" for item in items if item.image not in images]
        raise InputError(
            f"{len(missing)} of {len(items)} images are missing:{listed(missing)}\n"
            "Supply them, or use the others with --subset with_images."
        )
    for image in images:
        check_image(image)
    return images
