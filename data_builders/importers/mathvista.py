"""100 MathVista problems, each with up to five explanations that people wrote."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from punsuite.data_builders.importers.benchmark import Benchmark, Reading, RecordError, number_of, table_rows, text_of
from punsuite.records import Answer, Puzzle

_EXPLANATIONS = "annotations_100.tsv"
_PROBLEMS = "Dataset-100"
# The file's last column, ChatGPT-4, is a model's reasoning and no reference.
_PEOPLE = tuple(f"Annotator{number}" for number in range(1, 6))
# MathVista's ids of the problems that the source's rating sheets mark "ambiguous/incorrect".
_AMBIGUOUS = ("81", "84", "185", "199")
_CATEGORIES = {
    "figure question answering": "FQA",
    "geometry problem solving": "GPS",
    "math word problem": "MWP",
    "textbook question answering": "TQA",
    "visual question answering": "VQA",
}
_IMAGE_OBJECT = re.compile(r"(?<='decoded_image': )<[^<>]*>")


def _read(reading: Reading) -> None:
    references = _references(reading)
    files = {path.stem: path for path in (reading.root / _PROBLEMS).glob("*.txt") if path.stem.isdecimal()}
    for number in sorted({*files, *references}, key=lambda name: (len(name), name)):
        with reading.record(f"{_PROBLEMS}/{number}.txt"):
            if number not in files:
                raise RecordError(f"the file is missing, though {_EXPLANATIONS} has a row for it")
            image = reading.image(f"{number}.png")
            reading.add(_puzzle(_literal(files[number]), number, image, references.get(number, ())))


def _references(reading: Reading) -> dict[str, tuple[str, ...]]:
    references: dict[str, tuple[str, ...]] = {}
    for place, row in table_rows(reading.root, _EXPLANATIONS, ("Question", *_PEOPLE)):
        with reading.record(place):
            number = number_of(row, "Question")
            if number in references:
                raise RecordError(f"problem {number} has an earlier row")
            references[number] = tuple(filter(None, (row[person] for person in _PEOPLE)))
    return references


def _literal(path: Path) -> Mapping[str, Any]:
    """Each file is a printed Python dict, with an image object inside. It is parsed, never run."""
    try:
        record = ast.literal_eval(_IMAGE_OBJECT.sub("None", path.read_text(encoding="utf-8-sig").strip()))
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError) as error:
        raise RecordError("it is not a dict of plain values in UTF-8") from error
    if not isinstance(record, dict):
        raise RecordError("it is not a dict")
    return record


def _puzzle(record: Mapping[str, Any], number: str, image: Path, references: tuple[str, ...]) -> Puzzle:
    pid, answer, task = text_of(record, "pid"), text_of(record, "answer"), text_of(record.get("metadata"), "task")
    choices, precision = record.get("choices") or [], record.get("precision")
    if task not in _CATEGORIES:
        raise RecordError(f"its task {task!r} is none of MathVista's")
    if not isinstance(choices, list) or (choices and answer not in map(str.strip, map(str, choices))):
        raise RecordError(f"its answer {answer!r} is not one of its choices")
    if precision is not None and precision not in range(16):
        raise RecordError(f"'precision' should be a count of decimal places, not {precision!r}")
    extra = {
        "number": int(number),
        "category": _CATEGORIES[task],
        "answer_type": "choice" if choices else text_of(record, "answer_type"),
        "precision": None if precision is None else int(precision),
        "unit": record.get("unit"),
        "ambiguous": pid in _AMBIGUOUS or None,
    }
    question = text_of(record, "question").replace("\r\n", "\n")
    options = tuple(str(choice).strip() for choice in choices)
    return Puzzle(pid, (Answer(answer),), image, question, references=references, options=options, extra=extra)


BENCHMARK = Benchmark(
    name="mathvista",
    title="Visual maths reasoning on MathVista",
    credit="Explanations from Taejas/vmr-vlm; problems and images from MathVista",
    licence="MIT, copyright (c) 2025 Taejas Gupta; the problems are under MathVista's own terms",
    repository="Taejas/vmr-vlm",
    commit="331a9837f7dafc95a22223ac762ebfc6f39467ff",
    labels=(_EXPLANATIONS, f"{_PROBLEMS}/[0-9]*.txt"),
    images=_PROBLEMS,
    digest="d5427a5855cd2fa4b30690717a9b2f0bb4a992193cf99e4cc5b97d0f8e6133c3",
    count=100,
    read=_read,
)
