"""Telling sentences from heaps of keywords, which state nothing however many right words they hold."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from punsuite.metrics.hops.rules.units import EDGE, SPECIFIC, VERBS, Unit, at

_GLUE = ("det", "be", "modal", "prep", "and", "or", "relative", "joint", "pronoun", "person", "not")
_OPERATORS = ("+", "=", "plus", "followed by", "then", ":", "(", "—")
_NOUNS = (*SPECIFIC, "answer")
_LONGEST_BARE_RUN = 6

# What English does not put after each kind of unit. `edge` is either end of the sentence.
_NEVER_AFTER = {
    "edge": {"is"},
    "article": {"edge", "article", "is", "be", "modal", "of", "prep", "and", "or", "joint", "person", "pronoun"},
    "is": {"edge", "is", "scenery", "label", "person", "finite", "and"},
    "of": {"edge", "is", "of", "person", "finite", "and", "prep"},
    "prep": {"is", "of"},
    "and": {"edge", "and", "or", "of"},
    "person": {"of", "scenery", "article", "label", "noun"},
    "noun": {"article"},
    "label": {"article"},
    "scenery": {"article", "noun"},
}
_KINDS = {
    **dict.fromkeys(("a", "an", "the"), "article"),
    **dict.fromkeys(("is", "are"), "is"),
    **dict.fromkeys(("give", "gives", "shows", "sounds like", "makes", "reads", "appears", "has"), "finite"),
    "of": "of",
    "": "edge",
}


def _kind(unit: Unit) -> str:
    if unit.role in _NOUNS:
        return "noun"
    if (
        unit.quote
        or unit.text in ("i", "you", "me", "us", "here", "overall")
        or (unit.role == "prep" and " " in unit.text)
    ):
        return "other"
    return _KINDS.get(unit.text, unit.role)


def _are_synonyms(first: Unit, second: Unit) -> bool:
    if (
        first.role != "cue"
        or second.role != "cue"
        or any("use" in unit.senses or "needs" in unit.senses for unit in (first, second))
    ):
        return False
    shared = first.senses.keys() & second.senses.keys()
    same_trait = first.trait is not None and first.trait == second.trait
    return same_trait or not shared.isdisjoint(("rel", "size", "count", "order"))


def _are_heaped(first: Unit, second: Unit) -> bool:
    """Two nouns in a row. They may be a compound, so alone they prove nothing."""
    if first.role not in _NOUNS or second.role not in _NOUNS or first.quote or second.quote:
        return False
    spelled = min(len(first.text), len(second.text)) == 1 and "answer" not in (first.role, second.role)
    return not (spelled or (first.role, second.role) == ("entity", "thing") or (first.named and second.named))


def _clash(first: Unit, second: Unit) -> float:
    if _kind(second) in _NEVER_AFTER.get(_kind(first), ()):
        return 1
    if _are_heaped(first, second):
        return 1 if "answer" in (first.role, second.role) else 0.4
    return _are_synonyms(first, second)


def _clashes(units: Sequence[Unit]) -> float:
    return sum(_clash(first, second) for first, second in pairwise([EDGE, *units, EDGE]))


def _weight(units: Sequence[Unit], place: int) -> float:
    """Modifiers pile up in good English, and so do spelled letters and the words of a quotation."""
    unit, before = units[place], at(units, place - 1)
    continues = unit.text == before.text or (unit.quote and before.quote) or (unit.named and before.named)
    if unit.role in ("adverb", "mark") or len(unit.text) == 1 or continues:
        return 0
    if unit.role == "label" and at(units, place + 1).named:
        return 0
    return 0.5 if unit.role == "adjective" or (unit.role == "cue" and unit.is_modifier) else 1


def _longest_bare_run(units: Sequence[Unit]) -> float:
    longest = run = 0.0
    for place, unit in enumerate(units):
        following = (at(units, place + 1), at(units, place + 2))
        opens_clause = unit.text in (",", ";") and any(other.role == "verb" or other.quote for other in following)
        takes_quotation = unit.role == "verb" and following[0].quote
        glued = unit.role in _GLUE or unit.text in _OPERATORS or opens_clause or takes_quotation
        run = 0 if glued or " the " in unit.text else run + _weight(units, place)
        longest = max(longest, run)
    return longest


def _is_list_of_keywords(units: Sequence[Unit]) -> bool:
    """A list that mixes things with traits, relations or the answer, as no real list does."""
    items: list[list[Unit]] = [[]]
    for unit in units:
        if unit.text in (",", ";", "/") or (unit.text == ":" and len(items) == 1 and at(items[0], 0).role != "cue"):
            items.append([])
        else:
            items[-1].append(unit)
    opening = items[0][-1:] if any("perceives" in unit.senses for unit in items[0][-2:-1]) else []
    bare = [item[0] for item in (opening, *items) if len(item) == 1 and item[0].role not in (*_GLUE, "adverb")]
    bare = [unit for unit in bare if not unit.quote]
    things = sum(unit.role in (*SPECIFIC, "word") for unit in bare)
    others = sum(unit.role in ("cue", "verb", "answer") and "count" not in unit.senses for unit in bare)
    return len(bare) >= max(3, len(items) / 2) and others > 0 and (things > 0 or len(items[0]) == 1)


def _has_verb(units: Sequence[Unit]) -> bool:
    return any(
        unit.role in VERBS
        or unit.text in _OPERATORS
        or "infers" in unit.senses
        or (unit.role == "word" and unit.text.endswith(("s", "ed", "ing")))
        for unit in units
    )


def _is_telegraphic(units: Sequence[Unit]) -> bool:
    """Five words or more with nothing at all between them: no small word, mark, capital or quotation."""
    words = [unit for unit in units if unit.role not in ("adverb", "adjective") and len(unit.text) > 1]
    joined = any(u.role in (*_GLUE, "mark") or u.text in _OPERATORS or "the" in u.text.split() for u in units)
    return len({unit.text for unit in words}) >= 5 and not joined and not any(u.named or u.quote for u in units)


def is_salad(units: Sequence[Unit]) -> bool:
    clashes = _clashes(units)
    glue = sum(unit.role in _GLUE for unit in units)
    fluent = clashes < 1 and glue >= max(2, 0.15 * len(units))
    if _longest_bare_run(units) >= _LONGEST_BARE_RUN + 3 * fluent or _is_list_of_keywords(units):
        return True
    if _is_telegraphic(units):
        return True
    if not _has_verb(units):
        return clashes > (0.4 if glue else 0) or (
            len(units) > 1 and not glue and any(unit.role == "answer" for unit in units)
        )
    # One clash is a slip or a rare construction, unless the sentence is very short, or long with no punctuation.
    unbroken = len(units) > 11 and not any(unit.role == "mark" or unit.quote or unit.named for unit in units)
    return clashes >= (1 if len(units) < 7 or unbroken else max(2, 0.05 * len(units)))


def _is_keyword(units: Sequence[Unit]) -> bool:
    """A fragment such as "bee" or "on top". Alone it may answer a question; a reply made of them is a heap."""
    has_structure = any(unit.role in ("det", "label") for unit in units) or _has_verb(units[1:])
    return len(units) <= 3 and not has_structure and not (len(units) == 3 and "rel" in units[1].senses)


def sound_sentences(sentences: Sequence[Sequence[Unit]]) -> list[bool]:
    """Which of a reply's sentences are sentences. Where half are not, the rest get no benefit of the doubt."""
    sound = [not is_salad(units) for units in sentences]
    poor = sum(
        not passed or _is_keyword(units) or _clashes(units) >= 1 for passed, units in zip(sound, sentences, strict=True)
    )
    if poor < max(2, len(sentences) / 2):
        return sound
    return [
        passed and len(units) > 3 and _has_verb(units) and _clashes(units) < 1
        for passed, units in zip(sound, sentences, strict=True)
    ]
