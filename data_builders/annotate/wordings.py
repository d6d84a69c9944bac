"""The records of one subject, edited through the one that the others inherit from."""

from __future__ import annotations

from collections.abc import Iterator

from punsuite.data_builders.annotate.desk import Form
from punsuite.data_builders.annotate.label_form import STORED_AS, complete_part, form_of, with_form
from punsuite.data_builders.annotate.record_file import Record
from punsuite.record_format import needs_no_answer


def main_record(records: list[Record]) -> Record:
    """As in the record format, this need not be the first line."""
    return [*filter(_states_answers, records), *filter(needs_no_answer, records), *records][0]


def edited(records: list[Record], form: Form) -> list[Record]:
    """A wording that repeats a field of the main record follows a change to it, however it spells the field."""
    main = main_record(records)
    old = form_of(main)
    changes = {name: value for name, value in form.items() if value != old[name]}
    return [
        with_form(record, {name: changes[name] for name in changes if record is main or _repeats(record, main, name)})
        for record in records
    ]


def ready_part(records: list[Record]) -> list[Record]:
    """The records as `punsuite run` accepts them, one for one, or none while an answer is lacking."""
    main = complete_part(main_record(records))
    if main is None:
        return []
    ready = []
    for record in records:
        own = {name: value for name, value in record.items() if value is not None}
        if (complete := complete_part({**main, **own})) is None:
            return []
        finished = {name: complete[name] for name in own if name in complete}
        ready.append({name: finished.get(name) for name in record if name in finished or name not in own})
    return ready


def own_fields(records: list[Record]) -> Iterator[tuple[str, list[str]]]:
    """The id of each wording that an edit would leave behind, and the fields of the form in which it differs."""
    main = main_record(records)
    shown = form_of(main)
    for record in records:
        own = form_of(record)
        if names := [name for name in shown if record.get(STORED_AS[name]) is not None and own[name] != shown[name]]:
            yield str(record["subject_id"]), names


def _states_answers(record: Record) -> bool:
    return record.get("answers") not in (None, "", [])


def _repeats(record: Record, main: Record, name: str) -> bool:
    """A blank that the main record lacks is there to stop inheritance, and aliases go with their own answer."""
    if record.get(STORED_AS[name]) is None or main.get(STORED_AS[name]) is None:
        return False
    own, shown = form_of(record), form_of(main)
    return own[name] == shown[name] and (name != "aliases" or own["answer"] == shown["answer"])
