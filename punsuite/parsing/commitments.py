"""Gather what a reply commits to, from its JSON, markers, prose and layout."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from punsuite.languages import ENGLISH, Language
from punsuite.parsing.candidate import Candidate, Rank, last_commitment
from punsuite.parsing.cleaning import even_spacing
from punsuite.parsing.conclusions import PHRASE, PUZZLE
from punsuite.parsing.declining import gives_up, refuses
from punsuite.parsing.limits import MAX_ANSWER_CHARS, MAX_ANSWER_WORDS
from punsuite.parsing.markers import enclosed, group_end, labelled
from punsuite.parsing.other_languages import committed, languages_of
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
from punsuite.parsing.standalone import is_description
from punsuite.parsing.structured import has_reasoning, json_candidate, json_reasoning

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
    fields: list[Candidate]
    has_json: bool
    json_cut: bool
    languages: tuple[Language, ...] = ()


def body_of(text: str, language: str = ENGLISH) -> Body:
    pieces: list[str] = []
    fields: list[Candidate] = []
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
        if _ANNOUNCED.search(before[-40:]) and not json_candidate(value, 0) and not has_reasoning(value):
            # "The answer is {...}" commits to all that is in the braces, however odd.
            start = position + len(before)
            if stop := group_end(text, start):
                pieces.append(f"{before}{{{{{' '.join(text[start:stop].strip('{}').split())}}}}}")
                length, position = length + len(pieces[-1]), stop
                continue
        piece = even_spacing("\n".join([before, *json_reasoning(value)])) + "\n"
        pieces.append(piece)
        length += len(piece)
        if found := json_candidate(value, length):
            fields.append(found)
        position, cut = document.stop, not document.closed
    flat = "".join([*pieces, text[position:].lstrip("} ") if pieces else text])
    return Body(flat, sentences(flat), fields, bool(pieces), cut, languages_of(flat, language))


def _is_marked_answer(text: str, document: Document) -> bool:
    marked = _ANSWER_BRACES.search(text, max(0, document.start - 7), min(document.stop, document.start + 150))
    return bool(marked) and not json_candidate(document.value, 0) and not has_reasoning(document.value)


def raw_candidates(body: Body) -> list[Candidate]:
    """Every commitment. Those from JSON and markers still have their quotes and explanations."""
    length = len(body.text)
    # A field of the JSON outranks whatever the JSON's own reasoning says on the way there.
    start = body.fields[-1].position if body.fields else 0
    found = [*enclosed(body.text), *labelled(body.parts, length), *stated(body.parts, length)]
    found += committed(body.parts, length, body.languages)
    if not any(field.answer for field in body.fields):
        start = 0
    return [*(candidate for candidate in found if candidate.position >= start), *body.fields]


def as_phrase(candidate: Candidate, prompt: str, question: str) -> Candidate | None:
    """`candidate` with the answer alone, or None where the marker turns out to hold no answer."""
    raw = candidate.answer
    if raw is None or (candidate.unfinished and not raw.strip()):
        return candidate
    in_brackets = candidate.rule in ("braces", "boxed") and raw.islower()
    if is_placeholder(f"<{raw}>" if in_brackets else raw, prompt):
        return replace(candidate, answer=None, rule="placeholder", rank=Rank.HINTED)
    if candidate.rule not in ("json", "label", "tag", "boxed", "braces"):
        return candidate
    if gives_up(tidy(raw)) or refuses(raw[:MAX_ANSWER_CHARS]):
        return replace(candidate, answer=None, rule="gave_up")
    if is_closed(question) and is_enumeration(raw):
        return replace(candidate, answer=tidy(raw))
    if lists_guesses(raw) and candidate.rule != "braces":
        return replace(candidate, answer=None, rule="hedge")
    if candidate.rule in ("boxed", "braces"):
        return replace(candidate, answer=total_of(raw) or _GLOSS.sub("", tidy(raw)))
    return _unwrapped(candidate, even_spacing(raw[: 5 * MAX_ANSWER_CHARS]), question)


def _unwrapped(candidate: Candidate, value: str, question: str) -> Candidate | None:
    """Models often put a whole sentence where the answer belongs."""
    value = _INTRODUCTION.sub("", value)
    if len(value.split()) > 2 and not leading_phrase(value):
        parts = sentences(value)
        inner = last_commitment([*enclosed(value), *stated(parts, -1)], value)
        wordy = len(value.split()) > 7 or is_description(value)
        if inner and inner.answer != "" and (wordy or inner.rank >= Rank.NAMED):
            return replace(
                candidate, answer=inner.answer and tidy(inner.answer), rule=candidate.rule if inner.answer else "hedge"
            )
        if is_closed(question) and parts and (short := short_answer(parts[0].text, question)):
            return replace(candidate, answer=short)
    answer = answer_part(value)
    if len(answer.split()) > MAX_ANSWER_WORDS or len(answer) > MAX_ANSWER_CHARS or not answer:
        return None
    return replace(candidate, answer=answer, rank=Rank.HINTED if is_description(answer) else candidate.rank)


raw_findings = raw_candidates  # the released name
