"""Answer metrics as other papers define them. Each takes the best over the accepted answers; no answer scores 0."""

from __future__ import annotations

from collections.abc import Iterable

from punsuite.normalise import plain_tokens


def spaceless_match(answer: str | None, accepted: Iterable[str]) -> float:
    """Puzzled by Puzzles: 1 if they are equal but for case and spaces. Punctuation and articles count."""
    said = _spaceless(answer or "")
    return float(bool(said) and any(said == _spaceless(form) for form in accepted))


def _spaceless(text: str) -> str:
    return "".join(text.lower().split())


def set_f1(answer: str | None, accepted: Iterable[str]) -> float:
    """RebusBench: F1 of the sets of words, so a repeated word counts once."""
    said = set(plain_tokens(answer or ""))
    golds = (set(plain_tokens(form)) for form in accepted)
    return max((2 * len(said & gold) / (len(said) + len(gold)) for gold in golds if said), default=0.0)
