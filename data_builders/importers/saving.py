"""Writing an imported benchmark as a folder that stands alone: records, images and credit."""

from __future__ import annotations

import filecmp
from dataclasses import replace
from pathlib import Path

from punsuite.data_builders.importers.benchmark import Reading
from punsuite.data_builders.importers.locate import LICENCE_FILES
from punsuite.errors import InputError
from punsuite.files.tables import read_rows
from punsuite.images import check_image
from punsuite.record_format import write_puzzles
from punsuite.storage import write_atomic

RECORDS = "puzzles.jsonl"
CREDIT = "CREDIT.md"


def image_faults(reading: Reading) -> dict[str, str]:
    """By puzzle id, what is wrong with each image that is missing or unreadable."""
    faults = {}
    for puzzle in reading.puzzles.values():
        if puzzle.image and not puzzle.image.is_file():
            faults[puzzle.id] = f"{puzzle.image.relative_to(reading.root).as_posix()} is missing"
        elif puzzle.image:
            try:
                check_image(puzzle.image)
            except InputError as error:
                faults[puzzle.id] = str(error)
    return faults


def save(reading: Reading, folder: Path, faults: dict[str, str]) -> Path:
    """Every record is written. One with a faulty image names the place where the image belongs."""
    from tqdm import tqdm

    folder = folder.absolute()
    _refuse_to_replace_another_set(reading, folder / RECORDS)
    puzzles = []
    for puzzle in tqdm(reading.puzzles.values(), desc="Copying", unit="image", delay=1, leave=False, disable=None):
        copy = puzzle.image and folder / "images" / puzzle.image.name
        if puzzle.image and copy and puzzle.id not in faults:
            _copy(puzzle.image, copy)
        puzzles.append(replace(puzzle, image=copy))
    write_atomic(folder / CREDIT, _credit(reading, faults))
    write_puzzles(folder / RECORDS, puzzles)
    return folder / RECORDS


def _copy(source: Path, target: Path) -> None:
    if not (target.is_file() and filecmp.cmp(source, target, shallow=False)):
        write_atomic(target, source.read_bytes())


def _refuse_to_replace_another_set(reading: Reading, path: Path) -> None:
    name = reading.benchmark.name
    try:
        ours = not path.exists() or all(row.get("benchmark") == name for row in read_rows(path))
    except InputError:
        ours = False
    if not ours:
        raise InputError(f"{path} holds a set other than {name}; give another --output_path, or remove the file")


def _credit(reading: Reading, faults: dict[str, str]) -> str:
    benchmark = reading.benchmark
    same = "those of" if benchmark.is_pinned(reading.root) else "not those of"
    parts = [
        f"# {benchmark.title}",
        "The puzzles and labels in this folder are the work of their source's authors. Cite them.",
        f"- Credit: {benchmark.credit}\n- Source: {benchmark.url}\n- Licence: {benchmark.licence}\n"
        f"- Labels: {same} commit {benchmark.commit}\n- Records: {len(reading.puzzles)}",
    ]
    if any("attribution" in puzzle.extra for puzzle in reading.puzzles.values()):
        parts.append("Some images include others' work, which the `attribution` field of their records credits.")
    if count := sum("hops_labelled_by" in puzzle.extra for puzzle in reading.puzzles.values()):
        parts.append(
            f"The hops, captions and explanations of the {count} records in the subset `hops` are punsuite's. "
            "They are model-labelled, and the source's authors did not write or check them."
        )
    for file in sorted(reading.root.glob(LICENCE_FILES)):
        if file.is_file():
            parts += [f"## {file.name}", file.read_text(encoding="utf-8", errors="replace").strip()]
    for title, lines in (("Records left out", reading.problems), ("Images left out", list(faults.values()))):
        if lines:
            parts += [f"## {title}", "\n".join(f"- {line}" for line in lines)]
    return "\n\n".join(parts) + "\n"
