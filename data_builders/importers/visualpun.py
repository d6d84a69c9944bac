"""VisualPun: generated cartoons, each of an English idiom."""

from __future__ import annotations

import itertools
import json
import re
from pathlib import Path

from punsuite.data_builders.importers.benchmark import (
    NO_LICENCE,
    Benchmark,
    Reading,
    RecordError,
    answer_with_aliases,
)
from punsuite.errors import InputError
from punsuite.normalise import mentions
from punsuite.records import Puzzle

_IDIOMS = "Idioms/Idioms.json"
_DESCRIPTIONS = "Idioms/Description.json"

_WORD = re.compile(r"\([^()]*\)|[^\s()]+")
_SLOT = re.compile(r"some(?:one|body|thing|place|where)(?:['’]s)?|one['’]s|him|her|them|too", re.IGNORECASE)
# Every other comma in the list is inside its idiom.
_TWO_IDIOMS = re.compile(r", (?=preach to )")


def _read(reading: Reading) -> None:
    idioms = _entries(reading.root / _IDIOMS)
    descriptions = _entries(reading.root / _DESCRIPTIONS) if (reading.root / _DESCRIPTIONS).exists() else []
    if descriptions and len(descriptions) != len(idioms):
        raise InputError(
            f"{reading.root / _IDIOMS} has {len(idioms)} entries and {_DESCRIPTIONS} has {len(descriptions)}. "
            "Only its place in the list ties an idiom to its picture, so restore both files."
        )
    for number, (idiom, description) in enumerate(itertools.zip_longest(idioms, descriptions), 1):
        with reading.record(f"{_IDIOMS}, entry {number}"):
            if not isinstance(idiom, str):
                raise RecordError("it is not text")
            answers, kept = answer_with_aliases(idiom.strip(), accepted_forms(idiom))
            caption = _caption(description, (answers[0].value, *answers[0].aliases))
            extra = {**kept, "length": _length(answers[0].value)}
            reading.add(Puzzle(str(number), answers, reading.image(f"{number}.jpg"), caption=caption, extra=extra))


def _entries(path: Path) -> list[object]:
    """Read strictly: skipping one damaged entry would give every later picture its neighbour's idiom."""
    try:
        entries = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not whole JSON ({error}); restore it from the source") from error
    if not isinstance(entries, list):
        raise InputError(f"{path} should be a JSON list with an entry for each picture; restore it from the source")
    return entries


def accepted_forms(entry: str) -> list[str]:
    """`a/b` is either word. A slot in brackets may be left out, and another word in brackets replaces the last."""
    forms = []
    for idiom in _TWO_IDIOMS.split(entry.strip(" .?")):
        choices: list[list[str]] = []
        for word in _WORD.findall(idiom):
            inside = word.strip("()")
            if inside == word:
                choices.append(word.split("/"))
            elif " " in inside or _SLOT.fullmatch(inside) or not choices:
                choices.append([inside, ""])
            else:
                choices[-1].append(inside)
        forms += [" ".join(words) for words in itertools.islice(itertools.product(*choices), 64)]
    return forms


def _caption(description: object, forms: tuple[str, ...]) -> str | None:
    """A few descriptions quote their idiom."""
    if not isinstance(description, str) or any(mentions(description, form) for form in forms):
        return None
    return description.strip().removeprefix("- ") or None


def _length(idiom: str) -> str:
    count = len(idiom.split())
    return "1-2 words" if count <= 2 else "3-4 words" if count <= 4 else "5+ words"


BENCHMARK = Benchmark(
    name="visualpun",
    title="VisualPun",
    credit="VisualPun, from xkt88/VisualPun",
    licence=NO_LICENCE,
    repository="xkt88/VisualPun",
    commit="12d3e5a5cfc78c975e45af740436d7cd18b18e68",
    labels=(_IDIOMS, _DESCRIPTIONS),
    images="img",
    digest="68bbc27557b64195f138485b76f923cd91d7bea366de04cea0a456176a6cb219",
    count=1000,
    read=_read,
)
