"""Find the step where each model fails, by pairing its runs of vpun_answer, vpun_perhop and vpun_twins.

punsuite run --tasks vpun_answer,vpun_perhop,vpun_twins --subset mini --output_path runs
punsuite diagnose runs
"""

from __future__ import annotations

import argparse
import logging

from punsuite.cli.table_output import add_format_arguments, add_run_arguments, emit
from punsuite.errors import InputError
from punsuite.leaderboard.formats import choose_format, render_tables
from punsuite.leaderboard.ranking import build_board
from punsuite.leaderboard.report.evidence import gather
from punsuite.leaderboard.report.failures import diagnosis
from punsuite.leaderboard.table import to_csv
from punsuite.metrics.diagnosis import PROBES, RATES, SOLVING, TWINS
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
    if not found:
        raise InputError(f"no model has samples of {SOLVING[0]} and of {PROBES} or {TWINS} on the same set; run them")
    for model, figures in found.items():
        for name, reason in figures["absent"].items():
            log.info("%s has no %s: %s", model, name, reason)
    if output_format == "json":
        text = to_json([{"model": model, **figures} for model, figures in found.items()], indent=2) + "\n"
    elif output_format == "csv":
        text = to_csv(
            [
                {"model": model, "figure": name, **figure}
                for model, figures in found.items()
                for name, figure in [
                    *((name, figures[name]) for name in RATES if name in figures),
                    *((f"first_failing_{hop}", share) for hop, share in figures["first_failing_hop"].items()),
                ]
            ]
        )
    else:
        text = render_tables([exhibit.table for exhibit in diagnosis(evidence).exhibits], output_format, "Diagnosis")
    emit(text, output_format, args.output_path)
    paired = [row for row in board.rows if row.summary.task in (*SOLVING, PROBES, TWINS)]
    return 0 if all(row.summary.complete for row in paired) else 1
