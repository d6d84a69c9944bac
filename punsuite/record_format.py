"""The stored form of puzzles, `puzzles.jsonl`, which docs/data-formats.md describes."""

from __future__ import annotations

import os
import re
import string
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from punsuite.errors import InputError
from punsuite.files.rows import FileRecord, as_text, column_key, listed
from punsuite.normalise import same_answer
from punsuite.records import HOP_TYPES, SKILLS, Answer, Hop, Puzzle, accepted, pun_flag, split_id
from punsuite.storage import write_jsonl

FORMAT_VERSION = 1

PUZZLE_FIELDS = (
    "format_version",
    "subject_id",
    "image",
    "prompt",
    "answers",
    "test_queries",
    "multihop_reasoning",
    "skills",
    "caption",
    "options",
    "difficulty",
)
URL = re.compile(r"[a-z][a-z0-9]+://|data:", re.IGNORECASE)
_HOP_FIELDS = ("hop_id", "hop_type", "question", "answers", "singlehop_reasoning", "depends_on")
# Terminal colours and zero-width spaces: nobody sees them in an answer, and no reply would match it.
_PASTED = re.compile("\x1b\\[[0-9;]*m|[\0\u200b\ufeff]")
_SKILL_CODES = {
    column_key(spelling): code
    for number, (code, name) in enumerate(SKILLS.items())
    for spelling in (code, name, str(number), f"{name} {code}", name.removesuffix(" reasoning"), f"{name}s")
}


def puzzles_from_records(
    records: Iterable[Mapping[str, Any] | FileRecord], base: Path, origin: str
) -> tuple[Puzzle, ...]:
    """Check and convert stored records. Images are relative to `base`; messages name `origin`, or a row's place."""
    puzzles, problems = check_records(records, base, origin)
    if problems:
        raise InputError(
            problems[0] if len(problems) == 1 else f"{origin} has {len(problems)} faults:{listed(problems)}"
        )
    return puzzles


def check_records(
    records: Iterable[Mapping[str, Any] | FileRecord], base: Path, origin: str, *, unlabelled: bool = False
) -> tuple[tuple[Puzzle, ...], list[str]]:
    """The valid puzzles, and a message for each record that is not one. With `unlabelled`, none needs an answer."""
    rows = [
        record if isinstance(record, FileRecord) else FileRecord(dict(record), f"{origin}, record {number}")
        for number, record in enumerate(records, 1)
    ]
    # The first record that has an answer, so that a file whose lines were sorted or shuffled means the same.
    labelled = [*(row for row in rows if _has_answers(row)), *(row for row in rows if needs_no_answer(row.values))]
    labelled += rows if unlabelled else []
    firsts = {split_id(row.text("subject_id"))[0]: row.values for row in reversed(labelled)}
    places: dict[str, str] = {}
    puzzles, problems = [], []
    for row in rows:
        _check_version(row)
        name = row.text("subject_id")
        given = {key: value for key, value in row.values.items() if value is not None or key not in PUZZLE_FIELDS}
        try:
            if name in places:
                raise InputError(f"duplicate id, first used at {places[name]}; give each record its own")
            puzzles.append(_puzzle({**firsts.get(split_id(name)[0], {}), **given}, base, unlabelled))
        except InputError as error:
            problems.append(f"{row.place}{f' ({name})' if name else ''}: {error}")
        if name:
            places.setdefault(name, row.place)
    return tuple(puzzles), problems


def _has_answers(row: FileRecord) -> bool:
    return row.values.get("answers") not in (None, "", [])


def needs_no_answer(record: Mapping[str, Any]) -> bool:
    """Whether the record has an explanation, or says that its picture holds no pun."""
    explained = any(as_text(text) for text in _many(record.get("multihop_reasoning")))
    return explained or pun_flag(record.get("is_pun")) is False


def write_puzzles(path: Path, puzzles: Iterable[Puzzle]) -> None:
    """Store puzzles with image paths relative to `path`."""
    write_jsonl(Path(path), complete_records(puzzles, Path(path).absolute().parent))


def complete_records(puzzles: Iterable[Puzzle], base: Path) -> list[dict[str, Any]]:
    """The records for a file in the folder `base`. None inherits, so any line can be used alone."""
    firsts: dict[str, dict[str, Any]] = {}
    records = []
    for puzzle in puzzles:
        record = puzzle_record(puzzle, base)
        first = firsts.setdefault(puzzle.subject, record)
        # An empty value keeps a variant from inheriting what it does not have.
        blanks = {key: type(first[key])() for key in PUZZLE_FIELDS if key in first and key not in record}
        records.append({**record, **blanks})
    return records


