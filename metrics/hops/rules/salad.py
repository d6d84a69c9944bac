"""Telling a sentence from a heap of keywords, which states nothing however many right words it holds."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from punsuite.metrics.hops.rules.units import GENERIC, SPECIFIC, VERBS, Unit, at

_GLUE = ("det", "be", "modal", "prep", "and", "or", "relative", "joint", "pronoun", "person", "not")
_CONTENT = (*SPECIFIC, "word", "answer")
_LONGEST_BARE_RUN = 6


def _weight(units: Sequence[Unit], place: int) -> float:
    """Modifiers pile up in good English, and so do spelled letters."""
    unit = units[place]
    if unit.role in ("adverb", "mark") or len(unit.text) == 1:
        return 0
    follower = at(units, place + 1)
    if unit.role == "label" and follower.named:
        return 0
    return 0.5 if unit.role == "adjective" or (unit.role == "cue" and unit.is_modifier) else 1


def _longest_bare_run(units: Sequence[Unit]) -> float:
    longest = run = 0.0
    for place, unit in enumerate(units):
        links = unit.role == "verb" and at(units, place + 1).named and at(units, place + 2).role in ("mark", "and")
        phrase = unit.text in ("+", "=", "plus", "followed by", "then", ":", ";", "(", "—") or links
        clause = unit.text == "," and (at(units, place + 1).role == "verb" or at(units, place + 2).role == "verb")
        run = 0 if unit.role in _GLUE or phrase or clause else run + _weight(units, place)
        longest = max(longest, run)
    return longest


def _clash(first: Unit, second: Unit) -> bool:
    """Whether English never puts these two side by side."""
    if first.role == "det" and "pointer" not in first.senses:
        return second.role in ("det", "be", "modal", "prep", "and", "or", "mark", "joint", "relative", "pronoun")
    if first.role == "prep" and first.text in ("of", "as", "into", "than", "at", "with", "from"):
        return second.role in ("be", "modal", "and", "or") or second.text in ("of", "as", "")
    if first.role in ("and", "or"):
        return second.role in ("and", "or") or second.text in ("", "of")
    if first.role == "be":
        return second.text in ("is", "are", "shows", "gives", "sounds like", "makes", "reads", "appears", "has")
    for dimension in ("rel", "size", "count", "turn", "order", "whole", "mark"):
        if dimension in first.senses and dimension in second.senses:
            return not any("use" in unit.senses or "needs" in unit.senses for unit in (first, second))
    if first.role in SPECIFIC and second.role in (*SPECIFIC, "answer") or first.role == "answer":
        return second.role in (*SPECIFIC, "answer") and min(len(first.text), len(second.text)) > 1 and not (
            first.named and second.named or first.quote or second.quote or first.entity == second.entity is not None
        )  # fmt: skip
    return False


def _is_list_of_keywords(units: Sequence[Unit]) -> bool:
    items: list[list[Unit]] = [[]]
    for unit in units:
        if unit.text in (",", ";", "/"):
            items.append([])
        else:
            items[-1].append(unit)
    bare = [item for item in items if len(item) == 1 and len(item[0].text) > 1 and item[0].role not in _GLUE]
    cues = sum(item[0].role in ("cue", "verb", "answer") or item[0].role in GENERIC for item in bare)
    return cues >= 1 and len(bare) >= 3 and len(bare) >= 0.6 * len(items) and not _has_verb(items[0][1:])


def _has_verb(units: Sequence[Unit]) -> bool:
    return any(
        unit.role in VERBS
        or unit.text in (":", "—", "(")
        or "infers" in unit.senses
        or (unit.role == "word" and unit.text.endswith(("s", "ed", "ing")))
        for unit in units
    )


def is_salad(units: Sequence[Unit]) -> bool:
    if _longest_bare_run(units) >= _LONGEST_BARE_RUN or _is_list_of_keywords(units):
        return True
    clashes = sum(_clash(first, second) for first, second in pairwise([*units, at(units, -1)]))
    if _has_verb(units):
        return clashes >= 2 and clashes >= 0.1 * len(units) or clashes >= 0.2 * len(units) > 0
    content = [unit for unit in units if unit.role in _CONTENT or unit.role == "cue"]
    glued = any(unit.role in _GLUE for unit in units)
    return clashes > 0 or (len(content) > 1 and not glued and any(unit.role == "answer" for unit in content))
