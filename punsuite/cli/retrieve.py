"""Rank all of a set's answers for each of its pictures, with CLIP-like transformers models.

    punsuite retrieve --model google/siglip-base-patch16-224 --output_path runs
    punsuite retrieve --model MODEL_A MODEL_B --data puzzled --output_path runs

Each model gets a run folder of the task vpun_retrieval, which `punsuite leaderboard` and `compare` read.
"""

from __future__ import annotations

import argparse
import logging
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from punsuite import __version__
from punsuite.cli.columns import add_column_arguments, data_source
from punsuite.errors import InputError, PunsuiteError
from punsuite.leaderboard.table import Cell, Table, figure_cell, rate_cell, to_markdown
from punsuite.metrics.encoder import DualEncoder
from punsuite.metrics.retrieval import METRICS
from punsuite.results import Summary
from punsuite.run_folder import write_run
from punsuite.tasks.options import Options, split_list
from punsuite.tasks.retrieval import PLACEHOLDER, Retrieval

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model", nargs="+", action="extend", required=True, help="one or more Hugging Face names or folders"
    )
    parser.add_argument("--output_path", type=Path, required=True, metavar="DIR", help="where the runs are written")
    parser.add_argument(
        "--data",
        metavar="PATH",
        help="a puzzle set, or a benchmark's NAME or NAME:PATH (default: $PUNSUITE_DATA, or the built-in puns)",
    )
    add_column_arguments(parser)
    parser.add_argument("--subset", metavar="NAME", help="a named part of the pictures: mini, or with_images")
    parser.add_argument("--limit", type=float, metavar="PUZZLES", help="only this many pictures; all answers compete")
    parser.add_argument("--offset", type=int, default=0, metavar="PUZZLES", help="skip this many pictures first")
    parser.add_argument("--text", default=PLACEHOLDER, help=f"what is embedded, such as 'a rebus for {PLACEHOLDER}'")
    parser.add_argument("--device", help="cpu, cuda, cuda:1 or mps (default: cuda if present, else cpu)")
    parser.add_argument("--batch_size", type=int, default=16, metavar="N", help="inputs at once (default: 16)")


def run(args: argparse.Namespace) -> int:
    models = split_list(",".join(args.model))
    if not models or args.batch_size < 1:
        raise InputError("--model needs a name, and --batch_size must be 1 or more")
    options = Options(data=data_source(args.data, args), subset=args.subset, limit=args.limit, offset=args.offset)
    retrieval = Retrieval(options, args.text)
    args.output_path.expanduser().mkdir(parents=True, exist_ok=True)
    summaries, status = [], 0
    for model in models:
        try:
            summaries.append(_evaluate(model, retrieval, args))
        except PunsuiteError as error:
            if len(models) == 1:
                raise
            log.warning("%s is left out: %s", model, error)
            status = max(status, error.exit_status)
    if summaries:
        print(to_markdown([_table(retrieval, summaries)]), end="")
    return min(status, 1) if summaries else status


def _evaluate(model: str, retrieval: Retrieval, args: argparse.Namespace) -> Summary:
    encoder = DualEncoder(model, device=args.device, batch_size=args.batch_size)
    samples = retrieval.score(encoder.similarities(retrieval.images, retrieval.texts))
    summary = retrieval.summarise(samples, model)
    versions = {"punsuite": __version__, **{name: version(name) for name in ("transformers", "torch")}}
    summary.run = {"versions": versions, "revision": encoder.revision, "batch_size": args.batch_size}
    log.info("Wrote %s", write_run(args.output_path.expanduser(), summary, samples))
    return summary


def _table(retrieval: Retrieval, summaries: Sequence[Summary]) -> Table:
    ranked = sorted(summaries, key=lambda summary: [-summary.metrics[name]["value"] for name in METRICS])
    rows = [[Cell(summary.model), *(figure_cell(summary.metrics[name]) for name in METRICS)] for summary in ranked]
    rows.append([Cell("(chance)"), *map(rate_cell, retrieval.chance().values())])
    title = f"Retrieval on {retrieval.puzzles.name}: {len(retrieval.items)} pictures, {len(retrieval.texts)} answers"
    return Table(title, ["model", *METRICS], rows, ["Percentages, with 95% intervals."])
