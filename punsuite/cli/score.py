"""Score saved replies, with the same code as a live run. It needs no model and no images.

  punsuite score replies.jsonl --task vpun_answer --data my/puzzles.jsonl --name my-model --output_path runs
  punsuite score runs --metrics roscoe --output_path runs      # add a metric to every run in a folder

A reply is a record such as {"id": "m00001_p1", "response": "..."}, in JSON, JSON Lines, CSV, TSV, xlsx or Parquet, or
in a folder with one file for each item. The response may be a whole reply of OpenAI, Anthropic or Gemini, and a batch
job's results and errors are read as they come. Several files are the parts of one model's replies. Run folders and
lmms-eval's sample logs bring their own model, task, data and selection. Whole records are recovered from damaged files.
"""

from __future__ import annotations

import argparse
import logging
import sys
from collections.abc import Iterator
from pathlib import Path

from punsuite.cli.arguments import add_task_arguments, options_from
from punsuite.cli.output import finish
from punsuite.cli.saved_runs import SavedRun, find_saved_runs, is_served_as
from punsuite.errors import InputError
from punsuite.files.puzzles import split_columns
from punsuite.files.replies import Columns, SavedReply, read_replies, report_damage
from punsuite.files.rows import listed
from punsuite.prices import Pricing
from punsuite.reply import facts_of
from punsuite.results import Sample, Summary
from punsuite.run_folder import folder_for, write_run
from punsuite.tasks.plan import make_plan
from punsuite.tasks.rescore import options_of_run, rescore

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("replies", nargs="+", type=Path, metavar="REPLIES", help="results files, or folders")
    parser.add_argument("--task", "--tasks", help="the task that was asked; among several runs, the one to score")
    parser.add_argument("--name", metavar="MODEL", help="the model's name (default: from the run, or the file)")
    parser.add_argument("--output_path", required=True, type=Path, metavar="DIR", help="where run folders go")
    files = parser.add_argument_group("results files", "A column's name may reach into an object: result.text")
    files.add_argument("--id_column", metavar="NAME", help="holds ids or image names")
    files.add_argument("--response_column", metavar="NAME", help="holds the model's reply")
    files.add_argument("--explanation_column", metavar="NAME", help="holds its reasoning, if saved apart")
    files.add_argument("--model_column", metavar="NAME", help="tells models apart; `none` ignores a `model` column")
    files.add_argument("--our_prompt", action="store_true", help="the model was sent exactly the task's own prompt")
    files.add_argument(
        "--duplicates",
        choices=("error", "first", "last"),
        default="error",
        help="which to keep when an item's replies differ (default: stop with an error)",
    )
    add_task_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if args.output_path.exists() and not args.output_path.is_dir():
        raise InputError(f"--output_path {args.output_path} is a file; name a folder")
    runs = find_saved_runs(args.replies, args.task)
    if args.name and len(models := sorted({each.name for each in runs})) > 1:
        raise InputError(f"--name is for one model, but these are runs of {', '.join(models)}; leave it out")
    summaries: list[Summary] = []
    refused = False
    for each in runs:
        try:
            for summary in _score(each, args):
                summaries.append(summary)
        except InputError as error:
            if len(runs) == 1 and not summaries:
                raise
            print(f"punsuite: error: {each.paths[0]}: {error}", file=sys.stderr)
            refused = True
    return max(finish(summaries), 2 if refused else 0)


def _score(saved: SavedRun, args: argparse.Namespace) -> Iterator[Summary]:
    task = args.task or saved.task
    if task is None:
        raise InputError(f"{saved.paths[0]} does not say which task was asked; give --task, such as vpun_answer")
    source = split_columns(saved.data.get("source", ""))[0]
    if not args.data and Path(source).is_absolute() and not Path(source.partition("#")[0]).exists():
        raise InputError(f"the run's puzzle set is no longer at {source}; say where it is with --data")
    plan = make_plan(task, options_of_run(saved.data, options_from(args)))
    if "item_range" in saved.data and not (args.limit or args.offset or args.subset or args.prompts):
        plan.items = plan.items[slice(*(plan.repeats * end for end in saved.data["item_range"]))]
    models = _by_model(_read(saved, args), args)
    if "published" in saved.data:
        # Published replies to a part of a set are a complete run of that part.
        answered = {reply.id for replies in models.values() for reply in replies}
        plan.items = [item for item in plan.items if item.id in answered] or plan.items
    output = args.output_path.expanduser()
    # A plan file or a run of ours vouches for the prompt, and so does a user who names the template.
    was_exported = saved.signature is not None and saved.task == task and "prompt_origin" not in saved.data
    is_ours = args.our_prompt or bool(args.template) or was_exported

    def earlier(summary: Summary) -> list[Path]:
        return [folder_for(output, summary), *(path.parent for path in saved.paths)]

    for model, replies in models.items():
        name = model if len(models) > 1 else args.name or saved.model or model or saved.name
        summary, samples = rescore(plan, replies, name, args.duplicates, prompt_is_ours=is_ours, earlier=earlier)
        saved.carry_over(summary)
        for sample in (sample for sample in samples if sample.scored):
            sample.token_limit = sample.token_limit or saved.run.get("batch_token_limit")
        _charge(summary, samples, replies, plan.options.price)
        log.info("wrote %s", write_run(output, summary, samples))
        if summary.data.get("prompt_origin") == "unknown":
            log.info("the replies do not say what prompt they got; if it was that of %s, give --our_prompt", task)
        elif "prompt_origin" in summary.data:
            log.info("the replies were given to another prompt than that of %s, and the run is signed with it", task)
        yield summary


def _charge(
    summary: Summary, samples: list[Sample], replies: list[SavedReply], price: tuple[float, float] | None
) -> None:
    served = facts_of(found.reply for found in replies if found.reply)["served_model"]
    if served:
        summary.run["served_model"] = served
    backend = summary.run.get("backend_settings") or {}
    if served and "batch_token_limit" in summary.run and not is_served_as(str(backend.get("model")), served):
        log.warning("the requests were for %s, but these results are from %s", backend.get("model"), served)
    Pricing(backend.get("model") or served or summary.model, backend.get("base_url"), price).charge(summary, samples)


def _read(saved: SavedRun, args: argparse.Namespace) -> list[SavedReply]:
    columns = Columns(args.id_column, args.response_column, args.explanation_column, args.model_column)
    parts = [read_replies(path, columns) for path in saved.paths]
    replies = [reply for part in parts for reply in part.replies]
    damage = [problem for part in parts for problem in part.damage]
    if not replies:
        raise InputError(f"there is no whole reply to score:{listed(damage)}")
    report_damage(damage)
    return replies


def _by_model(replies: list[SavedReply], args: argparse.Namespace) -> dict[str, list[SavedReply]]:
    names = list(dict.fromkeys(reply.model for reply in replies if reply.model))
    if len(names) < 2:
        return {names[0] if names else "": replies}
    remedy = "or give --model_column none if they are one model"
    if args.name:
        raise InputError(
            f"--name is for one model, but the replies are of {', '.join(names[:6])}; leave it out, {remedy}"
        )
    models: dict[str, list[SavedReply]] = {}
    for reply in replies:
        if not reply.model:
            raise InputError(f"{reply.place} does not say which of {len(names)} models it is from; add that, {remedy}")
        models.setdefault(reply.model, []).append(reply)
    log.info("scoring %d models separately: %s", len(names), ", ".join(names))
    return models
