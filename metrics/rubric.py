"""The weighted rubric: logic, correctness and readability, rated by people or by the judge."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

from punsuite.errors import InputError

__all__ = ["CRITERIA", "DEFAULT_WEIGHTS", "LEVELS", "Criteria", "level_value", "parse_weights"]


class Criteria(NamedTuple):
    """One reply's ratings, each from 0 to 1, or the weights of the three."""

    logic: float
    correctness: float
    readability: float

    def weighted(self, weights: Criteria) -> float:
        return round(math.fsum(rating * weight for rating, weight in zip(self, weights, strict=True)), 12)


CRITERIA = Criteria._fields
DEFAULT_WEIGHTS = Criteria(0.5, 0.3, 0.2)

_GRADES = {"low": 0.0, "medium": 0.5, "high": 1.0}
_TRUTHS = {"incorrect": 0.0, "correct": 1.0, "no": 0.0, "yes": 1.0, "false": 0.0, "true": 1.0}
LEVELS = {"logic": _GRADES, "correctness": _TRUTHS, "readability": _GRADES}


def level_value(text: str) -> float | None:
    """The number that a cell holds, in figures or as any criterion's word; None for other text."""
    word = text.strip().casefold()
    if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+|0,\d+|\d+,\d\d?)(e[-+]?\d\d?)?", word):
        return float(word.replace(",", "."))
    return _GRADES.get(word, _TRUTHS.get(word))


def parse_weights(text: str | None) -> Criteria:
    """Three numbers in the order of `CRITERIA`, such as `0.5+0.3+0.2` or `5,3,2`, scaled to add up to 1."""
    if not text:
        return DEFAULT_WEIGHTS
    try:
        numbers = [float(part) for part in re.split(r"[\s,+:]+", text.strip())]
    except ValueError:
        numbers = []
    if len(numbers) != len(CRITERIA) or min(numbers) < 0 or not 0 < sum(numbers) < math.inf:
        raise InputError(
            f"the rubric's weights must be three numbers for {', '.join(CRITERIA)}, such as 0.5+0.3+0.2, "
            f"none negative and not all 0; got '{text}'"
        )
    return Criteria(*(round(number / math.fsum(numbers), 15) for number in numbers))
