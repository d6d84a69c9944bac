"""Measure how far two raters or scorers agree: kappa, rank correlation and the confusion table.

A and B are ratings files (any table with an `id` column) or run folders. Items are joined by id, and by model where
a file rates several. Without B, both sides come from A. Without --columns, the rubric's criteria are compared, or
else every column of numbers that both sides have.

examples:
  punsuite agreement first.csv second.csv
  punsuite agreement ratings.jsonl --raters r1,r2
  punsuite agreement runs/MODEL/vpun_explain --columns accuracy,judge_accuracy
  punsuite agreement ratings.jsonl runs/MODEL/vpun_explain --columns logic,hop_score
"""

from __future__ import annotations

import argparse
import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from punsuite.cli.output import aligned
from punsuite.errors import InputError
from punsuite.files.rows import column_key
from punsuite.metrics.agreement import MOST_LEVELS, agreement
from punsuite.metrics.ratings import Ratings, read_ratings
from punsuite.metrics.rubric import CRITERIA, Criteria, parse_weights
from punsuite.storage import to_json

logger = logging.getLogger(__name__)

# Each reply's values by column, under its model and id.
Side = dict[tuple[str, str], Mapping[str, float | str]]

_FIGURES = {"observed": "agreed", "kappa": "kappa", "weighted_kappa": "weighted kappa", "spearman": "Spearman"}
_MOST_TABLES = 4
_MOST_LABELS = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", type=Path, metavar="A", help="a ratings file or a run folder")
    parser.add_argument("second", type=Path, metavar="B", nargs="?", help="another (default: A)")
    parser.add_argument("--columns", "--metrics", metavar="A[,B]", help="the column or metric to take from each side")
    parser.add_argument("--raters", metavar="A[,B]", help="the rater on each side, where a file has several")
    parser.add_argument("--model", metavar="NAME", help="only this model's replies, where a file rates several")
    parser.add_argument("--threshold", type=float, metavar="X", help="count numbers from X up as 1, and others as 0")
    parser.add_argument("--weights", metavar="L,C,R", help="for the column `rubric` (default: 0.5,0.3,0.2)")
    parser.add_argument("--json", action="store_true", help="print a list with the figures of each pair of columns")


def run(args: argparse.Namespace) -> int:
    if args.threshold is not None and not math.isfinite(args.threshold):
        raise InputError("--threshold must be a finite number")
    columns, raters = _pair(args.columns, "--columns"), _pair(args.raters, "--raters")
    sources = [read_ratings(args.first, columns)]
    sources.append(read_ratings(args.second, columns) if args.second else sources[0])
    if not args.second and not raters and len(set(columns)) < 2:
        raters = tuple(sorted({row.rater for row in sources[0].rows}))
    if not args.second and len(set(raters)) != 2 and len(set(columns)) != 2:
        raise InputError("with one source, name two of its columns with --columns A,B or two raters with --raters A,B")
    weights = parse_weights(args.weights)
    sides = [_side(*pair, args.model, weights) for pair in zip(sources, raters or ("", ""), strict=True)]
    sides = _joinable(sides, sources)
    pairs = [[_column(*each) for each in zip(sides, columns, sources, strict=True)]] if columns else []
    pairs = pairs or [[name, name] for name in _shared_columns(sides, sources)]
    results = [result for pair in pairs if (result := _compare(sides, pair, args.threshold))]
    if not results:
        raise InputError(f"{sources[0].path} and {sources[1].path} have no id that both of them rate")
    print(to_json(results, indent=2) if args.json else _report(results))
    return 0


def _pair(text: str | None, flag: str) -> tuple[str, ...]:
    parts = tuple(part.strip() for part in text.split(",")) if text else ()
    if len(parts) > 2:
        raise InputError(f"{flag} takes one name for both sides, or two separated by a comma")
    return parts * 2 if len(parts) == 1 else parts


def _side(source: Ratings, rater: str, model: str | None, weights: Criteria) -> Side:
    rows = [row for row in source.rows if row.values]
    for flag, field, wanted in (("--raters", "rater", rater), ("--model", "model", model)):
        names = sorted({getattr(row, field) for row in rows})
        if wanted and any(names):
            if wanted not in names:
                raise InputError(f"{source.path} has no {field} '{wanted}'; give {flag} one of {', '.join(names)}")
            rows = [row for row in rows if getattr(row, field) == wanted]
    side: Side = {}
    for row in rows:
        if not row.id:
            raise InputError(f"{row.place} has no `id`, by which the two sides are joined")
        if (row.model, row.id) in side:
            names = sorted({row.rater for row in rows})
            raise InputError(f"{source.path} has several raters ({', '.join(names)}); choose with --raters A,B")
        total = {"rubric": row.criteria.weighted(weights)} if row.criteria else {}
        side[row.model, row.id] = {**row.values, **total}
    if not side:
        raise InputError(f"{source.path} has no ratings")
    return side


