"""The table of devices in devices.yaml, and its wording in other languages."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from punsuite.data_builders.scenes.phrasebook import phrasebook
from punsuite.data_builders.scenes.tree import SceneError
from punsuite.languages import ENGLISH

NUMBERS = tuple(phrasebook().numbers)
COUNT_WORDS = phrasebook().count_words
COUNT_SOUNDS = {2: ("to", "too"), 4: ("for", "fore"), 8: ("ate",)}


@dataclass(frozen=True)
class Device:
    """`kind` is the name under which results are broken down: `red` and `blue` are both `colour`."""

    kind: str
    hop_type: str
    skills: tuple[str, ...]
    question: str
    says: tuple[str, ...]
    answers: tuple[str, ...]
    words: tuple[str, ...]
    roles: tuple[str, ...]
    twin: str | None
    text_only: bool


@cache
def devices(language: str = ENGLISH) -> dict[str, Device]:
    """The devices that have a wording in `language`."""
    book, table = phrasebook(language), {}
    for family, members in yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text("utf-8")).items():
        shared, worded = members.pop("family"), book.devices.get(family, {})
        for name, own in members.items():
            if name not in worded and not book.is_english:
                continue
            row = {**shared, **own, **worded.get("family", {}), **worded.get(name, {})}
            table[name] = Device(
                kind=row.get("device", family),
                hop_type=row["hop"],
                skills=_listed(row["skills"]),
                question=row.get("ask", ""),
                says=tuple(row.get("says", ())),
                answers=_listed(row.get("answer", "")),
                words=_listed(row.get("words", "")),
                roles=_listed(row.get("roles", "")),
                twin=row.get("twin"),
                text_only=row.get("text", False),
            )
    return table


def device_in(language: str, name: str) -> Device:
    if name not in devices(language):
        raise SceneError(
            f"{name}() has no wording in this language; add it to `devices` in {phrasebook(language).path}"
        )
    return devices(language)[name]


def _listed(text: str) -> tuple[str, ...]:
    return tuple(part.strip(' "') for part in text.split(",") if part.strip())
