"""Tokens and money, for each item and for each pun solved."""

from __future__ import annotations

from collections.abc import Sequence

from punsuite.leaderboard.table import ABSENT, Cell
from punsuite.results import Summary

HEADINGS = {"tokens_per_solve": "Tokens per solve", "cost_per_solve": "$ per solve"}
NOTE = (
    "Tokens (input and output, with thinking) and US dollars are a run's totals over its right answers. "
    f"{ABSENT} is unknown, or nothing solved."
)


def totals(summary: Summary) -> dict[str, float | None]:
    usage = summary.usage
    sent, received = usage.get("input_tokens"), usage.get("output_tokens")
    return {"tokens": None if sent is None or received is None else sent + received, "cost": usage.get("cost")}


def per_solve(summary: Summary) -> dict[str, float | None]:
    accuracy = summary.metrics.get("accuracy", {})
    solved = accuracy.get("value", 0) * (accuracy.get("n") or summary.n)
    return {
        f"{name}_per_solve": total / solved if solved and total is not None else None
        for name, total in totals(summary).items()
    }


def known_columns(summaries: Sequence[Summary]) -> list[str]:
    """The keys of `HEADINGS` that some run has a figure for."""
    return [name for name in HEADINGS if any(per_solve(summary)[name] is not None for summary in summaries)]


def amount_cell(amount: float | None) -> Cell:
    """Three significant digits, or the whole number, and never an exponent."""
    if amount is None:
        return Cell(ABSENT)
    decimals = next((n for n in range(9) if abs(amount) * 10**n >= 100), 9) if amount else 0
    return Cell(f"{amount:,.{decimals}f}", number=amount)
