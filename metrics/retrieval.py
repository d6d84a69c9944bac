"""Ranking metrics for retrieving an image's answer from all the answers of a set."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from punsuite.normalise import answer_keys

CUTOFFS = (1, 5, 10)
METRICS = (*(f"recall_at_{cutoff}" for cutoff in CUTOFFS), "precision_at_1", "mrr", "ndcg")


class AnswerPool:
    """The candidates: each distinct answer once, so that no image is beaten by a copy of its own answer."""

    def __init__(self, answers: Iterable[str]) -> None:
        self.candidates: list[str] = []
        self._places: dict[str, set[int]] = {}
        # Sorted, so that neither the pool nor the spelling that it keeps depends on the order of the records.
        for answer in sorted(set(answers)):
            if not self.relevant([answer]):
                for key in answer_keys(answer):
                    self._places.setdefault(key, set()).add(len(self.candidates))
                self.candidates.append(answer)

    def relevant(self, accepted: Iterable[str]) -> set[int]:
        """The candidates that the `accuracy` rule takes for one of `accepted`."""
        return {place for answer in accepted for key in answer_keys(answer) for place in self._places.get(key, ())}


def ranking_scores(similarities: Sequence[float], relevant: set[int]) -> dict[str, float]:
    """One image's metrics. Recall@k is 1 where any right answer is among the first k.

    Ties get the mean over all their orders, so a model that scores everything alike gets chance, not luck.
    """
    if not relevant or not all(map(math.isfinite, similarities)):
        raise ValueError("ranking needs a relevant candidate and finite similarities")
    ranks = _first_hit(similarities, relevant)
    recall = {f"recall_at_{k}": min(1.0, math.fsum(p for rank, p in ranks.items() if rank <= k)) for k in CUTOFFS}
    return {
        **recall,
        "precision_at_1": ranks.get(1, 0.0),
        "mrr": math.fsum(chance / rank for rank, chance in ranks.items()),
        "ndcg": _ndcg(similarities, relevant),
    }


def expected_rank(similarities: Sequence[float], relevant: set[int]) -> float:
    return math.fsum(rank * chance for rank, chance in _first_hit(similarities, relevant).items())


def _tie(similarities: Sequence[float], value: float) -> range:
    """The ranks, from 1, that candidates scored `value` share."""
    above = sum(other > value for other in similarities)
    return range(above + 1, above + 1 + sum(other == value for other in similarities))


def _first_hit(similarities: Sequence[float], relevant: set[int]) -> dict[int, float]:
    """The chance that the first right answer is at each rank."""
    best = max(similarities[place] for place in relevant)
    tie, hits = _tie(similarities, best), sum(similarities[place] == best for place in relevant)
    return {rank: math.comb(tie[-1] - rank, hits - 1) / math.comb(len(tie), hits) for rank in tie}


def _ndcg(similarities: Sequence[float], relevant: set[int]) -> float:
    ties = [_tie(similarities, similarities[place]) for place in relevant]
    gained = math.fsum(_discounts(tie) / len(tie) for tie in ties)
    return min(1.0, gained / _discounts(range(1, len(relevant) + 1)))


def _discounts(ranks: range) -> float:
    return math.fsum(1 / math.log2(rank + 1) for rank in ranks)
