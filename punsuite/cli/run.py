"""Evaluate one model through lmms-eval, store the run, and print its figures.

  punsuite run --tasks vpun_answer,vpun_multihop --limit 5 --output_path runs
  punsuite run --model vpun_api --model_args model=gpt-4o --subset mini --output_path runs
  punsuite run --data my/puzzles.csv --tasks vpun_answer --output_path runs

Run the same command again to go on after an interruption: only missing and failed requests are sent.
"""

from __future__ import annotations

import argparse
from pathlib import Path

from punsuite.cli.arguments import add_task_arguments, options_from
from punsuite.cli.output import finish
from punsuite.errors import InputError
from punsuite.harness.model_choice import ModelChoice, typed_pairs
from punsuite.harness.preflight import check_output, prepare
from punsuite.harness.runner import evaluate
from punsuite.tasks.options import split_list


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tasks", default="vpun", metavar="A,B", help="tasks or groups (default: the group vpun)")
    parser.add_argument("--output_path", type=Path, required=True, metavar="DIR", help="where runs are stored")
    parser.add_argument("--log_samples", action="store_true", help="as in lmms-eval; samples are always stored")
    model = parser.add_argument_group("model")
    model.add_argument("--model", default="vpun_hf", help="vpun_hf (default), vpun_api or another lmms-eval back end")
    model.add_argument("--model_args", metavar="K=V,...", help="such as pretrained=NAME, or model=NAME,base_url=URL")
    model.add_argument("--gen_kwargs", metavar="K=V,...", help="generation settings, such as max_new_tokens=4096")
    model.add_argument("--batch_size", metavar="N", help="requests in a batch (default: the back end's choice)")
    model.add_argument("--device", help="cpu, cuda, cuda:1 or mps (default: the best present)")
    model.add_argument("--seed", type=int, default=ModelChoice.seed, help="for sampling (default: %(default)s)")
    model.add_argument("--name", help="the model's name in tables (default: from --model_args)")
    model.add_argument("--family", help="the model's family, for breakdowns")
    model.add_argument("--size", help="the model's size, such as 7B")
    add_task_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if not 0 <= args.seed < 2**32:
        raise InputError(f"--seed must be a whole number from 0 to {2**32 - 1}")
    choice = ModelChoice(
        backend=args.model,
        args=typed_pairs(args.model_args, "--model_args"),
        name=args.name,
        family=args.family,
        size=args.size,
        batch_size=args.batch_size,
        device=args.device,
        gen_kwargs=typed_pairs(args.gen_kwargs, "--gen_kwargs"),
        seed=args.seed,
    )
    check_output(args.output_path)
    plans = prepare(split_list(args.tasks), options_from(args))
    return finish(evaluate(choice, plans, args.output_path))
