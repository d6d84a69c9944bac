"""Read a reply about a picture that has no short answer."""

from __future__ import annotations

from dataclasses import replace

from punsuite.parsing.cleaning import even_spacing, what_was_said
from punsuite.parsing.steps import split_steps
from punsuite.reply import ParsedReply, Reply


def as_explanation(parsed: ParsedReply, reply: Reply, prompt: str | None) -> ParsedReply:
    """Every sentence is a step, also one that the parser took for the answer."""
    if parsed.status not in ("ok", "no_answer") or parsed.rule in ("gave_up", "too_long"):
        return parsed
    said = what_was_said(reply.text or "", even_spacing(prompt or "")).text
    steps = parsed.steps if parsed.rule.startswith("json") else split_steps(said)
    steps = steps or ((parsed.answer,) if parsed.answer else ())
    return replace(parsed, answer=None, status="ok", rule="explanation", steps=steps) if steps else parsed
