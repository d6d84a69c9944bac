"""Write a built-in set to a folder, and print what it holds.

    punsuite data export --output_path puns
    punsuite data export builtin_zh --output_path puns-zh

The folder gets puzzles.jsonl, images/, licences/, canary.txt, the English set's few-shot examples in examples.jsonl,
and dataset/, which `datasets.load_dataset("puns/dataset")` loads.
"""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from punsuite.data_builders.sources import BUILTIN, BUILTIN_SETS, open_set
from punsuite.storage import write_atomic


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", choices=BUILTIN_SETS, default=BUILTIN, help="default: builtin, in English")
    parser.add_argument("--output_path", type=Path, required=True, metavar="DIR", help="the folder to write")


def run(args: argparse.Namespace) -> int:
    from punsuite.data_builders.builtin import twin_set
    from punsuite.data_builders.builtin.specs import CANARY
    from punsuite.data_builders.scenes.exporting import check_target, write_set

    check_target(args.output_path)
    found = open_set(getattr(args, "name", BUILTIN))
    files = {puzzle.subject: puzzle.image for puzzle in (*found.puzzles, *found.examples) if puzzle.image}
    images = {subject: path.read_bytes() for subject, path in files.items()}
    write_set(args.output_path, found.puzzles, found.examples, images)
    write_atomic(args.output_path / CANARY.name, CANARY.read_bytes())
    puns = [variants[0] for variants in found.by_subject().values()]
    print(f"Wrote {len(puns)} puns ({len(found.puzzles)} prompts) to {args.output_path / 'puzzles.jsonl'}")
    if found.source == BUILTIN:
        print(f"examples: {len(found.examples)}")
        print(f"puns with a twin: {len(twin_set(images=False).by_subject())}")
    print(f"difficulty: {_counts(str(pun.difficulty) for pun in puns)}")
    print(f"hops: {_counts(hop.category for pun in puns for hop in pun.hops)}")
    print(f"skills: {_counts(skill for pun in puns for skill in pun.skills)}")
    print(f"devices: {_counts(device for pun in puns for device in pun.extra['devices'])}")
    return 0


def _counts(values: Iterable[str]) -> str:
    return ", ".join(f"{value} {count}" for value, count in Counter(values).most_common())
