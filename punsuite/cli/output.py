"""The table that ends `run` and `score`."""

from __future__ import annotations

import logging
from collections.abc import Sequence

from punsuite.leaderboard.caveats import TRUNCATION_NOTE, is_mostly_truncated
from punsuite.reply import STATUSES
from punsuite.results import Summary

log = logging.getLogger(__name__)


def finish(summaries: Sequence[Summary]) -> int:
    """Print each run's figures, and return the exit status."""
    for summary in summaries:
        print(_table(summary))
    return exit_status(summaries)


def exit_status(summaries: Sequence[Summary]) -> int:
    """1, with a warning that says what is lacking, if any item is unscored."""
    incomplete = [summary for summary in summaries if not summary.complete]
    for summary in incomplete:
        gaps = [f"{summary.statuses[name]} {name}" for name in ("failed", "missing") if summary.statuses.get(name)]
        gaps += [f"{count} without {metric}" for metric, count in summary.unscored.items()]
        log.warning(
            "%s on %s is incomplete and will not be ranked: of %d items, %s",
            *(summary.model, summary.task, summary.n, ", ".join(gaps)),
        )
    return 1 if incomplete else 0


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """A Markdown table that also reads well in a terminal. The first row is the header."""
    widths = [max(len(cell) for cell in column) for column in zip(*rows, strict=True)]
    lines = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)


def _table(summary: Summary) -> str:
    counts = ", ".join(f"{summary.statuses[name]} {name}" for name in STATUSES if summary.statuses.get(name))
    rows = [["metric", "value", "95% interval", "items"]]
    for name, figure in summary.metrics.items():
        rows.append([name, f"{figure['value']:.3f}", f"{figure['low']:.3f} to {figure['high']:.3f}", str(figure["n"])])
    reasons: dict[str, list[str]] = {}
    for name, reason in summary.absent.items():
        reasons.setdefault(reason, []).append(name)
    return "\n".join(
        [
            f"\n{summary.model} on {summary.task}: {summary.n} items ({counts}), coverage {summary.coverage:.1%}\n",
            *([aligned(rows)] if summary.metrics else []),
            *(f"absent: {', '.join(names)} ({reason})" for reason, names in reasons.items()),
            *_usage_line(summary),
            *([TRUNCATION_NOTE] if is_mostly_truncated(summary) else []),
            f"signature: {summary.signature}",
        ]
    )


def _usage_line(summary: Summary) -> list[str]:
    read, written, cost = (summary.usage.get(name) for name in ("input_tokens", "output_tokens", "cost"))
    if read is None or written is None:
        return []
    return [f"tokens: {read:,.0f} in, {written:,.0f} out" + ("" if cost is None else f"; cost: ${cost:,.4f}")]
