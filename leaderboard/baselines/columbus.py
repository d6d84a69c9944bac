"""COLUMBUS's published replies: for each prompt a file for each open model and one for the closed, and people's."""

from __future__ import annotations

import json
import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any

from punsuite.errors import InputError
from punsuite.files.replies import SavedReply
from punsuite.files.tables import read_text
from punsuite.leaderboard.baselines.published import Published
from punsuite.records import PuzzleSet
from punsuite.reply import Reply
from punsuite.tasks.shown_options import options_in_prompt

logger = logging.getLogger(__name__)

TASK = "vpun_columbus"

_FOLDER = "results/analysis/results"
_KEPT = ("prompt", "options", "correct", "answer", "label", "is_correct")


def read(root: Path, puzzles: PuzzleSet, problems: list[str]) -> Iterator[Published]:
    ids = {puzzle.image.stem: puzzle.id for puzzle in puzzles.puzzles if puzzle.image}
    for path in (*sorted(root.glob(f"{_FOLDER}/prompt_*/*.json")), *sorted(root.glob(f"{_FOLDER}/human/*.json"))):
        try:
            models = _models(path)
        except InputError as error:
            problems.append(str(error))
            continue
        for model, records in models.items():
            places = (f"{path}, {model}, record {number}" for number in range(1, len(records) + 1))
            replies = [replace(each, id=ids.get(each.id, each.id)) for each in map(_reply, records, places) if each]
            if lost := len(records) - len(replies):
                problems.append(f"{path}: {lost} of {model}'s {len(records)} records have no image or no reply")
            if replies:
                yield _published(model, path.parent.name, _refiled(replies, puzzles, f"{path.name}, {model}"))


def _published(model: str, folder: str, replies: list[SavedReply]) -> Published:
    verdicts = [reply.fields.get("is_correct", reply.fields.get("label")) for reply in replies]
    figure = None if None in verdicts else sum(each in (True, "correct") for each in verdicts) / len(verdicts)
    if folder == "human":
        name = model.replace("_participant_", " ")
        return Published(name, "columbus-people", "COLUMBUS's form for people", "choices", replies, figure)
    number = folder.removeprefix("prompt_")
    name, prompt = f"{model} (prompt {number})", f"COLUMBUS's prompt {number}"
    return Published(name, f"columbus-{number}", prompt, "raw replies", replies, figure)


def _models(path: Path) -> dict[str, list[Any]]:
    """A file is one model's list of records, such a list under `results`, or several lists by model."""
    try:
        content = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not whole JSON ({error}); fetch it again") from error
    records = content.get("results") if isinstance(content, dict) else content
    if isinstance(records, list):
        return {re.sub(r"_prompt_\d+$", "", path.stem): records}
    models = (
        {name: each for name, each in content.items() if isinstance(each, list)} if isinstance(content, dict) else {}
    )
    if not models:
        raise InputError(f"{path} holds no list of replies, so it is left out")
    return models


def _reply(record: object, place: str) -> SavedReply | None:
    if not isinstance(record, dict) or not isinstance(record.get("image"), str):
        return None
    # Each closed model has a field of its own name, such as `gemini_pro_response`.
    names = [name for name in record if name == "output" or name.endswith("response")]
    if not names:
        return None
    value = record[names[-1]]
    text = "\n".join(map(str, value)) if isinstance(value, list) else str(value or "")
    fields = {name: record[name] for name in _KEPT if name in record}
    return SavedReply(PureWindowsPath(record["image"]).stem, Reply(_without_echo(text, record)), place, fields=fields)


def _without_echo(text: str, record: Mapping[str, Any]) -> str:
    """Open models' outputs repeat the prompt, each with its own marks changed or gone, and some with other spacing."""
    prompt = str(record.get("prompt"))
    options = options_in_prompt(prompt)
    last = re.escape(options[-1]) if options else ""
    question = re.search(rf"[^\n]{{20}}\s\(A\) [^\n]*\) {last}", prompt)
    echo = question and re.search(r"\s*".join(map(re.escape, "".join(question[0].split()))), text)
    return text[echo.end() :].lstrip() if echo else text


def _asked_for(reply: SavedReply) -> str | None:
    """The right phrase of the question that the model saw. The closed models' `correct` may be another question's."""
    stated = reply.fields.get("answer") or reply.fields.get("correct")
    return str(next(iter(stated.values()))).strip() if isinstance(stated, Mapping) and stated else None


def _refiled(replies: Sequence[SavedReply], puzzles: PuzzleSet, shown_as: str) -> list[SavedReply]:
    """Some records carry the image and options of another puzzle than their prompt's. They go to their prompt's.

    A puzzle's text and icon forms ask the same question, so where both are misfiled, the file's order decides.
    """
    answers = {puzzle.id: puzzle.answer for puzzle in puzzles.puzzles}
    misfiled = [
        reply for reply in replies if reply.id in answers and _asked_for(reply) not in (None, answers[reply.id])
    ]
    vacant = [reply.id for reply in misfiled]
    moved = {}
    for reply in misfiled:
        if home := next((name for name in vacant if answers[name] == _asked_for(reply)), None):
            vacant.remove(home)
            fields = {name: value for name, value in reply.fields.items() if name not in ("options", "correct")}
            moved[reply.place] = replace(reply, id=home, fields={**fields, "filed_under": reply.id})
    if moved:
        logger.warning(
            "%s: %d records name another image than their prompt's, and count for the prompt's", shown_as, len(moved)
        )
    homes = {reply.id for reply in moved.values()}
    return [moved.get(reply.place, reply) for reply in replies if reply.place in moved or reply.id not in homes]
