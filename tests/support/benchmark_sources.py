"""Small invented sources in the layout of each published benchmark, with the quirks of the real ones."""

import csv
import io
import json
import zlib
from pathlib import Path

from PIL import Image

REBUSES = ["Top secret", "Split pea/Pea split", "Carpet (car pet)", "Don’t look down", "Top secret", "Open 24/7"]
SKILL_IDS = [[9, 6], [1, 9], [2, 4], [8], [6], [5, 9]]

TOWNS = [
    ("0001.jpg", "OXFORD", "", "Cities", "Easy", "Yes", "No", "No", "None", "Tester"),
    ("0002.jpg", "BOGOTA", "SANTA FE DE BOGOTA", "Cities", "Hard", "No", "Yes", "No", "An ox, CC BY 2.0", "Tester"),
    ("0003.jpg", "SEAHORSE", "", "Marine life", "", "Yes", "No", "Yes", "None", "Tester"),
    ("0004.jpg", "STARFISH", "", "Marine life", "Medium", "Yes", "No", "No", "None", "Tester"),
]

CHOICES = [
    ("over_the_moon_icon.png", ["once in a blue moon", "over the moon", "moonwalk", "over and out"], "B", True),
    ("over_the_moon_non-icon.png", ["over the moon", "honeymoon", "overcast", "many moons"], "A", False),
    ("under_one's_hat_1.png", ["old hat", "hat trick", "underdog", "under one's hat"], "D", False),
    ("mind_your_p2.png", ["mindful", "peace of mind", "mind your p2", "never mind"], "C", False),
]

# pid, question, choices, answer, answer type, precision, task. The real set marks pid 81 ambiguous.
PROBLEMS = [
    ("3", "What is 2 minus the number of dots?", None, "-5", "integer", None, "math word problem"),
    ("8", "Find $m\\angle B$", ["30°", "45°", "60°"], "45°", "text", None, "geometry problem solving"),
    ("9", "How far does it slide?\r\nSee the figure.", None, "1.5", "float", 1.0, "textbook question answering"),
    ("12", "Which figure comes next?", ["B", "A", "C"], "A", "text", None, "figure question answering"),
    ("81", "What is r?", None, "1", "integer", None, "textbook question answering"),
    ("90", "What is the slope?", ["1.5", "15", "-15"], "-15", "text", None, "geometry problem solving"),
]


def make_source(name, folder):
    """Write a clone of the benchmark `name` at `folder`/`name`, and return its path."""
    root = Path(folder) / name
    root.mkdir(parents=True, exist_ok=True)
    _WRITERS[name](root)
    (root / "README.md").write_text("A clone holds other files too.\n")
    return root


def write_image(path):
    """A PNG whatever the suffix, coloured after its name."""
    path.parent.mkdir(parents=True, exist_ok=True)
    content = io.BytesIO()
    Image.new("RGB", (32, 24), tuple(zlib.crc32(path.name.encode()).to_bytes(4, "big")[:3])).save(content, "PNG")
    path.write_bytes(content.getvalue())


def _write_table(path, rows, **dialect):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)


def _puzzled(root):
    answers, captions = [], []
    for number, (answer, skills) in enumerate(zip(REBUSES, SKILL_IDS, strict=True), 1):
        write_image(root / "dataset" / "image" / f"{number}.png")
        answers.append({"image": f"{number}.png", "answer": answer, "skills": skills})
        captions.append({"image": f"{number}.png", "answer": f"Black letters on card number {number}."})
    (root / "dataset" / "answers.json").write_text(json.dumps(answers, indent=2))
    (root / "dataset" / "gpt4o-caption.json").write_text(json.dumps(captions[::-1], indent=2))


def _rebusbench(root):
    import openpyxl

    book = openpyxl.Workbook()
    book.active.append(["Number", "Ans"])
    for number, answer in enumerate(REBUSES, 1):
        write_image(root / "data" / f"puzzle_{number}.png")
        book.active.append([number, answer])
    book.active.cell(len(REBUSES) + 9, 1).number_format = "0"  # Formatting leaves empty rows at the end.
    book.save(root / "Rebus Puzzle.xlsx")


def _rebus(root):
    header = "Filename,Solution,Also accept,Theme,Difficulty,Exact spelling?,Specific reference,Reading?,Attribution"
    _write_table(root / "data.csv", [[*header.split(","), "Author"], *TOWNS])
    for row in TOWNS:
        write_image(root / "images" / row[0])


def _columbus(root):
    records = []
    for image, phrases, letter, icon in CHOICES:
        write_image(root / "results" / "benchmark" / "images" / image)
        options = dict(zip("ABCD", phrases, strict=True))
        correct = {letter: options[letter]}
        records.append({"image": image, "options": options, "correct": correct, "is_icon": icon, "is_overlap": icon})
    (root / "benchmark.json").write_text(json.dumps(records, indent=3))
    (root / "LICENSE.md").write_text("MIT License\n")


def _mathvista(root):
    rows = [["Question", *(f"Annotator{number}" for number in range(1, 6)), "ChatGPT-4"]]
    for number, (pid, question, choices, answer, kind, precision, task) in enumerate(PROBLEMS):
        write_image(root / "Dataset-100" / f"{number}.png")
        record = {"pid": pid, "question": question, "decoded_image": Ellipsis, "choices": choices, "unit": None}
        record |= {"precision": precision, "answer": answer, "answer_type": kind, "metadata": {"task": task}}
        printed = repr(record).replace("Ellipsis", "<PIL.PngImagePlugin.PngImageFile image mode=RGB at 0x7F00>")
        (root / "Dataset-100" / f"{number}.txt").write_text(printed, encoding="utf-8")
        people = [
            "",
            f"Reading the figure closely gives {answer} as the result.",
            f"Since ∠A = 90° and 1/2 * 90 = 45, problem {pid} comes to {answer}.",
            f"Work from the labels in the picture. They lead to {answer}.",
            f"Count first, then compute. The value is {answer}.",
        ]
        rows.append([number, *people, "A model wrote this column."])
    _write_table(root / "annotations_100.tsv", rows, delimiter="\t", lineterminator="\n")


_WRITERS = {
    "puzzled": _puzzled,
    "rebusbench": _rebusbench,
    "rebus": _rebus,
    "columbus": _columbus,
    "mathvista": _mathvista,
}
