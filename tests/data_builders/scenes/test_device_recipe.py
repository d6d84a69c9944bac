"""The guide's recipe for a new device works, when it is followed in a copy of the source."""

import json
import re
import shutil
import subprocess
import sys

import numpy as np
from PIL import Image

from tests.conftest import ROOT


def test_the_recipe_gives_a_picture_and_its_hops(tmp_path):
    guide = (ROOT / "docs" / "writing-puns.md").read_text("utf-8")
    entry, drawing = (re.search(rf"```{kind}\n(.*?)```", guide, re.DOTALL)[1] for kind in ("yaml", "python"))
    shutil.copytree(ROOT / "punsuite", tmp_path / "punsuite")
    scenes = tmp_path / "punsuite" / "data_builders" / "scenes"
    table = (scenes / "devices.yaml").read_text("utf-8")
    (scenes / "devices.yaml").write_text(table.replace("  fade:\n", f"{entry}  fade:\n"), "utf-8")
    with (scenes / "effects.py").open("a") as file:
        file.write(drawing)
    (tmp_path / "puns.txt").write_text("underdog | underlined(DOG)\n")

    command = [sys.executable, "-m", "punsuite", "data", "build", "puns.txt", "--output_path", "set"]
    subprocess.run(command, cwd=tmp_path, check=True)

    hop = json.loads((tmp_path / "set" / "puzzles.jsonl").read_text().splitlines()[0])["test_queries"][1]
    assert hop["question"] == "What has been done to the word DOG?"
    assert hop["singlehop_reasoning"] == "The word DOG is underlined."
    ink = np.asarray(Image.open(tmp_path / "set" / "images" / "m00001.png").convert("L")) < 128
    lowest = ink[np.nonzero(ink)[0].max() - 2]
    assert lowest.sum() >= ink.any(axis=0).sum() - 2
