"""Maths answers and notation. Unlike the `accuracy` rule for phrases, signs and decimal points count here."""

from __future__ import annotations

import math
import re
import unicodedata
from fractions import Fraction

_SYMBOLS = {
    "*": ("×", "·", "⋅", "∗", r"\times", r"\cdot", r"\ast"),
    "/": ("÷", "⁄", "∕", r"\div"),
    "-": ("−", "–", "‐", "‑"),
    "<=": ("≤", "⩽", r"\leq", r"\le"),
    ">=": ("≥", "⩾", r"\geq", r"\ge"),
    "!=": ("≠", r"\neq", r"\ne"),
    "~=": ("≈", r"\approx"),
    "+/-": ("±", r"\pm"),
    "=>": ("⇒", "⟹", r"\Rightarrow", r"\implies"),
    "->": ("→", r"\rightarrow", r"\to"),
    " angle ": ("∠", r"\measuredangle"),
    " degrees ": ("°", r"\circ", r"\degree"),
    " triangle ": ("△",),
    " sqrt ": ("√",),
    " infinity ": ("∞", r"\infty"),
    " perpendicular ": ("⊥", r"\perp"),
    " parallel ": ("∥",),
    " congruent ": ("≅", r"\cong"),
    " therefore ": ("∴",),
    " ": (r"\left", r"\right", r"\quad", r"\qquad", r"\displaystyle", "$", *(f"\\{mark}" for mark in "()[]$,;:! \\")),
    "%": (r"\%",),
}
_PLAIN = {form: plain for plain, forms in _SYMBOLS.items() for form in forms}
_SYMBOL = re.compile(r"\\[A-Za-z]+|\\.|[^\x00-\x23\x25-\x7f]")
_WRAPPERS = "text[a-z]*|math[a-z]+|boxed|overline|operatorname|mbox|vec|hat"
# Innermost first: a command with its arguments, or a bare group that is no command's argument.
_GROUP = re.compile(
    r"\\[dt]?frac *\{(?P<over>[^{}]*)\} *\{(?P<under>[^{}]*)\}"
    rf"|\\(?:{_WRAPPERS}) *\{{(?P<wrapped>[^{{}}]*)\}}"
    r"|\\sqrt *\{(?P<root>[^{}]*)\}"
    r"|(?P<mark>[_^])\{(?P<script>[^{}]*)\}"
)
_SUPERSCRIPTS = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻ⁿ]+")
_VULGAR = re.compile("[¼-¾⅐-⅞]")
_OPERATOR = re.compile(r"(<=|>=|!=|~=|=>|->|\+/-|[-+*/=<>^])")
_MAX_NESTING = 12

_ONES = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_TEENS = ("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen")
_SMALL = {word: value for value, word in enumerate(_ONES + _TEENS)}
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90}
_DECIMAL = r"(?:\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+)"
_QUANTITY = re.compile(
    rf"(?P<sign>[-+]|minus |negative )? ?[€£¥]? ?(?:(?P<whole>\d+) (?=\d+ / \d))?(?P<value>{_DECIMAL})"
    rf"(?:(?:e ?| [*x] 10 \^ \(?)(?P<power> ?[-+]? ?\d{{1,2}})(?!\d)\)?)?(?: / (?P<under>{_DECIMAL}))?(?P<unit>.*)"
)
_UNIT = re.compile(r"(?:[^\W\d_]|[ %'\"/.$€£¥]|(?<=[a-z] )\^ [23](?!\d))*")
# After a number these change its value, or offer another.
_NO_UNIT = frozenset(
    {"pi", "sqrt", "e", "or", "and", "to", "point", "hundred", "thousand", "million", "billion", "dozen"}
    | {"half", "halves", "third", "thirds", "fourth", "fourths", "fifth", "fifths", *_SMALL, *_TENS}
)


