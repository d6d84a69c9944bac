"""The ideal reply to an item, in the form that its task asks for: shown in worked examples, and a task's self-check."""

from __future__ import annotations

import json

from punsuite.languages import language
from punsuite.tasks.item import Item


def reference_reply(item: Item, form: str = "answer") -> str:
    """`form` is a task's `reply`: `answer`, `prose` or `json`."""
    if "reference_reply" in item.fields:
        return str(item.fields["reference_reply"])
    puzzle, answer = item.puzzle, item.accepted[0] if item.accepted else ""
    if form == "json":
        steps = [{"type": hop.hop_type, "text": hop.reasoning} for hop in puzzle.hops if hop.reasoning]
        return json.dumps({"steps": steps or list(puzzle.references[:1]), "answer": answer}, ensure_ascii=False)
    if form == "prose":
        reasoning = puzzle.references[:1] or [hop.reasoning for hop in puzzle.hops if hop.reasoning]
        ending = [f"{language(puzzle.language).translate('Answer:')} {answer}"] if answer else []
        return "\n".join([*reasoning, *ending])
    return answer