def _joinable(sides: Sequence[Side], sources: Sequence[Ratings]) -> list[Side]:
    """Key both sides by id alone where each is about one model, whose name may be spelled differently or not at all."""
    models = [sorted({model for model, _ in side}) for side in sides]
    if len(models[0]) == len(models[1]) == 1:
        if models[0] != models[1] and models[0][0] and models[1][0]:
            logger.warning("A is about the replies of %s, and B about those of %s", models[0][0], models[1][0])
        return [{("", key[1]): values for key, values in side.items()} for side in sides]
    if set(models[0]).isdisjoint(models[1]):
        named = [f"{sources[at].path} rates {', '.join(models[at]) or 'no named model'}" for at in (0, 1)]
        raise InputError(f"{' and '.join(named)}; choose one model with --model, or give both sides the same names")
    shared = set(models[0]) & set(models[1])
    return [{key: values for key, values in side.items() if key[0] in shared} for side in sides]


def _names(side: Side) -> dict[str, str]:
    return {column_key(name): name for values in side.values() for name in values}


def _column(side: Side, wanted: str, source: Ratings) -> str:
    names = _names(side)
    if column_key(wanted) not in names:
        raise InputError(f"{source.path} has no column '{wanted}'; choose from {', '.join(sorted(names.values()))}")
    return wanted


def _shared_columns(sides: Sequence[Side], sources: Sequence[Ratings]) -> list[str]:
    if all(source.is_rubric for source in sources):
        return [*CRITERIA, "rubric"]
    first, second = map(_names, sides)
    texts = {column_key(name) for side in sides for row in side.values() for name in row if isinstance(row[name], str)}
    shared = [key for key in first if key in second]
    if chosen := [first[key] for key in shared if key not in texts or key == "outcome" or len(shared) == 1]:
        return chosen
    raise InputError(
        "the two sides share no column of numbers; choose with --columns A,B from "
        f"A ({', '.join(sorted(first.values()))}) and B ({', '.join(sorted(second.values()))})"
    )


def _compare(sides: Sequence[Side], columns: Sequence[str], threshold: float | None) -> dict[str, Any] | None:
    names = [_names(side).get(column_key(column), column) for side, column in zip(sides, columns, strict=True)]
    first, second = (
        {key: row[n] for key, row in side.items() if n in row} for side, n in zip(sides, names, strict=True)
    )
    if not (keys := [key for key in first if key in second]):
        return None
    values = [[_cut(side[key], threshold) for key in keys] for side in (first, second)]
    texts = sorted({value for side in values for value in side if isinstance(value, str)})
    if len(texts) > _MOST_LABELS:
        raise InputError(f"{' and '.join(names)} hold {len(texts)} different texts, too many to be categories")
    if texts and any(isinstance(value, float) for side in values for value in side):
        logger.warning("%s and %s mix numbers with text such as '%s', so all are taken as categories", *names, texts[0])
    unmatched = {"only_first": len(first) - len(keys), "only_second": len(second) - len(keys)}
    return {"first": names[0], "second": names[1], **asdict(agreement(*values)), **unmatched}


def _cut(value: float | str, threshold: float | None) -> float | str:
    return value if threshold is None or isinstance(value, str) else float(value >= threshold)


def _report(results: Sequence[dict[str, Any]]) -> str:
    rows = [["A", "B", "n", "only A", "only B", *_FIGURES.values()]]
    for result in results:
        counts = [str(result[key]) for key in ("first", "second", "n", "only_first", "only_second")]
        rows.append([*counts, *("-" if result[key] is None else f"{result[key]:.3f}" for key in _FIGURES)])
    parts = [aligned(rows)]
    if any(result["confusion"] is None for result in results):
        parts.append(f"Kappa and the confusion table need at most {MOST_LEVELS} levels; --threshold makes two.")
    if len(results) > _MOST_TABLES:
        return "\n\n".join([*parts, "For a confusion table, choose one pair with --columns."])
    return "\n\n".join([*parts, *(_confusion(result) for result in results if result["confusion"])])


def _confusion(result: dict[str, Any]) -> str:
    labels = [label if isinstance(label, str) else f"{label:.4g}" for label in result["labels"]]
    rows = [[label, *map(str, counts)] for label, counts in zip(labels, result["confusion"], strict=True)]
    return aligned([[f"A: {result['first']} \\ B: {result['second']}", *labels], *rows])
