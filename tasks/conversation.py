"""What a model is sent for an item: chat messages, with images as file paths."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from punsuite.data_builders.perturb import perturbed_image
from punsuite.data_builders.sources import BUILTIN_SETS
from punsuite.errors import InputError
from punsuite.files.rows import listed
from punsuite.images import check_image, image_digest
from punsuite.parsing import parse_reply
from punsuite.parsing.cleaning import what_was_said
from punsuite.records import ONLINE_IMAGE
from punsuite.reply import Reply
from punsuite.storage import digest
from punsuite.tasks.item import Item, Round
from punsuite.tasks.plan import Plan

Message = dict[str, Any]


def messages(plan: Plan, item: Item, turn: Round | None = None) -> list[Message]:
    """Each round of a dialogue is a single user turn, the only form that every back end takes."""
    system = plan.options.system_instruction
    result = [_message("system", system)] if system else []
    for shot in item.shots:
        example = replace(item, puzzle=shot.puzzle, options=shot.puzzle.options if item.options else ())
        result += [
            _message("user", plan.template.render(example), shot.puzzle.image),
            _message("assistant", shot.reply),
        ]
    image = _shown_image(item) if plan.spec.shows_image and (turn is None or turn.with_image) else None
    return [*result, _message("user", plan.template.render(item, turn.fields if turn else None), image)]


def follow_up_messages(plan: Plan, item: Item, reply: Reply) -> list[Message]:
    """The model's own reply, without its thinking, and the request for the answer. Servers refuse an empty turn."""
    said = what_was_said(reply.text or "", "").text.strip() or "..."
    return [_message("assistant", said), _message("user", plan.follow_up_prompt(item))]


def next_turn(plan: Plan, item: Item, replies: Sequence[Reply]) -> Round | None:
    if plan.spec.dialogue is None or parse_reply(replies[-1]).status == "failed":
        return None
    asked = replace(item, fields={**item.fields, "prompt": plan.template.render(item)})
    turn = plan.spec.function(plan.spec.dialogue)(asked, replies, plan.args)
    return turn and replace(turn, fields={**turn.fields, "round": len(replies) + 1})


def flatten(conversation: Sequence[Message]) -> tuple[str, list[str]]:
    """One text and its images, for back ends that take no messages."""
    images = [part["url"] for message in conversation for part in message["content"] if part["type"] == "image"]
    texts, shown = [], 0
    for message in conversation:
        has_image = message["content"][0]["type"] == "image"
        shown += has_image
        label = f"Picture {shown}: " if has_image and len(images) > 1 else ""
        texts.append(label + message["content"][-1]["text"])
    return "\n\n".join(texts), images


def check_inputs(plan: Plan, items: Sequence[Item]) -> str | None:
    """Find bad prompts and images before a model is loaded, and return a digest of the images.

    Built-in pictures get none: their pixel checksums are among their labels.
    """
    needed: dict[Path, str] = {}
    problems = []
    for item in items:
        plan.template.render(item)
        pictured = [shot.puzzle for shot in item.shots] + ([item.puzzle] if plan.spec.shows_image else [])
        for puzzle in pictured:
            if puzzle.image is None:
                problems.append(f"{puzzle.id}: {ONLINE_IMAGE if puzzle.image_url else 'the record has no `image`'}")
            else:
                needed.setdefault(puzzle.image, puzzle.id)
    drawn = plan.puzzles.source.partition(":")[0] in BUILTIN_SETS
    for path, puzzle_id in () if drawn else needed.items():
        try:
            check_image(path)
        except InputError as error:
            problems.append(f"{puzzle_id}: {error}")
    if problems:
        raise InputError(_unusable(plan, list(dict.fromkeys(problems))))
    return None if drawn or not needed else digest(sorted((name, image_digest(path)) for path, name in needed.items()))


def _unusable(plan: Plan, problems: list[str]) -> str:
    return (
        f"{plan.puzzles.source}: {len(problems)} of the images cannot be used:{listed(problems)}\n"
        "Supply them, or run only the puzzles whose image exists with `--subset with_images`."
    )


def _shown_image(item: Item) -> Path | None:
    return perturbed_image(item.image, item.perturbation) if item.image and item.perturbation else item.image


def _message(role: str, text: str, image: Path | None = None) -> Message:
    picture = [{"type": "image", "url": str(image)}] if image else []
    return {"role": role, "content": [*picture, {"type": "text", "text": text}]}
