"""BLEU and ROUGE of one text against its references, on a 0 to 1 scale.

BLEU is sacreBLEU's. ROUGE is computed here and tested to equal rouge-score's, whose import takes seconds and whose
tokeniser drops every letter outside ASCII.
"""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from itertools import chain
from typing import Any

import regex

__all__ = ["OVERLAP_METRICS", "closest", "overlap_scores"]

OVERLAP_METRICS = ("bleu", "rouge1", "rouge2", "rougeL", "rougeLsum")

# Scripts written without spaces are compared character by character.
_UNSPACED = regex.compile(r"([\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}])")
_WORD = regex.compile(r"[\p{L}\p{Nd}][\p{L}\p{M}\p{Nd}]*")


def overlap_scores(candidate: str, references: Sequence[str]) -> dict[str, float]:
    """Each of `OVERLAP_METRICS` at its best over `references`. `rougeLsum` takes each line as a sentence."""
    if isinstance(references, str) or not references:
        raise ValueError("references must be a list of at least one text")
    text = _prepared(candidate)
    rows = [_compare(text, _prepared(reference)) for reference in references]
    return {name: max(column) for name, column in zip(OVERLAP_METRICS, zip(*rows, strict=True), strict=True)}


def closest(candidates: Iterable[str], reference: str) -> str:
    """The first of the candidates with the highest ROUGE-L against `reference`; empty when there is none."""
    target = _prepared(reference)
    return max(candidates, key=lambda candidate: _rouge_l(_prepared(candidate), target), default="")


class _Sequence:
    """Tokens that others are matched against, with the bit-parallel algorithm of Crochemore et al. (2001)."""

    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens

    @cached_property
    def _places(self) -> dict[str, int]:
        places: dict[str, int] = {}
        for index, token in enumerate(self.tokens):
            places[token] = places.get(token, 0) | 1 << index
        return places

    def _columns(self, other: list[str]) -> list[int]:
        """Bit i of column j is clear where token i lengthens the longest common subsequence with `other[:j]`."""
        places = self._places
        column = full = (1 << len(self.tokens)) - 1
        columns = [column]
        for token in other:
            if token in places:
                matched = column & places[token]
                column = ((column + matched) | (column - matched)) & full
            columns.append(column)
        return columns

    def common_length(self, other: list[str]) -> int:
        return len(self.tokens) - self._columns(other)[-1].bit_count()

    def common_places(self, other: list[str]) -> list[int]:
        """The indices of one longest common subsequence, with ties broken as rouge-score breaks them."""
        columns = self._columns(other)
        row, column = len(self.tokens), len(other)
        found = []
        while row and column:
            if self.tokens[row - 1] == other[column - 1]:
                row, column = row - 1, column - 1
                found.append(row)
            elif columns[column] >> (row - 1) & 1:
                row -= 1
            else:
                column -= 1
        return found


class _Text:
    def __init__(self, text: str) -> None:
        self.text = text if text.isascii() else _UNSPACED.sub(r" \1 ", unicodedata.normalize("NFC", text))
        lines = self.text.lower().split("\n")
        split = [_WORD.findall(line) for line in lines]
        if not any(split):
            split = [list("".join(line.split())) for line in lines]
        self.sentences = [_Sequence(tokens) for tokens in split if tokens]
        self.tokens = list(chain.from_iterable(split))
        self.whole = _Sequence(self.tokens)

    @cached_property
    def rouge_grams(self) -> list[Counter[Any]]:
        return _grams(self.tokens, 2)

    @cached_property
    def bleu_grams(self) -> list[Counter[Any]]:
        return _grams(_bleu_metric().tokenizer(self.text.rstrip()).split(), 4)


_prepared = lru_cache(maxsize=256)(_Text)


@cache
def _bleu_metric() -> Any:
    from sacrebleu.metrics import BLEU

    return BLEU(effective_order=True)


def _grams(tokens: list[str], longest: int) -> list[Counter[Any]]:
    return [Counter(zip(*(tokens[start:] for start in range(n)), strict=False)) for n in range(1, longest + 1)]


def _shared(first: Counter[Any], second: Counter[Any]) -> int:
    return sum(min(first[gram], second[gram]) for gram in first.keys() & second.keys())


def _f_measure(hits: int, size: int, other_size: int) -> float:
    return 2 * hits / (size + other_size) if hits else 0.0


def _compare(text: _Text, reference: _Text) -> tuple[float, ...]:
    # Two single words have no bigram between them, and would otherwise score 0 though equal.
    order = 2 if max(len(text.tokens), len(reference.tokens)) > 1 else 1
    return (
        _bleu(text, reference),
        _rouge_n(text, reference, 1),
        _rouge_n(text, reference, order),
        _rouge_l(text, reference),
        _rouge_lsum(text, reference),
    )


def _bleu(text: _Text, reference: _Text) -> float:
    correct = [_shared(*pair) for pair in zip(text.bleu_grams, reference.bleu_grams, strict=True)]
    total = [grams.total() for grams in text.bleu_grams]
    result = _bleu_metric().compute_bleu(
        correct, total, total[0], reference.bleu_grams[0].total(), smooth_method="exp", effective_order=True
    )
    # Equal texts come out as 100.00000000000004.
    return round(result.score / 100, 12)


def _rouge_n(text: _Text, reference: _Text, n: int) -> float:
    ours, theirs = text.rouge_grams[n - 1], reference.rouge_grams[n - 1]
    return _f_measure(_shared(ours, theirs), ours.total(), theirs.total())


def _rouge_l(text: _Text, reference: _Text) -> float:
    return _f_measure(reference.whole.common_length(text.tokens), len(text.tokens), len(reference.tokens))


def _rouge_lsum(text: _Text, reference: _Text) -> float:
    if len(text.sentences) == len(reference.sentences) == 1:
        return _rouge_l(text, reference)
    matched: Counter[str] = Counter()
    for sentence in reference.sentences:
        places = {place for other in text.sentences for place in sentence.common_places(other.tokens)}
        matched.update(sentence.tokens[place] for place in places)
    return _f_measure(_shared(matched, Counter(text.tokens)), len(text.tokens), len(reference.tokens))
