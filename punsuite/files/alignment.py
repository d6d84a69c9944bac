"""Join saved replies to items by id. Each reply counts for one item at most, and whatever is left over is reported."""

from __future__ import annotations

import logging
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from punsuite.errors import InputError
from punsuite.files.id_index import IdIndex, Target
from punsuite.files.puzzle_columns import IMAGE_SUFFIX
from punsuite.files.replies import SavedReply
from punsuite.files.rows import listed
from punsuite.parsing import parse_reply

logger = logging.getLogger(__name__)

Duplicates = Literal["error", "first", "last"]


@dataclass
class Alignment:
    """`matched` is by item id. The lists hold ids, but `ambiguous` has a sentence for each."""

    matched: dict[str, SavedReply] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    ambiguous: list[str] = field(default_factory=list)
    unselected: list[str] = field(default_factory=list)
    repeated: list[str] = field(default_factory=list)
    chosen: list[str] = field(default_factory=list)
    retried: list[str] = field(default_factory=list)
    outranked: list[str] = field(default_factory=list)
    first_wording: list[str] = field(default_factory=list)

    def report(self) -> None:
        findings = (
            (logging.WARNING, "missing replies", self.missing),
            (logging.WARNING, "unknown ids, left out", self.unknown),
            (logging.WARNING, "repeated ids whose replies differ, settled by --duplicates", self.chosen),
            (logging.WARNING, "repeated ids with an empty reply, which was taken for a failed try", self.retried),
            (logging.WARNING, "replies left out, since another has the item's exact id", self.outranked),
            (
                logging.WARNING,
                "replies that name no prompt wording and count for the first only; --prompts p1 scores that one alone",
                self.first_wording,
            ),
            (logging.INFO, "repeated ids, counted once", self.repeated),
            (logging.INFO, "replies to items that the task or the selection leaves out", self.unselected),
        )
        for level, what, ids in findings:
            if ids:
                logger.log(level, "%s (%d): %s", what, len(ids), _some(ids))
        if self.ambiguous:
            logger.warning("ambiguous ids, left out (%d):%s", len(self.ambiguous), listed(self.ambiguous))


def align(
    replies: Sequence[SavedReply],
    selected: Sequence[Target],
    everything: Callable[[], Iterable[Target]] | None = None,
    duplicates: Duplicates = "error",
) -> Alignment:
    """`everything` gives the whole set where only a part is `selected`. It is called only if an id is not exact."""
    wanted = {target.id: target for target in selected}
    is_plain = all(saved.id in wanted and not saved.image for saved in replies)
    index = IdIndex(() if is_plain else everything() if everything else selected)
    replies = replies if is_plain else _in_one_scheme(replies, index)
    result = Alignment()
    exact: dict[str, list[SavedReply]] = defaultdict(list)
    by_prefix: dict[str, list[SavedReply]] = defaultdict(list)
    for saved in replies:
        if saved.reply is None:
            continue
        target, is_exact = (wanted[saved.id], True) if is_plain else _find(saved, index, wanted, result)
        if target is not None and target.id not in wanted:
            result.unselected.append(target.id)
        elif target is not None:
            (exact if is_exact else by_prefix)[target.id].append(saved)
    conflicts: list[str] = []
    for name in wanted:
        if _answered(exact[name]):
            result.outranked += [_name(saved) for saved in by_prefix.pop(name, [])]
        if candidates := exact[name] + by_prefix[name]:
            result.matched[name] = _choose(name, candidates, duplicates, result, conflicts)
        else:
            result.missing.append(name)
    if conflicts:
        raise InputError(
            f"repeated ids have replies that differ ({len(conflicts)}). If these are different models or runs, "
            f"score each alone; otherwise choose --duplicates first or --duplicates last:{listed(conflicts, 5)}"
        )
    return result


def _in_one_scheme(replies: Sequence[SavedReply], index: IdIndex) -> Sequence[SavedReply]:
    """Ids are read as the stems of image names only if more of them fit that way, and then all of them are.

    A set's ids and its stems can both be numbers, and mean different puzzles.
    """
    names = {saved.id for saved in replies if saved.id and not saved.image}
    as_ids = sum(name in index.by_id or bool(_parse(name, index)[0]) for name in names)
    as_stems = sum(bool(index.subjects_of_stem(name)) for name in names)
    if as_stems <= as_ids:
        return replies
    logger.warning("the ids are read as image names: of %d, %d fit an image and %d an id", len(names), as_stems, as_ids)
    return [saved if saved.image else replace(saved, id="", image=saved.id) for saved in replies]


