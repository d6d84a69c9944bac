import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from PIL import Image

from punsuite.data_builders.builtin import builtin_set
from punsuite.data_builders.scenes.devices import devices
from punsuite.data_builders.scenes.render import pixel_checksum
from punsuite.files.puzzles import load_puzzles

DOCS = Path(__file__).parents[2] / "docs"
SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><rect width="9" height="9" fill="#0f0"/></svg>'


@pytest.fixture
def build(cli, tmp_path):
    def call(text, *flags):
        (tmp_path / "puns.txt").write_text(text, "utf-8")
        return cli("data", "build", tmp_path / "puns.txt", "--output_path", tmp_path / "set", *flags)

    return call


def save_font(path, flavor=None):
    """A font whose only character is 猫, drawn as a block."""
    pen = TTGlyphPen(None)
    pen.moveTo((100, 0))
    for point in ((100, 800), (900, 800), (900, 0)):
        pen.lineTo(point)
    pen.closePath()
    builder = FontBuilder(1000, isTTF=True)
    builder.setupGlyphOrder([".notdef", "cat"])
    builder.setupCharacterMap({ord("猫"): "cat"})
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "cat": pen.glyph()})
    builder.setupHorizontalMetrics({".notdef": (1000, 0), "cat": (1000, 100)})
    builder.setupHorizontalHeader(ascent=900, descent=-100)
    builder.setupNameTable({"familyName": "Block 9", "styleName": "Regular", "psName": "Block9"})
    builder.setupOS2()
    builder.setupPost()
    builder.font.flavor = flavor
    builder.save(path)
    return path


def test_the_export_equals_the_builtin_set_and_loads_with_datasets(cli, tmp_path, monkeypatch):
    import datasets

    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    status, out, _ = cli("data", "export", "--output_path", tmp_path / "puns")
    shipped, loaded = builtin_set(), load_puzzles(tmp_path / "puns")
    subjects = shipped.by_subject()
    assert status == 0 and f"Wrote {len(subjects)} puns" in out
    for ours, theirs in zip((*shipped.puzzles, *shipped.examples), (*loaded.puzzles, *loaded.examples), strict=True):
        assert replace(ours, image=tmp_path / "puns/images" / ours.image.name) == theirs
    assert all(
        x[0].image.read_bytes() == subjects[name][0].image.read_bytes() for name, x in loaded.by_subject().items()
    )
    assert len(list((tmp_path / "puns/licences").iterdir())) == 4

    splits = datasets.load_dataset(str(tmp_path / "puns/dataset"), cache_dir=str(tmp_path / "hf"))
    row = splits["test"][1]
    assert splits.num_rows == {"test": len(subjects), "train": len(shipped.examples)}
    assert (row["subject_id"], row["answers"][0]["value"], len(row["prompts"])) == ("m00002", "man overboard", 3)
    assert row["test_queries"][2]["singlehop_reasoning"] == "The word MAN is above the word BOARD."
    assert pixel_checksum(row["image"]) == pixel_checksum(Image.open(subjects["m00002"][0].image))

    card = (DOCS / "data-card.md").read_text("utf-8")
    for line in out.splitlines()[3:]:
        assert line.partition(": ")[2] in card, "docs/data-card.md is out of date"


def test_the_guides_examples_build_into_a_valid_set(build, cli, tmp_path):
    guide = (DOCS / "writing-puns.md").read_text("utf-8")
    assert build(re.search(r"```text\n(.*?)```", guide, re.DOTALL)[1])[0] == 0
    assert cli("data", "validate", tmp_path / "set")[0] == 0
    assert [name for name in devices() if not re.search(rf"`{name}[`(]", guide)] == []


def test_own_font_icon_and_script(build, tmp_path):
    (tmp_path / "icons").mkdir()
    (tmp_path / "icons/Lawn, grass.svg").write_text(SQUARE)
    font = save_font(tmp_path / "block.ttf")
    specs = "子猫 | big:子(猫)\nя подвал | under:под(grass=я, ВАЛ)"
    assert build(specs, "--font", font, "--icons", tmp_path / "icons")[0] == 0
    kitten, cellar = (variants[0] for variants in load_puzzles(tmp_path / "set").by_subject().values())
    assert kitten.hops[0].accepted[0] == "猫" and cellar.hops[0].accepted == ("grass", "lawn")
    assert Image.open(kitten.image).convert("L").histogram()[26] > 20_000
    assert (0, 255, 0) in {colour for _, colour in Image.open(cellar.image).getcolors(10**6)}


def test_fonts_and_icons_that_would_be_blank_are_refused(build, tmp_path):
    (tmp_path / "blob.svg").write_text("<svg")
    (tmp_path / "bad.ttf").write_text("not a font")
    for flags, problem in [
        (["--icons", tmp_path], "blob.svg: this icon is blank"),
        (["--icons", tmp_path / "none"], "no such folder"),
        (["--font", tmp_path / "bad.ttf"], "bad.ttf: cannot be read"),
        (["--font", save_font(tmp_path / "web.woff", "woff")], "web.woff: this font cannot be drawn"),
    ]:
        status, _, err = build("red blob | red(blob)", *flags)
        assert status == 2 and problem in err


def test_a_faulty_pun_leaves_nothing_written(build, tmp_path):
    status, _, err = build("red tape | red(TAPE)\nred 猫 | red(猫)")
    assert status == 2 and 'line 2: pun m00002 ("red 猫")' in err
    assert not (tmp_path / "set").exists()


def test_a_drawn_set_is_replaced_but_a_users_own_is_not(build, cli, tmp_path, own_set):
    build("red tape | red(TAPE)")
    status, _, err = build("blueprint | blue(PRINT)\nblue print | blue(PRINT)")
    assert status == 0 and "m00001 has the same answer" in err
    assert load_puzzles(tmp_path / "set").puzzles[0].answer == "blueprint"
    mine = shutil.copytree(own_set.parent, tmp_path / "mine")
    status, _, err = cli("data", "export", "--output_path", mine)
    assert status == 2 and "was not drawn by punsuite" in err
    assert (mine / "puzzles.jsonl").read_bytes() == own_set.read_bytes()


def test_build_usage(cli, tmp_path):
    assert "bee" in cli("data", "build", "--list_icons")[1].split()
    assert "--output_path" in cli("data", "build", "puns.txt")[2]
    assert "need a spec file" in cli("data", "build", "--font", "a.ttf")[2]
    assert "no such spec file" in cli("data", "build", tmp_path / "none.txt", "--output_path", tmp_path / "set")[2]


def test_show_pages_any_set(cli, tmp_path, own_set):
    assert cli("data", "show", own_set, "--columns", 2, "--rows", 1, "--output_path", tmp_path)[0] == 0
    first, second = (Image.open(path) for path in sorted(tmp_path.glob("sheet-*.png")))
    assert first.width > 400 > second.width
    # The second picture is black text on a transparent ground.
    assert first.getpixel((215, 10)) == (255, 255, 255)
    assert first.crop((212, 6, 412, 206)).convert("L").getextrema()[0] < 60


def test_show_reports_missing_images_and_unknown_ids(cli, tmp_path):
    record = {"subject_id": "a", "image": "gone.png", "answers": [{"value": "x" * 300}]}
    (tmp_path / "puzzles.jsonl").write_text(json.dumps(record))
    status, _, err = cli("data", "show", tmp_path, "--output_path", tmp_path / "sheets")
    assert status == 1 and "gone.png" in err and (tmp_path / "sheets/sheet-001.png").exists()
    assert cli("data", "show", tmp_path, "--ids", "b", "--output_path", tmp_path / "sheets")[0] == 2
