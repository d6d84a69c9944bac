"""Derive the built-in labels once, and keep them in the cache so that scoring starts at once."""

from __future__ import annotations

import contextlib
import json
from dataclasses import asdict, replace
from functools import cache
from typing import Any

from punsuite.data_builders.builtin.specs import OTHER_LANGUAGES, shipped_puns, shipped_twins, source_key
from punsuite.records import Answer, Hop, Puzzle
from punsuite.storage import cache_dir, to_json, write_atomic

_FORMAT_VERSION = 1


def load_labels(split: str) -> list[Puzzle]:
    """One puzzle a subject, without image or prompt. `split` is `puns`, `examples`, `twins` or a language's code."""
    path = cache_dir() / "builtin" / "labels" / f"{split}-v{_FORMAT_VERSION}-{source_key()}.json"
    try:
        return [_puzzle(fields) for fields in json.loads(path.read_bytes())]
    except (OSError, ValueError, KeyError, TypeError):
        subjects = derive_labels(split)
    # Scoring needs no pictures, so it must work where the cache cannot be written.
    with contextlib.suppress(OSError):
        write_atomic(path, to_json([asdict(subject) for subject in subjects]))
    return subjects


@cache
def derive_labels(split: str) -> list[Puzzle]:
    from punsuite.data_builders.scenes.labels import label_puns
    from punsuite.data_builders.scenes.phrases import caption
    from punsuite.data_builders.scenes.vocabulary import Vocabulary

    if split in OTHER_LANGUAGES:
        return label_puns(shipped_puns(split), Vocabulary(language=split))
    if split != "twins":
        return label_puns(shipped_puns(split), Vocabulary())
    originals = {subject.id: subject for subject in load_labels("puns")}
    return [
        replace(
            originals[twin.id],
            hops=(),
            references=(),
            options=(),
            caption=caption(twin.scene, Vocabulary()),
            extra={**originals[twin.id].extra, "twin": change},
        )
        for twin, change in shipped_twins()
    ]


def _puzzle(fields: dict[str, Any]) -> Puzzle:
    hops = tuple(
        Hop(**{**hop, "answers": _answers(hop), "depends_on": tuple(hop["depends_on"])}) for hop in fields["hops"]
    )
    lists: dict[str, Any] = {name: tuple(fields[name]) for name in ("references", "skills", "options")}
    return Puzzle(**{**fields, **lists, "answers": _answers(fields), "hops": hops})


def _answers(fields: dict[str, Any]) -> tuple[Answer, ...]:
    return tuple(Answer(answer["value"], tuple(answer["aliases"])) for answer in fields["answers"])
