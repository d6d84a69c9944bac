"""Item builders: each turns a puzzle set into the questions of one prompt style.

A builder takes the set and the task's `args`. It leaves out the puzzles that lack its fields, and `needs` names those
fields for the message that users get when none is left.
"""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

from punsuite.errors import InputError, UnsupportedDataError
from punsuite.languages import ENGLISH
from punsuite.normalise import answer_key, answer_keys, same_answer
from punsuite.parsing.choices import verdict_of
from punsuite.records import SKILLS, Hop, Puzzle, PuzzleSet, pun_flag
from punsuite.tasks.item import Item, Shot
from punsuite.tasks.prompts import LETTERS
from punsuite.tasks.references import reference_reply

Args = Mapping[str, Any]
_Found = TypeVar("_Found")
# The answer to "Which word is written?" may be the word NO.
_OPEN_QUESTION = re.compile(r"\b(?:what|which|how|name|read)\b", re.IGNORECASE)


def needs(found: Sequence[_Found], puzzles: PuzzleSet, field: str) -> Sequence[_Found]:
    if not found:
        raise UnsupportedDataError(f"no puzzle of {puzzles.name} has {field}")
    return found


def each_puzzle(puzzles: PuzzleSet, args: Args) -> list[Item]:
    return [Item.of(puzzle) for puzzle in puzzles.puzzles]


def with_caption(puzzles: PuzzleSet, args: Args) -> Sequence[Item]:
    return needs([Item.of(puzzle) for puzzle in puzzles.puzzles if puzzle.caption], puzzles, "a `caption`")


def with_skills(puzzles: PuzzleSet, args: Args) -> Sequence[Item]:
    return needs([Item.of(puzzle) for puzzle in puzzles.puzzles if puzzle.skills], puzzles, "`skills`")


def pun_or_not(puzzles: PuzzleSet, args: Args) -> list[Item]:
    if puzzles.source == "builtin:twins":
        raise UnsupportedDataError("some twins are other puns; leave out --data to get the sifted ones")
    items = []
    for puzzle in puzzles.puzzles:
        if pun_flag(flag := puzzle.extra.get("is_pun")) is None:
            raise InputError(f"puzzle {puzzle.id}: `is_pun` is {flag!r}; write true or false")
        verdict, tags = "yes" if puzzle.is_pun else "no", {"is_pun": str(puzzle.is_pun).lower()}
        items.append(Item.of(puzzle, accepted=(verdict,), fields={"holds_pun": puzzle.is_pun}, tags=tags))
    return items


def each_hop(puzzles: PuzzleSet, args: Args) -> Sequence[Item]:
    """A probe does not use the puzzle's prompt, so wordings with their subject's picture and hops are probed once."""
    items = []
    for subject, wordings in puzzles.by_subject().items():
        probed = [puzzle for puzzle in wordings if puzzle.hops]
        for puzzle in probed:
            if puzzle is probed[0]:
                items += [_probe(subject, puzzle, hop) for hop in puzzle.hops]
            elif (puzzle.hops, puzzle.image) != (probed[0].hops, probed[0].image):
                items += [_probe(puzzle.id, puzzle, hop) for hop in puzzle.hops]
    return needs(items, puzzles, "hops (`test_queries`)")


def _probe(prefix: str, puzzle: Puzzle, hop: Hop) -> Item:
    accepted = hop.accepted
    if any(same_answer(accepted[0], form) for form in puzzle.accepted):
        accepted = tuple(dict.fromkeys(accepted + puzzle.accepted))
    tags = {
        "hop_id": str(hop.hop_id),
        "hop_type": hop.hop_type,
        "hop_category": hop.category,
    }
    is_yes_no = answer_key(accepted[0]) in ("yes", "no") and not _OPEN_QUESTION.search(hop.question)
    if puzzle.language != ENGLISH and len(accepted[0].split()) == 1 and (verdict := verdict_of(accepted[0])):
        # The parser gives every language's verdicts in English.
        accepted, is_yes_no = (*accepted, verdict), hop.hop_type != "multihop" and hop.category != "text"
    fields = {"expect": "yes_no"} if is_yes_no else {}
    return Item.of(puzzle, id=f"{prefix}:h{hop.hop_id}", accepted=accepted, hop=hop, fields=fields, tags=tags)


