"""Which runs may be ranked together, and what sets the others apart."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from punsuite.results import Summary


def signature_parts(signature: str) -> dict[str, str]:
    parts = (part.partition(":") for part in signature.split("|") if part)
    return {key: value for key, _, value in parts}


def selection(summary: Summary) -> str:
    """Which puzzles were asked about. Unlike the signature's `data`, it is the same for every prompt style."""
    return repr([summary.data.get(key) for key in ("name", "subset", "offset", "subjects")])


def differences(summary: Summary, reference: Summary) -> list[str]:
    """Each way in which `summary` was not measured as `reference` was."""
    ours, theirs = signature_parts(summary.signature), signature_parts(reference.signature)
    found = [
        f"{key} is {ours.get(key, 'absent')}, not {theirs.get(key, 'absent')}"
        for key in {**theirs, **ours}
        if ours.get(key) != theirs.get(key)
    ]
    if not found and summary.signature != reference.signature:
        found.append(f"it is {summary.signature}, not {reference.signature}")
    if summary.n != reference.n:
        found.append(f"{summary.n} items, not {reference.n}")
    images = summary.data.get("images"), reference.data.get("images")
    if all(images) and images[0] != images[1]:
        found.append(f"images are {images[0]}, not {images[1]}")
    return found


def choose_reference(summaries: Sequence[Summary]) -> Summary:
    """The run that one task's others must match: of the signature with most complete runs, items, then scorers."""

    def setting(summary: Summary) -> tuple[str, int]:
        return summary.signature, summary.n

    complete = Counter(setting(summary) for summary in summaries if summary.complete and summary.signature)
    every = Counter(setting(summary) for summary in summaries if summary.signature)
    chosen = max(map(setting, summaries), key=lambda key: (complete[key], every[key], key[1], key[0].count("|")))
    alike = [summary for summary in summaries if setting(summary) == chosen]
    # Runs scored from saved replies have no digest of the images, and match any.
    images = Counter(
        str(summary.data["images"]) for summary in alike if summary.data.get("images") and summary.complete
    )
    return max(alike, key=lambda summary: (images[str(summary.data.get("images"))], summary.complete))


def incompleteness(summary: Summary) -> str | None:
    if summary.complete:
        return None
    counts = [
        f"{summary.statuses[status]} {status}" for status in ("failed", "missing") if summary.statuses.get(status)
    ]
    gaps = [f"{' and '.join(counts)} of {summary.n} items"] if counts else []
    if summary.coverage < 1 and not counts:
        gaps.append(f"coverage is {summary.coverage:.4g}")
    gaps += [f"{metric} unscored on {count}" for metric, count in summary.unscored.items()]
    return f"incomplete: {', '.join(gaps)}"
