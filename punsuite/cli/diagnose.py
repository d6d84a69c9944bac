"""Find the step where each model fails, by pairing its runs of vpun_answer, vpun_perhop and vpun_twins.

Each row names the task that its answers are from, and each figure its count. A run that cannot be used is named with
the reason. The exit status is then 1, as it is if a run is incomplete.

  punsuite run --tasks vpun_answer,vpun_perhop,vpun_twins --subset mini --output_path runs
  punsuite diagnose runs
"""

from __future__ import annotations

import argparse
import logging

from punsuite.cli.table_output import add_format_arguments, add_run_arguments, emit
from punsuite.errors import InputError
from punsuite.leaderboard.board_tables import problem_tables
from punsuite.leaderboard.diagnoses import PAIRED_TASKS, RATES, unpaired_models
from punsuite.leaderboard.formats import choose_format, render_tables
from punsuite.leaderboard.ranking import build_board
from punsuite.leaderboard.report.evidence import gather
from punsuite.leaderboard.report.failures import diagnosis
from punsuite.leaderboard.table import to_csv
from punsuite.metrics.diagnosis import PROBES, SOLVING, TWINS
from punsuite.storage import to_json
from punsuite.tasks.options import split_list

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_run_arguments(parser)
    add_format_arguments(parser)


def run(args: argparse.Namespace) -> int:
    output_format = choose_format(args.format, args.output_path)
    board = build_board(args.paths, tasks=split_list(args.tasks))
    evidence = gather(board, None)
    found = evidence.diagnoses
    for sentence in evidence.left_out:
        log.warning("%s", sentence)
    if not found:
        raise InputError(f"no model has samples of {SOLVING[0]} and of {PROBES} or {TWINS} on the same set; run them")
    if unpaired := unpaired_models(board.rows):
        log.info("no diagnosis of %s: it needs %s, and %s or %s", ", ".join(unpaired), SOLVING[0], PROBES, TWINS)
    for model, figures in found.items():
        for name in filter(figures["absent"].get, RATES):
            log.info("%s has no %s: %s", model, name, figures["absent"][name])
    if output_format == "json":
        text = to_json([{"model": model, **figures} for model, figures in found.items()], indent=2) + "\n"
    elif output_format == "csv":
        text = to_csv(
            [
                {"model": model, "figure": name, **figure, "task": figures["task"]}
                for model, figures in found.items()
                for name, figure in [
                    *((name, figures[name]) for name in RATES if name in figures),
                    *((f"first_failing_{hop}", share) for hop, share in figures["first_failing_hop"].items()),
                ]
            ]
        )
    else:
        tables = [exhibit.table for exhibit in diagnosis(evidence).exhibits]
        text = render_tables([*tables, *problem_tables(board)], output_format, "Diagnosis")
    emit(text, output_format, args.output_path)
    complete = all(row.summary.complete for row in board.rows if row.summary.task in PAIRED_TASKS)
    return 0 if complete and not evidence.left_out and not board.problems else 1
