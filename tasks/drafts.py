"""What `punsuite data draft` asks a model for, and how a reply becomes a checked part of a record."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

from punsuite.data_builders.validate import check_set
from punsuite.errors import InputError
from punsuite.files.rows import FileRecord
from punsuite.languages import ENGLISH, language
from punsuite.normalise import tokens
from punsuite.parsing import extract_json, parse_reply
from punsuite.parsing.cleaning import even_spacing, what_was_said
from punsuite.record_format import hops_from_records, puzzle_record
from punsuite.records import Hop, Puzzle, PuzzleSet
from punsuite.reply import Reply
from punsuite.tasks.item import Item
from punsuite.tasks.items import Args
from punsuite.tasks.spec import TaskSpec

# Each part that can be drafted, and its field in a record. Each has a request of its own: a caption that is written
# without the answer rarely gives it away, and a model that cannot write JSON can still draft the other two.
PARTS = {"caption": "caption", "hops": "test_queries", "explanation": "multihop_reasoning"}
MOST_HOPS = 8
_FEWEST_WORDS = 4

# It is no listed task, since its prompts give the answer.
SPEC = TaskSpec(
    "draft",
    {"generation_kwargs": {"max_new_tokens": 1024}},
    None,
    "draft.jinja",
    items=f"{__name__}.each_part",
    scorers=(),
)


class UnusableDraftError(Exception):
    """The message says why, for the user and for the model's second try."""


def each_part(puzzles: PuzzleSet, args: Args) -> list[Item]:
    """The wordings of a subject share its parts, so only its first record is asked about."""
    items = []
    for puzzle, *_ in puzzles.by_subject().values():
        name = None if puzzle.language == ENGLISH else (*language(puzzle.language).names, puzzle.language)[0]
        fields = {"answer": puzzle.answer, "language_name": name, "fault": None}
        items += [Item.of(puzzle, id=f"{puzzle.id}:{part}", fields={**fields, "part": part}) for part in PARTS]
    return items


def read_draft(item: Item, reply: Reply, prompt: str) -> Any:
    """The value for the record's field. It adds no fault that `punsuite data validate` would find."""
    part, puzzle = item.fields["part"], item.puzzle
    if reply.finish_reason == "length":
        raise UnusableDraftError("it was too long, and was cut off")
    if parse_reply(reply, prompt=prompt).status == "refused":
        raise UnusableDraftError("the model declined")
    said = what_was_said(reply.text or "", even_spacing(prompt)).text
    if part == "hops":
        drafted = replace(puzzle, hops=_hops(extract_json(said), puzzle))
    elif part == "caption":
        drafted = replace(puzzle, caption=_prose(said, part))
    else:
        drafted = replace(puzzle, references=(_prose(said, part),))
    known = _faults(puzzle)
    if new := [fault for fault in _faults(drafted) if fault not in known]:
        # Naming the answer would show it to the model that writes the caption.
        raise UnusableDraftError("it said what the picture means" if part == "caption" else "; ".join(new[:3]))
    return puzzle_record(drafted, Path.cwd())[PARTS[part]]


def _faults(puzzle: Puzzle) -> list[str]:
    found = check_set(PuzzleSet("", "", (puzzle,)), images=False)
    return [fault.message.removeprefix(puzzle.subject).lstrip(",: ") for fault in found]


def _prose(said: str, part: str) -> str:
    wrapped = extract_json(said) if said.startswith(("{", "```")) else None
    text = wrapped.get(part) if isinstance(wrapped, dict) else said
    if not isinstance(text, str) or len(tokens(text)) < _FEWEST_WORDS:
        raise UnusableDraftError("it was not a whole sentence")
    return " ".join(text.split())


def _hops(value: object, puzzle: Puzzle) -> tuple[Hop, ...]:
    steps = FileRecord(value, "").get("hops", "test_queries", "steps") if isinstance(value, dict) else value
    if not isinstance(steps, list) or not all(isinstance(step, dict) for step in steps):
        raise UnusableDraftError('it was not a JSON object with a list of objects under "hops"')
    if not 2 <= len(steps) <= MOST_HOPS:
        raise UnusableDraftError(f"it had {len(steps)} hops, and from 2 to {MOST_HOPS} are needed")
    records = [_hop_record(FileRecord(step, "")) for step in steps]
    records[-1]["answers"] = puzzle.answer
    try:
        *earlier, last = hops_from_records(records)
    except InputError as error:
        raise UnusableDraftError(str(error)) from error
    if last.hop_type != "multihop" or any(hop.hop_type == "multihop" for hop in earlier):
        raise UnusableDraftError('the last hop, and no other, must have the type "multihop"')
    if not all(hop.reasoning for hop in (*earlier, last)):
        raise UnusableDraftError('a hop had no "fact"')
    return (*earlier, replace(last, answers=puzzle.answers))


def _hop_record(step: FileRecord) -> dict[str, Any]:
    """Synonyms become aliases of one answer, which is how the labelling tool shows them."""
    answers = step.get("answers", "answer")
    if isinstance(answers, list) and answers and not isinstance(answers[0], dict):
        answers = {"value": answers[0], "aliases": answers[1:]}
    return {
        "hop_type": step.get("type", "hop_type"),
        "question": step.get("question"),
        "answers": answers,
        "singlehop_reasoning": step.get("fact", "singlehop_reasoning"),
    }
