"""What the report needs from a run's samples, reduced so that the samples can be dropped."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from punsuite.leaderboard.breakdowns import STEP_NAMES
from punsuite.leaderboard.pairing import Scores
from punsuite.leaderboard.ranking import Entry
from punsuite.results import Sample

LEXICAL = ("rougeL", "rouge2", "bleu")

_UNANSWERED = {"truncated": "cut off", "refused": "refused", "no_answer": "no answer"}
_CLOSE = 0.5
_STOCK_SHARE = 0.05


@dataclass
class Tally:
    """`flips` has, for each subject with several wordings, whether they led to different verdicts."""

    accuracy: Scores
    patterns: Counter[str]
    judge: dict[str, Counter[float]]
    flips: dict[str, float]
    correlation: float | None

    @classmethod
    def of(cls, row: Entry, samples: Sequence[Sample], patterns: dict[str, str]) -> Tally:
        judge = {
            name: Counter(round(sample.scores[name], 3) for sample in samples if name in sample.scores)
            for name in row.summary.metrics
            if name.startswith("judge")
        }
        accuracy = row.scores if row.metric == "accuracy" else Scores.of(samples, "accuracy")
        return cls(accuracy, Counter(patterns.values()), judge, _flips(samples), _correlation(samples))


@dataclass
class Difficulty:
    """One subject, across the runs of a task."""

    gold: str
    right: int = 0
    replies: int = 0
    wrong_answers: Counter[str] = field(default_factory=Counter)


def add_difficulties(found: dict[str, Difficulty], samples: Sequence[Sample]) -> None:
    for sample in samples:
        # A yes or a no is no answer worth listing, and a pun shares its subject with its twin.
        if "accuracy" not in sample.scores or "is_pun" in sample.tags:
            continue
        if sample.subject not in found:
            found[sample.subject] = Difficulty(sample.gold or "")
        subject = found[sample.subject]
        subject.replies += 1
        if sample.scores["accuracy"] == 1:
            subject.right += 1
        elif sample.answer:
            subject.wrong_answers[_folded(sample.answer)] += 1


def failure_patterns(samples: Sequence[Sample]) -> dict[str, str]:
    """One pattern for each wrong item, by id."""
    wrong = [sample for sample in samples if sample.scores.get("accuracy", 1) < 1]
    given = Counter(answer for _, answer in {(s.subject, _folded(s.answer)) for s in wrong if s.answer})
    least = max(3, _STOCK_SHARE * len({sample.subject for sample in samples}))
    # A letter or a digit recurs in any multiple-choice run.
    stock = {answer for answer, count in given.items() if count >= least and len(answer) > 1}
    return {sample.id: _pattern(sample, stock) for sample in wrong}


@lru_cache(maxsize=4096)
def _folded(answer: str) -> str:
    return " ".join(answer.casefold().split()).strip(".")[:80]


def _pattern(sample: Sample, stock: set[str]) -> str:
    if sample.status in _UNANSWERED:
        return _UNANSWERED[sample.status]
    if "is_pun" in sample.tags:
        return "missed the pun" if sample.gold == "yes" else "saw a pun that is not there"
    if sample.hops:
        missed = next((hop for hop in sample.hops if not hop.get("present")), None)
        step = str(missed.get("category") or missed.get("hop_type")) if missed else None
        return f"missed hop ({STEP_NAMES.get(step, step)})" if step else "all hops stated"
    if _folded(sample.answer or "") in stock:
        return "stock answer"
    return "near miss" if sample.scores.get("token_f1", 0) >= _CLOSE else "other answer"


def _flips(samples: Sequence[Sample]) -> dict[str, float]:
    verdicts: dict[str, dict[str, float]] = {}
    for sample in samples:
        if "accuracy" in sample.scores and "prompt" in sample.tags and sample.draw in (None, 1):
            verdicts.setdefault(sample.subject, {})[str(sample.tags["prompt"])] = sample.scores["accuracy"]
    return {subject: float(len(set(found.values())) > 1) for subject, found in verdicts.items() if len(found) > 1}


def _correlation(samples: Sequence[Sample]) -> float | None:
    """Pearson's r of ROUGE-L and the hop score over the items. None where either never varies."""
    both = (sample.scores for sample in samples if "hop_score" in sample.scores and "rougeL" in sample.scores)
    pairs = np.array([(scores["rougeL"], scores["hop_score"]) for scores in both])
    if len(pairs) < 3 or not np.ptp(pairs, axis=0).all():
        return None
    return float(np.corrcoef(np.transpose(pairs))[0, 1])
