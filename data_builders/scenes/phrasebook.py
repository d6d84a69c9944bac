"""What the labels of drawn puns say in each language, read from one YAML file for each in phrasebooks/."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from punsuite.data_builders.scenes.tree import SceneError
from punsuite.errors import InputError
from punsuite.languages import ENGLISH

PHRASEBOOKS = Path(__file__).with_name("phrasebooks")
_SAFE_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@dataclass(frozen=True, eq=False)
class Phrasebook:
    """One file's keys, which en.yaml and es.yaml explain. `code` is its name without `.yaml`."""

    code: str
    prompts: Sequence[str]
    numbers: Sequence[str]
    sentences: Mapping[str, str | list[str]]
    space: str = " "
    font: str = ""
    fillers: str = ""
    homophones: str = ""
    count_words: Mapping[int, Sequence[str]] = field(default_factory=dict)
    contractions: Mapping[str, str] = field(default_factory=dict)
    terms: Mapping[str, str] = field(default_factory=dict)
    symbols: Mapping[str, str] = field(default_factory=dict)
    devices: Mapping[str, Any] = field(default_factory=dict)
    icons: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_english(self) -> bool:
        return self.code == ENGLISH

    def wordings(self, key: str, **parts: object) -> list[str]:
        """Each wording of the sentence `key`, filled in."""
        patterns = self.entry("sentences", key)
        return [self.fill(pattern, **parts) for pattern in ([patterns] if isinstance(patterns, str) else patterns)]

    def say(self, key: str, **parts: object) -> str:
        return self.wordings(key, **parts)[0]

    def fill(self, pattern: str, *placed: object, **parts: object) -> str:
        text = pattern.format(*placed, **parts)
        for apart, together in self.contractions.items():
            text = re.sub(rf"\b{apart}", together, text)
        return text

    def term(self, english: str) -> str:
        """A word that devices.yaml or the code supplies, such as the role `upper`."""
        return english if self.is_english else self.entry("terms", english)

    def entry(self, table: str, key: str) -> Any:
        if key not in getattr(self, table):
            raise SceneError(f"{key!r} has no wording in this language; add it to `{table}` in {self.path}")
        return getattr(self, table)[key]

    @property
    def path(self) -> Path:
        return PHRASEBOOKS / f"{self.code}.yaml"


def phrasebook_codes() -> list[str]:
    return sorted(path.stem for path in PHRASEBOOKS.glob("*.yaml"))


@cache
def phrasebook(language: str = ENGLISH) -> Phrasebook:
    if language not in phrasebook_codes():
        raise InputError(f"puns cannot be labelled in {language!r}; the languages are {', '.join(phrasebook_codes())}")
    return Phrasebook(language, **yaml.load((PHRASEBOOKS / f"{language}.yaml").read_bytes(), _SAFE_LOADER))
