"""The flags that name the columns of a user's table, for every command that reads a set."""

from __future__ import annotations

import argparse
import os

from punsuite.files.puzzles import with_columns


def add_column_arguments(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--answer_column", metavar="NAME", help="the column of your table that has the answers")
    parser.add_argument("--puzzle_id_column", metavar="NAME", help="the column of your table that has the ids")


def with_named_columns(source: str | None, args: argparse.Namespace) -> str | None:
    return with_columns(source, answer_column=args.answer_column, puzzle_id_column=args.puzzle_id_column)


def data_source(given: str | None, args: argparse.Namespace) -> str | None:
    """The set that was `given`, or else `$PUNSUITE_DATA`. None stands for the built-in set."""
    return with_named_columns(given or os.environ.get("PUNSUITE_DATA") or None, args)
