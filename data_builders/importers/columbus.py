"""COLUMBUS: generated rebuses with four options each. Its file names, and so its ids, spell the answers."""

from __future__ import annotations

from pathlib import Path
from string import ascii_uppercase
from typing import Any

from punsuite.data_builders.importers.benchmark import Benchmark, Reading, RecordError, json_records, text_of
from punsuite.records import Answer, Puzzle

_LABELS = "benchmark.json"


def _read(reading: Reading) -> None:
    for place, record in json_records(reading.root, _LABELS):
        with reading.record(place):
            name = text_of(record, "image")
            options = _options(record.get("options"))
            answer = Answer(_correct(record.get("correct"), options))
            if not isinstance(record.get("is_icon"), bool):
                raise RecordError("'is_icon' should be true or false")
            # The source's "overlap" puzzles are those that it has in both forms.
            paired = "yes" if record.get("is_overlap") else "no"
            extra = {"form": "icon" if record["is_icon"] else "text", "paired": paired}
            shown = tuple(options.values())
            reading.add(Puzzle(Path(name).stem, (answer,), reading.image(name), options=shown, extra=extra))


def _options(options: Any) -> dict[str, str]:
    if not isinstance(options, dict) or len(options) < 2 or sorted(options) != list(ascii_uppercase[: len(options)]):
        raise RecordError("'options' should map the letters from A on to phrases")
    return {letter: text_of(options, letter) for letter in sorted(options)}


def _correct(correct: Any, options: dict[str, str]) -> str:
    if not isinstance(correct, dict) or len(correct) != 1:
        raise RecordError("'correct' should map one letter to its phrase")
    (letter,) = correct
    if options.get(letter) != text_of(correct, letter):
        raise RecordError(f"'correct' is {correct}, but option {letter} is {options.get(letter)!r}")
    return options[letter]


BENCHMARK = Benchmark(
    name="columbus",
    title="COLUMBUS",
    credit="COLUMBUS, Kraaijveld et al.",
    licence="MIT, copyright (c) 2024 Koen Kraaijveld",
    repository="koen-47/COLUMBUS",
    commit="c0d4ee6d8a28d66c21f4891f757eaada9c1121e0",
    labels=(_LABELS,),
    images="results/benchmark/images",
    digest="2c5c9120574f9b075bff27b3bab9b8ce20f010460d1cdde3567952856acc32df",
    count=1008,
    read=_read,
)
