"""Write drawn puns to a folder: records with their images, and Parquet files that `datasets` loads."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from punsuite.data_builders.scenes.vocabulary import ASSETS
from punsuite.errors import InputError
from punsuite.record_format import puzzle_record, write_puzzles
from punsuite.records import Puzzle
from punsuite.storage import write_atomic


def check_target(folder: Path) -> None:
    """A drawn set can be drawn again, so it may be replaced. Anything else in its place is someone's work."""
    records = folder / "puzzles.jsonl"
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; --output_path takes a folder")
    if records.is_file():
        with records.open("rb") as file:
            if b'"pixels"' in file.readline():
                return
    for path in (records, folder / "examples.jsonl", folder / "images", folder / "dataset"):
        if path.is_file() or (path.is_dir() and any(path.iterdir())):
            raise InputError(f"{path} exists, and was not drawn by punsuite; choose another --output_path")


def write_set(folder: Path, puzzles: Sequence[Puzzle], examples: Sequence[Puzzle], images: Mapping[str, bytes]) -> None:
    """`images` has the PNG of each subject."""
    folder = folder.absolute()
    for name, split, members in (("puzzles", "test", puzzles), ("examples", "train", examples)):
        records, table = folder / f"{name}.jsonl", folder / "dataset" / f"{split}.parquet"
        if members:
            placed = [replace(puzzle, image=folder / "images" / f"{puzzle.subject}.png") for puzzle in members]
            write_puzzles(records, placed)
            write_atomic(table, _parquet(placed, folder, images))
        else:
            records.unlink(missing_ok=True)
            table.unlink(missing_ok=True)
    for subject, png in images.items():
        write_atomic(folder / "images" / f"{subject}.png", png)
    for licence in ASSETS.glob("LICENSE-*"):
        write_atomic(folder / "licences" / licence.name, licence.read_bytes())


def _parquet(puzzles: Sequence[Puzzle], folder: Path, images: Mapping[str, bytes]) -> bytes:
    """One row a subject, so that each image is stored once."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    rows: dict[str, dict[str, Any]] = {}
    for puzzle in puzzles:
        if puzzle.subject not in rows:
            image = {"bytes": images[puzzle.subject], "path": f"{puzzle.subject}.png"}
            rows[puzzle.subject] = {
                **puzzle_record(puzzle, folder),
                "subject_id": puzzle.subject,
                "image": image,
                "prompts": [],
            }
        rows[puzzle.subject]["prompts"].append(puzzle.prompt)
    # Stated, since a column that happens to be empty in one split must have the same type in both.
    text, texts = pa.string(), pa.list_(pa.string())
    answers = pa.list_(pa.struct({"value": text, "aliases": texts}))
    hop = {
        "hop_id": pa.int64(),
        **dict.fromkeys(("hop_type", "question", "singlehop_reasoning", "recognises", "hint"), text),
        "answers": answers,
        "depends_on": pa.list_(pa.int64()),
    }
    columns = {
        "subject_id": text,
        "image": pa.struct({"bytes": pa.binary(), "path": text}),
        "answers": answers,
        "test_queries": pa.list_(pa.struct(hop)),
        **dict.fromkeys(("prompts", "multihop_reasoning", "options", "skills", "devices", "subsets"), texts),
        **dict.fromkeys(("caption", "difficulty", "pixels"), text),
        "format_version": pa.int64(),
    }
    if "language" in puzzles[0].extra:
        columns["language"] = text
    features = {"huggingface": json.dumps({"info": {"features": {"image": {"_type": "Image"}}}})}
    sink = pa.BufferOutputStream()
    pq.write_table(pa.Table.from_pylist(list(rows.values()), pa.schema(columns, features)), sink, row_group_size=100)
    return sink.getvalue().to_pybytes()
