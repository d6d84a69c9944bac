"""The table that `--dry_run` prints."""

from __future__ import annotations

from collections.abc import Sequence

from punsuite.cli.output import aligned
from punsuite.harness.dry_run import Estimate
from punsuite.results import Summary


def estimate_table(estimates: Sequence[Estimate], finished: Sequence[Summary] = ()) -> str:
    rows = [["model", "task", "requests", "in journal", "input tokens", "output tokens", "cost"]]
    rows += [[summary.model, summary.task, "finished", "", "", "", ""] for summary in finished]
    for each in estimates:
        counts = [str(each.requests), str(each.journalled), str(each.input_tokens)]
        rows.append([each.model, each.task, *counts, "{} to {}".format(*each.output_tokens), _dollars(each.cost)])
    costs = [each.cost for each in estimates if each.cost]
    total = f"{sum(each.requests for each in estimates)} requests at most"
    if costs:
        total += f", for {_dollars((sum(low for low, _ in costs), sum(high for _, high in costs)))}"
    notes = [
        f"{total}; those in a journal are not sent again. Nothing was sent.",
        "Tokens are estimates, from a short reply to one that fills its limit. Thinking that needs more room adds to",
        "them. After a trial with --limit into the same --output_path, they rest on the server's own counts.",
    ]
    if unpriced := list(dict.fromkeys(each.model for each in estimates if not each.cost)):
        notes.append(f"No price is known for {', '.join(unpriced)}. For a model, give --price IN,OUT.")
    return "\n".join([aligned(rows), "", *notes])


def _dollars(cost: tuple[float, float] | None) -> str:
    if cost is None:
        return "unknown"
    return " to ".join(f"${amount:.2f}" if amount >= 0.1 else f"${amount:.4f}" for amount in cost)
