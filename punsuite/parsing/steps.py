"""A reply's reasoning as plain sentences."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from punsuite.parsing.cleaning import even_spacing
from punsuite.parsing.declining import is_chatter
from punsuite.parsing.markers import find_label
from punsuite.parsing.phrases import answer_part, is_placeholder
from punsuite.parsing.sentences import Sentence, sentences

_SECTION = (
    r"(?:(?:step|hop) ?\d{1,2}(?: ?\([\w -]{1,20}\))?|(?:step[- ]by[- ]step |my |visual )?"
    r"(?:reasoning|explanation|analysis|breakdown|steps|hops|thoughts?|conclusion|solution|observations?|rationale))"
)
_HEADING = re.compile(
    rf"[*_]{{0,3}}(?:{_SECTION}|recognition|spatial|linguistic|multi-?hop)[*_:.]{{0,5}}", re.IGNORECASE
)
_SECTION_LABEL = re.compile(rf"(?:{_SECTION}(?::|\.| [-–—]) |\[{_SECTION}\]:? ){{1,2}}", re.IGNORECASE)
_MARKUP = re.compile(
    r"\*{2,3}|__|`{1,3}|\{{2,3}|\}{2,3}|\\[()\[\]]|\$\$|(?<![\w*])\*(?=\w)|(?<=[\w.\"])\*(?![\w*])"
    r"|</?(?:b|i|u|em|strong|p|br|li|ul|ol|code|steps?|reasoning|explanation|summary|caption|conclusion|answer)>",
    re.IGNORECASE,
)
_COMMAND = re.compile(r"\\(?:text(?:bf|it)?|mathrm|boxed)\{([^{}]{0,200})\}")
_ONLY_MARKED = re.compile(r"[$\\\[( ]{0,4}(?:\\boxed\{.*\}|\{\{.*\}\})[$\\\]). ]{0,4}")
_ANSWER_TAG = re.compile(r"<(answer|final_answer)>[^<]{0,400}(?:</\1>|\Z)", re.IGNORECASE)


def split_steps(text: str) -> tuple[str, ...]:
    """The sentences of `text` in order, without Markdown, headings, pleasantries and bare answer lines."""
    return tuple(steps_of(sentences(without_answer_tags(even_spacing(text)))))


def without_answer_tags(text: str) -> str:
    return _ANSWER_TAG.sub("", text)


def is_heading(text: str) -> bool:
    return bool(_HEADING.fullmatch(text))


def steps_of(parts: Iterable[Sentence]) -> Iterator[str]:
    after_label = False
    for part in parts:
        text = part.text
        label = find_label(text) if len(text) < 400 else None
        if label and len(text[: label[1]].split()) <= 4:
            value = text[label[1] :].strip("*_ ")
            after_label = not value
            if _is_bare(value):
                continue
        elif after_label:
            after_label = False
            if _is_bare(text):
                continue
        if (step := _plain(text)) and not (len(text) < 400 and _ONLY_MARKED.fullmatch(text)):
            yield step


def _is_bare(value: str) -> bool:
    count = len(value.split())
    return count <= 12 and "+" not in value and count - len(answer_part(value).split()) < 3


def _plain(text: str) -> str:
    for _ in range(2):
        text = _COMMAND.sub(r"\1", text)
    text = _MARKUP.sub("", text).strip()
    if text.startswith("|") and text.endswith("|"):
        text = ", ".join(filter(None, (cell.strip() for cell in text.split("|"))))
    if label := _SECTION_LABEL.match(text):
        text = text[label.end() :]
    if not re.search(r"[^\W_]", text) or re.fullmatch(r"\d{1,2}[.)]", text):
        return ""
    return "" if is_heading(text) or is_chatter(text) or is_placeholder(text, "") else text
