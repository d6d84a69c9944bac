"""Write runs in RebusBench's layout: MODEL.csv and MODEL.jsonl for each model, and summary.csv.

    punsuite export runs --output_path results

The columns are puzzleid, image_path, ground_truth, prediction, exact_match and f1. In the CSV, text that a spreadsheet
would run as a formula stands behind an apostrophe. The JSON Lines file has it unchanged, with the whole reply.
"""

from __future__ import annotations

import argparse
from pathlib import Path

from punsuite.leaderboard.rebusbench_export import DEFAULT_TASK, export, runs_of_task
from punsuite.leaderboard.runs import find_runs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", type=Path, metavar="DIR", help="run folders, or folders that hold them")
    parser.add_argument("--output_path", type=Path, required=True, metavar="DIR", help="the folder to write")
    parser.add_argument("--task", help=f"which task to export (default: the only one, or {DEFAULT_TASK})")


def run(args: argparse.Namespace) -> int:
    problems: list[str] = []
    runs = runs_of_task(find_runs(args.runs, problems=problems), args.task)
    for path in export(runs, args.output_path.expanduser()):
        print(path)
    return 1 if problems or not all(run.summary.complete for run in runs) else 0
