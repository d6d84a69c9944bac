import datetime
import json
import subprocess
import sys

import openpyxl
import pytest

from punsuite.errors import InputError
from punsuite.files.puzzles import load_puzzles


def load(tmp_path, text, name="set.csv"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return load_puzzles(tmp_path / name).puzzles


def test_the_own_set_in_the_record_format(own_set):
    found = load_puzzles(own_set.parent)
    first, second, _, last = found.puzzles
    assert (found.name, found.source) == ("own-set", str(own_set))
    assert (second.id, second.prompt) == ("m00001_p2", "Name the breakfast dish in this picture.")
    assert (second.image, second.hops, second.accepted) == (first.image, first.hops, first.accepted)
    assert first.hops[1].accepted == ("GESG", "G E S G") and first.image.is_file()
    assert (last.prompt, last.hops, last.accepted) == (None, (), ("jack in the box", "jack-in-a-box"))


def test_the_own_set_as_excel_saves_it(own_set):
    puzzles = load_puzzles(own_set.with_name("answers-excel.csv")).puzzles
    assert {puzzle.id: puzzle.accepted for puzzle in puzzles} == {
        "m00001": ("Scrambled Eggs", "scrambled egg"),
        "m00002": ("Man overboard",),
        "m00003": ("Jack in the box", "jack-in-a-box"),
    }
    assert all(puzzle.image.is_file() for puzzle in puzzles)


def test_loading_imports_no_imaging_library(own_set):
    code = "import sys; from punsuite.files.puzzles import *; load_puzzles(sys.argv[1]); sys.exit('PIL' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code, own_set], check=False).returncode == 0


def test_answers_stay_text(tmp_path):
    answers = ["None", "NA", "007", "null", "1/2", "1e3", "TRUE", "[1]", "nan"]
    rows = "".join(f"{index}.png,{answer}\n" for index, answer in enumerate(answers))
    assert [puzzle.answer for puzzle in load(tmp_path, "image,answer\n" + rows)] == answers


@pytest.mark.parametrize(
    ("answer", "cell", "aliases"),
    [
        ("x", "a; b, c", ("a", "b, c")),
        ("x", "a|b", ("a", "b")),
        ("x", "a, b", ("a", "b")),
        ("x", "a, b;", ("a, b",)),
        ("x", "['a, b', 'c']", ("a, b", "c")),
        ("ready, steady, go", "ready, set, go", ("ready, set, go",)),
    ],
)
def test_aliases_in_a_cell(tmp_path, answer, cell, aliases):
    (puzzle,) = load(tmp_path, f"Filename\tSolution\tAlso accept\na.png\t{answer}\t{cell}\n")
    assert puzzle.accepted == (answer, *aliases)


def test_the_other_columns_of_a_table(tmp_path):
    text = "id;img;answer;alias 1;Skills;Option A;Option B;Theme\n7.0;a.png;B;bee;9, PW, own;sea;bee;insects\n"
    (puzzle,) = load(tmp_path, text)
    assert (puzzle.id, puzzle.accepted, puzzle.options) == ("7", ("B", "bee"), ("sea", "bee"))
    assert (puzzle.skills, puzzle.extra) == (("TR", "PW", "own"), {"Theme": "insects"})


def test_unusual_column_names_serve_when_only_one_fits(tmp_path):
    (puzzle,) = load(tmp_path, "No.,Rebus scan,Pun answer,Model answer\n1,a.png,x,y\n")
    assert (puzzle.id, puzzle.image.name, puzzle.answer) == ("a", "a.png", "x")


def test_stringified_answers(tmp_path):
    (puzzle,) = load(tmp_path, json.dumps({"id": "a", "answers": json.dumps([{"value": "x", "aliases": ["y"]}])}))
    assert puzzle.accepted == ("x", "y")


def test_images_that_share_a_stem_stay_apart(tmp_path):
    puzzles = load(tmp_path, "image,answer\na/1.png,x\nb/1.png,y\n2.png,z\nq_p1.png,v\nq_p2.png,w\n")
    assert [puzzle.subject for puzzle in puzzles] == ["a/1.png", "b/1.png", "2", "q_p1.png", "q_p2.png"]


def test_an_object_from_image_to_answer(tmp_path):
    (puzzle,) = load(tmp_path, '{"img/a.png": "big deal"}', "set.json")
    assert (puzzle.id, puzzle.image, puzzle.answer) == ("a", tmp_path / "img/a.png", "big deal")


def test_a_variant_with_only_hops_of_its_own_is_a_record(tmp_path):
    hop = {"hop_type": "multihop", "question": "What?", "answers": ["x"]}
    records = [{"subject_id": "a_p1", "answers": [{"value": "x"}]}, {"subject_id": "a_p2", "test_queries": [hop]}]
    puzzles = load(tmp_path, "\n".join(map(json.dumps, records)), "set.jsonl")
    assert [len(puzzle.hops) for puzzle in puzzles] == [0, 1]


def test_notes_under_a_table_are_not_puzzles(tmp_path):
    assert len(load(tmp_path, "image,answer\na.png,x\n\nTotal,\nExported on Monday\n")) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("image,answer\na.png,x\nb.png,\n", r"line 3 \(b\): there is no answer"),
        ("image,answer\na.png,x\na.png,y\n", "duplicate id, first used at .*line 2"),
        ("image,answer\na.png,x,y\nb.png,z\n", "line 2: 3 cells"),
        ("image,notes\na.png,x\n", "no answer column"),
        ("notes,answer\na,x\n", "neither an id nor an image column"),
        ("id,answer\nq 1,x\nq 2,\n", "there is no answer"),
        ("", "no puzzles"),
        ('{"id": "a", "answer": "x"}\n{"id": "b", "answer": "y', "line 2: a record is cut off"),
        ('[{"id": "a", "answer": "x"},', "never closed"),
        ('{"id": "a", "answer": "x",}', "a comma with nothing after it"),
    ],
)
def test_a_faulty_set_is_never_a_smaller_one(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, text)


def test_an_answer_that_became_a_date_is_refused(tmp_path):
    book = openpyxl.Workbook()
    for row in (["image", "answer"], ["a.png", datetime.date(2024, 1, 2)]):
        book.active.append(row)
    book.save(tmp_path / "set.xlsx")
    with pytest.raises(InputError, match="row 2: the spreadsheet turned this answer into the date"):
        load_puzzles(tmp_path)


def test_a_folder_must_have_one_clear_table(tmp_path):
    for name in ("a.csv", "b.csv"):
        load(tmp_path, "image,answer\na.png,x\n", name)
    with pytest.raises(InputError, match=r"several tables \(a.csv, b.csv\)"):
        load_puzzles(tmp_path)


def test_examples_beside_a_set_are_not_scored(tmp_path):
    load(tmp_path, '{"subject_id": "e1", "answers": ["y"]}', "examples.jsonl")
    load(tmp_path, '{"subject_id": "m1", "answers": ["x"]}', "puzzles.jsonl")
    found = load_puzzles(tmp_path)
    assert ([p.id for p in found.puzzles], [p.id for p in found.examples]) == (["m1"], ["e1"])