def with_options(puzzles: PuzzleSet, args: Args) -> Sequence[Item]:
    items = [
        Item.of(puzzle, options=puzzle.options, accepted=right_letters(puzzle))
        for puzzle in puzzles.puzzles
        if puzzle.options
    ]
    return needs(items, puzzles, "`options`")


def right_letters(puzzle: Puzzle) -> tuple[str, ...]:
    """The letter of the option that is the answer. Options can differ by an article alone, so exact text wins."""
    if len(puzzle.options) > len(LETTERS):
        raise InputError(f"puzzle {puzzle.id} has {len(puzzle.options)} options; at most {len(LETTERS)} fit")
    lettered = dict(zip(LETTERS, puzzle.options, strict=False))
    letters = (
        [letter for letter, option in lettered.items() if option in puzzle.accepted]
        or [letter for letter, option in lettered.items() if any(same_answer(option, f) for f in puzzle.accepted)]
        or [letter for letter in lettered if letter == puzzle.answer.upper()]
    )
    if not letters:
        raise InputError(f"puzzle {puzzle.id}: its answer '{puzzle.answer}' is not among its `options`; add it")
    return tuple(letters)


def with_labels(puzzles: PuzzleSet, args: Args) -> Sequence[Item]:
    """Ask which skills a puzzle needs or, in a set with no skills, which `category` it is of."""
    by_skill = any(puzzle.skills for puzzle in puzzles.puzzles)

    def labels(puzzle: Puzzle) -> tuple[str, ...]:
        given = puzzle.skills if by_skill else puzzle.extra.get("category")
        listed = given if isinstance(given, list | tuple) else [given]
        return tuple(str(label).strip() for label in listed if label not in (None, ""))

    used = sorted({label for puzzle in puzzles.puzzles for label in labels(puzzle)})
    offered = SKILLS if set(used) <= set(SKILLS) else {label: SKILLS.get(label, "") for label in used}
    several = by_skill or any(len(labels(puzzle)) > 1 for puzzle in puzzles.puzzles)
    items = [
        Item.of(
            puzzle,
            accepted=(", ".join(labels(puzzle)),),
            fields={"labels": offered, "several": several, "right_labels": labels(puzzle)},
        )
        for puzzle in puzzles.puzzles
        if labels(puzzle)
    ]
    return needs(items, puzzles, "`skills` or a `category`")


def with_shots(puzzles: PuzzleSet, args: Args) -> list[Item]:
    """Worked examples come from the set's own `examples`, or else from its other puzzles."""
    pool = list({puzzle.subject: puzzle for puzzle in reversed(puzzles.examples or puzzles.puzzles)}.values())
    pool.sort(key=lambda puzzle: puzzle.id)
    random.Random(args["seed"]).shuffle(pool)
    items = []
    for puzzle in puzzles.puzzles:
        examples = [example for _, example in zip(range(args["shots"]), unrelated(pool, puzzle), strict=False)]
        if len(examples) < args["shots"]:
            raise UnsupportedDataError(
                f"{puzzles.name} has {len(examples)} puzzles to show as examples for {puzzle.id}, "
                f"and {args['shots']} are asked for; lower --num_fewshot"
            )
        shots = tuple(Shot(example, reference_reply(Item.of(example), "prose")) for example in examples)
        items.append(Item.of(puzzle, shots=shots))
    return items


def unrelated(pool: Sequence[Puzzle], puzzle: Puzzle) -> Iterator[Puzzle]:
    """The puzzles of `pool` that share neither picture nor answer with `puzzle`."""
    keys = {key for form in puzzle.accepted for key in answer_keys(form)}
    for other in pool:
        same_picture = other.subject == puzzle.subject or (other.image is not None and other.image == puzzle.image)
        if not same_picture and all(keys.isdisjoint(answer_keys(form)) for form in other.accepted):
            yield other
