"""Saved replies whose ids also name a draw (`m00001_p1#2`) or a follow-up (`m00001_p1#2+follow_up`)."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import PurePath

from punsuite.errors import InputError
from punsuite.files.alignment import Alignment, Duplicates, align
from punsuite.files.id_index import Target
from punsuite.files.puzzle_columns import image_path
from punsuite.files.replies import SavedReply
from punsuite.records import Puzzle
from punsuite.reply import Reply
from punsuite.results import draw_id
from punsuite.tasks import follow_up
from punsuite.tasks.item import Item
from punsuite.tasks.plan import Plan

_DRAW = re.compile(r"(.+)#([1-9]\d{0,3})", re.DOTALL)


def with_saved_draws(plan: Plan, saved: Sequence[SavedReply]) -> Plan:
    """The plan with as many draws as the replies have, unless it was given a number."""
    numbered = _numbered_ids(plan)
    repeats = max((_split(found, numbered)[1] for found in saved), default=1)
    if plan.options.repeats or repeats == 1:
        return plan
    return Plan(plan.spec, replace(plan.options, repeats=repeats), plan.puzzles)


def align_draws(
    plan: Plan, saved: Sequence[SavedReply], everything: Callable[[], Iterable[Target]], duplicates: Duplicates
) -> Alignment:
    """Each draw is joined to the questions by itself. Follow-ups are matched under their own ids."""
    groups: dict[tuple[int, str], list[SavedReply]] = {(draw, ""): [] for draw in range(1, plan.repeats + 1)}
    numbered, everything, whole = _numbered_ids(plan), cache(everything), Alignment()
    for found in (*saved, *filter(None, map(_follow_up_in, saved))):
        name, draw, suffix = _split(found, numbered)
        if suffix and not plan.options.follow_up:
            raise InputError(f"{found.place} is the reply to a follow-up; give --follow_up")
        if draw > plan.repeats:
            whole.unselected.append(found.id)
        else:
            groups.setdefault((draw, suffix), []).append(replace(found, id=name))
    questions = targets(plan.items)
    for (draw, suffix), replies in groups.items():
        part = align(replies, questions, everything, duplicates)
        ending = (draw_id("", draw) if plan.repeats > 1 else "") + suffix
        whole.matched |= {name + ending: found for name, found in part.matched.items()}
        for finding, names in vars(part).items():
            if finding != "matched" and not (suffix and finding == "missing"):
                getattr(whole, finding).extend(names if finding == "ambiguous" else [name + ending for name in names])
    return whole


def targets(items: Iterable[Item]) -> list[Target]:
    firsts = (item for item in items if item.draw in (None, 1))
    return [Target(item.question_id, item.puzzle.subject, _image(item.puzzle), item.puzzle.prompt) for item in firsts]


def _image(puzzle: Puzzle) -> PurePath | None:
    return image_path(puzzle.image_url) if puzzle.image_url else puzzle.image


def _numbered_ids(plan: Plan) -> set[str]:
    """A set's own ids may end like a draw's, as `Puzzle #3` does. These are their starts."""
    return {named[1] for puzzle in plan.puzzles.puzzles if (named := _DRAW.fullmatch(puzzle.subject))}


def _split(found: SavedReply, numbered: Collection[str]) -> tuple[str, int, str]:
    """The question's id, the draw and any follow-up's suffix. A `draw` column serves where the id names no draw."""
    name = found.id.removesuffix(follow_up.SUFFIX)
    suffix = found.id.removeprefix(name)
    named = _DRAW.fullmatch(name)
    if named is None or named[1] in numbered:
        named = _DRAW.fullmatch(f"{name}#{found.fields.get('draw')}")
    return (named[1], int(named[2]), suffix) if named else (name, 1, suffix)


def _follow_up_in(found: SavedReply) -> SavedReply | None:
    """A stored sample has its follow-up among its details."""
    details = found.sample.get("details")
    record = details.get("follow_up") if isinstance(details, dict) else None
    if not isinstance(record, dict) or not isinstance(record.get("response"), str):
        return None
    reply = Reply(record["response"], record.get("finish_reason"), reasoning=record.get("reasoning"))
    return SavedReply(found.id + follow_up.SUFFIX, reply, found.place)
