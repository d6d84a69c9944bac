"""Numbers as models write them."""

from __future__ import annotations

import re

from punsuite.parsing.limits import MAX_SENTENCE_CHARS

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_UNITS = {name: value for value, name in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())}
_TENS = {
    name: 10 * n
    for n, name in enumerate(re.findall(r"\w+", "twenty thirty forty fifty sixty seventy eighty ninety"), 2)
}
_SPELLED = re.compile(
    rf"\b(?:({'|'.join(_TENS)})(?:[- ]({'|'.join(list(_UNITS)[1:10])}))?|(?<!the )(?<!this )(?<!no )({'|'.join(_UNITS)}))\b(?! of\b)",
    re.IGNORECASE,
)
_FRACTION = re.compile(r"\\[dt]?frac ?\{(-?[\d.]{1,20})\}\{([\d.]{1,20})\}")
_VULGAR = {"½": " 1/2", "⅓": " 1/3", "⅔": " 2/3", "¼": " 1/4", "¾": " 3/4", "⅛": " 1/8"}
_PLAIN = str.maketrans({**_VULGAR, "−": "-", "$": "", "€": "", "£": "", "*": " "})
_POWER_OF_TEN = re.compile(r" ?(?:×|x|\\times|\\cdot) ?10\^\{?(-?\d{1,3})\}?")
_UNIT_POWER = re.compile(r"(?<=[A-Za-z}])\^\{?-?\d\}?")
_NUMBER = re.compile(
    r"(?<![\w.])(?P<sign>(?<![)\]])-)?(?:(?P<whole>\d{1,9}) {1,2}(?=\d{1,3}/\d))?"
    r"(?P<digits>(?:\d{1,3}(?:,\d{3}){1,9}(?!\d)|\d{1,40})(?:\.\d{1,40})?|\.\d{1,40})(?P<power>[eE][-+]?\d{1,3})?"
    r"(?: ?/ ?(?P<below>\d{1,20})(?!\.?\d))?"
)
_ALTERNATIVES = re.compile(r"\d[^\d,.;]{0,12},? or (?:maybe |possibly )?-?\d|\bbetween -?[\d.]+ and -?\d")
_NOT_A_QUANTITY = re.compile(r"\b[23]-?D\b|\b(?:[Ss]tep|Figure|Fig\.) \d{1,2}\b|\b\d{1,3}(?:st|nd|rd|th)\b")
_SYMBOLIC = re.compile(r"\\sqrt|√|\\pi\b|π|\d\^|\\[dt]?frac")


def numbers_in(text: str) -> list[str]:
    """Each number in `text` as an integer, a decimal or `a/b`, without separators and units."""
    text = _plain(text)
    return [_written(found) for found in _NUMBER.finditer(text)] or [_spelled(f) for f in _SPELLED.finditer(text)]


def number_of(value: str) -> str | None:
    """The number that a committed answer gives: the first one after any working. "2√3" is not 2."""
    result = re.split(r"=|≈|\\approx", value)[-1]
    return None if is_uncertain(result) else next(iter(numbers_in(result)), None)


def is_uncertain(text: str) -> bool:
    """Whether `text` offers several numbers, or an expression that is not worked out."""
    text = _plain(text)
    return bool(_ALTERNATIVES.search(text) or _SYMBOLIC.search(text))


def _plain(text: str) -> str:
    text = (
        _NOT_A_QUANTITY.sub("", text[-MAX_SENTENCE_CHARS:])
        .replace("\\$", "")
        .replace("{,}", ",")
        .replace("\\,", "")
        .translate(_PLAIN)
    )
    text = re.sub(r"(?<=\d)(?=\\[dt]?frac)", " ", text).replace("^\\circ", "").replace("^{\\circ}", "")
    return _UNIT_POWER.sub("", _POWER_OF_TEN.sub(r"e\1", _FRACTION.sub(r"\1/\2", text)))


def _written(found: re.Match[str]) -> str:
    sign, digits = found["sign"] or "", found["digits"].replace(",", "")
    if found["whole"] and found["below"] and digits.isdigit():
        digits = str(int(found["whole"]) * int(found["below"]) + int(digits))
    digits = f"0{digits}" if digits.startswith(".") else digits
    return sign + digits + (found["power"] or "").lower() + (f"/{found['below']}" if found["below"] else "")


def _spelled(found: re.Match[str]) -> str:
    tens, unit, small = ((group or "").casefold() for group in found.groups())
    return str(_TENS.get(tens, 0) + _UNITS.get(unit or small, 0))
