"""A model drafts what a set's records lack, into a file that people may be reviewing at the same time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from punsuite.data_builders.annotate.record_file import RecordFile
from punsuite.errors import InputError
from punsuite.files.puzzles import load_puzzles, split_columns
from punsuite.files.rows import as_text
from punsuite.harness.model_choice import ModelChoice
from punsuite.harness.models import start_model
from punsuite.harness.requests import Question
from punsuite.harness.settings import with_gen_kwargs
from punsuite.record_format import complete_records
from punsuite.records import Puzzle, split_id
from punsuite.tasks.conversation import check_inputs
from punsuite.tasks.drafts import PARTS, UnusableDraftError, each_part, read_draft
from punsuite.tasks.item import Item, Round
from punsuite.tasks.plan import Plan

TRIES = 2


@dataclass
class Drafting:
    """`drafted` counts the new parts of each kind. `faults` says, by item id, why the others are still lacking."""

    path: Path
    drafted: Counter[str] = field(default_factory=Counter)
    faults: dict[str, str] = field(default_factory=dict)


def draft(choice: ModelChoice, plan: Plan, folder: Path, parts: Sequence[str]) -> Drafting:
    """Fill in `folder/puzzles.jsonl`. What it has stays, and the model's journal makes a second run free."""
    result = Drafting(folder.absolute() / "puzzles.jsonl")
    file = RecordFile(result.path)
    check_inputs(plan, plan.items)
    _add_new_records(file, plan)
    questions = [Question(plan, item) for item in _lacking(plan, result.path, parts)]
    if not questions:
        return result
    model, settings = start_model(choice, folder), with_gen_kwargs(plan.spec.generation, choice.gen_kwargs)
    for _ in range(TRIES):
        asked, questions, values = questions, [], {}
        for question, reply in zip(asked, model.ask(plan, asked, settings, choice.seed), strict=True):
            item = question.item
            if reply.error:
                result.faults[item.id] = f"the request failed ({reply.error})"
                continue
            try:
                values[item.puzzle.subject, item.fields["part"]] = read_draft(item, reply, question.text())
                result.faults.pop(item.id, None)
            except UnusableDraftError as fault:
                result.faults[item.id] = str(fault)
                questions.append(Question(plan, item, Round({"fault": str(fault)})))
        _store(file, values, choice.given_name or model.model_name)
        result.drafted.update(part for _, part in values)
        if not questions:
            break
    return result


def _add_new_records(file: RecordFile, plan: Plan) -> None:
    if file.path.resolve() == Path(split_columns(plan.puzzles.source)[0]).resolve():
        raise InputError(f"{file.path} is the set itself, which is never changed; give another --output_path")
    images = {puzzle.id: _real_image(puzzle) for puzzle in plan.puzzles.puzzles}
    stored = {puzzle.id: _real_image(puzzle) for puzzle in load_puzzles(file.path).puzzles} if file.records else {}
    if stored and not stored.items() & images.items():
        raise InputError(f"{file.path} holds another set than {plan.puzzles.name}; give another --output_path")
    chosen = {item.puzzle.subject for item in plan.items}
    new = [puzzle for puzzle in plan.puzzles.puzzles if puzzle.subject in chosen and puzzle.id not in stored]
    with file.editing() as records:
        records += complete_records(new, file.path.parent)


def _real_image(puzzle: Puzzle) -> Path | None:
    return puzzle.image and puzzle.image.resolve()


def _lacking(plan: Plan, path: Path, parts: Sequence[str]) -> list[Item]:
    """The items whose part the stored record lacks, asked with its answer, which a reviewer may have mended."""
    chosen, stored = {item.id for item in plan.items}, load_puzzles(path)
    return [
        item
        for item in each_part(stored, {})
        if item.id in chosen and item.accepted and item.fields["part"] in parts and _lacks(item)
    ]


def _lacks(item: Item) -> bool:
    """A draft that a reviewer has deleted is not made again."""
    puzzle, part = item.puzzle, item.fields["part"]
    present = {"caption": puzzle.caption, "hops": puzzle.hops, "explanation": puzzle.references}[part]
    return not present and part not in (puzzle.extra.get("drafted") or ())


def _store(file: RecordFile, values: Mapping[tuple[str, str], Any], model: str) -> None:
    with file.editing() as records:
        firsts: dict[str, dict[str, Any]] = {}
        for place, record in enumerate(records):
            subject = split_id(as_text(record.get("subject_id")))[0]
            first = firsts.setdefault(subject, record)
            new = [part for part in PARTS if (subject, part) in values and not record.get(PARTS[part])]
            if new and all(record.get(name) == first.get(name) for name in ("image", "answers")):
                records[place] = _marked({**record, **{PARTS[part]: values[subject, part] for part in new}}, new, model)
            elif new:
                # A wording with its own picture or answer must not inherit its subject's drafts.
                records[place] = {**record, **{PARTS[part]: "" for part in new}}


def _marked(record: dict[str, Any], parts: Sequence[str], model: str) -> dict[str, Any]:
    models = dict.fromkeys([*filter(None, as_text(record.get("drafted_by")).split(" + ")), model])
    drafted = [part for part in PARTS if part in parts or part in (record.get("drafted") or ())]
    return {**record, "drafted": drafted, "drafted_by": " + ".join(models)}
