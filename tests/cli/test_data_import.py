import json
import shutil

from punsuite.files.puzzles import load_puzzles
from punsuite.tasks.options import Options
from punsuite.tasks.plan import make_plan
from tests.support.benchmark_sources import make_source


def test_an_import_stands_alone_and_keeps_its_credit(tmp_path, cli):
    source = make_source("columbus", tmp_path)
    status, out, err = cli("data", "import", "columbus", source, "--output_path", tmp_path / "out")
    shutil.rmtree(source)
    puzzles = load_puzzles((tmp_path / "out").rename(tmp_path / "moved")).puzzles
    assert (status, len(puzzles)) == (0, 4)
    assert "4 records here, 1008 there" in err and "Licence: MIT" in out
    assert all(puzzle.image.is_file() and "Kraaijveld" in puzzle.extra["credit"] for puzzle in puzzles)
    credit = (tmp_path / "moved" / "CREDIT.md").read_text()
    assert "MIT License" in credit and "not those of commit" in credit


def test_missing_and_broken_images_are_an_error_unless_allowed(tmp_path, cli):
    source, out = make_source("rebus", tmp_path), tmp_path / "out"
    (source / "images" / "0002.jpg").unlink()
    (source / "images" / "0003.jpg").write_text("version 1 of a large-file pointer")
    status, _, err = cli("data", "import", "rebus", source, "--output_path", out)
    assert (status, out.exists()) == (2, False)
    assert all(part in err for part in ("0002.jpg", "0003.jpg", "--allow_missing_images"))

    assert cli("data", "import", "rebus", source, "--output_path", out, "--allow-missing-images")[0] == 0
    assert "0002.jpg is missing" in (out / "CREDIT.md").read_text()
    assert len(make_plan("vpun_rebus", Options(data=str(out))).items) == 4
    runnable = make_plan("vpun_rebus", Options(data=str(out), subset="with_images"), images=True)
    assert [item.id for item in runnable.items] == ["0001", "0004"]


def test_an_unusable_record_is_named_and_fails_the_command(tmp_path, cli):
    table = make_source("rebus", tmp_path) / "data.csv"
    table.write_text(table.read_text().replace("SEAHORSE", ""))
    status, out, err = cli("data", "import", "rebus", table.parent, "--output_path", tmp_path / "out")
    assert status == 1 and "Wrote 3 records" in out
    assert "data.csv, line 4: it has no 'Solution'" in err


def test_an_import_replaces_itself_but_no_other_set(tmp_path, cli):
    command = ("data", "import", "rebus", make_source("rebus", tmp_path), "--output_path", tmp_path / "out")
    assert [cli(*command)[0], cli(*command)[0]] == [0, 0]
    own = json.dumps({"subject_id": "mine", "answers": ["pun"]})
    (tmp_path / "out" / "puzzles.jsonl").write_text(own)
    assert cli(*command)[0] == 2
    assert (tmp_path / "out" / "puzzles.jsonl").read_text() == own
