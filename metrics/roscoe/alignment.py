"""The scores that align vectors. Each array has one unit vector to a row."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np


class Embedded(NamedTuple):
    """A chain's steps, and its whole text."""

    steps: np.ndarray
    whole: np.ndarray


def _aligned(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    """For each of `these`, its highest (1 + cos) / 2 with any of `those`."""
    return (1 + (these @ those.T).max(axis=1)) / 2


def _chain_similarity(first: Embedded, second: Embedded) -> float:
    # The reference rescales the cosine twice, here and in repetition_step.
    return (3 + float(first.whole @ second.whole)) / 4


def sentence_scores(chain: Embedded, source: Embedded | None, references: Sequence[Embedded]) -> dict[str, float]:
    """Each score that the inputs support, at its best over the references."""
    earlier = (chain.steps @ chain.steps.T)[np.tril_indices(len(chain.steps), -1)]
    scores = {"repetition_step": (1 - earlier.max()) / 4 if earlier.size else 1.0}
    if source:
        scores["faithfulness"] = _aligned(chain.steps, source.steps).mean()
        scores["informativeness_step"] = (scores["faithfulness"] + _aligned(source.steps, chain.steps).mean()) / 2
        scores["informativeness_chain"] = _chain_similarity(chain, source)
    for reference in references:
        for name, value in _against_reference(chain, source, reference).items():
            scores[name] = max(value, scores.get(name, value))
    return scores


def _against_reference(chain: Embedded, source: Embedded | None, reference: Embedded) -> dict[str, float]:
    wanted, covered = _aligned(chain.steps, reference.steps), _aligned(reference.steps, chain.steps)
    scores = {
        "reasoning_alignment": wanted.mean(),
        "redundancy": wanted.min(),
        "missing_step": covered.min(),
        "semantic_coverage_chain": _chain_similarity(chain, reference),
    }
    if source:
        grounded, given = _aligned(chain.steps, source.steps), _aligned(reference.steps, source.steps)
        scores["semantic_coverage_step"] = 1 - abs(given.mean() - grounded.mean())
        scores["external_hallucination"] = 1 - ((1 - grounded) * (1 - wanted)).max()
        scores["common_sense_error"] = 1 - ((1 - covered) * (1 - given)).max()
    return scores


def token_repetition(steps: Sequence[np.ndarray]) -> float:
    pairs = combinations([tokens for tokens in steps if len(tokens)], 2)
    return 1 - max((_aligned(later, earlier).mean() for earlier, later in pairs), default=0.0)


def token_faithfulness(steps: Sequence[np.ndarray], source: Sequence[np.ndarray], faithfulness: float) -> float:
    """`faithfulness` is the sentence-level score, whose terms the reference pools with those of the tokens."""
    tokens, given = np.concatenate(steps), np.concatenate(source)
    total = _aligned(tokens, given).sum() if len(given) else 0.0
    return (faithfulness * len(steps) + total) / (len(steps) + len(tokens))
