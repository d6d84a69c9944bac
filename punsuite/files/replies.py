"""Saved replies: which column of a results file is what."""

from __future__ import annotations

import json
import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from punsuite.errors import InputError
from punsuite.files.cells import unstringified
from punsuite.files.envelopes import is_envelope, open_envelope
from punsuite.files.json_rows import KEY, VALUE
from punsuite.files.puzzle_columns import GOLD_COLUMNS, ID_COLUMNS, IMAGE_COLUMNS
from punsuite.files.reply_values import (
    ERROR_COLUMNS,
    FINISH_COLUMNS,
    enveloped,
    error_of,
    other_reply,
    own_record,
    own_reply,
    unnested,
)
from punsuite.files.rows import FileRecord, as_text, listed
from punsuite.files.tables import read_text, recover_rows, split_sheet, tables_in
from punsuite.parsing.structured import has_reasoning, json_candidate
from punsuite.reply import Reply
from punsuite.results import FORMAT_VERSION

logger = logging.getLogger(__name__)

# Best first: a whole reply is better than an answer that someone else extracted from it.
REPLY_COLUMNS = (
    *("response", "raw_response", "model_response", "reply", "model_reply", "resps", "raw_output", "model_output"),
    *("output", "completion", "generation", "generated_text", "responses", "filtered_resps"),
    *("prediction", "model_prediction", "pred", "predicted_answer", "predicted", "model_answer", "guess", VALUE),
)
# These may as well hold the gold answer or the question, so they serve only where a file has none of the above.
DOUBTFUL_COLUMNS = ("final_answer", "answer", "text", "content", "result", "choices")
# Where providers put a reply: in an envelope under one of these, or in the record as a whole.
_ENVELOPE_COLUMNS = ("result", "body", "candidates", "choices", "message", "content", "prompt_feedback")
# A batch job's own id for a request, and the request, which holds the picture.
_BATCH_IDS = ("custom_id", "key", "record_id")
_BATCH_FIELDS = (*_BATCH_IDS, "id", "request", "model_input")
# lmms-eval's `doc_id` and pandas' `index` are positions, never ids.
_IDS = ("custom_id", *ID_COLUMNS, KEY)
_IMAGES = (*IMAGE_COLUMNS, "input_media")
_MODELS = ("model", "model_name", "model_id")
_GOLDS = (*GOLD_COLUMNS, "target", "solution")
# Such as an image in base64.
_LONGEST_KEPT = 20_000
_ABSENT = object()


@dataclass(frozen=True)
class Columns:
    """The user's own names for columns. `a.b` reaches into an object. `model="none"` ignores a model column."""

    id: str | None = None
    response: str | None = None
    explanation: str | None = None
    model: str | None = None

    def expected(self) -> tuple[str, ...]:
        chosen = [name for name in vars(self).values() if name]
        usual = (*_IDS, *_IMAGES, *REPLY_COLUMNS, *DOUBTFUL_COLUMNS, *_MODELS, "candidates")
        return (*usual, *chosen, *(name.partition(".")[0] for name in chosen))


@dataclass(frozen=True)
class SavedReply:
    """`reply` is None where the record says that there is none. `fields` are the record's other fields, decoded.

    `id` and `image` say which item it is for, helped by `part` (a hop or a stage) and `wording` (`p2`, or the
    prompt's text). `doubtful` names its column if that may hold gold answers. `sample` is the record, if it is ours.
    """

    id: str
    reply: Reply | None
    place: str
    image: str = ""
    part: str = ""
    wording: str = ""
    model: str = ""
    gold: str = ""
    doubtful: str = ""
    fields: Mapping[str, Any] = field(default_factory=dict)
    sample: Mapping[str, Any] = field(default_factory=dict)


@dataclass
class SavedReplies:
    replies: list[SavedReply] = field(default_factory=list)
    damage: list[str] = field(default_factory=list)


def read_replies(path: Path | str, columns: Columns | None = None) -> SavedReplies:
    """Every whole reply in a file, or in the files of a folder, with the places of any damage."""
    columns, path = columns or Columns(), Path(path).expanduser()
    if path.is_dir():
        rows, damage = _folder_rows(path, columns)
    else:
        table = recover_rows(path, columns=columns.expected())
        rows, damage = _named_after(split_sheet(path)[0], table.rows), table.damage
    if not rows:
        return SavedReplies([], damage or [f"{path}: it holds no records"])
    names = _reply_columns(rows, columns, path)
    _refuse_unknown_envelopes(rows, names, columns)
    saved = SavedReplies(damage=damage)
    for row in rows:
        record = own_record(row) if columns.response is None else None
        found = _own(record, row, columns) if record else _other(row, names, columns)
        if found is None:
            saved.damage.append(f"{row.place}: this record has no reply field")
        elif not found.id and not found.image:
            saved.damage.append(f"{row.place}: this record has no id")
        else:
            saved.replies.append(found)
    if not saved.replies:
        raise InputError(
            f"{path} has no id or image column (it has {_spelled(rows)}), and replies are never joined by position; "
            "name the column with --id_column"
        )
    return saved


