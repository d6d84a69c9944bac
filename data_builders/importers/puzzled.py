"""Puzzled by Puzzles: rebuses with skill labels and GPT-4o's captions."""

from __future__ import annotations

from pathlib import Path

from punsuite.data_builders.importers.benchmark import (
    NO_LICENCE,
    Benchmark,
    Reading,
    RecordError,
    answers_from,
    json_records,
    text_of,
)
from punsuite.files.rows import as_text
from punsuite.records import SKILLS, Puzzle

_ANSWERS = "dataset/answers.json"
_CAPTIONS = "dataset/gpt4o-caption.json"
_SKILL_CODES = {str(number): code for number, code in enumerate(SKILLS)}


def _read(reading: Reading) -> None:
    captions = _captions(reading)
    for place, record in json_records(reading.root, _ANSWERS):
        with reading.record(place):
            name = text_of(record, "image")
            answers, extra = answers_from(text_of(record, "answer"))
            skills = _skills(record.get("skills") or [])
            image = reading.image(name)
            reading.add(Puzzle(Path(name).stem, answers, image, skills=skills, caption=captions.get(name), extra=extra))


def _captions(reading: Reading) -> dict[str, str]:
    captions = {}
    for place, record in json_records(reading.root, _CAPTIONS) if (reading.root / _CAPTIONS).exists() else []:
        with reading.record(place):
            # The source files each caption under "answer".
            captions[text_of(record, "image")] = text_of(record, "answer")
    return captions


def _skills(numbers: object) -> tuple[str, ...]:
    if not isinstance(numbers, list) or any(as_text(number) not in _SKILL_CODES for number in numbers):
        raise RecordError(f"'skills' should list numbers from 0 to {len(SKILLS) - 1}, not {numbers!r}")
    return tuple(dict.fromkeys(_SKILL_CODES[as_text(number)] for number in numbers))


BENCHMARK = Benchmark(
    name="puzzled",
    title="Puzzled by Puzzles",
    credit="Puzzled by Puzzles, Lee et al., EMNLP 2025",
    licence=NO_LICENCE,
    repository="Kyunnilee/visual_puzzles",
    commit="c3b2438279f0394430162bfca81dc0c401af1ab0",
    labels=(_ANSWERS, _CAPTIONS),
    images="dataset/image",
    digest="c62f69f727335d9e0cb067ea766100cec0c4a7e7112f3d36a69036af56019ca4",
    count=432,
    read=_read,
)
