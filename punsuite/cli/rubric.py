"""Weigh ratings of replies: 0.5 logic + 0.3 correctness + 0.2 readability.

A ratings file (CSV, TSV, xlsx, JSON or JSON Lines) has these columns:
  logic, readability   low, medium or high; or 0, 0.5 or 1
  correctness          incorrect or correct; or 0 or 1
  id, model, rater     optional
A row with all three ratings blank is skipped. Several raters of one reply are averaged first.
The folder of a run scored with `--metrics rubric` gives the judge's ratings.

example:
  punsuite rubric ratings/*.csv --weights 0.6,0.3,0.1
"""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

from punsuite.cli.output import aligned
from punsuite.errors import InputError
from punsuite.files.tables import split_sheet
from punsuite.metrics.ratings import Rating, mean_criteria, read_ratings, without_repeats
from punsuite.metrics.readability import FORMULAS
from punsuite.metrics.rubric import CRITERIA, Criteria, parse_weights
from punsuite.metrics.statistics import mean_interval
from punsuite.storage import to_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ratings", nargs="+", type=Path, metavar="RATINGS", help="ratings files or run folders")
    parser.add_argument("--weights", metavar="L,C,R", help="scaled to add up to 1 (default: 0.5,0.3,0.2)")
    parser.add_argument("--json", action="store_true", help="print a list of {name, n, score, ...}")


def run(args: argparse.Namespace) -> int:
    weights = parse_weights(args.weights)
    results = [_result(name, rows, weights) for name, rows in _groups(list(dict.fromkeys(args.ratings))).items()]
    print(to_json(results, indent=2) if args.json else _table(results, weights))
    return 0


def _groups(paths: Sequence[Path]) -> dict[str, list[Rating]]:
    """People's ratings of one model are pooled over files. Any other file, and each run, stands alone."""
    stems = Counter(map(_stem, paths))
    groups: dict[str, list[Rating]] = {}
    for path in paths:
        ratings = read_ratings(path)
        if not ratings.is_rubric:
            raise InputError(
                f"{path} has no ratings; a file needs filled columns for {', '.join(CRITERIA)}, "
                "and a run must be scored with --metrics rubric"
            )
        unnamed = _stem(path) if stems[_stem(path)] == 1 else str(path)
        for row in ratings.rows:
            name = f"{row.model} (judge, {path})" if ratings.is_run else row.model or unnamed
            groups.setdefault(name, []).append(replace(row, rater=row.rater or str(path)))
    return {name: without_repeats(rows) for name, rows in groups.items() if any(row.criteria for row in rows)}


def _stem(path: Path) -> str:
    file, sheet = split_sheet(path)
    return sheet or Path(file.name.removesuffix(".gz")).stem


def _result(name: str, rows: Sequence[Rating], weights: Criteria) -> dict[str, Any]:
    replies: dict[str, list[Rating]] = {}
    for row in rows:
        replies.setdefault(row.id or row.place, []).append(row)
    rated = [views for views in replies.values() if any(view.criteria for view in views)]
    means = [mean_criteria(views) for views in rated]
    subjects = [views[0].subject or views[0].place for views in rated]
    interval = mean_interval([mean.weighted(weights) for mean in means], subjects)
    formulas = {key: [value for row in rows if isinstance(value := row.values.get(key), float)] for key in FORMULAS}
    return {
        "name": name,
        "n": len(rated),
        "score": interval.value,
        "low": interval.low,
        "high": interval.high,
        "skipped": len(replies) - len(rated),
        **{criterion: fmean(getattr(mean, criterion) for mean in means) for criterion in CRITERIA},
        **{key: fmean(values) for key, values in formulas.items() if values},
    }


def _table(results: Sequence[dict[str, Any]], weights: Criteria) -> str:
    formulas = [key for key in FORMULAS if any(key in result for result in results)]
    rows = [["name", "n", "skipped", "score", "95% interval", *CRITERIA, *formulas]]
    for result in results:
        counts = [str(result[key]) for key in ("name", "n", "skipped")]
        score = [f"{result['score']:.4f}", f"{result['low']:.3f} to {result['high']:.3f}"]
        parts = [f"{result[key]:.3f}" for key in CRITERIA]
        rows.append([*counts, *score, *parts, *(f"{result[key]:.1f}" if key in result else "" for key in formulas)])
    terms = " + ".join(f"{weight:.3g} {name}" for name, weight in weights._asdict().items())
    return f"{aligned(rows)}\nscore = {terms}"
