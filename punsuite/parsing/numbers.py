"""Numbers as models write them."""

from __future__ import annotations

import re
from decimal import Decimal
from fractions import Fraction

from punsuite.parsing.limits import MAX_SENTENCE_CHARS

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_UNITS = {name: value for value, name in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())}
_TENS = {
    name: 10 * n
    for n, name in enumerate(re.findall(r"\w+", "twenty thirty forty fifty sixty seventy eighty ninety"), 2)
}
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_NUMBER_WORD = "|".join([*_TENS, *_UNITS])
_SCALE_WORD = "|".join(_SCALES)
_SPELLED = re.compile(
    rf"(?<!the )(?<!this )(?<!no )\b(?P<sign>minus |negative )?(?:{_NUMBER_WORD}|an?(?= (?:{_SCALE_WORD})))\b"
    rf"(?:(?:[- ]|(?<=dred) and |(?<=sand) and )(?:{_NUMBER_WORD}|{_SCALE_WORD})\b){{0,12}}"
    r"(?P<more> of\b|[- ](?:point|and a half|half|thirds?|quarters?|fourths?|fifths?|\w{3,6}ths?|dozen)\b)?"
)
_FRACTION = re.compile(r"\\[dt]?frac ?(?:\{(-?[\d.]{1,20})\}|(\d)) ?(?:\{([\d.]{1,20})\}|(\d))")
_VULGAR = {"½": " 1/2", "⅓": " 1/3", "⅔": " 2/3", "¼": " 1/4", "¾": " 3/4", "⅛": " 1/8"}
_PLAIN = str.maketrans({**_VULGAR, "−": "-", "–": "-", "$": "", "€": "", "£": "", "*": " "})
_POWER_OF_TEN = re.compile(r" ?(?:×|x|\\times|\\cdot) ?10\^\{?(-?\d{1,3})\}?")
_UNIT_POWER = re.compile(r"(?<=[A-Za-z}])\^\{?-?\d\}?")
_NUMBER = re.compile(
    r"(?<![\w.])(?P<sign>(?<![)\]])-)?(?:(?P<whole>\d{1,9}) {1,2}(?=\d{1,3}/\d))?"
    r"(?P<digits>(?:\d{1,3}(?:,\d{3}){1,9}(?!\d)|\d{1,40})(?:\.\d{1,40})?|\.\d{1,40})(?P<power>[eE][-+]?\d{1,3})?"
    r"(?: ?/ ?(?P<below>\d{1,20})(?!\.?\d))?"
    rf"(?: (?P<scale>{_SCALE_WORD})\b)?"
)
_ALTERNATIVES = re.compile(r"\d[^\d,.;]{0,12},? or (?:maybe |possibly )?-?\d|\bbetween -?[\d.]+ and -?\d")
# A decimal comma, or a list.
_AMBIGUOUS = re.compile(r"\d,(?:\d{1,2}|\d{4,20})(?!\d)")
_NOT_A_QUANTITY = re.compile(r"\b[23]-?D\b|\b(?:[Ss]tep|Figure|Fig\.) \d{1,2}\b|\b\d{1,3}(?:st|nd|rd|th)\b")
_THRESHOLD = re.compile(
    r"\b(?:above|below|over|under|exceed(?:s|ing)?|at (?:least|most)|out of"
    r"|(?:more|less|fewer|greater|larger|smaller|higher|lower) than(?: or equal to)?) -?\d[\d,]{0,20}(?:\.\d{1,20})?"
)
_SYMBOLIC = re.compile(r"\\sqrt|√|\\pi\b|π|\d\^|\\[dt]?frac")


def numbers_in(text: str) -> list[str]:
    """Each number in `text` as an integer, a decimal or `a/b`, without separators and units.

    A threshold counts only if it is alone: "Three bars rise above 20" gives 3.
    """
    text = _plain(text)
    return _numbers(_THRESHOLD.sub("", text)) or _numbers(text)


def _numbers(text: str) -> list[str]:
    spelled = (_spelled(found) for found in _SPELLED.finditer(text.lower()) if not found["more"])
    return [_written(found) for found in _NUMBER.finditer(text)] or list(spelled)


def number_of(value: str) -> str | None:
    """The number that a committed answer gives: the first one after any working. "2√3" is not 2."""
    result = re.split(r"=|≈|\\approx", value)[-1]
    return None if is_uncertain(result) else next(iter(numbers_in(result)), None)


def is_uncertain(text: str) -> bool:
    """Whether `text` offers several numbers, or an expression that is not worked out."""
    text = _plain(text)
    return bool(_ALTERNATIVES.search(text) or _SYMBOLIC.search(text) or _AMBIGUOUS.search(text))


def notation_key(text: str) -> str:
    r"""`3 \sqrt{2}` and `3√2` have the same key."""
    text = _plain(text).replace("\\sqrt", "√").replace("\\pi", "π").lower()
    return re.sub(r"[\s{}°]|\.$", "", text)


def same_quantity(first: str, second: str) -> bool:
    """Whether both are one plain number of the same value. A unit may be left out, but not changed."""
    (value, unit), (other_value, other_unit) = _quantity(first), _quantity(second)
    return value is not None and value == other_value and (not unit or not other_unit or unit == other_unit)


def _quantity(text: str) -> tuple[Fraction | None, str]:
    plain = _plain(text).strip()
    found = _NUMBER.match(plain)
    unit = plain[found.end() :].strip(" .").lower() if found else ""
    if not found or is_uncertain(text) or not re.fullmatch(r"[°%]?(?:[^\W\d]|[ /²³]){0,24}", unit):
        return None, ""
    above, _, below = _written(found).partition("/")
    divisor = int(below or 1)
    return Fraction(above) / divisor if divisor else None, re.sub(r"^deg(?:rees?)?$", "°", unit)


def _plain(text: str) -> str:
    text = (
        _NOT_A_QUANTITY.sub("", text[-MAX_SENTENCE_CHARS:])
        .replace("\\$", "")
        .replace("{,}", ",")
        .replace("\\,", "")
        .replace("\\!", "")
        .translate(_PLAIN)
    )
    text = re.sub(r"(?<=\d)(?=\\[dt]?frac)", " ", text).replace("^\\circ", "").replace("^{\\circ}", "")
    return _UNIT_POWER.sub("", _POWER_OF_TEN.sub(r"e\1", _FRACTION.sub(r"\1\2/\3\4", text)))


def _written(found: re.Match[str]) -> str:
    sign, digits = found["sign"] or "", found["digits"].replace(",", "")
    if found["whole"] and found["below"] and digits.isdigit():
        digits = str(int(found["whole"]) * int(found["below"]) + int(digits))
    digits = f"0{digits}" if digits.startswith(".") else digits
    if found["scale"]:
        digits = f"{(Decimal(digits) * _SCALES[found['scale']]).normalize():f}"
    return sign + digits + (found["power"] or "").lower() + (f"/{found['below']}" if found["below"] else "")


def _spelled(found: re.Match[str]) -> str:
    total = group = 0
    for word in re.findall(r"\w+", found[0]):
        if word == "hundred":
            group = (group or 1) * 100
        elif word in _SCALES:
            total, group = total + (group or 1) * _SCALES[word], 0
        else:
            group += _TENS.get(word, 0) + _UNITS.get(word, 0)
    return f"{'-' if found['sign'] else ''}{total + group}"
