"""Saved replies were not always given to our prompt. Their run says which one they got, or that it is unknown."""

from __future__ import annotations

import re
from collections.abc import Mapping

from punsuite.files.replies import SavedReply
from punsuite.files.rows import FileRecord
from punsuite.results import Summary
from punsuite.storage import digest
from punsuite.tasks.plan import Plan

_PROMPT_COLUMNS = ("prompt", "full_prompt", "user_prompt", "input", "query")
_WORDING_ID = re.compile(r"p?\d+")


def prompts_sent(plan: Plan, matched: Mapping[str, SavedReply], *, assume_ours: bool) -> dict[str, str | None]:
    """Each item's prompt as its record gives it, and None where it gives none. Empty if every reply got ours."""
    sent: dict[str, str | None] = {}
    all_ours = True
    for item in plan.items:
        sent[item.id] = None
        if (found := matched.get(item.id)) and found.reply:
            ours, own = plan.template.render(item), found.sample.get("prompt")
            stated = (own if isinstance(own, str) else "") if found.sample else _prompt_column(found)
            # One of our own samples knows what it was asked, whatever the user assumes.
            is_ours = stated.split() == ours.split() or (assume_ours and not (found.sample and stated))
            sent[item.id] = ours if is_ours else stated or None
            all_ours = all_ours and is_ours
    return {} if all_ours else sent


def mark_origin(summary: Summary, sent: Mapping[str, str | None], matched: Mapping[str, SavedReply]) -> None:
    """Sign the run with the prompts that were sent, so that it is not ranked beside runs that got ours."""
    answered = sorted((name, sent[name]) for name in sent if name in matched and matched[name].reply)
    known = all(prompt for _, prompt in answered)
    summary.data["prompt_origin"] = "file" if known else "unknown"
    part = f"|prompt:file.{digest(answered, 8)}" if known else "|prompt:unknown"
    summary.signature = re.sub(r"\|prompt:[^|]*", part, summary.signature)


def _prompt_column(found: SavedReply) -> str:
    prompt = FileRecord(dict(found.fields), found.place).get(*_PROMPT_COLUMNS)
    return prompt.strip() if isinstance(prompt, str) and not _WORDING_ID.fullmatch(prompt.strip()) else ""
