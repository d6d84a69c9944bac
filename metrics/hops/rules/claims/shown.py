"""The picture shows a word or a thing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from punsuite.metrics.hops.rules.cast import Cast
from punsuite.metrics.hops.rules.passage import Sentence, Stance
from punsuite.metrics.hops.rules.referents import arguments, noun_after
from punsuite.metrics.hops.rules.scope import is_nominal, series
from punsuite.metrics.hops.rules.tokens import singular
from punsuite.metrics.hops.rules.units import SPECIFIC, Unit, at, is_foreign
from punsuite.metrics.hops.rules.vocabulary.things import other_names

# Naming this many things that are not there is guessing, not looking.
_TOO_MANY_IN_A_LIST = 3
_TOO_MANY_IN_A_REPLY = 5
_READING = ("reads", "read", "says", "say", "spell", "spells", "spell out", "spells out", "reading", "saying")


def _said_absent(units: Sequence[Unit], place: int) -> bool:
    """As in "a bee is not shown" and "the bee is missing"."""
    rest = [unit for unit in units[place + 1 : place + 6] if unit.clause == units[place].clause]
    if not rest or rest[0].role not in ("be", "modal"):
        return False
    said = [unit for unit in rest if unit.role not in ("be", "modal", "adverb", "not")]
    if not said:
        return rest[-1].role == "not"
    if said[0].text in ("missing", "absent"):
        return not said[0].negated and all(unit.role in ("prep", "det", "scenery") for unit in said[1:])
    verb, rest = said[0], said[1:]
    perceived = ("perceives" in verb.senses and "like" not in verb.text) or verb.text in ("there", "here")
    only_where = all(unit.role in ("det", "scenery", "prep", "word") for unit in rest)
    return verb.negated and (perceived or (verb.text in ("appear", "written", "in", "found") and only_where))


def _is_landmark(units: Sequence[Unit], place: int) -> bool:
    """Saying that MAN is not below BOARD still takes BOARD to be there."""
    doubted = any("wide" in unit.senses for unit in units[:place])
    cues = (
        cue for cue in range(0 if doubted else place) if "rel" in units[cue].senses and "needs" not in units[cue].senses
    )
    terms = (arguments(units, cue) for cue in cues)
    return any(ground == place and figure is not None and units[figure].role in SPECIFIC for figure, ground in terms)


def _introduced_as_seen(units: Sequence[Unit], place: int) -> bool:
    """Whether the noun phrase that ends at `place` is what the picture is said to show."""
    for earlier in range(place - 1, max(-1, place - 10), -1):
        unit = units[earlier]
        if "perceives" in unit.senses or unit.text in (*_READING, "contains", "contain"):
            return all(other.role != "entity" or other.clause != unit.clause for other in units[:earlier])
        if unit.role == "be":
            subject = at(units, earlier - 1 - (at(units, earlier - 1).role in ("not", "verb", "modal")))
            return subject.role in ("label", "scenery", "vague", "pronoun", "person") or subject.text == "this"
        if unit.text == "of" and at(units, earlier - 1).role in ("scenery", "vague"):
            continue
        if not (unit.is_modifier or unit.role in ("label", "scenery", "vague", "not", "and") or is_nominal(unit)):
            return False
    return False


def _is_said_to_be_shown(units: Sequence[Unit], place: int) -> bool:
    passive = at(units, place + 1).role == "be" and "perceives" in at(units, place + 2).senses
    caption = len(units) > 1 and all(unit.role in ("det", "and", *SPECIFIC) for unit in units)
    return passive or caption or _introduced_as_seen(units, place)


def _is_concrete(units: Sequence[Unit], place: int) -> bool:
    """A wasp is, but not "a clever trick", nor the unknown noun of "this is a brain teaser"."""
    following = at(units, place + 1)
    if following.role == "vague" and following.text not in ("icon", "emoji", "symbol", "cartoon", "silhouette"):
        return False
    vague_subject = at(units, 0).text in ("this", "it", "that") and at(units, 1).role == "be"
    return not vague_subject or bool(other_names(singular(units[place].text)))


@dataclass(frozen=True)
class Shown:
    cast: Cast
    entity: int

    def _is_the_right_sort(self, units: Sequence[Unit], place: int) -> bool:
        """The word MAN is not a man, nor is a bee the word BEE."""
        unit, before = units[place], at(units, place - 1)
        if self.cast.entities[self.entity].written:
            return unit.named or before.text not in ("a", "an") or not unit.text.isalpha() or len(unit.text) == 1
        return not (before.text in ("word", "text") and _introduced_as_seen(units, place))

    def _stance(self, units: Sequence[Unit], place: int) -> Stance | None:
        unit = units[place]
        seen = _introduced_as_seen(units, place)
        if _said_absent(units, place):
            return Stance.DENIES
        if any(other.text in ("lack", "lacks", "lacking") for other in units[max(0, place - 2) : place]):
            return Stance.DIFFERS
        if unit.negated and not _is_landmark(units, place):
            denial = at(units, place - 1).role == "not" or at(units, place - 2).role == "not"
            return Stance.DIFFERS if seen or denial else None
        members, alternatives = series(units, place, is_nominal)
        foreign = [member for member in members if is_foreign(member, self.cast)]
        if (alternatives and foreign) or len(foreign) >= _TOO_MANY_IN_A_LIST:
            return None
        heard = at(units, place - 1).senses.get("link") == "sound" and at(units, place - 1).text not in _READING
        if heard or not self._is_the_right_sort(units, place):
            return None
        goes_on = any(other.role == "answer" or other.senses.get("link") not in (None, "any") for other in units)
        return Stance.MENTIONS if goes_on and not seen else Stance.STATES

    def _seen_instead(self, units: Sequence[Unit]) -> Iterator[str]:
        role = "name" if self.cast.entities[self.entity].written else "thing"
        for place, unit in enumerate(units):
            labelled = unit.role == "thing" and at(units, place - 1).role == "label"
            if ("name" if labelled else unit.role) != role or unit.negated or unit.unasserted:
                continue
            seen = _is_said_to_be_shown(units, place) and (role == "name" or _is_concrete(units, place))
            in_answer = len(unit.text) > 2 and any(singular(unit.text) in key for key in self.cast.answer_keys)
            if seen and not in_answer and is_foreign(unit, self.cast) and noun_after(units, place) == place:
                yield unit.text

    def stances(self, passage: Sequence[Sentence]) -> Iterator[tuple[int, Stance]]:
        instead = {sentence.step: set(self._seen_instead(sentence.units)) for sentence in passage}
        rivals = set().union(*instead.values())
        guessing = len(rivals) >= _TOO_MANY_IN_A_REPLY and sum(map(bool, instead.values())) >= 0.6 * len(passage) > 2
        found = [
            (sentence.step, stance)
            for sentence in passage
            for place, unit in enumerate(sentence.units)
            if unit.role == "entity" and unit.entity == self.entity and not unit.unasserted and not guessing
            if (stance := self._stance(sentence.units, place))
        ]
        if any(stance in (Stance.STATES, Stance.MENTIONS) for _, stance in found):
            # Naming another thing as well takes nothing away.
            yield from ((step, stance) for step, stance in found if stance != Stance.DIFFERS)
            return
        yield from found
        if not any(
            unit.entity == self.entity for sentence in passage for unit in sentence.units if unit.role == "entity"
        ):
            yield from ((step, Stance.DIFFERS) for step, names in instead.items() if names)
