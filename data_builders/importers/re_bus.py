"""Re-Bus: rebuses collected from the web, and redrawn copies of them with distracting backgrounds."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from punsuite.data_builders.importers.benchmark import (
    NO_LICENCE,
    Benchmark,
    Reading,
    answer_with_aliases,
    table_rows,
    text_of,
)
from punsuite.records import Puzzle

_TABLE = "Rebus Puzzles Dataset Annotation - init_annot_file.csv"
_REDRAWN_TABLE = "test_df_aug.csv"

_STEPS = "number of units of reasoning need to solve the rebus puzzle"
_TEXT = "text present or not in image"
_KNOWLEDGE = "External knowledge - pop, science, culture, commonsense info needed to answer?"
_HINT_IS_RIGHT = "is the hint correct?"
_NEEDED = "of objects/text in image needed for answering?"
_FEATURES = {
    "respelling": "spelling of individual objects/components DIFFERENT from that in the final caption?",
    "colour": f"COLOR {_NEEDED}",
    "position": f"POSITION {_NEEDED}",
    "orientation": f"ORIENTATION {_NEEDED}",
    "aspect ratio": f"ASPECT RATIO {_NEEDED}",
    "size": f"SIZE {_NEEDED}",
    "style": f"STYLE/TEXTURE {_NEEDED}",
    "number": f"NUMBER {_NEEDED}",
}
_OPTIONAL = ("Difficulty", "Hide/Show", "hint", "source", _STEPS, _TEXT, _KNOWLEDGE, _HINT_IS_RIGHT)
_FLAGS = {"1": "yes", "true": "yes", "0": "no", "false": "no"}

# A bare "or" is part of many sayings, and so is ", or the".
_ALTERNATIVES = re.compile(r"\||, or (?!the )| \(or (?=[^()]*\)$)| or it could also be ")
_NOTE = re.compile(r" ?(?:\([^()]*\)|\[[^\[\]]*\])")
_RESPELLED = re.compile(r"[\w']+ ?\(([\w']+)\)")
# What a solver would write, where the label is misspelt or has it only in a note.
_ALSO_ACCEPTED = {"h20": ("H2O", "water"), "h2o": ("water",), "dominoe": ("domino",)}


def _read(table: str, reading: Reading) -> None:
    for place, row in table_rows(reading.root, table, ("img_url", "answer"), (*_OPTIONAL, *_FEATURES.values())):
        if row["Hide/Show"].lower() == "hide":
            continue
        with reading.record(place):
            name = unquote(text_of(row, "img_url").rpartition("/")[2])
            label = text_of(row, "answer")
            answers, kept = answer_with_aliases(label, accepted_forms(label))
            difficulty = row["Difficulty"].lower() or None
            extra = {**kept, **_traits(row)}
            reading.add(Puzzle(Path(name).stem, answers, reading.image(name), difficulty=difficulty, extra=extra))


def accepted_forms(label: str) -> list[str]:
    """Each alternative without its notes. Inside a phrase, `One's (Once)` also gives the word in brackets."""
    forms = []
    for alternative in _ALTERNATIVES.split(label):
        bare = _trimmed(_NOTE.sub("", alternative))
        forms += [bare, *_ALSO_ACCEPTED.get(bare.lower(), ())]
        if re.search(r"\) \w", alternative):
            forms.append(_trimmed(_NOTE.sub("", _RESPELLED.sub(r"\1", alternative))))
    return forms


def _trimmed(text: str) -> str:
    return text.replace('"', "").strip(" .!)")


def _traits(row: Mapping[str, str]) -> dict[str, Any]:
    flags = {feature: _flag(row, column) for feature, column in _FEATURES.items()}
    needed = [feature for feature, flag in flags.items() if flag == "yes"]
    return {
        "feature": needed or (["none"] if any(flags.values()) else []),
        "steps": _whole(row[_STEPS]),
        "has_text": _flag(row, _TEXT),
        "knowledge": row[_KNOWLEDGE].lower(),
        "hint": row["hint"],
        "hint_is_right": _flag(row, _HINT_IS_RIGHT),
        "site": row["source"].partition("//")[2].partition("/")[0].removeprefix("www."),
        "attribution": row["source"],
    }


def _flag(row: Mapping[str, str], column: str) -> str:
    """An unclear flag costs the puzzle its place in a breakdown, and no more."""
    return _FLAGS.get(_whole(row[column]).lower(), "")


def _whole(cell: str) -> str:
    return re.sub(r"[.,]0+$", "", cell)


BENCHMARK = Benchmark(
    name="re_bus",
    title="Re-Bus",
    credit="Re-Bus, from abhi1nandy2/Re-Bus; the pictures are by eslvault.com, NIEHS Kids' Pages and flashbynight.com",
    licence=NO_LICENCE,
    repository="abhi1nandy2/Re-Bus",
    commit="aafc4b21c5bbe0f18e79428f8ddcb8bd96b32d0b",
    labels=(_TABLE,),
    images="images",
    digest="a2efb527777e99d92e4fbf6bf38c69b95349001f3f81ecccea35d488954fe1fe",
    count=740,
    read=partial(_read, _TABLE),
)

REDRAWN = replace(
    BENCHMARK,
    name="re_bus_redrawn",
    title="Re-Bus, redrawn",
    labels=(_REDRAWN_TABLE,),
    images="controlnet-canny",
    digest="9b9841897fe9a52c17210090a144d30a8b28369b1fa3c55cd6bd08d1e8896ce6",
    count=610,
    read=partial(_read, _REDRAWN_TABLE),
)
