"""`--follow_up`: one more turn, which asks for the answer alone, after a reply that gives none."""

from __future__ import annotations

from punsuite.reply import ParsedReply, Reply
from punsuite.results import Sample

# Raise it when a prompt, or the rule for asking, changes.
VERSION = 1
# Added to an item's id, it is the id of the reply to its follow-up.
SUFFIX = "+follow_up"
PROMPTS = {
    "phrase": "So what is your final answer? Reply with the word or phrase only.",
    "choice": "So what is your final answer? Reply with the letter of the option only.",
    "yes_no": "So what is your final answer? Reply with yes or no only.",
    "number": "So what is your final answer? Reply with the number only.",
}


def is_due(parsed: ParsedReply) -> bool:
    """A model that declined has said where it stands, and is not pressed."""
    return parsed.status in ("no_answer", "truncated")


def store(sample: Sample, reply: Reply, parsed: ParsedReply) -> None:
    """The sample keeps its first reply as `response`, and takes its answer from this one."""
    sample.answer, sample.status, sample.rule, sample.error = parsed.answer, parsed.status, parsed.rule, reply.error
    for name, count in reply.usage.items():
        sample.usage[name] = sample.usage.get(name, 0) + count
    if sample.scored:
        record = {"response": reply.text or "", "finish_reason": reply.finish_reason, "reasoning": reply.reasoning}
        sample.details["follow_up"] = {name: value for name, value in record.items() if value is not None}
