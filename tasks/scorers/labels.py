"""Category recognition: the labels that a reply names, against the puzzle's."""

from __future__ import annotations

import re
from collections.abc import Mapping

from punsuite.normalise import answer_spans, words
from punsuite.parsing import extract_json
from punsuite.parsing.cleaning import what_was_said
from punsuite.reply import ParsedReply
from punsuite.tasks.scorers import Attempt, Score, Scorer

_LONGEST_CODE = 4
_LIST_MARK = re.compile(r"(?:[-*•+]|\d{1,2}[.)]) ")
_REJECTED = re.compile(r"[:(–—-][ *]{0,4}(?:no\W{0,3}$|no[,.]|not\b|n/a\b)|\bnot (?:needed|required)", re.IGNORECASE)


def named_labels(answer: str, offered: Mapping[str, str]) -> set[str]:
    """A label counts by its name or description, but not inside a longer one: "solid geometry" is not "geometry".

    Short codes such as AN are words too, so they need capitals or to stand alone.
    """
    parts = {part.strip(" .").casefold() for part in re.split(r"[,;/\n]", answer)}
    codes = {label for label in offered if label.isupper() and len(label) <= _LONGEST_CODE}
    tokens = words(answer)
    spans = {
        (span, label)
        for label, description in offered.items()
        for form in ([description] if label in codes else [label, description])
        for span in answer_spans(tokens, form)
    }
    places = {span for span, _ in spans}
    return {
        *(label for label in offered if label.casefold() in parts),
        *(code for code in codes if re.search(rf"\b{re.escape(code)}\b", answer)),
        *(label for span, label in spans if not _is_inside_another(span, places)),
    }


def _is_inside_another(span: tuple[int, int], places: set[tuple[int, int]]) -> bool:
    return any(other != span and other[0] <= span[0] and span[1] <= other[1] for other in places)


def _entries(text: str) -> list[str]:
    """The members of a JSON list, or else the lines."""
    value = extract_json(text)
    if isinstance(value, dict):
        value = next((each for each in value.values() if isinstance(each, list)), None)
    return [str(each) for each in value] if isinstance(value, list) else text.splitlines()


def _labels_opening(entry: str, offered: Mapping[str, str]) -> set[str]:
    """The labels that an entry starts with. A gloss may follow them, but no refusal."""
    head = re.split(r":|\(| [-–—] ", _LIST_MARK.sub("", entry[:300], 1))[0].replace("*", "").replace("`", "")
    named = named_labels(head, offered)
    known = {"and", *(word for label in named for word in words(f"{label} {offered[label]}"))}
    return named if known.issuperset(words(head)) and not _REJECTED.search(entry) else set()


def _listed_labels(attempt: Attempt, named: set[str]) -> set[str]:
    """Where several labels are asked for, a list is the answer. The parser takes it for a list of guesses."""
    fields, sample = attempt.item.fields, attempt.sample
    if not fields["several"] or sample.status not in ("ok", "no_answer") or sample.rule == "too_long":
        return set()
    said = what_was_said(sample.response or "", sample.prompt or "").text
    entries = [_labels_opening(entry, fields["labels"]) for entry in _entries(said)]
    listed = set[str]().union(*entries)
    copies_the_menu = len(listed) == len(fields["labels"]) > 3
    return listed if listed > named and (not named or entries[-1]) and not copies_the_menu else set()


class LabelScorer(Scorer):
    fields = ("labels", "several", "right_labels")
    gives = ("accuracy",)

    def needs_no_follow_up(self, attempt: Attempt) -> bool:
        return bool(_listed_labels(attempt, set()))

    def grade(self, attempt: Attempt) -> Score:
        fields = attempt.item.fields
        named, right = named_labels(attempt.parsed.answer or "", fields["labels"]), set(fields["right_labels"])
        listed = _listed_labels(attempt, named)
        named = listed or named
        return Score(
            {"accuracy": float(named == right), "label_f1": 2 * len(named & right) / (len(named) + len(right))},
            details={"labels": sorted(named)},
            reading=ParsedReply(", ".join(sorted(listed)), "ok", "list") if listed else None,
        )
