"""Between a stored puzzle record and the form that edits it. Only what was changed is rewritten."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from punsuite.data_builders.annotate.desk import Form
from punsuite.data_builders.annotate.record_file import Record
from punsuite.files.rows import as_text
from punsuite.record_format import FORMAT_VERSION, needs_no_answer, puzzle_record
from punsuite.records import Puzzle

HOP_FIELDS = ("type", "question", "answer", "reasoning")
_SEPARATOR = " | "


def form_of(record: Record) -> Form:
    """`record` is in the form that `canonical` gives."""
    answer = (record.get("answers") or [{}])[0]
    return {
        "answer": answer.get("value", ""),
        "aliases": "\n".join(answer.get("aliases", ())),
        "skills": list(record.get("skills", ())),
        "difficulty": record.get("difficulty", ""),
        "caption": record.get("caption", ""),
        "explanation": (_references(record) or [""])[0],
        "hops": [_hop_form(hop) for hop in record.get("test_queries", ())],
    }


def canonical(record: Record, puzzle: Puzzle) -> Record:
    """`record` with the fields that the form edits in their standard shape, and every other field as it is."""
    standard = puzzle_record(puzzle, Path())
    edited = ("answers", "skills", "difficulty", "caption", "multihop_reasoning", "test_queries")
    result = {**record, **{name: standard[name] for name in edited if name in standard}}
    result["answers"] = _with_unknown_fields(standard.get("answers", []), record.get("answers"))
    for hop, stored in zip(result.get("test_queries") or (), _as_list(record.get("test_queries")), strict=False):
        hop["answers"] = _with_unknown_fields(hop["answers"], stored.get("answers"))
    return {name: value for name, value in result.items() if name in standard or name not in edited}


def with_form(record: Record, form: Form) -> Record:
    """`record` as `form` has it. A hop keeps its other fields through its `id`."""
    old = form_of(record)
    changes: Record = {name: form[name].strip() for name in ("difficulty", "caption") if form[name] != old[name]}
    if (form["answer"], form["aliases"]) != (old["answer"], old["aliases"]):
        changes["answers"] = _with_first_answer(record.get("answers"), form["answer"], form["aliases"].splitlines())
    if form["skills"] != old["skills"]:
        changes["skills"] = list(form["skills"])
    if form["explanation"] != old["explanation"]:
        references = [form["explanation"].strip(), *_references(record)[1:]]
        changes["multihop_reasoning"] = references if len(references) > 1 else references[0]
    if form["hops"] != old["hops"]:
        changes["test_queries"] = _hops(record.get("test_queries", []), form["hops"])
    merged = {"format_version": FORMAT_VERSION, **record, **changes}
    return {name: value for name, value in merged.items() if value or name not in changes}


def complete_part(record: Record) -> Record | None:
    """`record` without its unanswered hops, or None if the puzzle itself lacks an answer that it needs."""
    if not _is_answered(record) and not needs_no_answer(record):
        return None
    hops = [hop for hop in record.get("test_queries", ()) if _is_answered(hop)]
    if len(hops) == len(record.get("test_queries", ())):
        return record
    rest = {name: value for name, value in record.items() if name != "test_queries"}
    return {**record, "test_queries": _without_dangling(hops)} if hops else rest


def new_hop(hops: list[Form]) -> Form:
    numbers = [hop["id"] for hop in hops if isinstance(hop["id"], int)]
    kind = hops[-1]["type"] if hops and hops[-1]["type"] != "multihop" else "recognition"
    return {"id": max(numbers, default=0) + 1, **dict.fromkeys(HOP_FIELDS, ""), "type": kind}


def _is_answered(record: Record) -> bool:
    return bool((record.get("answers") or [{}])[0].get("value"))


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _references(record: Record) -> list[str]:
    return _as_list(record.get("multihop_reasoning"))


def _with_unknown_fields(answers: list[Record], stored: Any) -> list[Record]:
    by_value = {as_text(item.get("value")): item for item in _as_list(stored) if isinstance(item, dict)}
    return [{**by_value.get(answer["value"], {}), **answer} for answer in answers]


def _with_first_answer(answers: list[Record] | None, value: str, aliases: list[str]) -> list[Record]:
    first, *others = answers or [{}]
    kept = list(dict.fromkeys(alias.strip() for alias in aliases if alias.strip()))
    return [{**first, "value": value.strip(), "aliases": kept}, *others]


def _hop_form(hop: Record) -> Form:
    answer = hop["answers"][0]
    reads_text = hop["hop_type"] == "recognition" and hop.get("recognises") == "text"
    return {
        "id": hop["hop_id"],
        "type": "text" if reads_text else hop["hop_type"],
        "question": hop["question"],
        "answer": _SEPARATOR.join([answer["value"], *answer["aliases"]]),
        "reasoning": hop["singlehop_reasoning"],
    }


def _hops(stored: list[Record], forms: list[Form]) -> list[Record]:
    by_id = {hop["hop_id"]: hop for hop in stored}
    return _without_dangling([_hop(by_id.get(form["id"], {}), form) for form in forms])


def _hop(stored: Record, form: Form) -> Record:
    old = _hop_form(stored) if stored else {}
    hop = {**stored, "hop_id": form["id"], "hop_type": "recognition" if form["type"] == "text" else form["type"]}
    if form["type"] == "text":
        hop["recognises"] = "text"
    elif old.get("type") == "text":
        del hop["recognises"]
    hop["question"] = form["question"].strip()
    if form["answer"] != old.get("answer"):
        value, *aliases = form["answer"].split("|")
        hop["answers"] = _with_first_answer(stored.get("answers"), value, aliases)
    return {**hop, "singlehop_reasoning": form["reasoning"].strip()}


def _without_dangling(hops: list[Record]) -> list[Record]:
    ids = [hop["hop_id"] for hop in hops]
    return [
        {**hop, "depends_on": [need for need in hop["depends_on"] if need in ids]} if "depends_on" in hop else hop
        for hop in hops
    ]
