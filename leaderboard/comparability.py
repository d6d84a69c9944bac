"""Which runs may be ranked together, and what sets the others apart."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from punsuite.leaderboard.caveats import other_prompt
from punsuite.results import Summary

_PROMPT_CHOICES = ("template", "system_instruction", "task_args")
_OWN_PROMPT = "the task's own prompt"


def signature_parts(signature: str) -> dict[str, str]:
    parts = (part.partition(":") for part in signature.split("|") if part)
    return {key: value for key, _, value in parts}


def with_prompt(signature: str, prompt: str) -> str:
    return "|".join(f"{key}:{value}" for key, value in {**signature_parts(signature), "prompt": prompt}.items())


def selection(summary: Summary) -> str:
    """Which puzzles were asked about. Unlike the signature's `data`, it is the same for every prompt style."""
    return repr([summary.data.get(key) for key in ("name", "subset", "offset", "subjects")])


def describe_data(summary: Summary) -> str:
    """The set, the part of it that was asked, and its size."""
    data = summary.data
    subjects, prompts = data.get("subjects"), data.get("prompts")
    draws = data["repeats"] if isinstance(data.get("repeats"), int) and data["repeats"] > 1 else 1
    items = summary.n // draws
    size = f"{items} item{'s' * (items != 1)}"
    if subjects and subjects != items:
        size += f" on {subjects} subject{'s' * (subjects != 1)}"
    if draws > 1:
        size += f", {draws} draws each"
    wordings = f"wording {'+'.join(map(str, prompts))}" if isinstance(prompts, list) and prompts else ""
    return ", ".join(filter(None, [describe_set(summary), wordings, size]))


def describe_set(summary: Summary) -> str:
    data = summary.data
    part = [f"{key} {data[key]}" for key in ("subset", "offset") if data.get(key)]
    return " ".join(filter(None, [str(data.get("name") or ""), f"({', '.join(part)})" if part else ""]))


def _describe_prompt(summary: Summary) -> str | None:
    """None where the summary does not say what sets its prompt apart from the task's."""
    data = summary.data
    if origin := other_prompt(summary):
        return origin
    changes = [f"{key} {str(data[key])[:80]}" for key in _PROMPT_CHOICES if data.get(key)]
    return f"the task's prompt with {' and '.join(changes)}" if changes else None


def _data_difference(summary: Summary, reference: Summary) -> str:
    ours, theirs = describe_data(summary), describe_data(reference)
    if ours != theirs:
        return f"data is [{ours}], not [{theirs}]"
    if summary.data.get("source") != reference.data.get("source"):
        return f"data is from {summary.data.get('source')}, not {reference.data.get('source')}"
    return f"data is [{ours}] too, but with other puzzles or labels"


def differences(summary: Summary, reference: Summary) -> list[str]:
    """Each way in which `summary` was not measured as `reference` was."""
    ours, theirs = signature_parts(summary.signature), signature_parts(reference.signature)
    unlike = {
        key: f"{key} is {ours.get(key, 'absent')}, not {theirs.get(key, 'absent')}"
        for key in {**theirs, **ours}
        if ours.get(key) != theirs.get(key)
    }
    if "data" in unlike or summary.n != reference.n:
        unlike["data"] = _data_difference(summary, reference)
    our_prompt, their_prompt = _describe_prompt(summary), _describe_prompt(reference)
    if "prompt" in unlike and our_prompt != their_prompt:
        unlike["prompt"] = f"asked with {our_prompt or _OWN_PROMPT}, not {their_prompt or _OWN_PROMPT}"
    found = list(unlike.values())
    if not found and summary.signature != reference.signature:
        found.append(f"it is {summary.signature}, not {reference.signature}")
    images = summary.data.get("images"), reference.data.get("images")
    if all(images) and images[0] != images[1] and "data" not in unlike:
        found.append(f"images are {images[0]}, not {images[1]}")
    return found


def choose_reference(summaries: Sequence[Summary]) -> Summary:
    """The run that one task's others must match: of the signature with most complete runs, items, then scorers.

    Incomplete runs have a say only if none is complete. Published replies never outvote a complete run of the user's.
    """

    def setting(summary: Summary) -> tuple[str, int]:
        return summary.signature, summary.n

    signed = [summary for summary in summaries if summary.signature]
    complete = [summary for summary in signed if summary.complete]
    users = [summary for summary in complete if "published" not in summary.data]
    votes = Counter(map(setting, users or complete or signed))
    chosen = max(map(setting, summaries), key=lambda key: (votes[key], key[1], key[0].count("|")))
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
