"""Which option each letter stood for when a reply was given. Saved files sometimes list them wrongly."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

from punsuite.errors import InputError
from punsuite.normalise import words
from punsuite.record_format import options_from_value
from punsuite.results import Sample
from punsuite.tasks.prompts import LETTERS

# Only `(A)` is unmistakable inside a line.
_LABELS = (r"\({}\) ", r"(?<!\S){}\) ", r"(?m:^) ?{}[.:] ", r"(?<!\S){}[.:] ")
_END_OF_OPTIONS = re.compile(r"\n|<\||</s>|\[/INST\]| (?:Answer|ASSISTANT|Assistant):")
_QUOTED = re.compile(r"(?<![^\s*(])([A-Z])\)(?=([^\n]{1,200}))")
_LONGEST_TEXT = 20_000


def options_in_prompt(prompt: str, expected: Sequence[str] = ()) -> tuple[str, ...]:
    """The last lettered list in `prompt`, if it has one. `expected` helps to tell where the last option ends."""
    prompt = prompt[-_LONGEST_TEXT:]
    for label in _LABELS:
        for start in reversed([found.end() for found in re.finditer(label.format("A"), prompt)][-3:]):
            if len(options := _listed(prompt[start:], label)) > 1:
                left = [text for text in expected if text not in options[:-1]]
                runs_on = len(left) == 1 and options[-1].startswith(left[0])
                return (*options[:-1], left[0] if runs_on else options[-1])
    return ()


def _listed(text: str, label: str) -> list[str]:
    options = []
    for letter in LETTERS[1:]:
        following = re.search(label.format(letter), text)
        if following is None or "\n" in text[: following.start()].strip():
            break
        options.append(text[: following.start()].strip().rstrip(",;"))
        text = text[following.end() :]
    return [*options, _END_OF_OPTIONS.split(text)[0].strip()]


def options_of(sample: Sample) -> tuple[str, ...]:
    """The options in the order that the model saw, or none if the item is no choice."""
    if sample.gold not in tuple(LETTERS):
        return ()
    if isinstance(recorded := sample.details.get("options"), list):
        return tuple(map(str, recorded))
    saved = sample.details.get("saved")
    if isinstance(saved, dict) and isinstance(listed := saved.get("options", saved.get("choices")), dict | list):
        with suppress(InputError):
            return options_from_value(listed)
    return options_in_prompt(sample.prompt or "")


def gold_phrase(sample: Sample) -> str | None:
    """The right answer, which unlike its letter does not depend on the options' order."""
    return dict(zip(LETTERS, options_of(sample), strict=False)).get(sample.gold or "", sample.gold)


def spelled_out(letter: str | None, options: Sequence[str]) -> str | None:
    """`(B) about to` for `B`. Anything but an option's letter stays as it is."""
    lettered = dict(zip(LETTERS, options, strict=False))
    return f"({letter}) {lettered[letter]}" if letter in lettered else letter


def misquoted(reply: str, options: Sequence[str]) -> str | None:
    """A sentence about the first place where `reply` puts one option's text after another's letter."""
    lettered = {letter: words(option) for letter, option in zip(LETTERS, options, strict=False)}
    for letter, rest in _QUOTED.findall(reply[:_LONGEST_TEXT]):
        said = words(rest)
        fitting = [other for other, option in lettered.items() if option and said[: len(option)] == option]
        quoted = max(fitting, key=lambda other: (len(lettered[other]), other == letter), default=letter)
        if letter in lettered and quoted != letter:
            text, listed = (options[LETTERS.index(each)] for each in (quoted, letter))
            return f"the reply has ({letter}) {text}, but option {letter} is '{listed}'"
    return None
