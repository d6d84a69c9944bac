"""Forms of a phrase that differ only in the small words that a rebus cannot show."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

_ARTICLES = ("a", "an", "the")
_POSSESSIVES = ("your", "my", "one's", "someone's", "his", "her", "their")


def with_determiners(forms: Sequence[str]) -> tuple[str, ...]:
    """`forms`, then each with its inner articles and possessives dropped or exchanged."""
    return tuple(dict.fromkeys([*forms, *(variant for form in forms for variant in _variants(form))]))


def _variants(form: str) -> Iterator[str]:
    tokens = form.split()
    # A leading article is ignored in scoring, and a final "a" or "her" determines nothing.
    places = [index for index in range(1, len(tokens) - 1) if tokens[index] in (*_ARTICLES, *_POSSESSIVES)]
    if places:
        yield " ".join(token for index, token in enumerate(tokens) if index not in places)
    for index in places:
        if tokens[index] in _POSSESSIVES:
            others = [*_POSSESSIVES, "the"]
        else:
            others = ["an" if tokens[index + 1][0] in "aeiou" else "a", "the"]
        yield from (" ".join([*tokens[:index], other, *tokens[index + 1 :]]) for other in others)
