"""Finding what a relation or a trait is said of."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from punsuite.metrics.hops.rules.passage import Sentence
from punsuite.metrics.hops.rules.units import GENERIC, SPECIFIC, VERBS, Unit, at

_NAMING = (
    "of",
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
_PARTS = ("line", "part", "parts", "piece", "pieces", "portion", "section", "fraction", "spot", "slot", "level", "area")
_REACH = 12


def _continues_after(units: Sequence[Unit], head: int, place: int) -> bool:
    """Whether a phrase goes on past its generic head: "the letters of DEAL", "the other word, BOARD"."""
    unit, before = units[place], units[place - 1]
    apposed = unit.text in (",", "(", ":") and units[head].role == "label" and at(units, place + 1).named
    leading = (*_NAMING, "with") if units[head].text == "group" else _NAMING
    return apposed or unit.text in leading or (before.text in leading and unit.is_modifier)


def _joins_modifiers(units: Sequence[Unit], place: int) -> bool:
    """As in "big, bold letters"."""
    before, after = at(units, place - 1), at(units, place + 1)
    return units[place].text in (",", "and") and before.is_modifier and after.is_modifier and after.role != "det"


def noun_after(units: Sequence[Unit], place: int) -> int | None:
    """The head of the noun phrase that starts at `place`: in "the big letters of DEAL", DEAL."""
    head = None
    for later, unit in enumerate(units[place : place + _REACH], place):
        if unit.role == "thing" and at(units, later + 1).text == "of" and at(units, later + 2).role == "entity":
            return later + 2
        if unit.role in (*SPECIFIC, "answer") or (unit.role == "pronoun" and head is None):
            return later
        if unit.role in GENERIC and "count" not in unit.senses:
            head = later
        elif head is not None:
            if not _continues_after(units, head, later):
                return head
        elif not (unit.is_modifier or "count" in unit.senses or (later > place and _joins_modifiers(units, later))):
            return None
    return head


def head_at(units: Sequence[Unit], place: int) -> Unit:
    """The head of the noun phrase that starts at `place`, or else the unit there."""
    head = noun_after(units, place)
    return at(units, place if head is None else head)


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


def _figure_of_adjective(units: Sequence[Unit], cue: int) -> int | None:
    """As in "the top MAN", "MAN is at the top", "MAN (top)" and "the top word is MAN"."""
    noun = noun_after(units, cue + 1)
    if noun is not None and units[noun].role in SPECIFIC and units[noun].text not in _PARTS:
        return noun
    before = subject_in_clause(units, cue)
    if before is not None and units[before].role in (*SPECIFIC, "pronoun"):
        return before
    after = (
        None if at(units, cue - 1).text == "(" else subject_after(units, cue + 1 + (at(units, cue + 1).text in _PARTS))
    )
    return subject_before(units, cue) if after is None else after


def _opens_its_clause(units: Sequence[Unit], cue: int, rest: int, subject: int | None) -> bool:
    """Whether the figure is yet to come, as in "Above BOARD is MAN". The ground ends before `rest`."""
    if subject is not None and (units[subject].role != "scenery" or "needs" in units[cue].senses):
        return False
    if at(units, cue - 1).text in ("(", "or") or "relative" in (at(units, cue - 1).role, at(units, cue - 2).role):
        return False
    inverted = at(units, rest).role in (*VERBS, "person", "det") or at(units, rest).text in (",", ":")
    has_verb = any(unit.role in ("be", "verb") and unit.clause == units[cue].clause for unit in units[:cue])
    return inverted and (subject is not None or not has_verb)


def arguments(units: Sequence[Unit], cue: int) -> tuple[int | None, int | None]:
    """The places of a relation's figure and ground."""
    if "use" in units[cue].senses and not units[cue].text.endswith(" of"):
        return _figure_of_adjective(units, cue), None
    figure, ground = subject_in_clause(units, cue), noun_after(units, cue + 1)
    rest = (cue if ground is None else ground) + 1
    if _opens_its_clause(units, cue, rest, figure) and (after := subject_after(units, rest)) is not None:
        return after, ground
    return (subject_before(units, cue) if figure is None else figure), ground


def _modified_noun(units: Sequence[Unit], cue: int) -> int | None:
    """The noun after a trait, unless the trait only takes it along: "at the left edge", "is missing a letter"."""
    noun, senses = noun_after(units, cue + 1), units[cue].senses
    if noun is None or ("lack" in senses and at(units, cue - 1).role == "be"):
        return None
    if "place" in senses and (units[noun].role in ("thing", "vague") or at(units, cue + 1).role == "det"):
        return noun if units[noun].role in ("name", "entity") else None
    measures = at(units, cue + 1).text in _PARTS[1:] or (
        units[cue].text.endswith(" of") and units[noun].role == "scenery"
    )
    return None if measures or ("count" in senses and units[noun].text == "lines") else noun


def bearer(units: Sequence[Unit], cue: int) -> int | None:
    """The place of what a trait is said of."""
    noun = _modified_noun(units, cue)
    predicative = at(units, cue + 1).role == "det" and at(units, cue - 1).role == "be"
    if noun is not None and not predicative:
        vague = units[noun].role == "vague" and "count" not in units[cue].senses
        if vague or units[noun].role in (*SPECIFIC, "scenery", "answer"):
            return noun
    before, earlier = subject_in_clause(units, cue), subject_before(units, cue)
    if before is not None and units[before].role in (*SPECIFIC, "pronoun", "answer"):
        return before
    after = subject_after(units, (cue if noun is None else noun) + 1)
    if before is None and earlier is not None and units[earlier].role in SPECIFIC and None in (noun, after):
        return earlier
    if after is not None and units[after].role != "thing":
        return after
    if before is not None and units[before].role == "scenery" and noun is not None:
        return noun
    return next((place for place in (before, earlier, noun) if place is not None), None)
