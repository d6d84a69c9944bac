import io
import json

import pytest
from PIL import Image, ImageDraw

from punsuite.data_builders.near_duplicates import copies, thumbnail


def picture(text, colour="black", place=(180, 220)):
    image = Image.new("RGB", (512, 512), "white")
    ImageDraw.Draw(image).text(place, text, colour, font_size=48)
    return image


def recompressed(image, side, quality):
    stored = io.BytesIO()
    image.resize((side, side)).save(stored, "JPEG", quality=quality)
    return Image.open(stored)


def test_words_on_white_are_copies_only_of_themselves():
    words = ["MAN", "MEN", "MAP", "BOARD", "BEARD", "HOARD", "stand", "stand.", "I", "1"]
    pictures = {word: picture(word) for word in words}
    pictures |= {"red": picture("MAN", "red"), "blue": picture("MAN", "blue"), "low": picture("MAN", place=(180, 260))}
    pictures |= {"small": recompressed(pictures["MAN"], 200, 50), "large": recompressed(pictures["BEARD"], 900, 30)}
    found = copies({name: thumbnail(image) for name, image in pictures.items()})
    assert found == [["MAN", "small"], ["BEARD", "large"]]


@pytest.mark.parametrize("name", ["puzzles.jsonl", "answers-excel.csv"])
def test_the_own_set_is_clean(cli, own_set, name):
    status, out, _ = cli("data", "validate", own_set.with_name(name), "--strict")
    assert status == 0 and "3 puzzles" in out and "0 errors, 0 warnings" in out


def hop(number, kind, question="Which?", answer="thing", **more):
    return {"hop_id": number, "hop_type": kind, "question": question, "answers": [answer], **more}


def write_set(folder, faults, tail=""):
    records = [
        {"subject_id": name, "image": f"{name}.png", "answers": [f"the {name} pun"], **fault} for name, fault in faults
    ]
    for name, _ in faults:
        picture(name).save(folder / f"{name}.png")
    (folder / "puzzles.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records) + tail)


def test_every_fault_is_listed_at_once(cli, tmp_path):
    faults = [
        ("fine", {"test_queries": [hop(1, "spatial", "Above or below?", "above"), hop(2, "multihop", depends_on=[1])]}),
        ("fine", {}),
        ("twice", {"answers": ["Fine pun!"]}),
        ("copy", {"image": "copy.jpg"}),
        ("gone", {"image": "nowhere.png"}),
        ("broken", {"image": "puzzles.jsonl"}),
        ("blank", {"image": "clear.png"}),
        ("late", {"test_queries": [hop(1, "spatial", depends_on=[2]), hop(2, "multihop")]}),
        ("early", {"test_queries": [hop(1, "multihop"), hop(2, "spatial")]}),
        ("asked", {"prompt": "Is it the ASKED pun?"}),
        ("told", {"caption": "A told-pun."}),
        ("probed", {"test_queries": [hop(1, "multihop", "Why is it a probed pun?")]}),
        ("hinted", {"test_queries": [hop(1, "multihop", "Which thing is it?")]}),
        ("choice", {"options": ["a", "b"]}),
    ]
    write_set(tmp_path, faults, '{"subject_id": "cut')
    recompressed(picture("fine"), 300, 60).save(tmp_path / "copy.jpg")
    Image.new("RGBA", (9, 9)).save(tmp_path / "clear.png")
    status, out, _ = cli("data", "validate", tmp_path, "--json")
    expected = [
        ("error", "duplicate id", "line 2"),
        ("error", "hop order", "late, hop 1 depends on hop 2"),
        ("error", "hop order", "early"),
        ("error", "leaked answer", "asked: the prompt"),
        ("error", "leaked answer", "told: the caption"),
        ("error", "leaked answer", "probed, hop 1"),
        ("error", "missing image", "gone"),
        ("error", "options", "choice"),
        ("error", "record", "line 15"),
        ("error", "unreadable image", "broken"),
        ("warning", "blank image", "blank"),
        ("warning", "duplicate answer", "fine, twice"),
        ("warning", "leaked answer", "hinted, hop 1"),
        ("warning", "near-duplicate images", "fine, copy"),
    ]
    assert status == 2
    for found, (level, check, words) in zip(json.loads(out), expected, strict=True):
        assert (found["level"], found["check"]) == (level, check) and words in found["message"]


def test_warnings_fail_only_when_strict(cli, tmp_path):
    write_set(tmp_path, [("one", {}), ("two", {"answers": ["one pun"], "image": "nowhere.png"})])
    assert cli("data", "validate", tmp_path, "--no_images")[0] == 0
    assert cli("data", "validate", "--data", tmp_path, "--no-images", "--strict")[0] == 2