def _name(saved: SavedReply) -> str:
    return saved.id or saved.image


def _some(ids: Sequence[str]) -> str:
    return ", ".join(name[:60] for name in ids[:8]) + (", ..." if len(ids) > 8 else "")


def _find(saved: SavedReply, index: IdIndex, wanted: Collection[str], result: Alignment) -> tuple[Target | None, bool]:
    """The reply's item, and whether it was found without adding or dropping a `_pN`."""
    pictured = index.subjects_of_image(saved.image) if saved.image else ()
    if saved.id in index.by_id:
        _check_image(saved, [index.by_id[saved.id].subject], pictured)
        return index.by_id[saved.id], True
    subjects, variant, part = _parse(saved.id, index) if saved.id else ((), "", "")
    _check_image(saved, subjects, pictured)
    if len(subjects) > 1 and pictured:
        subjects = [subject for subject in subjects if subject in pictured]
    if not subjects and saved.image:
        is_file_name = IMAGE_SUFFIX.search(saved.image)
        subjects = pictured or (index.subjects(saved.image)[0] if is_file_name else index.subjects_of_stem(saved.image))
    if len(subjects) > 1:
        result.ambiguous.append(f"{saved.place}: '{_name(saved)}' could be {' or '.join(sorted(subjects)[:4])}")
        return None, False
    fitting = [item for subject in subjects for item in index.items(subject, variant, part or saved.part)]
    fitting = [item for item in fitting if bool(item.part) or not part]
    if not fitting:
        result.unknown.append(_name(saved))
        return None, False
    if not variant and (worded := [item for item in fitting if _has_wording(item, saved.wording)]):
        fitting, variant = worded, worded[0].variant if len(worded) == 1 else ""
    fitting = [item for item in fitting if item.id in wanted] or fitting[:1]
    if len(fitting) > 1:
        result.first_wording.append(_name(saved))
    return fitting[0], fitting[0].variant == variant


def _parse(name: str, index: IdIndex) -> tuple[Collection[str], str, str]:
    subjects, variant = index.subjects(name)
    if subjects or ":" not in name:
        return subjects, variant, ""
    head, _, part = name.rpartition(":")
    return *index.subjects(head), part


def _has_wording(item: Target, wording: str) -> bool:
    return bool(wording) and (item.variant in (wording.lower(), f"p{wording}") or wording == item.prompt)


def _check_image(saved: SavedReply, subjects: Collection[str], pictured: Collection[str]) -> None:
    """An `id` that only counts rows can fit the wrong puzzle of a numbered set."""
    if subjects and pictured and not any(subject in pictured for subject in subjects):
        raise InputError(
            f"{saved.place}: the id {saved.id} is puzzle {min(subjects)}, but the image {saved.image} is puzzle "
            f"{min(pictured)}; check --data, or name the column to go by with --id_column"
        )


def _answered(candidates: Sequence[SavedReply]) -> list[SavedReply]:
    """The candidates that are not failed requests."""
    if len(candidates) == 1 and candidates[0].reply and not candidates[0].reply.error:
        return list(candidates)
    return [saved for saved in candidates if parse_reply(saved.reply).status != "failed"]


def _content(saved: SavedReply) -> tuple[object, ...]:
    assert saved.reply is not None
    text = (saved.reply.text or "").replace("\r\n", "\n").strip()
    return text, saved.reply.finish_reason == "length", saved.fields.get("options")


def _choose(
    name: str, candidates: list[SavedReply], duplicates: Duplicates, result: Alignment, conflicts: list[str]
) -> SavedReply:
    """A retry's reply takes the place of a failure and, unless the user chose otherwise, of an empty reply."""
    if len(candidates) == 1:
        return candidates[0]
    answered = _answered(candidates) or candidates[:1]
    written = [saved for saved in answered if _content(saved)[0]]
    if duplicates == "error" and 0 < len(written) < len(answered):
        result.retried.append(name)
        answered = written
    first, *others = answered
    differing = [saved for saved in others if _content(saved) != _content(first)]
    if not differing:
        result.repeated += [] if result.retried[-1:] == [name] else [name]
        return first
    if duplicates == "error":
        conflicts.append(f"{name}: {first.place} and {differing[0].place}")
    result.chosen.append(name)
    return others[-1] if duplicates == "last" else first
