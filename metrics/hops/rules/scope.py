"""Clauses, and which of their units are negated, only supposed, or offered as one choice among several."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from punsuite.metrics.hops.rules.units import GENERIC, SPECIFIC, VERBS, Unit, at

_BREAKS = ("mark", "joint", "relative")
_OF_NOUN_PHRASE = ("no", "without", "rather than", "instead of", "as opposed to", "unlike", "other than")
_DISOWNING = ("false", "wrong", "incorrect", "untrue", "mistaken")
_REACH = 6


def _predicates(unit: Unit) -> bool:
    return unit.role in VERBS or "rel" in unit.senses


def _number_clauses(units: Sequence[Unit]) -> None:
    clause, has_predicate = 0, False
    for place, unit in enumerate(units):
        breaks = unit.role in _BREAKS or unit.text in ("then", "and then") and at(units, place - 1).role == "mark"
        if unit.role == "and" and has_predicate:
            for later in units[place + 1 : place + 2 * _REACH]:
                if later.role in (*_BREAKS, "and") or _predicates(later):
                    breaks = _predicates(later)
                    break
        if breaks:
            clause, has_predicate = clause + 1, False
        unit.clause = clause
        has_predicate = has_predicate or _predicates(unit)


def _negated_by(units: Sequence[Unit], place: int) -> Iterator[Unit]:
    word = units[place]
    start = place + 1
    if at(units, start).text == "," and at(units, place - 1).role in VERBS:
        start = next((later + 1 for later in range(start + 1, start + 5) if at(units, later).text == ","), start)
    elif at(units, start).role in _BREAKS and "wide" not in word.senses:
        return
    narrow = word.text in _OF_NOUN_PHRASE and not (word.text == "no" and at(units, place - 1).role == "mark")
    clause = at(units, start).clause
    for later in range(start, len(units)):
        unit = units[later]
        if unit.text == "that" and units[later - 1].role in ("verb", "label"):
            clause = unit.clause
        if "wide" in word.senses:
            ends = "turning" in unit.senses or "infers" in unit.senses or unit.text in (";", ",")
        else:
            leaves_quotation = bool(word.quote) and unit.quote != word.quote and not word.named
            leaves_phrase = narrow and later > start and (unit.role in VERBS or "has" in unit.senses)
            ends = unit.clause != clause or leaves_quotation or leaves_phrase
        if ends:
            return
        yield unit


def _is_question(units: Sequence[Unit]) -> bool:
    """Word order gives a question away when its mark is left off."""
    first, second = at(units, 0), at(units, 1)
    if first.role in ("be", "modal") and first.text in ("is", "are", "does", "do"):
        return second.role not in (*VERBS, "cue", "adverb")
    asks = first.text in ("what", "which", "where", "how", "why")
    inverted = any(unit.role in ("be", "modal") for unit in units[1:4])
    return asks and inverted and sum(unit.role == "be" for unit in units) < 2 and all(u.text != ":" for u in units)


def _unasserted(units: Sequence[Unit]) -> Iterator[Unit]:
    """Questions, doubts, what is not the case, and first impressions that the sentence goes on to drop."""
    marks = [place for place, unit in enumerate(units) if unit.text == "?" and unit.role == "mark"]
    if marks:
        tag = at(units, marks[-1] - 1).text in ("right", "correct") or at(units, marks[-1] - 2).text == "not"
        yield from () if tag else units[: marks[-1]]
    elif _is_question(units):
        yield from units
    if at(units, len(units) - 1).text in _DISOWNING and at(units, len(units) - 2).role == "be":
        yield from units
    doubting, impression = False, None
    for place, unit in enumerate(units):
        if "turning" in unit.senses or unit.text == ";":
            corrects = any("correction" in later.senses for later in units[place : place + _REACH])
            if impression is not None or (corrects and "turning" in unit.senses):
                yield from units[impression or 0 : place]
            doubting, impression = False, None
        if "impression" in unit.senses and impression is None:
            impression = next(start for start, other in enumerate(units) if other.clause == unit.clause)
        unreal = unit.text == "if" and any(later.text in ("were", "was", "had") for later in units[place : place + 5])
        offers = unit.text == "either" and any(later.role == "or" for later in units[place + 1 :])
        doubting = doubting or unreal or offers or unit.role == "unsure"
        if doubting:
            yield unit


def mark_scopes(units: Sequence[Unit]) -> None:
    _number_clauses(units)
    supposing = {unit.clause: "as a rule" for unit in units if "habit" in unit.senses}
    supposing |= {unit.clause: unit.text for unit in units if "supposing" in unit.senses}
    for place, unit in enumerate(units):
        unit.supposed = supposing.get(unit.clause, "")
        if unit.role == "not":
            for negated in _negated_by(units, place):
                negated.negated = True
    for unit in _unasserted(units):
        unit.unasserted = True


def is_nominal(unit: Unit) -> bool:
    return unit.role in (*SPECIFIC, "word", "answer")


def _parts_members(units: Sequence[Unit], place: int, step: int, joins: set[str], nouns: bool) -> bool:
    """Whether no list goes on past the unit at `place`."""
    unit = at(units, place)
    if unit.role in (*_BREAKS, "not"):
        return not (unit.text == "(" and at(units, place + 1).role == "or")
    governs = unit.role == "prep" or (unit.role == "cue" and not unit.is_modifier)
    # A second clause may repeat the verb: "it is a bee or it could be a wasp".
    after_or = "or" in joins if step > 0 else any(other.role == "or" for other in units[max(0, place - 3) : place])
    return (unit.role in VERBS or (nouns and governs)) and not after_or


def _neighbour(
    units: Sequence[Unit], place: int, step: int, is_peer: Callable[[Unit], bool]
) -> tuple[int, set[str]] | None:
    """The next peer on one side and what joins the two: "or", "maybe", "and", "," or nothing."""
    joins: set[str] = set()
    nouns = is_nominal(units[place])
    for other in range(place + step, place + step * (_REACH + 2), step):
        unit, following = at(units, other), at(units, other + 1)
        modifies = unit.role == "word" and following.role in (*SPECIFIC, *GENERIC)
        # The word that ends a list is of the list's kind: "copper or cobalt", "huge or middling".
        ends_list = (
            "or" in joins and following.role == "mark" and unit.role in (("cue", "verb") if nouns else ("word",))
        )
        if unit.role in ("or", "and") or unit.text == "," or "guess" in unit.senses:
            joins.add({"mark": ",", "adverb": "maybe"}.get(unit.role, unit.role))
        elif ends_list or (is_peer(unit) and not modifies):
            return other, joins
        elif _parts_members(units, other, step, joins, nouns):
            return None
    return None


def series(units: Sequence[Unit], place: int, is_peer: Callable[[Unit], bool]) -> tuple[list[Unit], bool]:
    """The other members of the list that a unit stands in, and whether they are alternatives to it."""
    members, alternatives = [], False
    for step in (-1, 1):
        current, passed_and = place, False
        while found := _neighbour(units, current, step, is_peer):
            other, joins = found
            if not joins - {"maybe"} and abs(other - current) > 1:
                break
            passed_and = passed_and or "and" in joins
            offered = "or" in joins or joins >= {",", "maybe"}
            alternatives = alternatives or (offered and not passed_and)
            if joins:
                members.append(units[other])
            current = other
    return members, alternatives
