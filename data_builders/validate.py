"""Find every fault of a puzzle set in one pass."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from punsuite.data_builders import near_duplicates
from punsuite.data_builders.sources import open_set
from punsuite.errors import InputError
from punsuite.files.puzzles import check_puzzles, split_columns
from punsuite.files.tables import split_sheet
from punsuite.images import load_image
from punsuite.normalise import answer_key, answer_keys, mentions, same_answer, words
from punsuite.records import ONLINE_IMAGE, Hop, Puzzle, PuzzleSet, pun_flag


@dataclass(frozen=True)
class Fault:
    """An error makes a score wrong or a run fail. A warning may be intended."""

    level: Literal["error", "warning"]
    check: str
    message: str


# The name under which it was released.
Finding = Fault


def validate(source: str | None = None, *, images: bool = True) -> tuple[PuzzleSet, list[Fault]]:
    """The valid records of a set (see `open_set`) and all that is wrong with it, errors first."""
    damage: list[str] = []
    if source and source != "builtin" and split_sheet(split_columns(source)[0])[0].exists():
        puzzles, damage = check_puzzles(source)
    else:
        puzzles = open_set(source, images=images)
    faults = [Fault("error", "duplicate id" if "duplicate id" in text else "record", text) for text in damage]
    faults += check_set(puzzles, images=images)
    return puzzles, sorted(faults, key=lambda fault: (fault.level, fault.check))


def check_set(puzzles: PuzzleSet, *, images: bool = True) -> list[Fault]:
    """Worked examples are checked with the rest, since one that repeats a scored puzzle gives its answer away."""
    everything = [*puzzles.puzzles, *puzzles.examples]
    prompts: dict[str | None, set[str]] = defaultdict(set)
    for puzzle in everything:
        prompts[puzzle.prompt].add(answer_key(puzzle.answer))
    faults = [*_duplicate_ids(everything), *_duplicate_answers(everything), *_unanswered(everything)]
    for puzzle in everything:
        faults += _leaks(puzzle, is_general_prompt=len(prompts[puzzle.prompt]) > 1)
        faults += _hop_order(puzzle)
        faults += _options(puzzle)
        faults += _packed_answers(puzzle)
        faults += _doubtful_labels(puzzle)
    if images:
        faults += _images(everything)
    # The wordings of one subject share most of their faults.
    return list(dict.fromkeys(faults))


def _names(subjects: Iterable[str]) -> str:
    names = list(subjects)
    return ", ".join(names[:8]) + (f" and {len(names) - 8} more" if len(names) > 8 else "")


def _duplicate_ids(puzzles: Sequence[Puzzle]) -> Iterator[Fault]:
    seen = set()
    for puzzle in puzzles:
        if puzzle.id in seen:
            yield Fault("error", "duplicate id", f"{puzzle.id} is used more than once; give each record its own id")
        seen.add(puzzle.id)


def _duplicate_answers(puzzles: Sequence[Puzzle]) -> Iterator[Fault]:
    owners: dict[str, dict[str, str]] = defaultdict(dict)
    for puzzle in puzzles:
        # A bare letter names an option, and says nothing about the puzzle.
        for form in (form for form in puzzle.accepted if len(form) > 1 or not puzzle.options):
            for key in sorted(answer_keys(form)):
                owners[key].setdefault(puzzle.subject, form)
    groups = {tuple(group): next(iter(group.values())) for group in reversed(owners.values()) if len(group) > 1}
    for subjects, form in reversed(groups.items()):
        yield Fault("warning", "duplicate answer", f"{_names(subjects)} accept '{form}'")


def _unanswered(puzzles: Sequence[Puzzle]) -> Iterator[Fault]:
    """Among puzzles that have an answer, one that has none may be a slip."""
    lacking = dict.fromkeys(puzzle.subject for puzzle in puzzles if puzzle.is_pun and not puzzle.answers)
    if lacking and any(puzzle.answers for puzzle in puzzles):
        yield Fault("warning", "answer", f"{_names(lacking)}: there is no answer, so only the explanation is scored")


def _packed_answers(puzzle: Puzzle) -> Iterator[Fault]:
    if len(puzzle.accepted) == 1 and re.search(r"[^\W\d]{3} ?[/|] ?[^\W\d]{3}", puzzle.answer):
        message = f"{puzzle.subject}: '{puzzle.answer}' counts as one answer; if it means either, make one an alias"
        yield Fault("warning", "answer", message)


def _doubtful_labels(puzzle: Puzzle) -> Iterator[Fault]:
    if pun_flag(flag := puzzle.extra.get("is_pun")) is None:
        yield Fault("error", "is_pun", f"{puzzle.subject}: `is_pun` is {flag!r}; write true or false")
    if puzzle.answer == "nan":
        yield Fault("warning", "answer", f"{puzzle.subject}: the answer is 'nan', as pandas writes an empty cell")


def _spelled(text: str | None, forms: Iterable[str]) -> str | None:
    """The first of `forms` that `text` gives away. Scripts without spaces have no whole words to look for."""
    if not text:
        return None
    squeezed = "".join(words(text))
    for form in forms:
        unspaced = len(form) > 1 and any("\u0e00" <= char <= "\u0eff" or "\u3040" <= char <= "\u9fff" for char in form)
        if answer_key(form) in squeezed and (unspaced or mentions(text, form)):
            return form
    return None


def _leaks(puzzle: Puzzle, *, is_general_prompt: bool) -> Iterator[Fault]:
    """A prompt that many puzzles share, or that lists the options, does not single out the answer."""
    if not puzzle.options and (form := _spelled(puzzle.prompt, puzzle.accepted)):
        message = f"{puzzle.id}: the prompt contains the answer '{form}'"
        yield Fault("warning" if is_general_prompt else "error", "leaked answer", message)
    if form := _spelled(puzzle.caption, puzzle.accepted):
        yield Fault("error", "leaked answer", f"{puzzle.subject}: the caption contains the answer '{form}'")
    for hop in puzzle.hops:
        where = f"{puzzle.subject}, hop {hop.hop_id}: the question contains"
        if form := _spelled(hop.question, puzzle.accepted):
            yield Fault("error", "leaked answer", f"{where} the puzzle's answer '{form}'")
        elif (form := _spelled(hop.question, [answer.value for answer in hop.answers])) and not _offers_choice(hop):
            yield Fault("warning", "leaked answer", f"{where} its own answer '{form}'")


def _offers_choice(hop: Hop) -> bool:
    return "or" in words(hop.question)


def _hop_order(puzzle: Puzzle) -> Iterator[Fault]:
    order = [str(hop.hop_id) for hop in puzzle.hops]
    for index, hop in enumerate(puzzle.hops):
        where = f"{puzzle.subject}, hop {hop.hop_id}"
        for needed in map(str, hop.depends_on or ()):
            if needed not in order[:index]:
                why = "does not exist" if needed not in order else "does not come before it"
                yield Fault("error", "hop order", f"{where} depends on hop {needed}, which {why}")
        if not hop.question:
            yield Fault("warning", "hop", f"{where} has no question, which vpun_perhop needs")
    kinds = [hop.hop_type for hop in puzzle.hops]
    if "multihop" in kinds and kinds[-1] != "multihop":
        message = f"{puzzle.subject}: hop {order[-1]} comes after the last multihop hop, which combines the others"
        yield Fault("error", "hop order", message)
    elif kinds and "multihop" not in kinds:
        yield Fault("warning", "hop order", f"{puzzle.subject} has no multihop hop to combine the others")


def _options(puzzle: Puzzle) -> Iterator[Fault]:
    if not puzzle.options:
        return
    is_letter = len(puzzle.answer) == 1 and 0 <= ord(puzzle.answer.upper()[0]) - ord("A") < len(puzzle.options)
    if not is_letter and not any(same_answer(option, form) for option in puzzle.options for form in puzzle.accepted):
        yield Fault("error", "options", f"{puzzle.subject}: the answer '{puzzle.answer}' is not among the options")
    if len(set(puzzle.options)) < len(puzzle.options):
        yield Fault("warning", "options", f"{puzzle.subject}: an option is listed twice")


def _images(puzzles: Sequence[Puzzle]) -> Iterator[Fault]:
    from tqdm import tqdm

    # A wording that has an image of its own goes by its id.
    paths: dict[str, Path | None] = {}
    for puzzle in puzzles:
        if paths.setdefault(puzzle.subject, puzzle.image) != puzzle.image:
            paths[puzzle.id] = puzzle.image
            yield Fault(
                "warning", "image", f"{puzzle.id} has another image than its subject, yet counts as one with it"
            )
    online = {puzzle.subject for puzzle in puzzles if puzzle.image_url}
    pictures = {}
    with ThreadPoolExecutor(4) as pool:
        loaded = tqdm(pool.map(_thumbnail, paths.values()), "images", len(paths), leave=False, disable=None, delay=1)
        for (name, path), picture in zip(paths.items(), loaded, strict=True):
            if name in online:
                yield Fault("error", "missing image", f"{name}: {ONLINE_IMAGE}")
            elif isinstance(picture, str):
                check = "unreadable image" if path and path.exists() else "missing image"
                yield Fault("error", check, f"{name}: {picture}")
            elif near_duplicates.contrast(picture) < 2:
                yield Fault("warning", "blank image", f"{name}: {path} is one colour when put over white")
            else:
                pictures[name] = picture
    for group in near_duplicates.copies(pictures):
        yield Fault("warning", "near-duplicate images", f"{_names(group)} show the same picture")


def _thumbnail(path: Path | None) -> Any:
    """The thumbnail, or else the reason as text."""
    if path is None:
        return "the record names no image"
    try:
        return near_duplicates.thumbnail(load_image(path))
    except InputError as error:
        return str(error)
