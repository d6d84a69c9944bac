"""Labels, ratings and a person's answers as release 5fe1c98 wrote them, each with work left unfinished."""

import json
import shutil

import pytest

from punsuite.data_builders.annotate.label_form import canonical
from punsuite.files.puzzles import load_puzzles
from punsuite.record_format import puzzles_from_records


@pytest.fixture
def folder(cases, tmp_path):
    copy = shutil.copytree(cases.parent / "released" / "annotations", tmp_path / "work")
    shutil.copytree(cases / "own-set" / "images", copy / "images")
    return copy


def lines(path):
    return path.read_text("utf-8").splitlines()


def test_labels(open_desk, folder):
    path = folder / "labels.jsonl"
    before = lines(path)
    desk = open_desk("label", folder / "images", "--output_path", path)
    form = desk.form(0)
    assert (desk.finished(), lines(path)) == ([True, False, True], before)
    assert {name: value for name, value in form.items() if value and name != "hops"} == {
        "answer": "scrambled eggs",
        "aliases": "scrambled egg",
        "skills": ["LWM"],
        "difficulty": "easy",
        "caption": "Four tiles.",
        "explanation": "The letters of EGGS are mixed.",
    }
    assert [list(hop.values()) for hop in form["hops"]] == [
        [1, "text", "Which letters are shown?", "GESG | G E S G", "The tiles read GESG."],
        [2, "linguistic", "Which word do they spell?", "", ""],
    ]

    desk.save(1, {**desk.form(1), "answer": "man overboard"})
    assert lines(path)[::2] == before
    desk.save(0, {**form, "hops": [form["hops"][0], {**form["hops"][1], "answer": "eggs"}]})
    first, second, _ = load_puzzles(path).puzzles
    assert [hop.accepted for hop in first.hops] == [("GESG", "G E S G"), ("eggs",)]
    assert (second.id, second.caption) == ("m00002", "Two words, one on the other.")
    assert lines(folder / ".labels.drafts.jsonl") == []


def test_ratings(open_desk, folder, cli, own_set):
    path, runs = folder / "ratings.jsonl", folder / "runs"
    before = lines(path)
    flags = ("--task", "vpun_explain", "--data", own_set, "--name", "model-one", "--output_path", runs)
    cli("score", folder / "replies.jsonl", *flags)
    desk = open_desk("rate", runs, "--output_path", path)
    assert desk.finished() == [True, False, False]
    assert desk.form(0) == {"logic": "high", "correctness": "correct", "readability": "medium", "comment": "Terse."}
    assert desk.form(1) == {"logic": "low", "correctness": None, "readability": None, "comment": ""}

    desk.save(1, {**desk.form(1), "correctness": "incorrect", "readability": "low"})
    assert lines(path)[:1] == before
    assert [(row["n"], row["score"]) for row in json.loads(cli("rubric", path, "--json")[1])] == [(2, 0.45)]


def test_answers(open_desk, folder, cli, own_set):
    path, runs = folder / "human.jsonl", folder / "runs"
    before = lines(path)
    desk = open_desk("solve", "--data", own_set, "--output_path", path)
    given = {desk.card(index).image.stem: desk.form(index)["response"] for index in range(len(desk))}
    assert given == {"m00001": "scrambled eggs", "m00002": "I don't know.", "m00003": ""}

    desk.save(desk.finished().index(False), {"response": "jack in the box"})
    assert lines(path)[:3] == before
    assert cli("score", path, "--task", "vpun_answer", "--data", own_set, "--output_path", runs)[0] == 0
    assert json.loads((runs / "human/vpun_answer/summary.json").read_text())["metrics"]["accuracy"]["value"] == 0.75


def test_canonical_still_tidies_a_record(tmp_path):
    record = {"subject_id": "a", "answers": [{"value": 7, "note": "x"}, "seven"], "difficulty": 2, "caption": ""}
    (puzzle,) = puzzles_from_records([record], tmp_path, "a test")
    answers = [{"value": "7", "aliases": [], "note": "x"}, {"value": "seven", "aliases": []}]
    assert canonical(record, puzzle) == {"subject_id": "a", "answers": answers, "difficulty": "2"}