def _folder_rows(folder: Path, columns: Columns) -> tuple[list[FileRecord], list[str]]:
    files = tables_in(folder)
    if not files:
        texts = sorted(path for path in folder.glob("*.txt") if not path.name.startswith("."))
        if not texts:
            raise InputError(f"{folder} holds no run folders, results files or .txt replies")
        return [FileRecord({"id": path.stem, "response": read_text(path)}, str(path)) for path in texts], []
    rows, damage = [], []
    for file in files:
        try:
            table = recover_rows(file, columns=columns.expected())
        except InputError as error:
            damage.append(str(error))
            continue
        rows += _named_after(file, table.rows)
        damage += table.damage or ([] if table.rows else [f"{file}: it holds no records"])
    return rows, damage


def _named_after(file: Path, rows: list[FileRecord]) -> list[FileRecord]:
    """A JSON file with one record and no id is named after its item."""
    if len(rows) != 1 or file.suffix.lower() != ".json" or rows[0].column(*_IDS, *_IMAGES):
        return rows
    return [FileRecord({**rows[0].values, KEY: file.stem}, rows[0].place)]


def _spelled(rows: Sequence[FileRecord]) -> str:
    return ", ".join(list(dict.fromkeys(name for row in rows[:100] for name in row.values if name != KEY))[:15])


def _reply_columns(rows: Sequence[FileRecord], columns: Columns, path: Path) -> tuple[str, ...]:
    for flag, name in vars(columns).items():
        if name and (flag, name) != ("model", "none") and all(_lookup(row, (name,))[1] is _ABSENT for row in rows):
            raise InputError(f"--{flag}_column: {path} has no column '{name}'; it has {_spelled(rows)}")
    if columns.response:
        return (columns.response,)
    if any(row.column(*REPLY_COLUMNS, "punsuite") for row in rows):
        _mention_explanations(rows[0], columns, path)
        return REPLY_COLUMNS
    if any(
        row.column(*_ENVELOPE_COLUMNS) and (enveloped(row.get(*_ENVELOPE_COLUMNS)) or _is_envelope_itself(row))
        for row in rows
    ):
        return _ENVELOPE_COLUMNS
    doubtful = [name for name in DOUBTFUL_COLUMNS if any(row.column(name) for row in rows)]
    if len(doubtful) == 1:
        logger.warning("%s has no `response` column, so `%s` is read as the model's reply", path, doubtful[0])
        _mention_explanations(rows[0], columns, path)
    elif doubtful or not all(error_of(row) for row in rows):
        raise InputError(
            f"{path} has no column that is clearly the model's reply (it has {_spelled(rows)}); name it with "
            "--response_column"
        )
    return tuple(doubtful)


def _is_envelope_itself(row: FileRecord) -> bool:
    """Whether the record is a provider's reply with an id added, so that its usage and its end lie beside the text."""
    holds_parts = isinstance(
        row.get("output", "candidates", "prompt_feedback", "choices", "message", "content"), dict | list
    )
    found = open_envelope(row.values) if holds_parts and not row.column("response") else None
    return found is not None and not found.error


def _refuse_unknown_envelopes(rows: Sequence[FileRecord], names: Sequence[str], columns: Columns) -> None:
    """An object in place of a reply is the model's own JSON, a known envelope, or else would be graded as nonsense."""
    objects = []
    for row in rows:
        column, value = _lookup(row, names)
        value = unnested(value[0] if column == "resps" and isinstance(value, list) and value else value)
        if value is _ABSENT or own_record(row) or enveloped(value) or _is_envelope_itself(row):
            continue
        if is_envelope(unstringified(value)):
            raise _unknown_envelope(row, column or names[0], value)
        parts = value if isinstance(value, list) else [value]
        if any(isinstance(part, dict) and part for part in parts) and not columns.explanation:
            objects.append((row, column or names[0], value))
    if objects and not any(json_candidate(value, 0) or has_reasoning(value) for _, _, value in objects):
        raise _unknown_envelope(*objects[0])


def _unknown_envelope(row: FileRecord, column: str, value: Any) -> InputError:
    shape = f"the keys {', '.join(list(value)[:8])}" if isinstance(value, dict) else f"{str(value)[:60]}..."
    return InputError(
        f"{row.place}: `{column}` holds an envelope of an unknown format ({shape}). Say where the model's text is, "
        f"as in --response_column {column}.data.0.text, or save the text itself"
    )


def _mention_explanations(row: FileRecord, columns: Columns, path: Path) -> None:
    name = row.column("reasoning", "explanation", "steps", "rationale")
    if name and not columns.explanation and not row.column("response", "punsuite"):
        logger.info("%s: if `%s` is the model's, --explanation_column %s has it scored too", path, name, name)


