"""How often each hop matcher agrees with labelled pairs of a hop and a reply.

    python benchmarks/hop_matchers.py tests/cases/hop-pairs.jsonl --matchers rules,nli

Each line of a file is {puzzle_answer, hop, response, present, kind}, where `hop` is a record of `test_queries`.
False credit is the share of absent hops called present, and misses the share of present hops that were not.
"""

from __future__ import annotations

import argparse
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from punsuite.errors import InputError, PunsuiteError
from punsuite.files.rows import Row
from punsuite.files.tables import read_rows
from punsuite.metrics.hops import MATCHERS, Explanation, make_matcher, read_explanation
from punsuite.record_format import puzzles_from_records
from punsuite.tasks.options import split_list, split_pairs

FIELDS = ("puzzle_answer", "hop", "response", "present")


@dataclass(frozen=True)
class Pair:
    explanation: Explanation
    response: str
    present: bool
    kind: str


def read_pair(row: Row, path: Path) -> Pair:
    values = row.values
    if any(field not in values for field in FIELDS) or not isinstance(values["present"], bool):
        raise InputError(f"{row.place}: a pair needs {', '.join(FIELDS)}, and `present` is true or false")
    hop = values["hop"]
    alone = {key: value for key, value in hop.items() if key != "depends_on"} if isinstance(hop, dict) else hop
    record = {"subject_id": "pair", "answers": [{"value": values["puzzle_answer"]}], "test_queries": [alone]}
    (puzzle,) = puzzles_from_records([Row(record, row.place)], path.parent, str(path))
    response = str(values["response"] or "")
    return Pair(read_explanation(puzzle, response), response, values["present"], str(values.get("kind", "other")))


def read_pairs(path: Path) -> list[Pair]:
    return [read_pair(row, path) for row in read_rows(path)]


def verdicts(pairs: Sequence[Pair], settings: Mapping[str, str]) -> list[str | None]:
    found = make_matcher(settings).match([pair.explanation for pair in pairs])
    return [findings and findings[0].verdict or None for findings in found]


def share(count: int, total: int) -> str:
    return f"{count / total:.1%} ({count}/{total})" if total else "-"


def table_row(matcher: str, kind: str, judged: Sequence[tuple[Pair, str | None]]) -> str:
    scored = [(pair.present, verdict == "present") for pair, verdict in judged if verdict]
    credited = [said for present, said in scored if not present]
    missed = [not said for present, said in scored if present]
    cells = (
        share(sum(present == said for present, said in scored), len(scored)),
        share(sum(credited), len(credited)),
        share(sum(missed), len(missed)),
        str(len(judged) - len(scored)),
    )
    return f"| {matcher} | {kind} | {' | '.join(cells)} |"


def report(matcher: str, pairs: Sequence[Pair], settings: Mapping[str, str], show_errors: bool) -> None:
    start = time.perf_counter()
    judged = list(zip(pairs, verdicts(pairs, {**settings, "hop_matcher": matcher}), strict=True))
    print(f"{matcher}: {time.perf_counter() - start:.1f} s, loading included", file=sys.stderr)
    print(table_row(matcher, "**all**", judged))
    for kind in sorted({pair.kind for pair in pairs}):
        print(table_row(matcher, kind, [(pair, verdict) for pair, verdict in judged if pair.kind == kind]))
    for pair, verdict in judged:
        if show_errors and verdict and (verdict == "present") != pair.present:
            reference = pair.explanation.puzzle.hops[0].reasoning
            print(f"{verdict} ({pair.kind}): {reference} <- {pair.response!r}", file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, help="labelled pairs; each file gets its own table")
    parser.add_argument("--matchers", default="rules", help=f"any of {', '.join(MATCHERS)} (default: rules)")
    parser.add_argument("--metric_args", help="key=value settings, such as judge_model=NAME or hop_nli_model=NAME")
    parser.add_argument("--errors", action="store_true", help="also list each disagreement, on stderr")
    args = parser.parse_args(argv)
    try:
        for path in args.files:
            pairs = read_pairs(path)
            print(f"\n{path.name}: {len(pairs)} pairs\n")
            print("| Matcher | Kind | Accuracy | False credit | Misses | Unscored |\n|---|---|---|---|---|---|")
            for matcher in split_list(args.matchers):
                report(matcher, pairs, split_pairs(args.metric_args, "--metric_args"), args.errors)
    except PunsuiteError as error:
        print(f"error: {error}", file=sys.stderr)
        return error.exit_status
    return 0


if __name__ == "__main__":
    sys.exit(main())
