"""The flags that `run`, `sweep` and `score` share."""

from __future__ import annotations

import argparse

from punsuite.cli.columns import add_column_arguments, data_source
from punsuite.prices import parse_price
from punsuite.tasks.options import Options, split_list, split_pairs

# Flags that are short for a key of --metric_args.
_METRIC_FLAGS = {
    "hop_matcher": "what grades hops and probes: learned (default), rules, nli, judge, or your own module.Class",
    "judge_model": "the judge's model, for --metrics judge or rubric, and --hop_matcher judge",
    "judge_base_url": "the judge's OpenAI-compatible server; without it the judge is a local transformers model",
}


def add_task_arguments(parser: argparse.ArgumentParser) -> None:
    data = parser.add_argument_group("data")
    data.add_argument(
        "--data",
        metavar="PATH",
        help="your own puzzle set (default: $PUNSUITE_DATA, or the built-in puns)",
    )
    add_column_arguments(data)
    data.add_argument("--subset", metavar="NAME", help="a named part of the set: mini, hops or with_images")
    data.add_argument("--prompts", metavar="p1,p2", help="only these prompt wordings (default: all)")
    data.add_argument("--limit", type=float, metavar="PUZZLES", help="only this many puzzles, or a fraction of them")
    data.add_argument("--offset", type=int, metavar="PUZZLES", help="skip this many puzzles first")

    prompt = parser.add_argument_group("prompt")
    prompt.add_argument("--template", metavar="FILE", help="a Jinja file in place of the task's template")
    prompt.add_argument("--system_instruction", metavar="TEXT", help="a system message before every question")
    prompt.add_argument("--num_fewshot", type=int, metavar="N", help="worked examples, for vpun_fewshot")
    prompt.add_argument("--task_args", metavar="K=V,...", help="a task's own settings, such as seed=2 or rounds=5")
    prompt.add_argument("--repeats", type=int, metavar="K", help="K replies to each question, for pass@k and voting")
    prompt.add_argument("--follow_up", action="store_true", help="one more turn where a reply gives no answer")
    prompt.add_argument("--include_path", metavar="DIR", help="a folder with task files of your own")

    scoring = parser.add_argument_group("scoring")
    scoring.add_argument(
        "--metrics", metavar="A,B", help="more metrics: bertscore, bleurt, judge, readability, roscoe, rubric"
    )
    scoring.add_argument(
        "--price", metavar="IN,OUT", help="US dollars for a million input and output tokens (default: the list price)"
    )
    add_grader_arguments(scoring)


def add_grader_arguments(group: argparse._ArgumentGroup) -> None:
    group.add_argument("--metric_args", metavar="K=V,...", help="metrics' settings; `punsuite tasks` lists them")
    for name, text in _METRIC_FLAGS.items():
        group.add_argument(f"--{name}", metavar=name.rpartition("_")[2].upper(), help=text)


def metric_args_from(args: argparse.Namespace) -> dict[str, str]:
    flags = {name: getattr(args, name) for name in _METRIC_FLAGS if getattr(args, name)}
    return {**split_pairs(args.metric_args, "--metric_args"), **flags}


def options_from(args: argparse.Namespace) -> Options:
    shots = {} if args.num_fewshot is None else {"shots": str(args.num_fewshot)}
    return Options(
        data=data_source(args.data, args),
        subset=args.subset,
        prompts=split_list(args.prompts),
        limit=args.limit,
        offset=args.offset or 0,
        template=args.template,
        system_instruction=args.system_instruction,
        task_args={**split_pairs(args.task_args, "--task_args"), **shots},
        include_path=args.include_path,
        repeats=args.repeats,
        follow_up=args.follow_up,
        metrics=split_list(args.metrics),
        metric_args=metric_args_from(args),
        price=parse_price(args.price) if args.price else None,
    )