def _lookup(row: FileRecord, names: Sequence[str]) -> tuple[str, Any]:
    """The first of `names` that the row has, as the file spells it, and its value."""
    if (column := row.column(*names)) is not None:
        return column, row.values[column]
    for name in names:
        head, dot, rest = name.partition(".")
        if dot and isinstance(inner := unstringified(row.get(head)), (dict, list)):
            values = inner if isinstance(inner, dict) else {str(index): item for index, item in enumerate(inner)}
            return "", _lookup(FileRecord(values, row.place), (rest,))[1]
    return "", _ABSENT


def _plain(row: FileRecord, names: Sequence[str]) -> str:
    value = _lookup(row, names)[1]
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    return "" if value is _ABSENT or isinstance(value, (dict, list)) else as_text(value)


def _model(row: FileRecord, columns: Columns) -> str:
    return "" if columns.model == "none" else _plain(row, (columns.model,) if columns.model else _MODELS)


def _own(record: FileRecord, row: FileRecord, columns: Columns) -> SavedReply:
    version = record.text("format_version")
    if version not in ("", str(FORMAT_VERSION)):
        raise InputError(f"{row.place}: format version {version} is not one that this release reads; upgrade punsuite")
    details = unstringified(record.values.get("details"))
    fields = details.get("saved") if isinstance(details, dict) else None
    return SavedReply(
        id=_plain(row, (columns.id,)) if columns.id else record.text("id"),
        reply=own_reply(record),
        place=row.place,
        model=_model(row, columns),
        gold=record.text("gold"),
        fields=fields if isinstance(fields, dict) else {},
        sample={"details": details, **{key: record.values.get(key) for key in ("prompt", "digest")}},
    )


def _other(row: FileRecord, names: Sequence[str], columns: Columns) -> SavedReply | None:
    column, value = _lookup(row, names)
    if value is _ABSENT:
        if not error_of(row) and row.text("status").lower() not in ("failed", "error", "timeout", "missing"):
            return None
        value = None
    whole = not columns.response and _is_envelope_itself(row)
    if whole:
        value = row.values
    if column == "resps" and isinstance(value, list) and value:
        # lmms-eval scores the first of several samples.
        value = value[0]
    if columns.explanation and (steps := _lookup(row, (columns.explanation,))[1]) not in (_ABSENT, None, ""):
        value = json.dumps({"reasoning": unstringified(steps), "answer": value}, ensure_ascii=False)
    ids = (columns.id,) if columns.id else _IDS
    hop = row.text("hop_id", "hop").removesuffix(".0")
    used = {column, row.column(*ids), row.column(*FINISH_COLUMNS), row.column("usage"), KEY}
    reply = other_reply(row, value)
    from_provider = bool(enveloped(value) or (not value and error_of(row)))
    batch_id = _plain(row, _BATCH_IDS) if from_provider else ""
    if from_provider:
        used |= set(row.values) if whole else {row.column(name) for name in _BATCH_FIELDS}
    if reply and reply.error:
        used.add(row.column(*ERROR_COLUMNS))
    return SavedReply(
        id=_plain(row, ids) if columns.id else batch_id or _usual_id(row),
        reply=reply,
        place=row.place,
        image="" if columns.id else _plain(row, _IMAGES)[:1000],
        part=f"h{hop}" if hop else row.text("stage", "perturbation"),
        wording=row.text("prompt_id", "variant", "prompt", "question"),
        model=_model(row, columns),
        gold=_plain(row, [name for name in _GOLDS if row.column(name) != column]),
        doubtful=column if names not in (REPLY_COLUMNS, _ENVELOPE_COLUMNS) and not columns.response else "",
        fields={name: _storable(item) for name, item in row.values.items() if name not in used and _is_kept(item)},
    )


def _usual_id(row: FileRecord) -> str:
    """The first id that is filled in, but `m00001_p2` under `id` says more than `m00001` under `subject_id`."""
    ids = [text for name in _IDS if (text := _plain(row, (name,)))]
    if not ids:
        doc = row.values.get("doc")
        return _plain(FileRecord(doc, row.place), ID_COLUMNS) if isinstance(doc, dict) else ""
    return next((text for text in ids if text.startswith((f"{ids[0]}_p", f"{ids[0]}:"))), ids[0])


def _is_kept(value: Any) -> bool:
    return value not in (None, "") and not (isinstance(value, str) and len(value) > _LONGEST_KEPT)


def _storable(value: Any) -> Any:
    """Decoded if it is stringified, and without the infinities that JSON cannot hold."""

    def finite(item: Any) -> Any:
        if isinstance(item, dict):
            return {key: finite(inner) for key, inner in item.items()}
        if isinstance(item, list):
            return [finite(inner) for inner in item]
        return None if isinstance(item, float) and not math.isfinite(item) else item

    return finite(unstringified(value))


def report_damage(damage: list[str]) -> None:
    if damage:
        logger.warning("these parts could not be read; every whole record was kept:%s", listed(damage))
