"""Evaluate one model, store the run, and print its figures.

  punsuite run --tasks vpun_answer,vpun_multihop --limit 5 --output_path runs
  punsuite run --model vpun_api --model_args model=gpt-4o --subset mini --output_path runs
  punsuite run --data my/puzzles.csv --tasks vpun_answer --output_path runs
  punsuite run --model vpun_api --model_args model=gpt-5 --repeats 5 --gen_kwargs temperature=1 --dry_run

Run the same command again to go on after an interruption: only missing and failed requests are sent.
"""

from __future__ import annotations

import argparse
import shlex
from collections.abc import Sequence
from pathlib import Path

from punsuite.cli.arguments import add_task_arguments, options_from
from punsuite.cli.estimates import estimate_table
from punsuite.cli.model_arguments import add_model_arguments, choice_from
from punsuite.cli.output import finish
from punsuite.errors import InputError
from punsuite.harness.batches import export_requests
from punsuite.harness.budget import CostLimit
from punsuite.harness.dry_run import estimate, rehearse
from punsuite.harness.model_choice import ModelChoice
from punsuite.harness.preflight import check_output, prepare
from punsuite.harness.runner import evaluate
from punsuite.tasks.options import split_list
from punsuite.tasks.plan import Plan


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tasks", default="vpun", metavar="A,B", help="tasks or groups (default: the group vpun)")
    parser.add_argument("--output_path", type=Path, metavar="DIR", help="where runs are stored")
    parser.add_argument("--log_samples", action="store_true", help="as in lmms-eval; samples are always stored")
    add_model_arguments(parser)
    money = parser.add_argument_group("cost and batches")
    way = money.add_mutually_exclusive_group()
    way.add_argument("--dry_run", action="store_true", help="estimate requests, tokens and price, and send nothing")
    way.add_argument("--export_requests", type=Path, metavar="FILE.jsonl", help="write a batch job, and send nothing")
    money.add_argument("--export_max_mb", type=float, default=200, metavar="MB", help="for a file (default: 200)")
    money.add_argument("--max_cost", type=float, metavar="DOLLARS", help="stop there; the same command goes on later")
    add_task_arguments(parser)


def run(args: argparse.Namespace) -> int:
    choice = choice_from(args)
    limit = None if args.max_cost is None else CostLimit(args.max_cost)
    if limit and args.export_requests:
        raise InputError("--max_cost cannot stop a batch job; --dry_run estimates its price")
    if args.output_path:
        check_output(args.output_path)
    elif not (args.dry_run or args.export_requests):
        raise InputError("give --output_path DIR, where the run is stored")
    plans = (rehearse if args.dry_run else prepare)(split_list(args.tasks), options_from(args))
    if args.dry_run:
        print(estimate_table(estimate(choice, plans, args.output_path)))
    elif args.export_requests:
        _export(choice, plans, args)
    else:
        return max(finish(evaluate(choice, plans, args.output_path, limit)), bool(limit and limit.has_refused))
    return 0


def _export(choice: ModelChoice, plans: Sequence[Plan], args: argparse.Namespace) -> None:
    output = shlex.quote(str(args.output_path or "runs"))
    for plan_file, files in export_requests(choice, plans, args.export_requests, args.export_max_mb).items():
        print(f"wrote {', '.join(map(str, files))}. Submit each as a batch job, and then:")
        print(f"  punsuite score {shlex.quote(str(plan_file))} RESULTS.jsonl ERRORS.jsonl --output_path {output}")
