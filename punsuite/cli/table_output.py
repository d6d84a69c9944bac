"""The flags and the output that the commands which print tables share."""

from __future__ import annotations

import argparse
import logging
import sys
from pathlib import Path

from punsuite.leaderboard.formats import FORMATS
from punsuite.leaderboard.ranking import Board, build_board
from punsuite.storage import write_atomic
from punsuite.tasks.options import split_list

logger = logging.getLogger(__name__)

_SYNONYMS = {"markdown": "md", "tex": "latex"}


def add_run_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", type=Path, metavar="DIR", help="run folders or lmms-eval output folders, at any depth"
    )
    parser.add_argument("--tasks", "--task", help="keep only these tasks, separated by commas")


def add_ranking_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--metric", "--metrics", help="rank by this metric (default: each task's headline); a,b,c also shows b and c"
    )
    parser.add_argument("--signature", metavar="TEXT", help="keep only the runs whose signature contains TEXT")
    cited = parser.add_mutually_exclusive_group()
    cited.add_argument(
        "--no_references",
        dest="references",
        action="store_false",
        default=None,
        help="leave a benchmark's published figures out of its table",
    )
    cited.add_argument("--references", action="store_true", default=None, help="add them to JSON and CSV too")


def board_from(args: argparse.Namespace, output_format: str = "html") -> Board:
    # A script that reads the rows takes each for a run, so it gets cited ones only if it asks.
    references = output_format not in ("json", "csv") if args.references is None else args.references
    metrics, tasks = split_list(args.metric), split_list(args.tasks)
    return build_board(args.paths, metrics=metrics, tasks=tasks, signature=args.signature, references=references)


def add_format_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        choices=FORMATS,
        type=lambda name: _SYNONYMS.get(name.lower(), name.lower()),
        help="default: by the extension of --output_path, else md",
    )
    parser.add_argument("--output_path", type=Path, metavar="FILE", help="write here instead of to stdout")


def emit(text: str, output_format: str, output_path: Path | None) -> None:
    if output_path is None:
        # A pipe on Windows, or a C locale, would otherwise fail on the first dash.
        if hasattr(sys.stdout, "reconfigure"):
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        sys.stdout.write(text)
        return
    # Excel reads a CSV as UTF-8 only after a byte order mark.
    content = text.encode("utf-8-sig" if output_format == "csv" and not text.isascii() else "utf-8")
    if output_path.exists() and not output_path.is_file():
        output_path.write_bytes(content)
    else:
        write_atomic(output_path.resolve(), content)
    logger.info("wrote %s", output_path)
