"""The answer and the reasoning in a reply's JSON, whatever the model called the fields."""

from __future__ import annotations

import re
from collections.abc import Iterator

from punsuite.languages import any_of
from punsuite.parsing.candidate import Candidate, Rank
from punsuite.parsing.limits import MAX_DEPTH
from punsuite.parsing.sloppy_json import Cut, documents, unstringified

# Best first, in lower case and without separators.
_ANSWER_KEYS = (
    *("finalanswer", "answer", "answers", "correctanswer", "predictedanswer", "bestanswer", "finalphrase"),
    *("solution", "prediction", "phrase", "punchline", "pun", "idiom", "bestguess", "guess", "final"),
    *("choice", "option"),
)
_TRANSLATED_ANSWER_KEY = re.compile(any_of("labels"))
_WRAPPER_KEYS = ("result", "output", "response")
_VALUE_KEYS = ("value", "text", "letter", *_ANSWER_KEYS)
_STEP_LIST = re.compile(r"step|hop|reasoning|chain|clue|part|element|alternative|candidate|option|example")
_STEP_MARKS = frozenset(("step", "stepnumber", "hop", "hopid", "hoptype", "type"))
_FINAL_STEPS = ("multihop", "final", "finalanswer", "answer", "conclusion")
_NOT_REASONING = re.compile(
    r"(?:step|hop)?(?:type|id|number|index|no|kind)|dependson|confidence|score|category|skills?|question|prompt"
    r"|role|name|label|title|language|difficulty|alternatives?|candidates|options|aliases|thinking|status"
)


def json_candidate(value: object, position: int, depth: int = MAX_DEPTH) -> Candidate | None:
    """The answer field of `value`. The answers of single steps do not count, unless the step is the final one."""
    if not depth:
        return None
    if isinstance(value, str):
        inner = list(documents(unstringified(value))) if value.lstrip().startswith(("{", '"{', "```")) else []
        return json_candidate(inner[-1].value, position, min(depth - 1, 4)) if inner else None
    if isinstance(value, list):
        return _in_list(value, position, depth)
    if not isinstance(value, dict):
        return None
    fields = _fields(value)
    if _is_step(fields) and not _is_final(fields) and "finalanswer" not in fields:
        return None
    for key in _ANSWER_KEYS:
        if key in fields:
            return _answer(fields[key], position, depth - 1)
    for key, part in reversed(fields.items()):
        if isinstance(part, list) and _STEP_LIST.search(key):
            part = part[-1:] if _ends_with_answer(part) else []
        elif re.fullmatch(r"(?:step|hop)\d+|recognition|spatial|linguistic", key):
            continue
        if found := json_candidate(part, position, depth - 1):
            return found
    wrapped = (fields[key] for key in _WRAPPER_KEYS if isinstance(fields.get(key), str))
    return next((_answer(part, position, depth - 1) for part in wrapped), None)


def json_reasoning(value: object, depth: int = MAX_DEPTH, *, in_step: bool = False) -> Iterator[str]:
    """The texts of `value` that are reasoning, in order."""
    if not depth:
        return
    if isinstance(value, str):
        inner = list(documents(value)) if value.startswith(("{", "[", "```")) else []
        if not inner:
            yield value
        for document in inner:
            yield from json_reasoning(document.value, min(depth - 1, 4), in_step=in_step)
    elif isinstance(value, list):
        for part in value:
            yield from json_reasoning(part, depth - 1, in_step=in_step)
    elif isinstance(value, dict):
        yield from _object_reasoning(_fields(value), depth, in_step)


def _object_reasoning(fields: dict[str, object], depth: int, in_step: bool) -> Iterator[str]:
    answer_key = next((key for key in _ANSWER_KEYS if key in fields), None)
    said = False
    for key, part in fields.items():
        is_answer = key == answer_key or key in ("answer", "finalanswer", "value")
        if _NOT_REASONING.fullmatch(key) or (is_answer and not has_reasoning(part)):
            continue
        if key in ("step", "hop") and isinstance(part, str) and len(part.split()) < 3 and len(fields) > 1:
            continue
        for text in json_reasoning(part, depth - 1, in_step=in_step or bool(_STEP_LIST.search(key))):
            said = True
            yield text
    # A step that is only a question and its answer says what its answer says.
    if not said and (in_step or _is_step(fields)) and isinstance(answer := fields.get(answer_key or "value"), str):
        yield answer


def has_reasoning(answer: object) -> bool:
    return isinstance(answer, dict) and any(re.search("reason|step|expla|hop", key) for key in _fields(answer))


def _fields(value: dict[str, object]) -> dict[str, object]:
    return {_key(key): part for key, part in value.items()}


def _key(key: str) -> str:
    return "answer" if _TRANSLATED_ANSWER_KEY.fullmatch(key.replace("_", " ")) else re.sub(r"[\W_]", "", key.lower())


def _kind(fields: dict[str, object]) -> str:
    kind = fields.get("hoptype") or fields.get("type")
    return re.sub(r"[\W_]", "", kind.lower()) if isinstance(kind, str) else ""


def _is_step(fields: dict[str, object]) -> bool:
    numbered = any(key in fields for key in _STEP_MARKS - {"type"})
    return numbered or _kind(fields) in ("recognition", "spatial", "linguistic")


def _is_final(fields: dict[str, object]) -> bool:
    return _kind(fields) in _FINAL_STEPS


def _ends_with_answer(steps: list[object]) -> bool:
    """Whether the last step is the final one, or is nothing but the answer that no other step has."""
    fields = [_fields(step) if isinstance(step, dict) else {} for step in steps]
    if not fields:
        return False
    alone = len(fields) > 1 and list(fields[-1]) == ["answer"] and not any("answer" in one for one in fields[:-1])
    return alone or "finalanswer" in fields[-1] or _is_final(fields[-1])


def _in_list(values: list[object], position: int, depth: int) -> Candidate | None:
    found = [one for value in values if (one := json_candidate(value, position, depth - 1))]
    if len({str(one.answer).lower() for one in found}) > 1:
        return Candidate(None, "hedge", Rank.MARKED, position)
    return found[-1] if found else None


def _answer(value: object, position: int, depth: int) -> Candidate:
    if isinstance(value, list) and depth:
        answers = [_answer(part, position, depth - 1) for part in value]
        if len({str(one.answer).lower() for one in answers}) == 1:
            return answers[0]
        return Candidate(None, "hedge" if answers else "json_empty", Rank.MARKED, position)
    if isinstance(value, dict) and depth:
        fields = _fields(value)
        return _answer(next((fields[key] for key in _VALUE_KEYS if key in fields), None), position, depth - 1)
    if isinstance(value, bool):
        return Candidate(str(value).lower(), "json", Rank.MARKED, position)
    if isinstance(value, (str, int, float)):
        inner = json_candidate(value, position, depth)
        return inner or Candidate(str(value), "json", Rank.MARKED, position, unfinished=isinstance(value, Cut))
    return Candidate(None, "json_empty", Rank.MARKED, position)


json_finding = json_candidate  # the released name
