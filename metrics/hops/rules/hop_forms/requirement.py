"""What a hop requires of a reply, and the pieces from which each form of hop builds it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from punsuite.metrics.hops.rules.cast import Cast, Words, name_of
from punsuite.metrics.hops.rules.passage import Claim, Stance, read_passage, read_text
from punsuite.metrics.hops.rules.phrases import Senses, senses_of
from punsuite.metrics.hops.rules.units import Unit
from punsuite.records import Hop

YES_OR_NO = (("yes",), ("no",), ("true",), ("false",))


@dataclass(frozen=True)
class Requirement:
    """A hop is stated when all of its claims are."""

    cast: Cast
    claims: tuple[Claim, ...]

    def fits(self, hop: Hop) -> bool:
        """A reading of a hop is sound only if the hop's own sentence satisfies it."""
        passage = read_passage([hop.reasoning], self.cast)
        found = [{stance for _, stance in claim.stances(passage)} for claim in self.claims]
        return not hop.reasoning or all(stances and stances <= {Stance.STATES, Stance.MENTIONS} for stances in found)


def alone(text: str) -> list[Unit]:
    """An answer or an alias, read with nothing around it."""
    return read_text(text, Cast())


def names_of(forms: Iterable[str]) -> tuple[Words, ...]:
    return tuple(dict.fromkeys(filter(None, map(name_of, forms))))


def own_phrases(forms: Iterable[str], senses: Senses, covered: Callable[[Unit], bool]) -> dict[Words, Senses]:
    """Give `senses` to each form that the vocabulary does not cover, unless it is a word of the grammar."""
    return {
        name: senses
        for form in forms
        if len("".join(name := name_of(form))) > 1 and name not in YES_OR_NO
        if senses_of(*name).get("role") in (None, "vague", "adjective") and not any(map(covered, alone(form)))
    }
