"""Test the paired difference between runs, and list the items that changed.

Two runs are compared with each other, even across tasks. More are compared in every pair within a task, with Holm's
correction. The difference is B minus A. The exit status is 1 if a run is incomplete or a pair had to be left out.

  punsuite compare runs/small/vpun_answer runs/large/vpun_answer
  punsuite compare runs/large/vpun_answer runs/large/vpun_multihop --metric accuracy
  punsuite compare runs/ --baseline small --format json
"""

from __future__ import annotations

import argparse
import logging

from punsuite.cli.table_output import add_format_arguments, add_run_arguments, emit
from punsuite.leaderboard.comparison import compare_runs, comparison_tables
from punsuite.leaderboard.formats import choose_format, render_tables
from punsuite.leaderboard.ranking import select_runs
from punsuite.leaderboard.runs import find_runs
from punsuite.leaderboard.table import to_csv
from punsuite.storage import to_json
from punsuite.tasks.options import split_list

logger = logging.getLogger(__name__)

_SHOWN = 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_run_arguments(parser)
    parser.add_argument("--metric", help="the metric to compare (default: the task's headline)")
    parser.add_argument("--baseline", metavar="MODEL", help="compare each run with this model's, not every pair")
    parser.add_argument(
        "--changed",
        type=_count,
        metavar="N|all",
        help=f"changed items to list for each pair (default: all in JSON, else {_SHOWN} for one pair, 0 for more)",
    )
    add_format_arguments(parser)


def _count(text: str) -> str:
    if text != "all" and not text.isdecimal():
        raise argparse.ArgumentTypeError(f"'{text}' is neither a count nor 'all'")
    return text


def run(args: argparse.Namespace) -> int:
    output_format = choose_format(args.format, args.output_path)
    problems: list[str] = []
    runs = select_runs(find_runs(args.paths, problems=problems), split_list(args.tasks))
    if len(runs) == 1 and len(args.paths) == 2 and args.paths[0].resolve() == args.paths[1].resolve():
        runs *= 2
    comparisons, skipped = compare_runs(runs, metric=args.metric, baseline=args.baseline)
    for message in dict.fromkeys([*skipped, *(note for found in comparisons for note in found.notes)]):
        logger.warning("%s", message)

    changed = args.changed or ("all" if output_format == "json" else _SHOWN * (len(comparisons) == 1))
    limit = None if changed == "all" else int(changed)
    if output_format == "json":
        text = (
            to_json([{**found.to_record(), "changed": found.changed(limit)} for found in comparisons], indent=2) + "\n"
        )
    elif output_format == "csv":
        text = to_csv([found.to_record() for found in comparisons])
    else:
        text = render_tables(comparison_tables(comparisons, limit), output_format, "Paired comparison")
    emit(text, output_format, args.output_path)
    complete = all(side.run.summary.complete for found in comparisons for side in (found.a, found.b))
    return 0 if complete and not problems and not skipped else 1
