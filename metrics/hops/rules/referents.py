"""Finding what a relation or a trait is said of."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from punsuite.metrics.hops.rules.passage import Sentence
from punsuite.metrics.hops.rules.units import GENERIC, SPECIFIC, Unit, at

_NAMING = (
    "with",
    "reading",
    "reads",
    "saying",
    "says",
    "spelling",
    "spell",
    "spells",
    "spelling out",
    "labelled",
    "labeled",
)
_REACH = 12


def noun_after(units: Sequence[Unit], place: int) -> int | None:
    """The head of the noun phrase that starts at `place`: in "the big letters of DEAL", DEAL."""
    head = None
    for later in range(place, min(len(units), place + _REACH)):
        unit, following = units[later], at(units, later + 1)
        if unit.role == "thing" and following.text == "of" and at(units, later + 2).role == "entity":
            return later + 2
        if unit.role in (*SPECIFIC, "answer") or (unit.role == "pronoun" and head is None):
            return later
        if unit.role in GENERIC and "count" not in unit.senses:
            head = later
        elif head is not None:
            apposed = unit.text in (",", "(", ":") and units[head].role == "label" and following.named
            of_it = (unit.text in ("of", *_NAMING) and (unit.text != "with" or units[head].text == "group")) or (
                units[later - 1].text in ("of", *_NAMING) and unit.is_modifier
            )
            if not (apposed or of_it):
                return head
        elif unit.text in (",", "and") and later > place and units[later - 1].is_modifier and following.is_modifier:
            if following.role == "det":
                return None
        elif not (unit.is_modifier or "count" in unit.senses):
            return None
    return head


def _preposition_before(units: Sequence[Unit], place: int) -> Unit | None:
    """The preposition or relation whose object is the noun at `place`."""
    for earlier in range(place - 1, max(-1, place - _REACH), -1):
        unit = units[earlier]
        if unit.role == "prep" or ("rel" in unit.senses and "use" not in unit.senses) or unit.text.endswith(" of"):
            return unit
        if not (unit.is_modifier or unit.role == "label" or "count" in unit.senses):
            return None
    return None


def _is_subject(units: Sequence[Unit], place: int, cue: int) -> bool:
    unit = units[place]
    if unit.role not in (*SPECIFIC, *GENERIC, "pronoun", "answer") or unit.role == "aspect":
        return False
    if unit.role in GENERIC and at(units, place - 1).role in SPECIFIC:
        return False
    governor = _preposition_before(units, place)
    if governor is None:
        return True
    if "rel" in governor.senses:
        # The object of one relation is the subject of the next only when that follows at once.
        between = [other for other in units[place + 1 : cue] if other.role not in ("adverb", "be", "mark")]
        fronted = at(units, units.index(governor) - 1).role in ("mark", "and")
        close = all(other.role in ("relative", "verb") for other in between)
        relative = any(other.role == "relative" for other in between) or cue == place + 1
        return unit.role in SPECIFIC and close and relative and not fronted
    return unit.role == "entity" or ("has" in governor.senses and unit.role == "name") or governor.text == "of"


def _first_subject(units: Sequence[Unit], places: Iterable[int], cue: int) -> int | None:
    """The nearest subject. A generic one ("its letters") yields to a specific one just before it."""
    generic = None
    for place in places:
        if _is_subject(units, place, cue):
            if units[place].role in (*SPECIFIC, "answer"):
                return place
            if units[place].role != "label":
                return place if generic is None else generic
            generic = place if generic is None else generic
    return generic


def subject_in_clause(units: Sequence[Unit], cue: int) -> int | None:
    clause = units[cue].clause
    places = [place for place in range(cue - 1, -1, -1) if units[place].clause == clause]
    return _first_subject(units, places, cue)


def subject_before(units: Sequence[Unit], cue: int) -> int | None:
    """The subject that a clause without one shares with an earlier clause."""
    return _first_subject(units, range(cue - 1, -1, -1), cue)


def subject_after(units: Sequence[Unit], place: int) -> int | None:
    """The subject of an inverted or opening phrase: "Above it, I can read MAN"."""
    for later in range(place, min(len(units), place + _REACH)):
        unit = units[later]
        head = noun_after(units, later)
        if head is not None and units[head].role in SPECIFIC:
            return head
        if unit.role in ("and", "or", "joint") or unit.text == ";" or ("rel" in unit.senses and not unit.is_modifier):
            return None
    return None


def referent(sentence: Sentence, place: int | None) -> Unit | None:
    """The unit at `place`, with "the former" and "the latter" looked up."""
    if place is None:
        return None
    unit = sentence.units[place]
    if "rank" not in unit.senses:
        return unit
    named: dict[int | None, Unit] = {}
    for earlier in (*sentence.earlier, *sentence.units[:place]):
        if earlier.role == "entity":
            named.setdefault(earlier.entity, earlier)
    return list(named.values())[unit.senses["rank"] == "second"] if len(named) == 2 else unit


def antecedent(sentence: Sentence, place: int) -> Unit | None:
    """The last word or thing named before `place`, unless it was only a detail ("in a bold font")."""
    units = [*sentence.earlier, *sentence.units[:place]]
    for earlier in range(len(units) - 1, -1, -1):
        unit = units[earlier]
        if unit.role in ("entity", "name") or (unit.role == "thing" and _preposition_before(units, earlier) is None):
            return unit
    return None
