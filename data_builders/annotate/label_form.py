"""Between a stored puzzle record and the form that edits it. What was not changed keeps its spelling."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from punsuite.data_builders.annotate.desk import Form
from punsuite.data_builders.annotate.record_file import Record
from punsuite.files.rows import FileRecord, as_text, column_key
from punsuite.record_format import (
    FORMAT_VERSION,
    hop_id_from_value,
    needs_no_answer,
    options_from_value,
    puzzle_record,
    skills_from_value,
)
from punsuite.records import Puzzle, pun_flag

HOP_FIELDS = ("type", "question", "answer", "reasoning")
# Each field of the form, and the field of the record that holds it.
STORED_AS = {
    "answer": "answers",
    "aliases": "answers",
    "options": "options",
    "skills": "skills",
    "difficulty": "difficulty",
    "language": "language",
    "no_pun": "is_pun",
    "caption": "caption",
    "explanation": "multihop_reasoning",
    "hops": "test_queries",
    "reviewed": "reviewed",
}
_SEPARATOR = " | "


def form_of(record: Record) -> Form:
    answer, *aliases = _first_answer(record.get("answers"))
    return {
        "answer": answer,
        "aliases": "\n".join(aliases),
        "options": "\n".join(options_from_value(record.get("options"))),
        "skills": list(skills_from_value(record.get("skills"))),
        **{name: as_text(record.get(name)) for name in ("difficulty", "language", "caption")},
        "no_pun": pun_flag(record.get("is_pun")) is False,
        "explanation": as_text(next(iter(_as_list(record.get("multihop_reasoning"))), "")),
        "hops": [_hop_form(hop, number) for number, hop in enumerate(_as_list(record.get("test_queries")), 1)],
        "reviewed": bool(drafted_parts(record)) and not needs_review(record),
    }


def with_form(record: Record, form: Form) -> Record:
    """`record` as `form` has it, which may have only some fields. A hop keeps its other fields through its `id`."""
    old = form_of(record)
    new = {**old, **form}
    changes = {STORED_AS[name]: _stored(name, record, new) for name in old if new[name] != old[name]}
    if not changes:
        return record
    merged = {**({} if "format_version" in record else {"format_version": FORMAT_VERSION}), **record, **changes}
    return {name: value for name, value in merged.items() if name not in changes or value not in ("", [])}


def complete_part(record: Record) -> Record | None:
    """`record` without its unanswered hops, or None if the puzzle itself lacks an answer that it needs."""
    if not is_labelled(record):
        return None
    unfinished = ["answers"] if record.get("answers") and not _is_answered(record) else []
    hops = _as_list(record.get("test_queries"))
    if not all(map(_is_answered, hops)):
        answered = [form for form in form_of(record)["hops"] if form["answer"].partition("|")[0].strip()]
        record = {**record, "test_queries": _hops(hops, answered)}
        if not answered:
            unfinished.append("test_queries")
    return {name: value for name, value in record.items() if name not in unfinished}


def is_labelled(record: Record) -> bool:
    """Whether the record has an answer, or needs none. Aliases, further answers and options all need one."""
    answers = _as_list(record.get("answers"))
    awaits_answer = len(answers) > 1 or any(_first_answer(answers)) or bool(record.get("options"))
    return _is_answered(record) or (needs_no_answer(record) and not awaits_answer)


def new_hop(hops: list[Form]) -> Form:
    numbers = [hop["id"] for hop in hops if isinstance(hop["id"], int)]
    kind = hops[-1]["type"] if hops and hops[-1]["type"] != "multihop" else "recognition"
    return {"id": max(numbers, default=0) + 1, **dict.fromkeys(HOP_FIELDS, ""), "type": kind}


def drafted_parts(record: Record) -> list[str]:
    """What `punsuite data draft` had a model write."""
    return [as_text(part) for part in _as_list(record.get("drafted"))]


def needs_review(record: Record) -> bool:
    return any(part not in _as_list(record.get("reviewed")) for part in drafted_parts(record))


def canonical(record: Record, puzzle: Puzzle) -> Record:
    """`record` with its labels in their standard shape. It is here for released programs: `form_of` needs none."""
    standard = puzzle_record(puzzle, Path())
    labels = ("answers", "skills", "difficulty", "caption", "multihop_reasoning", "test_queries")
    result = {name: value for name, value in record.items() if name not in labels}
    result |= {name: standard[name] for name in labels if name in standard}
    hops = zip(result.get("test_queries", ()), _as_list(record.get("test_queries")), strict=False)
    for tidy, stored in [(result, record), *hops]:
        for answer, own in zip(tidy.get("answers", ()), _as_list(stored.get("answers")), strict=False):
            answer |= {**own, **answer} if isinstance(own, dict) else {}
    return result


def _stored(name: str, record: Record, form: Form) -> Any:
    """What the record should hold for the form's field `name`."""
    match name:
        case "answer" | "aliases":
            return _with_first_answer(record.get("answers"), form["answer"], form["aliases"].splitlines())
        case "options":
            return [line.strip() for line in form["options"].splitlines() if line.strip()]
        case "skills":
            return list(form["skills"])
        case "no_pun":
            return not form["no_pun"]
        case "explanation":
            others = _as_list(record.get("multihop_reasoning"))[1:]
            return [form["explanation"].strip(), *others] if others else form["explanation"].strip()
        case "hops":
            return _hops(_as_list(record.get("test_queries")), form["hops"])
        case "reviewed":
            return drafted_parts(record) if form["reviewed"] else []
    return form[name].strip()


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value in (None, "") else [value]


