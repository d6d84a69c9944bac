"""The confidence that a reply states in its answer."""

from __future__ import annotations

import re

from punsuite.languages import any_of

_NUMBER = r"(?:\d{1,3}(?:[.,٫]\d{1,12})?|\.\d{1,12})(?!\d)"
_PERCENT = r" ?(?:\\?[%％٪]|per ?cent\b)"
_AMOUNT = (
    rf"(?<![\d.,-])(?P<sign>[%٪])?(?P<number>{_NUMBER})"
    rf"(?:(?:{_PERCENT})? ?(?:[-–—~]|to) ?(?P<upper>{_NUMBER})(?={_PERCENT}))?"
    rf"(?:(?P<percent>{_PERCENT})| ?(?:/|out of) ?(?P<scale>100|10|5)\b)?"
)
_LABEL = rf"(?:\b(?:confiden(?:ce|t)|certainty|probability)(?:[ _](?:level|score))?|{any_of('confidence')})"
# Best first: after a label, before a word such as "sure", and alone at the end.
_FORMS = [
    re.compile(form, re.IGNORECASE | re.MULTILINE)
    for form in (
        rf"{_LABEL}(?: \([^()]{{1,20}}\))?(?:\W{{0,4}}[:：=>]| is| of| ?[为是]| [-–—]|\W{{0,3}}\n| )"
        rf"[^\d\n]{{0,30}}?\n?\W{{0,3}}?{_AMOUNT}",
        rf"{_AMOUNT}\W{{0,3}}(?:confiden(?:ce|t)|sure|certain|chance)\b",
        rf"(?:^|[(,] ?)\**{_AMOUNT}(?(percent)|(?!))\W*\Z",
    )
]
_WIDEST_RANGE = 25


def stated_confidence(said: str, *, cut: bool = False) -> float | None:
    """From 0 to 1, or None where `said` gives no figure. The last one stands.

    Without a percent sign, a number up to 1 is a probability and a larger one a percentage. A narrow range gives its
    middle. `cut` means that the text may end inside the number.

    >>> stated_confidence("Answer: belief\\\\n**Confidence:** about 85%")
    0.85
    """
    said = said[-20_000:]
    for form in _FORMS:
        if found := list(form.finditer(said)):
            may_go_on = cut and not found[-1]["percent"] and not said[found[-1].end() :].strip(".,/ -")
            return None if may_go_on else _chance(found[-1])
    return None


def _chance(found: re.Match[str]) -> float | None:
    lower, upper = (float(re.sub("[,٫]", ".", text)) for text in (found["number"], found["upper"] or found["number"]))
    is_percentage = found["percent"] or found["sign"] or upper > 1
    chance = (lower + upper) / 2 / (int(found["scale"] or 0) or (100 if is_percentage else 1))
    return round(chance, 12) if chance <= 1 and 0 <= upper - lower <= _WIDEST_RANGE else None