def normalise_notation(text: str) -> str:
    """One spelling for LaTeX, Unicode and typed maths: `\\frac{1}{2}`, `½` and `1/2` all give `1 / 2`."""
    text = _SUPERSCRIPTS.sub(lambda found: f"^{{{unicodedata.normalize('NFKC', found[0])}}}", text)
    text = unicodedata.normalize("NFKC", _VULGAR.sub(r" \g<0>", text.replace("º", "°")))
    text = re.sub(r"\^ *(?:\\circ\b|\{ *\\circ *\})", "°", text).replace("{,}", ",").replace("{~", "{")
    for _ in range(_MAX_NESTING):
        text, found = _GROUP.subn(_plain_group, text)
        if not found:
            break
    text = re.sub(r"[{}]", " ", _SYMBOL.sub(_plain_symbol, text))
    text = re.sub(r"\bsqrt *(\d+(?:\.\d+)?|[A-Za-z]\b)", r"sqrt(\1)", text)
    text = re.sub(r"(?<=\d)(?=(?:sqrt|pi)\b)", " ", re.sub(r"sqrt +\(", "sqrt(", text))
    # Two stars and no operand between them are Markdown's emphasis or Python's power.
    text = re.sub(r"(?<=[\w)])\*\*(?=[\d(])", "^", text).replace("**", "")
    lines = (" ".join(_OPERATOR.sub(r" \1 ", line).split()) for line in text.splitlines())
    return "\n".join(re.sub(r"(?<=\() | (?=\)|[,.;:?](?!\d))", "", line) for line in lines if line)


def _plain_group(found: re.Match[str]) -> str:
    if found["over"] is not None:
        return f" {_operand(found['over'])}/{_operand(found['under'])} "
    if found["root"] is not None:
        return f" sqrt({found['root']})"
    return f" {found['wrapped']}" if found["mark"] is None else found["mark"] + _operand(found["script"])


def _operand(text: str) -> str:
    return text.strip() if re.fullmatch(r"\s*[-−]?(?:\\?[\w.]+|sqrt\([^()]*\))\s*", text) else f"({text})"


def _plain_symbol(found: re.Match[str]) -> str:
    symbol = found[0]
    if symbol in _PLAIN:
        return _PLAIN[symbol]
    if symbol[0] == "\\":
        return f" {symbol[1:]} "
    greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(symbol, ""))
    if not greek:
        return symbol
    name = greek[2].lower().replace("lamda", "lambda")
    return f" {name if greek[1] == 'SMALL' else name.title()} "


def read_number(text: str) -> Fraction | None:
    """The one number that `text` is, with any unit: `-5`, `$9,335`, `x = 1.5 cm`, `20/3`, `twenty-one`. Else None."""
    if len(text) > 200:
        return None
    plain = " ".join(normalise_notation(text).lower().split()).rpartition("=")[2].strip().rstrip(". ")
    found = _QUANTITY.fullmatch(_with_digits(re.sub(r"^(?:about|approximately|approx\.|~) ?", "", plain)))
    if not found or not _UNIT.fullmatch(found["unit"]) or _NO_UNIT & set(re.findall(r"[a-z]+", found["unit"])):
        return None
    value, under = (Fraction((found[part] or "1").replace(",", "")) for part in ("value", "under"))
    if not under:
        return None
    size = int(found["whole"] or 0) + value * Fraction(10) ** int((found["power"] or "0").replace(" ", "")) / under
    return size if found["sign"] in (None, "+") else -size


def _with_digits(text: str) -> str:
    def digits(found: re.Match[str]) -> str:
        return str(_TENS.get(found[1], 0) + _SMALL.get(found[2] or found[3], 0))

    tens, ones, units = "|".join(_TENS), "|".join(_ONES[1:10]), "|".join(_SMALL)
    return re.sub(rf"\b(?:({tens})(?: (?:- )?({ones}))?|({units}))\b", digits, text, count=1)


def rounded(value: Fraction, places: int) -> Fraction:
    """As at school: a half goes away from zero, whatever the nearest float is."""
    size = Fraction(math.floor(abs(value) * 10**places + Fraction(1, 2)), 10**places)
    return size if value >= 0 else -size


def same_value(answer: str, gold: str, places: int | None = None) -> bool:
    """Whether `answer` equals `gold`: as numbers, rounded to `places` decimals if given, else as notation."""
    ours, theirs = read_number(answer), read_number(gold)
    if ours is None or theirs is None:
        return _compact(answer) == _compact(gold)
    return ours == theirs if places is None else rounded(ours, places) == rounded(theirs, places)


def _compact(text: str) -> str:
    return "".join(normalise_notation(text).casefold().split()).rstrip(".")
