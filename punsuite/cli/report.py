"""Write one HTML file that opens offline: the leaderboard, where each model fails, and a browser of the cases.

Sections with no data are left out. The exit status is 1 if a run could not be read.

  punsuite report runs/ --output_path report.html
  punsuite report runs/ --output_path report.html --plots figures/ --plot_formats pdf
"""

from __future__ import annotations

import argparse
import logging
from pathlib import Path

from punsuite.cli.columns import add_column_arguments, with_named_columns
from punsuite.cli.table_output import add_ranking_arguments, add_run_arguments, board_from
from punsuite.errors import InputError
from punsuite.leaderboard.plots import PLOT_FORMATS
from punsuite.leaderboard.report.writer import TITLE, write_report
from punsuite.tasks.options import split_list

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_run_arguments(parser)
    parser.add_argument(
        "--output_path",
        type=Path,
        default=Path("report.html"),
        metavar="FILE",
        help="the file to write, or a folder for report.html (default: report.html)",
    )
    add_ranking_arguments(parser)
    parser.add_argument("--data", help="where the puzzles and their pictures are, if they have moved since the runs")
    add_column_arguments(parser)
    parser.add_argument("--title", default=TITLE, help="the page's heading")
    parser.add_argument("--no_cases", action="store_true", help="leave out every picture, reply, answer and id")
    parser.add_argument("--plots", type=Path, metavar="DIR", help="also save each plot as a file in DIR")
    parser.add_argument("--plot_formats", metavar="LIST", help=f"for --plots (default: {','.join(PLOT_FORMATS)})")


def run(args: argparse.Namespace) -> int:
    formats = split_list((args.plot_formats or "").lower()) or PLOT_FORMATS
    if unknown := [name for name in formats if name not in PLOT_FORMATS]:
        raise InputError(f"--plot_formats takes {', '.join(PLOT_FORMATS)}, not '{unknown[0]}'")
    if args.plot_formats and not args.plots:
        raise InputError("--plot_formats needs --plots DIR, the folder to save them in")
    path = args.output_path
    if path.is_dir() or not path.suffix:
        path /= "report.html"
    elif path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"the report is HTML, so name it {path.with_suffix('.html')}; --plots saves PNG, SVG and PDF")
    board = board_from(args)
    files = write_report(
        board,
        path,
        title=args.title,
        data=with_named_columns(args.data, args),
        cases=not args.no_cases,
        plots_path=args.plots,
        plot_formats=formats,
    )
    logger.info("wrote %s (%.1f MB)", path, path.stat().st_size / 1e6)
    if args.plots:
        logger.info("wrote %d plot files in %s", len(files), args.plots)
    return 1 if board.problems else 0
