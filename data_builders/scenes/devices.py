"""The table of devices in devices.yaml."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from pathlib import Path

NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
COUNT_WORDS = {2: ("double", "twin", "pair", "twice", "bi"), 3: ("triple", "tri"), 12: ("dozen",)}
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
def devices() -> dict[str, Device]:
    import yaml

    table = {}
    for family, members in yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text("utf-8")).items():
        shared = members.pop("family")
        for name, own in members.items():
            row = {**shared, **own}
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


def _listed(text: str) -> tuple[str, ...]:
    return tuple(part.strip(' "') for part in text.split(",") if part.strip())