def puzzle_record(puzzle: Puzzle, base: Path) -> dict[str, Any]:
    """The stored form of one puzzle, for a file in the folder `base`."""
    record = {
        "format_version": FORMAT_VERSION,
        "subject_id": puzzle.id,
        "image": _relative(puzzle.image, base) if puzzle.image else None,
        "prompt": puzzle.prompt,
        "answers": _answer_records(puzzle.answers),
        "test_queries": [_hop_record(hop) for hop in puzzle.hops],
        "multihop_reasoning": puzzle.references[0] if len(puzzle.references) == 1 else list(puzzle.references),
        "skills": list(puzzle.skills),
        "caption": puzzle.caption,
        "options": list(puzzle.options),
        "difficulty": puzzle.difficulty,
    }
    return {**{key: value for key, value in record.items() if value}, **_others(puzzle.extra, PUZZLE_FIELDS)}


def _relative(image: Path, base: Path) -> str:
    # The system follows links before it applies "..", so only real folders give a path that leads back.
    inside = image.is_relative_to(base)
    try:
        start, target = (base, image) if inside else (base.resolve(), image.parent.resolve() / image.name)
        return Path(os.path.relpath(target, start)).as_posix()
    except ValueError:  # On another Windows drive.
        return image.as_posix()


def _answer_records(answers: Iterable[Answer]) -> list[dict[str, Any]]:
    return [{"value": answer.value, "aliases": list(answer.aliases)} for answer in answers]


def _hop_record(hop: Hop) -> dict[str, Any]:
    return {
        "hop_id": hop.hop_id,
        "hop_type": hop.hop_type,
        "question": hop.question,
        "answers": _answer_records(hop.answers),
        "singlehop_reasoning": hop.reasoning,
        **({} if hop.depends_on is None else {"depends_on": list(hop.depends_on)}),
        **_others(hop.extra, _HOP_FIELDS),
    }


def _others(record: Mapping[str, Any], fields: tuple[str, ...]) -> dict[str, Any]:
    return {key: value for key, value in record.items() if key not in fields}


def _check_version(row: FileRecord) -> None:
    version = as_text(row.values.get("format_version"))
    if version not in ("", str(FORMAT_VERSION)):
        raise InputError(
            f"{row.place}: format version {version} is not one that this release reads ({FORMAT_VERSION}); "
            "upgrade punsuite"
        )


def _puzzle(record: Mapping[str, Any], base: Path, unlabelled: bool) -> Puzzle:
    name = _text(record.get("subject_id"), "subject_id")
    if not name:
        raise InputError("there is no `subject_id`; give the record an id, such as m00001")
    answers = _answers(record.get("answers"))
    options = options_from_value(record.get("options"))
    if not answers and options and not unlabelled:
        raise InputError("there are options, but there is no answer; fill it in, or remove the record")
    if not answers and not needs_no_answer(record) and not unlabelled:
        raise InputError("there is no answer; fill it in, give an explanation, or set `is_pun` to false")
    image = record.get("image")
    url = image.strip() if isinstance(image, str) and URL.match(image.strip()) else None
    return Puzzle(
        id=name,
        answers=_spelled_out(answers, options) if answers and options else answers,
        image=None if url else _image(image, base),
        prompt=_text(record.get("prompt"), "prompt") or None,
        hops=hops_from_records(record.get("test_queries")),
        references=_texts(record.get("multihop_reasoning"), "multihop_reasoning"),
        skills=skills_from_value(record.get("skills")),
        caption=_text(record.get("caption"), "caption") or None,
        options=options,
        difficulty=_text(record.get("difficulty"), "difficulty") or None,
        extra=_others(record, PUZZLE_FIELDS) | ({"image_url": url} if url else {}),
    )


def _spelled_out(answers: tuple[Answer, ...], options: tuple[str, ...]) -> tuple[Answer, ...]:
    """An answer given as an option's letter stands for that option, also in the styles that show no options."""
    first = answers[0]
    option = dict(zip(string.ascii_uppercase, options, strict=False)).get(first.value.upper())
    if option is None or any(same_answer(each, form) for each in options for form in accepted(answers)):
        return answers
    return (Answer(option, (first.value, *first.aliases)), *answers[1:])


