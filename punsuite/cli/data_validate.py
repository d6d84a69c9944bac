"""Check a puzzle set, and list every fault at once.

  punsuite data validate my/puzzles.jsonl
  punsuite data validate --strict            # the built-in set

Errors (exit status 2): damaged records, duplicate ids, missing or unreadable images, broken hop order, and answers
that a prompt, caption or probe question gives away. Warnings: duplicate answers, near-duplicate or blank images.
"""

from __future__ import annotations

import argparse
from dataclasses import asdict

from punsuite.cli.columns import add_column_arguments, data_source
from punsuite.errors import InputError
from punsuite.storage import to_json, without_surrogates


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "set",
        nargs="?",
        metavar="PATH",
        help="a file, folder or benchmark (default: $PUNSUITE_DATA, or the built-in set)",
    )
    parser.add_argument("--data", metavar="PATH", help="the same, spelled as in other commands")
    add_column_arguments(parser)
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")
    parser.add_argument("--no_images", action="store_true", help="check the labels only")
    parser.add_argument("--json", action="store_true", help="print a list of {level, check, message}")


def run(args: argparse.Namespace) -> int:
    from punsuite.data_builders.validate import validate

    if args.set and args.data and args.set != args.data:
        raise InputError("give one set, either as PATH or with --data")
    source = data_source(args.set or args.data, args)
    puzzles, faults = validate(source, images=not args.no_images)
    errors = sum(fault.level == "error" for fault in faults)
    if args.json:
        print(to_json([asdict(fault) for fault in faults], indent=2))
    else:
        for fault in faults:
            print(without_surrogates(f"{fault.level}: {fault.check}: {fault.message}"))
        size = f"{_count(len(puzzles.by_subject()), 'puzzle')} in {_count(len(puzzles.puzzles), 'valid record')}"
        print(f"{puzzles.name}: {size}; {_count(errors, 'error')}, {_count(len(faults) - errors, 'warning')}")
    return 2 if errors or (args.strict and faults) else 0


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
