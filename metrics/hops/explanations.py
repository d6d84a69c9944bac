"""A parsed reply as a grader takes it: an explanation, with the types that it gave its own steps, or a probe."""

from __future__ import annotations

import re
from collections.abc import Iterator

from punsuite.metrics.hops.findings import Explanation, Probe
from punsuite.normalise import same_answer, words
from punsuite.parsing import extract_json, parse_reply, split_steps
from punsuite.parsing.cleaning import even_spacing, what_was_said
from punsuite.records import Hop, Puzzle
from punsuite.reply import ParsedReply

_TYPE_KEYS = ("type", "hop type", "step type", "category", "kind")
_SPELLINGS = {
    "recogni": "recognition",
    "spatial": "spatial",
    "linguistic": "linguistic",
    "multi": "multihop",
    "combin": "multihop",
}
_HEADING = re.compile(r"\W{0,3}(recognition|spatial|linguistic|multi-?hop)(?: (?:hop|step))? ?[:)\]]", re.IGNORECASE)
_DEEPEST = 6
_MARKUP = 80


def _hop_type(label: str) -> str:
    """A label that is none of the hop types is kept, so that it matches no hop."""
    return next((kind for start, kind in _SPELLINGS.items() if start in label.lower()), label)


def _typed_texts(value: object, depth: int = 0) -> Iterator[tuple[str, str]]:
    """The texts within each JSON object that declares a type, with that type."""
    if depth > _DEEPEST:
        return
    if isinstance(value, dict):
        label = next((item for key, item in value.items() if " ".join(words(str(key))) in _TYPE_KEYS), None)
        if isinstance(label, str) and label.strip():
            yield from ((item, _hop_type(label)) for item in value.values() if isinstance(item, str) and item != label)
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _typed_texts(item, depth + 1)


def _labels(response: str, steps: tuple[str, ...]) -> tuple[str | None, ...]:
    typed = (
        [("".join(words(text)), kind) for text, kind in _typed_texts(extract_json(response))] if "{" in response else []
    )
    labels: list[str | None] = []
    start = 0
    for step in steps:
        heading, key = _HEADING.match(step), "".join(words(step))
        # Steps keep the order of the objects that they came from, and one object may hold several.
        source = next((at for at in range(start, min(len(typed), start + 8)) if key and key in typed[at][0]), None)
        start = start if source is None else source
        labels.append(typed[source][1] if source is not None else _hop_type(heading[1]) if heading else None)
    return tuple(labels)


def _steps(puzzle: Puzzle, response: str, parsed: ParsedReply) -> tuple[str, ...]:
    """A short reply's one sentence, or its first, may have been taken for its answer though it states a hop."""
    answer = parsed.answer
    if not answer or any(same_answer(answer, form) for form in (*puzzle.accepted, *parsed.steps)):
        return parsed.steps
    if not parsed.steps and same_answer(response, answer):
        return split_steps(response)
    opening = split_steps(response[: len(answer) + _MARKUP])[:1]
    was_taken = bool(opening) and len(answer.split()) > 3 and same_answer(opening[0], answer)
    return opening + parsed.steps if was_taken else parsed.steps


def read_explanation(puzzle: Puzzle, response: str, parsed: ParsedReply | None = None) -> Explanation:
    """`parsed` saves parsing the response again."""
    parsed = parsed or parse_reply(response)
    steps = _steps(puzzle, response, parsed)
    return Explanation(puzzle, steps, parsed.answer, _labels(response, steps))


def read_probe(puzzle: Puzzle, hop: Hop, response: str, parsed: ParsedReply | None = None, prompt: str = "") -> Probe:
    parsed = parsed or parse_reply(response)
    text = what_was_said(response, even_spacing(prompt)).text
    return Probe(puzzle, hop, hop.accepted, text, parsed.answer, parsed.steps[0] if len(parsed.steps) == 1 else "")
