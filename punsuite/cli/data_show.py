"""Draw contact sheets of a set: pages of thumbnails with their ids and answers.

punsuite data show --output_path sheets
punsuite data show my-set/puzzles.jsonl --no_answers --output_path sheets
"""

from __future__ import annotations

import argparse
import io
from collections.abc import Callable
from pathlib import Path

from punsuite.cli.columns import add_column_arguments, data_source
from punsuite.errors import InputError
from punsuite.storage import write_atomic


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", nargs="?", metavar="DATA", help="a path or a set's name (default: the built-in set)")
    parser.add_argument("--data", metavar="DATA", help="the same as DATA")
    add_column_arguments(parser)
    parser.add_argument("--output_path", type=Path, default=Path("sheets"), metavar="DIR", help="default: sheets")
    parser.add_argument("--ids", help="only these subjects, separated by commas")
    parser.add_argument("--limit", type=_within(1, 10**9), metavar="PUZZLES", help="only the first so many")
    parser.add_argument("--columns", type=_within(1, 20), default=8, metavar="N", help="default: 8")
    parser.add_argument("--rows", type=_within(1, 20), default=5, metavar="N", help="default: 5")
    parser.add_argument("--size", type=_within(64, 512), default=200, metavar="PIXELS", help="default: 200")
    parser.add_argument("--no_answers", action="store_true", help="label with ids alone, for solving blind")


def run(args: argparse.Namespace) -> int:
    from tqdm import tqdm

    from punsuite.data_builders.contact_sheets import contact_sheet
    from punsuite.data_builders.sources import open_set
    from punsuite.records import split_id

    if args.source and args.data:
        raise InputError("name the set once, as DATA or with --data")
    subjects = open_set(data_source(args.source or args.data, args)).by_subject()
    wanted = [split_id(name.strip())[0] for name in args.ids.split(",") if name.strip()] if args.ids else list(subjects)
    if unknown := [name for name in wanted if name not in subjects]:
        raise InputError(f"--ids: the set has no subject {', '.join(unknown)}")
    puzzles = [subjects[name][0] for name in wanted[: args.limit]]
    per_page, unreadable = args.columns * args.rows, 0
    starts = range(0, len(puzzles), per_page)
    for number, start in enumerate(tqdm(starts, "Drawing sheets", unit="sheet", leave=False, disable=None), 1):
        chosen = puzzles[start : start + per_page]
        page, faults = contact_sheet(chosen, columns=args.columns, size=args.size, answers=not args.no_answers)
        unreadable += faults
        buffer = io.BytesIO()
        page.save(buffer, "PNG")
        write_atomic(args.output_path / f"sheet-{number:03d}.png", buffer.getvalue())
    print(f"Wrote {len(puzzles)} puzzles on {len(starts)} sheet{'s' * (len(starts) != 1)} to {args.output_path}")
    return 1 if unreadable else 0


def _within(least: int, most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"must be from {least} to {most}")
        return int(text)

    return number
