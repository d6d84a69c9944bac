"""Gather what a reply commits to, from its JSON, markers, prose and layout."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from punsuite.parsing.cleaning import even_spacing
from punsuite.parsing.conclusions import PHRASE, PUZZLE
from punsuite.parsing.declining import gives_up, refuses
from punsuite.parsing.finding import Finding, Rank, last_commitment
from punsuite.parsing.layout import is_description
from punsuite.parsing.limits import MAX_ANSWER_CHARS, MAX_ANSWER_WORDS
from punsuite.parsing.markers import enclosed, group_end, labelled
from punsuite.parsing.phrases import (
    DELIMITED,
    answer_part,
    is_placeholder,
    leading_phrase,
    lists_guesses,
    tidy,
    total_of,
)
from punsuite.parsing.prose import stated
from punsuite.parsing.questions import is_closed, is_enumeration, short_answer
from punsuite.parsing.sentences import Sentence, sentences
from punsuite.parsing.sloppy_json import Document, documents
from punsuite.parsing.structured import has_reasoning, json_finding, json_reasoning

_ANNOUNCED = re.compile(r"\b(?:answer|solution)(?: is:?| \w+ be:?|:)\s$", re.IGNORECASE)
_GLOSS = re.compile(r"(?<=\w) \((?:(?:the|an?|as in|from|meaning|sounds like) [^()]+|[^()+]+\+[^()]+)\)$")
_INTRODUCTION = re.compile(
    r"^(?:<[\w ]{1,20}>:? (?=\w)|[Pp]robably,? (?!not\b|so\b)|I (?:think|believe) it(?: is|['’]s) (?=\S+ \S|[\"“*])"
    rf"|(?:(?:It|This)(?: is|['’]s)|The (?:{PHRASE}|{PUZZLE} means)) (?=(?:{DELIMITED})\W*$))"
)
# In {{{Mission: Impossible}}} the braces mark an answer, and the colon is no JSON.
_ANSWER_BRACES = re.compile(r"(?:\{\{|\\(?:boxed|text\w{0,2}))\{[^\"'“{}\n:]{1,40}:[^{}\n\"]{1,100}\}")


@dataclass(frozen=True)
class Body:
    """A reply with its JSON replaced by the reasoning in it. `fields` are the JSON's answers."""

    text: str
    parts: list[Sentence]
    fields: list[Finding]
    has_json: bool
    json_cut: bool


def body_of(text: str) -> Body:
    pieces: list[str] = []
    fields: list[Finding] = []
    position = length = 0
    cut = False
    for document in documents(text):
        value, whole = document.value, not text[: document.start][:12].strip("`json\n") and not position
        only_texts = isinstance(value, list) and not any(isinstance(part, (dict, list)) for part in value)
        if only_texts and not whole:
            continue
        if only_texts and isinstance(value, list) and len(value) == 1:
            value = {"answer": value[0]}
        if document.start < position or _is_marked_answer(text, document):
            continue
        before = text[position : document.start].rstrip("{")
        if _ANNOUNCED.search(before[-40:]) and not json_finding(value, 0) and not has_reasoning(value):
            # "The answer is {...}" commits to all that is in the braces, however odd.
            start = position + len(before)
            if stop := group_end(text, start):
                pieces.append(f"{before}{{{{{' '.join(text[start:stop].strip('{}').split())}}}}}")
                length, position = length + len(pieces[-1]), stop
                continue
        piece = even_spacing("\n".join([before, *json_reasoning(value)])) + "\n"
        pieces.append(piece)
        length += len(piece)
        if found := json_finding(value, length):
            fields.append(found)
        position, cut = document.stop, not document.closed
    flat = "".join([*pieces, text[position:].lstrip("} ") if pieces else text])
    return Body(flat, sentences(flat), fields, bool(pieces), cut)


def _is_marked_answer(text: str, document: Document) -> bool:
    marked = _ANSWER_BRACES.search(text, max(0, document.start - 7), min(document.stop, document.start + 150))
    return bool(marked) and not json_finding(document.value, 0) and not has_reasoning(document.value)


def raw_findings(body: Body) -> list[Finding]:
    """Every commitment. Those from JSON and markers still have their quotes and explanations."""
    length = len(body.text)
    # A field of the JSON outranks whatever the JSON's own reasoning says on the way there.
    start = body.fields[-1].position if body.fields else 0
    found = [*enclosed(body.text), *labelled(body.parts, length), *stated(body.parts, length)]
    if not any(field.answer for field in body.fields):
        start = 0
    return [*(finding for finding in found if finding.position >= start), *body.fields]


def as_phrase(finding: Finding, prompt: str, question: str) -> Finding | None:
    """`finding` with the answer alone, or None where the marker turns out to hold no answer."""
    raw = finding.answer
    if raw is None or (finding.unfinished and not raw.strip()):
        return finding
    in_brackets = finding.rule in ("braces", "boxed") and raw.islower()
    if is_placeholder(f"<{raw}>" if in_brackets else raw, prompt):
        return replace(finding, answer=None, rule="placeholder", rank=Rank.HINTED)
    if finding.rule not in ("json", "label", "tag", "boxed", "braces"):
        return finding
    if gives_up(tidy(raw)) or refuses(raw[:MAX_ANSWER_CHARS]):
        return replace(finding, answer=None, rule="gave_up")
    if is_closed(question) and is_enumeration(raw):
        return replace(finding, answer=tidy(raw))
    if lists_guesses(raw) and finding.rule != "braces":
        return replace(finding, answer=None, rule="hedge")
    if finding.rule in ("boxed", "braces"):
        return replace(finding, answer=total_of(raw) or _GLOSS.sub("", tidy(raw)))
    return _unwrapped(finding, even_spacing(raw[: 5 * MAX_ANSWER_CHARS]), question)


def _unwrapped(finding: Finding, value: str, question: str) -> Finding | None:
    """Models often put a whole sentence where the answer belongs."""
    value = _INTRODUCTION.sub("", value)
    if len(value.split()) > 2 and not leading_phrase(value):
        parts = sentences(value)
        inner = last_commitment([*enclosed(value), *stated(parts, -1)], value)
        wordy = len(value.split()) > 7 or is_description(value)
        if inner and inner.answer != "" and (wordy or inner.rank >= Rank.NAMED):
            return replace(
                finding, answer=inner.answer and tidy(inner.answer), rule=finding.rule if inner.answer else "hedge"
            )
        if is_closed(question) and parts and (short := short_answer(parts[0].text, question)):
            return replace(finding, answer=short)
    answer = answer_part(value)
    if len(answer.split()) > MAX_ANSWER_WORDS or len(answer) > MAX_ANSWER_CHARS or not answer:
        return None
    return replace(finding, answer=answer, rank=Rank.HINTED if is_description(answer) else finding.rank)
