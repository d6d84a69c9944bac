"""Scores of a short answer against the accepted ones. Each takes the best over them, and no answer scores 0."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from punsuite.normalise import plain_tokens, same_answer, spaced_out


def accuracy(answer: str | None, accepted: Iterable[str], language: str | None = None) -> float:
    """1 if they are equal but for case, accents, punctuation, spacing and a leading article, or are the same number."""
    return float(any(same_answer(answer or "", form, language) for form in accepted))


def exact_match(answer: str | None, accepted: Iterable[str]) -> float:
    """1 if they are equal but for case, punctuation and the amount of white space."""
    tokens = plain_tokens(answer or "")
    return float(bool(tokens) and any(tokens == plain_tokens(form) for form in accepted))


def token_f1(answer: str | None, accepted: Iterable[str]) -> float:
    """F1 of the words, counting repeats. In Chinese each character is a word."""
    said = Counter(plain_tokens(spaced_out(answer or "")))
    if not said:
        return 0.0
    golds = (Counter(plain_tokens(spaced_out(form))) for form in accepted)
    return max((2 * (said & gold).total() / (said.total() + gold.total()) for gold in golds), default=0.0)
