"""Count the built-in puns whose answer is also an answer in a published rebus benchmark.

    python benchmarks/builtin_overlap.py [FOLDER]

FOLDER holds copies of the benchmarks; without it they are downloaded. Any alias counts, by the `accuracy` rule.
"""

from __future__ import annotations

import sys

from punsuite.data_builders.builtin import builtin_set
from punsuite.data_builders.importers import benchmark_set
from punsuite.normalise import answer_keys
from punsuite.records import Puzzle


def keys(puzzle: Puzzle) -> set[str]:
    return {key for form in puzzle.accepted for key in answer_keys(form)}


def main() -> None:
    ours = {puzzle.subject: keys(puzzle) for puzzle in builtin_set(images=False).puzzles}
    anywhere: set[str] = set()
    for name in ("puzzled", "rebusbench", "rebus", "columbus"):
        puzzles = benchmark_set(name, sys.argv[1] if len(sys.argv) > 1 else None, images=False).puzzles
        theirs = {key for puzzle in puzzles for key in keys(puzzle)}
        shared = {subject for subject, forms in ours.items() if forms & theirs}
        anywhere |= shared
        print(f"{name}: {len(shared)}")
    print(f"any: {len(anywhere)} of {len(ours)} ({len(anywhere) / len(ours):.0%})")


if __name__ == "__main__":
    main()
