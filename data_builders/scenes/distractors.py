"""Choose the wrong options of multiple-choice questions from the other puns' answers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from zlib import crc32

from punsuite.data_builders.scenes.reading import Reading
from punsuite.normalise import answer_key
from punsuite.records import Puzzle


def choose_options(puzzles: Sequence[Puzzle], readings: Sequence[Reading]) -> list[tuple[str, ...]]:
    """Four options a puzzle, or none where the set is too small.

    One distractor shares a piece with the answer, and the other two share a piece with each other. Were all three
    chosen to resemble the answer, it could be found without the picture, as the option that resembles the rest.
    """
    chooser = _Chooser(puzzles, readings)
    options = []
    for index, puzzle in enumerate(puzzles):
        wrong = sorted((puzzles[other].answer for other in chooser.distractors(index)), key=lambda x: _hash(index, x))
        # Each run of four puzzles uses each position once, in an order that cannot be predicted.
        position = sorted(range(4), key=lambda place: _hash(index // 4, "abcd"[place] * (place + 1)))[index % 4]
        options.append((*wrong[:position], puzzle.answer, *wrong[position:]) if len(wrong) == 3 else ())
    return options


def _hash(seed: int, value: object) -> int:
    return crc32(f"{value}/{seed}".encode()) * 2654435761 % 2**32


class _Chooser:
    def __init__(self, puzzles: Sequence[Puzzle], readings: Sequence[Reading]) -> None:
        self.keys = [{answer_key(form) for form in puzzle.accepted} for puzzle in puzzles]
        self.shown = [{leaf.value.lower() for leaf in reading.node.leaves()} for reading in readings]
        self.pieces = [{piece for part in reading.walk() for piece in part.pieces} for reading in readings]
        self.devices = [set(puzzle.extra["devices"]) for puzzle in puzzles]
        self.sharing: dict[str, list[int]] = defaultdict(list)
        self.using: dict[str, list[int]] = defaultdict(list)
        for index in range(len(puzzles)):
            for piece in self.pieces[index]:
                self.sharing[piece].append(index)
            for device in self.devices[index]:
                self.using[device].append(index)

    def distractors(self, index: int) -> list[int]:
        chosen: list[int] = []
        alike = {other for device in self.devices[index] for other in self.using[device]}
        unrelated = alike - self.related(index)
        self.pick(index, chosen, self.related(index), alike)
        self.pick(index, chosen, unrelated, alike)
        if chosen:
            self.pick(index, chosen, self.related(chosen[-1]) - self.related(index), unrelated, alike)
        return chosen

    def related(self, index: int) -> set[int]:
        return {other for piece in self.pieces[index] for other in self.sharing[piece]}

    def pick(self, index: int, chosen: list[int], *pools: Iterable[int]) -> None:
        for pool in (*pools, range(len(self.keys))):
            for other in sorted(pool, key=lambda other: _hash(index, other)):
                # A pun drawn from the same parts, such as "horse race" for "racehorse", might be a fair reading.
                same_parts = self.shown[other] <= self.shown[index] and len(self.shown[other]) > 1
                if not same_parts and all(self.keys[other].isdisjoint(self.keys[x]) for x in (index, *chosen)):
                    chosen.append(other)
                    return