def _text(value: Any, name: str) -> str:
    if isinstance(value, (dict, list, tuple)):
        raise InputError(f"`{name}` must be text, not a list or an object")
    return as_text(value)


def _many(value: Any) -> list[Any]:
    return list(value) if isinstance(value, (list, tuple)) else [] if value in (None, "") else [value]


def _texts(value: Any, name: str) -> tuple[str, ...]:
    return tuple(text for item in _many(value) if (text := _text(item, name)))


def _image(value: Any, base: Path) -> Path | None:
    text = str(value) if isinstance(value, Path) else _text(value, "image").replace("\\", "/")
    if "\0" in text:
        raise InputError("the image path has a NUL character in it")
    if not text:
        return None
    path = base.absolute() / os.path.expanduser(text)
    return path.parent.resolve() / path.name if ".." in path.parts else path


def _answers(value: Any) -> tuple[Answer, ...]:
    answers = []
    for item in _many(value):
        fields = FileRecord(item if isinstance(item, dict) else {"value": item}, "")
        if fields.column("value") is None:
            raise InputError('an answer has no `value`; write {"value": "...", "aliases": [...]}')
        typed = _texts([fields.get("value"), *_many(fields.get("aliases"))], "answers")
        forms = _texts([_PASTED.sub("", form).replace("\xa0", " ") for form in typed], "answers")
        if forms:
            answers.append(Answer(forms[0], forms[1:]))
    return tuple(answers)


def skills_from_value(value: Any) -> tuple[str, ...]:
    """Codes for the skills that we know, however they are spelled, and any others as they are."""
    return tuple(dict.fromkeys(_SKILL_CODES.get(column_key(skill), skill) for skill in _texts(value, "skills")))


def options_from_value(value: Any) -> tuple[str, ...]:
    """Options in the order of their letters, from a list or from an object keyed A, B, C."""
    if isinstance(value, dict):
        by_letter = {column_key(str(key)): option for key, option in value.items() if option is not None}
        letters = [chr(ord("a") + index) for index in range(len(by_letter))]
        if sorted(by_letter) != letters:
            raise InputError(f"the keys of `options` must be A, B, C and so on, not {', '.join(map(str, value))}")
        value = [by_letter[letter] for letter in letters]
    options = _texts(value, "options")
    if len(options) != len(_many(value)):
        raise InputError("one of the `options` is empty, which would shift the letters of the others")
    return options


def hops_from_records(value: Any) -> tuple[Hop, ...]:
    """The hops of a record's `test_queries`."""
    hops: dict[str, Hop] = {}
    for number, record in enumerate(_many(value), 1):
        try:
            hop = _hop(record, number)
        except InputError as error:
            raise InputError(f"hop {number}: {error}") from error
        if hops.setdefault(str(hop.hop_id), hop) is not hop:
            raise InputError(f"two hops have the hop_id {hop.hop_id}")
    return tuple(hops.values())


def _hop(record: Any, number: int) -> Hop:
    if not isinstance(record, dict):
        raise InputError(f"each of `test_queries` must be an object with {', '.join(_HOP_FIELDS[:5])}")
    row = FileRecord(record, "")
    kind = column_key(_text(row.get("hop_type"), "hop_type"))
    if kind not in HOP_TYPES:
        raise InputError(f"`hop_type` is {row.get('hop_type')!r}; it must be one of {', '.join(HOP_TYPES)}")
    answers = _answers(row.get("answers", "answer"))
    if not answers:
        raise InputError("there is no answer")
    needs = row.get("depends_on")
    used = (*(row.column(name) or name for name in _HOP_FIELDS), row.column("answers", "answer") or "")
    return Hop(
        hop_id=hop_id_from_value(row.get("hop_id")) if row.text("hop_id") else number,
        hop_type=kind,
        question=_text(row.get("question"), "question"),
        answers=answers,
        reasoning=_text(row.get("singlehop_reasoning"), "singlehop_reasoning"),
        depends_on=None if needs is None else tuple(map(hop_id_from_value, _many(needs))),
        extra=_others(record, used),
    )


def hop_id_from_value(value: Any) -> int | str:
    """`2` and `"2"` are the same hop."""
    text = _text(value, "hop_id")
    return int(text) if re.fullmatch(r"0|[1-9][0-9]{0,8}", text) else text
