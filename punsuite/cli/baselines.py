"""Turn a benchmark's published replies into run folders, to set beside your own runs.

  punsuite baselines rebus --output_path runs
  punsuite baselines columbus path/to/COLUMBUS --output_path runs
  punsuite compare runs/my-model/vpun_rebus runs/GPT-4o/vpun_rebus

REBUS has 16 models and people. COLUMBUS has its models under each of four prompts, and two people on 105 puzzles.
The replies are to the authors' prompts, so they are never ranked with a run of ours, but `compare` pairs them with it.
"""

from __future__ import annotations

import argparse
import logging
from pathlib import Path

from tqdm import tqdm

from punsuite.cli.output import exit_status
from punsuite.cli.table_output import emit
from punsuite.errors import InputError
from punsuite.files.rows import listed
from punsuite.leaderboard.baselines import READERS, Baselines
from punsuite.leaderboard.baselines.published import Published
from punsuite.leaderboard.table import Cell, Table, count_cell, figure_cell, rate_cell, to_markdown
from punsuite.results import Summary
from punsuite.run_folder import write_run

log = logging.getLogger(__name__)

_HEADER = ("Model", "Items", "accuracy", "The authors'", "From", "Folder")
_NOTE = (
    "Percentages. accuracy is by our parser and our rule, with its 95% interval; the authors graded in their own way."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", type=str.lower, help=f"the benchmark: {' or '.join(READERS)}")
    parser.add_argument("source", metavar="SOURCE", nargs="?", help="its clone or archive (default: download it)")
    parser.add_argument("--output_path", required=True, type=Path, metavar="DIR", help="where run folders go")


def run(args: argparse.Namespace) -> int:
    output = args.output_path.expanduser()
    if output.exists() and not output.is_dir():
        raise InputError(f"--output_path {output} is a file; name a folder")
    baselines = Baselines(args.name, args.source)
    summaries, rows = [], []
    for published, summary, samples in tqdm(baselines.runs(), "runs", leave=False, disable=None):
        summaries.append(summary)
        rows.append(_cells(published, summary, write_run(output, summary, samples)))
    if not rows:
        raise InputError(f"no published reply could be read:{listed(baselines.problems)}")
    for problem in baselines.problems:
        log.warning("%s", problem)
    emit(to_markdown([Table(f"Published replies to {args.name}", _HEADER, rows, [_NOTE])]), "md", None)
    return max(exit_status(summaries), int(bool(baselines.problems)))


def _cells(published: Published, summary: Summary, folder: Path) -> list[Cell]:
    figures = figure_cell(summary.metrics.get("accuracy")), rate_cell(published.figure)
    return [Cell(published.model), count_cell(summary.n), *figures, Cell(published.origin), Cell(str(folder))]
