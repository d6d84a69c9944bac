"""Keeping replies, names and labels as text in Markdown, LaTeX, HTML and spreadsheets."""

from __future__ import annotations

import html
import re
import unicodedata

# Control codes, lone surrogates, non-characters, and the marks that reverse the text after them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# An underscore inside a word is never emphasis, and task names are easier to read without the backslash.
_MARKDOWN = re.compile(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")

_LATEX = {
    **{special: f"\\{special}" for special in "#$%&_{}"},
    **{char: f"{{{char}}}" for char in "[]*"},
    **{
        char: rf"\{name}{{}}"
        for char, name in zip("ßæÆœŒøØłŁı", ["ss", "ae", "AE", "oe", "OE", "o", "O", "l", "L", "i"], strict=True)
    },
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "‘": "{`}",
    "’": "{'}",
    "“": "{``}",
    "”": "{''}",
    "–": r"\textendash{}",
    "—": r"\textemdash{}",
    "…": r"\ldots{}",
    "†": r"\dag{}",
    "−": "$-$",
    "×": r"$\times$",
    "±": r"$\pm$",
    "·": r"$\cdot$",
    "↓": r"$\downarrow$",
    "→": r"$\rightarrow$",
}
# The accents that LaTeX's default font encoding has.
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327", "`'^~=u.\"rHvdc", strict=True)
)


def printable(text: str) -> str:
    """`text` with what could steer a terminal, or could not be encoded, replaced."""
    return _UNPRINTABLE.sub("\ufffd", text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def spreadsheet_cell(text: str) -> str:
    """`text` for a CSV cell: behind an apostrophe if a spreadsheet would run it as a formula."""
    text = printable(text)
    start = unicodedata.normalize("NFKC", text.lstrip()[:1])
    return f"'{text}" if start in ("=", "+", "-", "@") or text.startswith(("\t", "\r")) else text


def markdown_text(text: str) -> str:
    return html.escape(_MARKDOWN.sub(r"\\\g<0>", one_line(text)), quote=False)


def html_text(text: str) -> str:
    return html.escape(printable(text))


def latex_text(text: str) -> str:
    """ASCII that pdflatex sets with no package. A character that its fonts lack appears as its code, `[U+4E2D]`."""
    escaped = "".join(map(_latex_character, unicodedata.normalize("NFC", one_line(text))))
    return re.sub(r"-(?=-)", "-{}", escaped)


def _latex_character(char: str) -> str:
    if char in _LATEX or char.isascii():
        return _LATEX.get(char, char)
    parts = unicodedata.normalize("NFD", char)
    if parts[0].isascii() and parts[0].isalpha() and parts[1:] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return f"{{[U+{ord(char):04X}]}}"
