"""A sentence as a row of units: entities, an answer, listed phrases and unknown words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from punsuite.metrics.hops.rules.cast import ARTICLES, Cast
from punsuite.metrics.hops.rules.phrases import Senses, longest_phrase, senses_of
from punsuite.metrics.hops.rules.spans import answer_spans, entity_spans
from punsuite.metrics.hops.rules.tokens import Token, singular
from punsuite.metrics.hops.rules.vocabulary.layout import TRAITS

VERBS = ("be", "modal", "verb")
SPECIFIC = ("entity", "name", "thing")
GENERIC = ("label", "aspect", "vague", "scenery")
MODIFIERS = ("det", "adjective", "adverb", "word")


@dataclass(slots=True, eq=False)
class Unit:
    """Beside the vocabulary's roles, `role` is one of these.

    entity: one of the cast. answer: an answer, which `holds` the entities named within it. name: another quoted or
    capital word. thing: another noun. cue: a relation, trait or link. word: unknown. mark: punctuation.
    """

    text: str
    role: str
    senses: Senses = field(default_factory=dict)
    entity: int | None = None
    named: bool = False
    quote: int = 0
    right: bool = False
    holds: frozenset[int] = frozenset()
    clause: int = 0
    negated: bool = False
    unasserted: bool = False
    supposed: str = ""

    @property
    def trait(self) -> tuple[str, str] | None:
        return next(((name, self.senses[name]) for name in (*TRAITS, "alias") if name in self.senses), None)

    @property
    def is_modifier(self) -> bool:
        """It may stand between an article and its noun."""
        if self.role == "cue":
            return "use" in self.senses or ("rel" not in self.senses and self.trait is not None)
        return self.role in MODIFIERS


EDGE = Unit("", "mark")


def at(units: Sequence[Unit], place: int) -> Unit:
    return units[place] if 0 <= place < len(units) else EDGE


def is_foreign(unit: Unit, cast: Cast) -> bool:
    """A word or thing that the puzzle's record never mentions."""
    return unit.role in ("name", "thing", "word") and singular(unit.text) not in cast.known


def _answer(tokens: Sequence[Token], right: bool, cast: Cast) -> Unit:
    words = [token.text for token in tokens]
    runs = (words[start:stop] for start in range(len(words)) for stop in range(start + 1, len(words) + 1))
    holds = frozenset(entity for run in runs if (entity := cast.entity_named(run)) is not None)
    return Unit(" ".join(words), "answer", entity=cast.entity_named(words), right=right, holds=holds)


def _phrase(tokens: Sequence[Token], words: Sequence[str], start: int, limit: int, cast: Cast) -> tuple[int, Unit]:
    token = tokens[start]
    numeral = token.text.isdigit() and start > 0 and words[start - 1] in ("number", "digit", "numeral")
    if numeral or token.named and (token.text in cast.shown or len(token.text) == 1) and not token.text.isdigit():
        return start + 1, Unit(
            token.text, "name", senses_of(token.text) if numeral else {}, named=True, quote=token.quote
        )
    stop, senses = longest_phrase(words, start, limit)
    for own, extra in cast.phrases.items():
        if start + len(own) >= stop and tuple(words[start : min(limit, start + len(own))]) == own:
            stop, senses = start + len(own), {**senses_of(*own), **extra, "role": "cue"}
        elif tuple(words[max(start, stop - len(own)) : stop]) == own and "role" not in senses:
            senses = {**extra, **senses}
    if senses:
        role = senses.get("role", "cue")
    elif not token.is_word:
        role = "or" if token.text == "/" else "mark"
    elif token.named or token.quote:
        role = "name"
    else:
        adverb = len(token.text) > 5 and token.text.endswith("ly") and words[start - 1] not in ("a", "an", "the")
        role = (
            "thing"
            if singular(token.text) in cast.shown
            else "adverb"
            if adverb and "fly" not in token.text
            else "word"
        )
    # Capitals may only stress a word of the grammar: MAN is NOT above BOARD.
    grammar = role in ("not", "be", "prep", "and", "or") or not senses.keys().isdisjoint(("rel", "pick", *TRAITS))
    if token.named and stop == start + 1 and not grammar and "alias" not in senses:
        role, senses = "name", {}
    return stop, Unit(" ".join(words[start:stop]), role, senses, named=token.named, quote=token.quote)


def _mark_things(units: Sequence[Unit]) -> None:
    """An unknown word that ends a noun phrase is a thing, and so is a verb in its place: "a face"."""
    for place, unit in enumerate(units):
        before = at(units, place - 1)
        counted = "count" in before.senses and at(units, place + 1).role in ("mark", "be")
        if (
            unit.role == "verb"
            and len(unit.senses) == 1
            and unit.text.isalpha()
            and (before.text in ARTICLES or counted)
        ):
            unit.role = unit.role if unit.text.endswith(("ed", "ing", "en")) else "word"
    head, in_phrase = None, False
    for unit in (*units, EDGE):
        if unit.role == "word" and in_phrase:
            inflected = head is not None and unit.text.endswith(("ing", "ed", "s", "ly"))
            head, in_phrase = (head, False) if inflected else (unit, True)
            if in_phrase:
                continue
        elif in_phrase and head is None and unit.is_modifier:
            continue
        if head is not None and unit.role not in (*SPECIFIC, "label", "aspect", "scenery"):
            head.role = "thing"
        head, in_phrase = None, unit.role in ("det", "label") or "count" in unit.senses


def read_units(tokens: Sequence[Token], cast: Cast) -> list[Unit]:
    words = [token.text for token in tokens]
    fixed = {start: (stop, _answer(tokens[start:stop], right, cast)) for (start, stop), right in
             answer_spans(tokens, cast).items()}  # fmt: skip
    taken = {place for start, (stop, _) in fixed.items() for place in range(start, stop)}
    for (start, stop), entity in entity_spans(tokens, cast).items():
        if taken.isdisjoint(range(start, stop)):
            first = tokens[start]
            unit = Unit(" ".join(words[start:stop]), "entity", entity=entity, named=first.named, quote=first.quote)
            fixed[start] = (stop, unit)
    names = [place for place, token in enumerate(tokens) if token.named and token.text in cast.shown]
    limits = sorted({*fixed, *names, len(tokens)}, reverse=True)
    units, place = [], 0
    while place < len(tokens):
        while limits[-1] <= place:
            limits.pop()
        place, unit = fixed.get(place) or _phrase(tokens, words, place, limits[-1], cast)
        units.append(unit)
    _mark_things(units)
    return units
