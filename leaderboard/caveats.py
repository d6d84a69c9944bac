"""What a reader must know about a run beside its figures: other settings, another prompt, or cut-off replies."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from punsuite.reply import UNSCORED
from punsuite.results import Summary

MOSTLY_TRUNCATED = "mostly truncated"
TRUNCATION_NOTE = (
    "Mostly truncated: most replies were cut off before an answer, so the figures show the token limit more than the "
    "model."
)

_UNSET = "unset"
_LIMIT_NAMES = ("max_tokens", "max_completion_tokens", "max_gen_toks", "max_output_tokens")
# A server prepares pictures in its own way, so a run that lacks these has not left them unset.
_LOCAL_ONLY = ("image_splitting", "max_pixels")


def status_share(summary: Summary, status: str) -> float | None:
    """Of the scored items, like the metrics. None where the statuses are not known."""
    scored = sum(count for name, count in summary.statuses.items() if name not in UNSCORED)
    return summary.statuses.get(status, 0) / scored if scored else None


def is_mostly_truncated(summary: Summary) -> bool:
    return (status_share(summary, "truncated") or 0) > 0.5


def settings_of(summary: Summary) -> dict[str, Any] | None:
    """What shaped the replies, in one spelling. None for saved replies, which do not say."""
    run = summary.run
    if isinstance(run.get("settings"), dict):
        given = dict(run["settings"])
    elif isinstance(run.get("generation"), dict):
        given = {**run["generation"], **_backend_settings(run.get("backend_settings"))}
    else:
        return None
    for name in _LIMIT_NAMES:
        if name in given:
            given["max_new_tokens"] = given.pop(name)
    # The temperature says whether a run sampled. Seeds differ by design.
    return {k: v for k, v in given.items() if v is not None and v != [] and k not in ("do_sample", "seed")}


def _backend_settings(recorded: object) -> dict[str, Any]:
    if not isinstance(recorded, dict):
        return {}
    parameters = recorded["parameters"] if isinstance(recorded.get("parameters"), dict) else {}
    return {**parameters, **{name: recorded.get(name) for name in (*_LOCAL_ONLY, "image_detail")}}


def differing_settings(summaries: Sequence[Summary]) -> list[dict[str, Any]]:
    """For each run, its values of the settings in which the runs differ. None stands for one that it left unset."""
    settings = [settings_of(summary) for summary in summaries]
    known = [each for each in settings if each is not None]

    def applies(name: str, each: Mapping[str, Any]) -> bool:
        return name not in _LOCAL_ONLY or any(local in each for local in _LOCAL_ONLY)

    names = [
        name
        for name in sorted({name for each in known for name in each})
        if len({_spelled(each.get(name)) for each in known if applies(name, each)}) > 1
    ]
    return [{} if each is None else {n: each.get(n) for n in names if applies(n, each)} for each in settings]


def spell_settings(settings: Mapping[str, Any]) -> list[str]:
    return [f"{name} {_UNSET}" if value is None else f"{name}={_spelled(value)}" for name, value in settings.items()]


def _spelled(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, sort_keys=True)


def own_flags(summary: Summary) -> list[str]:
    """The caveats that hold whichever runs stand beside this one."""
    found = {"incomplete": not summary.complete, MOSTLY_TRUNCATED: is_mostly_truncated(summary)}
    return [flag for flag, holds in found.items() if holds]


def other_prompt(summary: Summary) -> str | None:
    """What saved replies were asked, unless it was our prompt."""
    if "published" in summary.data:
        return str(summary.data["published"])
    return {"file": "their file's own prompt", "unknown": "an unknown prompt"}.get(
        str(summary.data.get("prompt_origin"))
    )


def usual_settings(differing: Sequence[Mapping[str, Any]]) -> list[str]:
    """Of the settings that differ, the values that most runs share. Only the others are written beside a run."""
    runs_with = Counter(name for each in differing for name in each)
    counts = Counter(pair for each in differing for pair in zip(each, spell_settings(each), strict=True))
    return [text for (name, text), count in counts.items() if 2 * count > runs_with[name]]


def explain_flags(flags: Sequence[str]) -> list[str]:
    return [TRUNCATION_NOTE] if MOSTLY_TRUNCATED in flags else []
