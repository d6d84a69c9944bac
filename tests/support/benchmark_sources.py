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

# The picture, its label, and whether it is shown.
WEB_REBUSES = [
    ("t_1.png", "Hilltop|Top of the hill", "SHOW"),
    ("t_2.png", "Left out", "HIDE"),
    ("card3.gif", "Tea for (4) two!", ""),
    ("card4.gif", "Carpet (car pet)", "SHOW"),
    ("card5.gif", "Nine/Five", "SHOW"),
]
IDIOMS = [" Hold the fort", "give (someone) the slip", "mind your step (feet)", "on thin ice"]
# The text as shown, and as meant.
MEMES = [("鸭力很大", "压力很大"), ("很有分量", "很有分量")]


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


def _re_bus(root, table="Rebus Puzzles Dataset Annotation - init_annot_file.csv", folder="images"):
    rows = [["img_url", "Difficulty", "Hide/Show", "answer", "source"]]
    rows[0] += [f"{feature} of objects/text in image needed for answering?" for feature in ("COLOR", "SIZE")]
    for number, (name, label, shown) in enumerate(WEB_REBUSES):
        write_image(root / folder / name)
        url = f"https://example.org/master/{folder}/{name}"
        rows.append([url, "EASY", shown, label, "https://www.example.org/rebus/", number % 2 * 1.0, (number < 1) * 1.0])
    _write_table(root / table, rows)


def _visualpun(root):
    (root / "Idioms").mkdir(exist_ok=True)
    for number in range(1, len(IDIOMS) + 1):
        write_image(root / "img" / f"{number}.jpg")
    scenes = ["A guard on a wall.", "A runner leaves a paper.", "A brain on a stair.", "A skater says: on thin ice!"]
    (root / "Idioms" / "Idioms.json").write_text(json.dumps(IDIOMS))
    (root / "Idioms" / "Description.json").write_text(json.dumps(scenes))


def _punmemecn(root):
    folder, records = root / "data" / "pun_meme" / "cn", {}
    for number, (shown, meant) in enumerate(MEMES, 1):
        pun = {"meme_type": "pun", "caption_1": shown, "caption_2": meant, "meme_chat": {"work": None}}
        records[f"CN{number:05}.png"] = {**pun, "meme_explanation": f"图中写着“{shown}”。它一语双关。"}
    for name in [name.replace(".", f".similar_{part}.") for name in records for part in ("image", "text")]:
        records[name] = {"meme_type": "non-pun", "caption_1": "你好", "meme_explanation": "一只猫在问好。"}
    for name in records:
        write_image(folder / name)
    (folder / "_Meta.json").write_text(json.dumps(records, ensure_ascii=False, indent=4), encoding="utf-8")


_WRITERS = {
    "puzzled": _puzzled,
    "rebusbench": _rebusbench,
    "rebus": _rebus,
    "columbus": _columbus,
    "mathvista": _mathvista,
    "re_bus": _re_bus,
    "re_bus_redrawn": lambda root: _re_bus(root, "test_df_aug.csv", "controlnet-canny"),
    "visualpun": _visualpun,
    "punmemecn": _punmemecn,
}
