"""Reading the judge's reply. Whatever is not one clear verdict is unreadable: nothing is guessed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from punsuite.metrics.rubric import LEVELS
from punsuite.parsing.cleaning import what_was_said
from punsuite.reply import Reply

_NUMBER = r"(\d+(?:\.\d+)?)(?:\s*(?:/|out of)\s*10(?:\.0)?)?"
# After a verdict comes the end of its clause, not "or no", "/5", "-8" or ",5".
_END = (
    r"""(?=["']?(?: *$| *[;}!]|[.,:](?!\d| *(?:or|if)\b| *\w+,? or\b)"""
    r"| [-–—] \D| ?\((?!out|of|on|/)| (?:because|since)\b))"
)
_MARKUP = re.compile(r"[*_`#\[\]\u2600-\u27bf\U0001f300-\U0001faff\ufe0f]|</?answer>")
_QUOTED = re.compile(r""""[^"\n]*"|“[^”\n]*”|(?<!\w)'[^'\n]*'(?!\w)""")
_LONGEST = 20_000


class Ruling(NamedTuple):
    """`values` is None where there is no verdict, and `text` is then the reason. Otherwise it is the judge's reply."""

    values: Mapping[str, Any] | None
    text: str


class Field(NamedTuple):
    """A line of the verdict, such as `Verdict: yes`. With no `words`, it is a mark out of 10."""

    label: str
    words: Mapping[str, Any] | None = None

    @property
    def pattern(self) -> str:
        return f"({'|'.join(map(re.escape, self.words))})" if self.words else _NUMBER

    def values(self, found: Iterable[str]) -> set[Any]:
        if self.words:
            return {self.words[word] for word in found}
        return {float(mark) / 10 if float(mark) <= 10 else None for mark in found}


def _levels(words: Mapping[str, float]) -> dict[str, float]:
    return {**words, **{spelling: value for value in words.values() for spelling in (f"{value:g}", f"{value:.1f}")}}


QUESTIONS = {
    "answer": (Field("verdict", {"yes": 1.0, "no": 0.0, "true": 1.0, "false": 0.0}),),
    "sensible": (Field("score"),),
    "punchline": (Field("score"),),
    "hop": (Field("verdict", {word: word for word in ("present", "missing", "contradicted")}),),
    "rubric": tuple(Field(criterion, _levels(words)) for criterion, words in LEVELS.items()),
}


def read_ruling(question: str, reply: Reply) -> Ruling:
    if reply.error:
        return Ruling(None, f"the judge failed: {reply.error}")
    text = what_was_said(reply.text or "", out_of_tokens=reply.finish_reason == "length" and not reply.reasoning).text
    whole = text
    if reply.finish_reason == "length":
        # "Score: 1" may be the start of "Score: 10".
        whole = text[: max(text.rfind("\n"), text.rfind(". ")) + 1]
    plain = re.sub(r"[^\S\n]+", " ", _MARKUP.sub("", whole[-_LONGEST:].lower()))
    fields = QUESTIONS[question]
    values = {field.label: _read(field, plain, alone=len(fields) == 1) for field in fields}
    if None in values.values():
        cut = ", which ran out of tokens (raise judge_max_tokens)" if reply.finish_reason == "length" else ""
        return Ruling(None, f"no verdict could be read in the judge's reply{cut}: {text[-120:]!r}")
    return Ruling(values, text)


def _read(field: Field, text: str, *, alone: bool) -> Any:
    """The plainest form that occurs decides, and must be unanimous. What the judge quotes is not its verdict."""
    unquoted = _QUOTED.sub(lambda found: '""' if ":" in found[0] else found[0], text)
    label = rf"""\b{field.label}["']?(?: ?[:=]| is\b:?)"""
    # A value below its label must fill its line, or a numbered list would be read as a mark.
    labelled = rf"""{label}(?: *|\s*(?=\S+ *$))["']?{field.pattern}{_END}"""
    forms = [rf"""^[ {{"'-]*(?:final )?{labelled}""", labelled]
    if alone and not re.search(label, unquoted):
        forms.append(rf"^ ?{field.pattern}[.!]? *$")
        if field.words:
            forms.append(rf"\A\s*{field.pattern}{_END}")
    for form in forms:
        if found := field.values(re.findall(form, unquoted, re.MULTILINE)):
            return found.pop() if len(found) == 1 else None
    return None
