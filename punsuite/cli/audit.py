"""Check a grader against replies that you have labelled, before you quote its figures.

Each line of a file is one of:
  an explanation   {"id": "m00002", "response": "...", "labels": {"1": "present", "2": "missing"}}
                   Labels are present, missing, contradicted or unclear. Unclear hops are not counted.
  a probe          {"id": "m00002:h3", "response": "...", "right": true}
  a single hop     {"puzzle_answer": "...", "hop": {a record of test_queries}, "response": "...", "present": true}
A file with only `id` and `response` holds right answers with made-up reasons, none of which should pass.

examples:
  punsuite audit labels.jsonl
  punsuite audit labels.jsonl --data my-puns --hop_matcher my_module.MyGrader --errors
"""

from __future__ import annotations

import argparse
import logging
from collections import Counter
from pathlib import Path

from punsuite.cli.arguments import add_grader_arguments, metric_args_from
from punsuite.cli.columns import add_column_arguments, data_source
from punsuite.cli.output import aligned
from punsuite.storage import to_json
from punsuite.tasks.audit import FIGURES, Audit, audit
from punsuite.tasks.audit_labels import read_labels

log = logging.getLogger(__name__)

_VERDICTS = {"hop": ("present", "missing", "contradicted"), "pair": ("present", "absent"), "probe": ("right", "wrong")}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("labels", nargs="+", type=Path, metavar="LABELS", help="files of labelled replies")
    parser.add_argument("--data", metavar="PATH", help="the set that the ids belong to (default: the built-in puns)")
    add_column_arguments(parser)
    parser.add_argument("--errors", action="store_true", help="also list each disagreement")
    parser.add_argument("--json", action="store_true", help="print {grader, figures, confusion, disagreements, ...}")
    add_grader_arguments(parser.add_argument_group("grader"))


def run(args: argparse.Namespace) -> int:
    rows = read_labels(list(dict.fromkeys(args.labels)), data_source(args.data, args))
    result = audit(rows, metric_args_from(args))
    print(_json(result) if args.json else _text(result, args.errors))
    if result.unscored:
        log.warning("the grader left %d of %d replies unscored; they are in no figure", result.unscored, len(rows))
    return 1 if result.unscored else 0


def _table(kind: str, counts: Counter[tuple[str, str]]) -> dict[str, dict[str, int]]:
    return {label: {verdict: counts[label, verdict] for verdict in _VERDICTS[kind]} for label in _VERDICTS[kind]}


def _json(result: Audit) -> str:
    record = {
        "grader": dict(result.grader),
        "figures": result.figures(),
        "confusion": {kind: _table(kind, counts) for kind, counts in result.confusion.items()},
        "unscored": result.unscored,
        "disagreements": result.disagreements,
    }
    return to_json(record, indent=2)


def _text(result: Audit, with_errors: bool) -> str:
    rates = [["figure", "rate", "95% interval", "count"]]
    for name, figure in result.figures().items():
        interval = f"{figure['low']:.1%} to {figure['high']:.1%}"
        rates.append([FIGURES[name], f"{figure['value']:.1%}", interval, f"{figure['count']} of {figure['n']}"])
    parts = [f"grader: {result.grader.get('matcher', to_json(dict(result.grader)))}", aligned(rates)]
    for kind, counts in result.confusion.items():
        rows = [[f"labelled {label}", *map(str, row.values())] for label, row in _table(kind, counts).items()]
        parts.append(aligned([[f"{kind}s", *(f"called {verdict}" for verdict in _VERDICTS[kind])], *rows]))
    for each in result.disagreements if with_errors else ():
        verdicts = f"labelled {each['label']}, called {each['verdict']}"
        parts.append(f"{each['place']}, hop {each['hop_id']}: {verdicts}\n  {to_json(each['response'])}")
    return "\n\n".join(parts)
