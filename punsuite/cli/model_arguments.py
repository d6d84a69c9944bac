"""The flags that choose a model, which `run` and `data draft` share."""

from __future__ import annotations

import argparse

from punsuite.errors import InputError
from punsuite.harness.model_choice import ModelChoice, typed_pairs


def add_model_arguments(parser: argparse.ArgumentParser, *, with_labels: bool = True) -> None:
    """`with_labels` adds those that only describe the model in tables."""
    model = parser.add_argument_group("model")
    model.add_argument("--model", default="vpun_hf", help="vpun_hf (default), vpun_api or another lmms-eval back end")
    model.add_argument("--model_args", metavar="K=V,...", help="such as pretrained=NAME, or model=NAME,base_url=URL")
    model.add_argument("--gen_kwargs", metavar="K=V,...", help="generation settings, such as max_new_tokens=4096")
    model.add_argument("--batch_size", metavar="N", help="requests in a batch (default: the back end's choice)")
    model.add_argument("--device", help="cpu, cuda, cuda:1 or mps (default: the best present)")
    model.add_argument("--seed", type=int, default=ModelChoice.seed, help="for sampling (default: %(default)s)")
    model.add_argument("--name", help="the model's name in tables (default: from --model_args)")
    parser.set_defaults(family=None, size=None)
    if with_labels:
        model.add_argument("--family", help="the model's family, for breakdowns")
        model.add_argument("--size", help="the model's size, such as 7B")


def choice_from(args: argparse.Namespace) -> ModelChoice:
    if not 0 <= args.seed < 2**32:
        raise InputError(f"--seed must be a whole number from 0 to {2**32 - 1}")
    return ModelChoice(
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
