"""Evaluate several models on the same tasks, and end with the leaderboard.

  punsuite sweep models.yaml --output_path runs

  # models.yaml
  tasks: [vpun_answer, vpun_multihop]
  subset: mini
  prompts: [p1, p2]
  models:
    - {model: vpun_hf, model_args: {pretrained: HuggingFaceTB/SmolVLM-500M-Instruct}, family: SmolVLM, size: 500M}
    - {model: vpun_api, model_args: {model: gpt-4o, num_concurrent: 32}, name: GPT-4o, family: GPT}

Any flag below can be a key of the file, and the flag wins. Run the same command again to go on after an interruption.
"""

from __future__ import annotations

import argparse
import logging
from pathlib import Path

from punsuite.chat.values import switch
from punsuite.cli.arguments import add_task_arguments, options_from
from punsuite.cli.estimates import estimate_table
from punsuite.cli.output import exit_status
from punsuite.errors import InputError
from punsuite.harness.budget import CostLimit
from punsuite.harness.dry_run import estimate, rehearse
from punsuite.harness.preflight import check_output, prepare
from punsuite.harness.runner import is_main_rank
from punsuite.harness.sweep import find_work, run_sweep
from punsuite.harness.sweep_file import read_sweep
from punsuite.leaderboard import markdown_leaderboard
from punsuite.run_folder import SUMMARY
from punsuite.tasks.options import split_list

log = logging.getLogger(__name__)

_NUMBERS = {"limit": float, "offset": int, "num_fewshot": int, "repeats": int, "max_cost": float}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="MODELS.yaml")
    parser.add_argument("--output_path", type=Path, required=True, metavar="DIR", help="where runs are stored")
    parser.add_argument("--tasks", metavar="A,B", help="tasks or groups (default: the file's, or the group vpun)")
    parser.add_argument("--dry_run", action="store_true", help="estimate requests, tokens and price, and send nothing")
    parser.add_argument("--max_cost", type=float, metavar="DOLLARS", help="stop there, for all the models together")
    add_task_arguments(parser)


def run(args: argparse.Namespace) -> int:
    sweep = read_sweep(args.file)
    for key, text in sweep.flags.items():
        if key == "follow_up":
            args.follow_up |= switch(f"{args.file}: `follow_up`", text)
        elif getattr(args, key) is None:
            try:
                setattr(args, key, _NUMBERS.get(key, str)(text))
            except ValueError:
                raise InputError(f"{args.file}: `{key}` must be a number, not '{text}'") from None
    check_output(args.output_path)
    plans = (rehearse if args.dry_run else prepare)(split_list(args.tasks or "vpun"), options_from(args))
    works = find_work(sweep.models, plans, args.output_path)
    if args.dry_run:
        pending = [work for work in works if work.pending]
        estimates = [each for work in pending for each in estimate(work.choice, work.pending, args.output_path)]
        print(estimate_table(estimates, [summary for work in works for summary in work.finished]))
        return 0
    limit = None if args.max_cost is None else CostLimit(args.max_cost)
    summaries, failures = run_sweep(works, args.output_path, limit)
    if is_main_rank() and any(args.output_path.rglob(SUMMARY)):
        print(markdown_leaderboard([args.output_path]))
    for name, cause in failures.items():
        log.warning("%s failed: %s", name, cause)
    return max(exit_status(summaries), bool(failures), bool(limit and limit.has_refused))
