"""Have a model draft the caption, hops and explanation that a set's records lack, into DIR/puzzles.jsonl.

  punsuite data draft my/answers.csv --model vpun_api --model_args model=gpt-4o --output_path drafts
  punsuite annotate label drafts             # review them

A draft that `data validate` would fault is asked for once more, and then left out. Drafted records get `drafted_by`,
the model's name. Run the same command to go on: nothing that the file already has is changed. Exits with 1 if a part
is still lacking.
"""

from __future__ import annotations

import argparse
import logging
import shlex
from pathlib import Path

from punsuite.cli.columns import add_column_arguments, with_named_columns
from punsuite.cli.model_arguments import add_model_arguments, choice_from
from punsuite.errors import InputError
from punsuite.files.rows import listed
from punsuite.tasks.options import Options, split_list

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("set", metavar="PATH", help="a set with pictures and answers: a file, folder or benchmark")
    parser.add_argument("--output_path", type=Path, required=True, metavar="DIR", help="the folder to write")
    parser.add_argument("--parts", default="caption,hops,explanation", metavar="A,B", help="default: %(default)s")
    parser.add_argument("--subset", metavar="NAME", help="a named part of the set, such as with_images")
    parser.add_argument("--limit", type=float, metavar="PUZZLES", help="only this many puzzles")
    add_column_arguments(parser)
    add_model_arguments(parser, with_labels=False)


def run(args: argparse.Namespace) -> int:
    from punsuite.harness.drafting import draft
    from punsuite.harness.preflight import check_output
    from punsuite.tasks.drafts import PARTS, SPEC
    from punsuite.tasks.plan import make_plan

    parts, choice, folder = split_list(args.parts), choice_from(args), args.output_path.expanduser()
    if not parts or set(parts) - set(PARTS):
        raise InputError(f"--parts takes any of {','.join(PARTS)}, not '{args.parts}'")
    check_output(folder)
    options = Options(data=with_named_columns(args.set, args), subset=args.subset, limit=args.limit)
    result = draft(choice, make_plan(SPEC, options, images=True), folder, parts)
    if result.faults:
        lines = [f"{item}: {fault}" for item, fault in result.faults.items()]
        log.warning("%d drafts are left out; try another --model on the same folder:%s", len(lines), listed(lines))
    print(f"New drafts in {result.path}: {', '.join(f'{part} {result.drafted[part]}' for part in parts)}")
    print(f"They are a model's work. Review them with:\n  punsuite annotate label {shlex.quote(str(folder))}")
    return 1 if result.faults else 0
