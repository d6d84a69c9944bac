"""Rank runs, with 95% intervals over subjects and ranks that show statistical ties.

Incomplete runs, and runs whose signature differs from most of their task's, are listed apart with the reason. A
benchmark's table also cites its published figures. The exit status is 1 if a run could not be read.

  punsuite leaderboard runs/
  punsuite leaderboard runs/ lmms-eval-logs/ --output_path table.tex
  punsuite leaderboard runs/ --tasks vpun_multihop --metric hop_score,accuracy
  punsuite leaderboard runs/ --by skill,difficulty --format csv
"""

from __future__ import annotations

import argparse

from punsuite.cli.table_output import add_format_arguments, add_ranking_arguments, add_run_arguments, board_from, emit
from punsuite.leaderboard.formats import choose_format, render_board
from punsuite.tasks.options import split_list


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_run_arguments(parser)
    add_ranking_arguments(parser)
    parser.add_argument(
        "--by",
        action="append",
        default=[],
        help="break down by family, size, style, prompt, hop_type, skill, difficulty or any short field of a record",
    )
    add_format_arguments(parser)


def run(args: argparse.Namespace) -> int:
    output_format = choose_format(args.format, args.output_path)
    board = board_from(args, output_format)
    emit(render_board(board, output_format, split_list(",".join(args.by))), output_format, args.output_path)
    return 1 if board.problems else 0