def _get(record: Record, *names: str) -> Any:
    return FileRecord(record, "").get(*names)


def _put(record: Record, value: Any, *names: str) -> Record:
    """A hop or an answer may spell its fields in its own way, such as `Question`."""
    return {**record, FileRecord(record, "").column(*names) or names[0]: value}


def _first_answer(answers: Any) -> list[str]:
    """Its value, which is empty where there is none, and then its aliases."""
    first = next(iter(_as_list(answers)), "")
    if not isinstance(first, dict):
        return [as_text(first)]
    return [as_text(text) for text in (_get(first, "value"), *_as_list(_get(first, "aliases")))]


def _is_answered(record: Record) -> bool:
    return bool(_first_answer(_get(record, "answers", "answer"))[0])


def _with_first_answer(answers: Any, value: str, aliases: list[str]) -> list[Any]:
    first, *others = _as_list(answers) or [{}]
    kept = list(dict.fromkeys(alias.strip() for alias in aliases if alias.strip()))
    if not isinstance(first, dict) and not kept:
        return [value.strip(), *others]
    fields = first if isinstance(first, dict) else {}
    return [_put(_put(fields, value.strip(), "value"), kept, "aliases"), *others]


def _hop_id(hop: Record, number: int) -> int | str:
    given = as_text(_get(hop, "hop_id"))
    return hop_id_from_value(given) if given else number


def _hop_form(hop: Record, number: int) -> Form:
    kind = column_key(as_text(_get(hop, "hop_type")))
    return {
        "id": _hop_id(hop, number),
        "type": "text" if kind == "recognition" and hop.get("recognises") == "text" else kind,
        "question": as_text(_get(hop, "question")),
        "answer": _SEPARATOR.join(_first_answer(_get(hop, "answers", "answer"))),
        "reasoning": as_text(_get(hop, "singlehop_reasoning")),
    }


def _hops(stored: list[Record], forms: list[Form]) -> list[Record]:
    by_id = {_hop_id(hop, number): hop for number, hop in enumerate(stored, 1)}
    removed = by_id.keys() - {form["id"] for form in forms}
    hops = [_hop(by_id.get(form["id"], {}), form, number) for number, form in enumerate(forms, 1)]
    return [_without_needs(hop, removed) for hop in hops]


def _hop(stored: Record, form: Form, number: int) -> Record:
    """`number` is the hop's new place, which is also its id unless it states one."""
    hop, old = dict(stored), _hop_form(stored, number) if stored else {}
    if form["id"] != old.get("id"):
        hop = _put(hop, form["id"], "hop_id")
    if form["type"] != old.get("type"):
        hop = _put(hop, "recognition" if form["type"] == "text" else form["type"], "hop_type")
        if form["type"] == "text":
            hop["recognises"] = "text"
        elif hop.get("recognises") == "text":
            del hop["recognises"]
    if form["question"] != old.get("question"):
        hop = _put(hop, form["question"].strip(), "question")
    if form["answer"] != old.get("answer"):
        value, *aliases = form["answer"].split("|")
        hop = _put(hop, _with_first_answer(_get(hop, "answers", "answer"), value, aliases), "answers", "answer")
    if form["reasoning"] != old.get("reasoning"):
        hop = _put(hop, form["reasoning"].strip(), "singlehop_reasoning")
    return hop


def _without_needs(hop: Record, removed: set[int | str]) -> Record:
    needs = _as_list(_get(hop, "depends_on"))
    kept = [need for need in needs if hop_id_from_value(need) not in removed]
    return hop if kept == needs else _put(hop, kept, "depends_on")
