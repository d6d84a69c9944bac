"""BLEU and ROUGE of one text against its references, on a 0 to 1 scale.

BLEU is sacreBLEU's, with the tokenizer of the text's language. ROUGE is rouge-score's, on our words, since its own
tokenizer drops every letter outside ASCII. Both libraries are slow to import, so they load on first use.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from types import SimpleNamespace
from typing import Any

import regex

from punsuite import languages
from punsuite.normalise import spaced_out

__all__ = ["OVERLAP_METRICS", "closest", "overlap_scores"]

OVERLAP_METRICS = ("bleu", "rouge1", "rouge2", "rougeL", "rougeLsum")

_WORD = regex.compile(r"[\p{L}\p{Nd}][\p{L}\p{M}\p{Nd}]*")


def overlap_scores(candidate: str, references: Sequence[str], language: str = languages.ENGLISH) -> dict[str, float]:
    """Each of `OVERLAP_METRICS` at its best over `references`. `rougeLsum` takes each line as a sentence."""
    if isinstance(references, str) or not references:
        raise ValueError("references must be a list of at least one text")
    rules = languages.language(language)
    text, *targets = (_folded(each, rules) for each in (candidate, *references))
    rows = [{"bleu": _bleu(text, target, rules.tokenizer), **_rouge(text, target)} for target in targets]
    return {name: max(row[name] for row in rows) for name in OVERLAP_METRICS}


def closest(candidates: Iterable[str], reference: str, language: str = languages.ENGLISH) -> str:
    """The first of the candidates with the highest ROUGE-L against `reference`; empty when there is none."""
    rules = languages.language(language)
    target = _words(_folded(reference, rules))

    def likeness(candidate: str) -> float:
        # Rounded, so that equal fractions tie.
        return round(_scorer("rougeL").score(target, _words(_folded(candidate, rules)))["rougeL"].fmeasure, 12)

    return max(candidates, key=likeness, default="")


def _folded(text: str, rules: languages.Language) -> str:
    """Scripts that are written without spaces are compared character by character."""
    return text if text.isascii() else spaced_out(rules.fold(unicodedata.normalize("NFC", text)))


@lru_cache(maxsize=256)
def _words(text: str) -> str:
    """Each line's words in lower case, with spaces between. In a text that has none, each symbol is a word."""
    lines = text.lower().split("\n")
    split = [_WORD.findall(line) for line in lines]
    if not any(split):
        split = [list("".join(line.split())) for line in lines]
    return "\n".join(" ".join(found) for found in split if found)


@cache
def _scorer(*kinds: str) -> Any:
    from rouge_score.rouge_scorer import RougeScorer

    return RougeScorer(kinds, tokenizer=SimpleNamespace(tokenize=str.split))


def _rouge(text: str, reference: str) -> dict[str, float]:
    ours, theirs = _words(text), _words(reference)
    has_sentences = "\n" in ours + theirs
    kinds = OVERLAP_METRICS[1:] if has_sentences else OVERLAP_METRICS[1:-1]
    scores = {name: round(float(score.fmeasure), 12) for name, score in _scorer(*kinds).score(theirs, ours).items()}
    scores.setdefault("rougeLsum", scores["rougeL"])
    # Two single words have no bigram between them, and would otherwise score 0 though equal.
    if len(ours.split()) == len(theirs.split()) == 1:
        scores["rouge2"] = scores["rouge1"]
    return scores


@cache
def _bleu_metric(tokenizer: str) -> Any:
    from sacrebleu.metrics import BLEU

    return BLEU(effective_order=True, tokenize=tokenizer)


def _bleu(text: str, reference: str, tokenizer: str) -> float:
    # Equal texts come out as 100.00000000000004.
    return round(_bleu_metric(tokenizer).sentence_score(text, [reference]).score / 100, 12)
