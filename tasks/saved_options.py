"""Saved replies to a choice are scored against the options as the model saw them."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace

from punsuite.errors import InputError
from punsuite.files.puzzle_columns import GOLD_COLUMNS
from punsuite.files.replies import SavedReply
from punsuite.files.rows import FileRecord, listed
from punsuite.normalise import same_answer
from punsuite.record_format import options_from_value
from punsuite.records import Answer
from punsuite.reply import Reply
from punsuite.results import Sample
from punsuite.tasks.item import Item
from punsuite.tasks.items import right_letters
from punsuite.tasks.prompts import LETTERS
from punsuite.tasks.shown_options import misquoted, options_in_prompt, options_of

log = logging.getLogger(__name__)


def as_shown(items: Sequence[Item], matched: Mapping[str, SavedReply], replies: dict[str, Reply]) -> list[Item]:
    """The letters of a reply refer to the options in its record's prompt, else to those that the record lists.

    If they are another question's, the item cannot be scored, and its entry in `replies` gets an error.
    """
    shown, unfit, overruled, doubts = list(items), [], [], []
    for place, item in enumerate(items):
        if not item.options or item.id not in replies or item.id not in matched:
            continue
        found = matched[item.id]
        record = FileRecord(dict(found.fields), found.place)
        saved = _listed_options(record)
        prompted = options_in_prompt(record.text("prompt", "question"), saved or item.options)
        if saved and prompted and saved != prompted:
            overruled.append(found.place)
        fitted = _with_options(item, prompted or saved, record, is_listed=not prompted or prompted == saved)
        if fitted is None:
            unfit.append(item.id)
            replies[item.id] = replace(replies[item.id], error="the saved options do not have this puzzle's answer")
            continue
        shown[place] = fitted
        if doubt := misquoted(replies[item.id].text or "", fitted.options):
            doubts.append(f"{found.place}: {doubt}")
    _warn("records list other options than their prompt does, or in another order; the prompt's are used", overruled, 1)
    _warn("unscored, since their saved options do not have the answer", unfit)
    _warn(
        "replies quote an option under another letter than it has here. If these are many, the options are not in "
        "the order that the model saw and the score is wrong: save each record's `prompt` or `options`",
        doubts,
    )
    return shown


def record_options(samples: Sequence[Sample], shown: Sequence[Item]) -> None:
    """Keep the options with each sample whose prompt does not tell them."""
    for sample, item in zip(samples, shown, strict=True):
        if item.options and options_of(sample) != item.options:
            sample.details["options"] = list(item.options)


def _warn(what: str, found: list[str], most: int = 3) -> None:
    if found:
        log.warning("%s (%d):%s", what, len(found), listed(found, most))


def _listed_options(record: FileRecord) -> tuple[str, ...] | None:
    """None if the record has no list, and empty if its list cannot be read."""
    value = record.get("options", "choices")
    try:
        return options_from_value(value) if isinstance(value, dict | list) else None
    except InputError:
        return ()


def _with_options(item: Item, options: tuple[str, ...] | None, record: FileRecord, *, is_listed: bool) -> Item | None:
    """None if the record is of another question. Its stated letter counts only for the options that it lists."""
    if options is None:
        return item
    right = [item.options[LETTERS.index(letter)] for letter in item.accepted]
    try:
        letters = right_letters(replace(item.puzzle, options=options, answers=tuple(map(Answer, right))))
    except InputError:
        return None
    stated = record.text("correct", *GOLD_COLUMNS)
    if is_listed and stated in tuple(LETTERS[: len(options)]) and stated not in letters:
        return None
    # Such as {"C": "afterglows"}.
    lettered = [value for value in map(record.get, ("answer", "correct")) if isinstance(value, dict)]
    phrases = [str(text) for value in lettered for letter, text in value.items() if letter in tuple(LETTERS)]
    if not all(any(same_answer(phrase, form) for form in right) for phrase in phrases):
        return None
    return replace(item, options=options, accepted=letters)
