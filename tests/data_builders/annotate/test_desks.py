import importlib.util
import json
import shutil

import pytest

from punsuite.data_builders.annotate.label_form import new_hop
from punsuite.data_builders.annotate.rating import LEVELS
from punsuite.data_builders.annotate.sitting import Sitting, next_unfinished
from punsuite.data_builders.annotate.solving import GIVE_UP
from punsuite.errors import InputError
from punsuite.files.puzzles import load_puzzles
from punsuite.metrics import rubric
from punsuite.record_format import write_puzzles
from punsuite.run_folder import read_summary
from punsuite.storage import write_jsonl


def edit(desk, index, **changes):
    desk.save(index, {**desk.form(index), **changes})


def stored(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


@pytest.fixture
def labelled(cases, tmp_path):
    return shutil.copytree(cases / "own-set", tmp_path / "set")


def test_unfinished_labels_resume_and_stay_out_of_the_set(open_desk, images):
    desk = open_desk("label", images)
    edit(desk, 0, caption="Four tiles.", hops=[{**new_hop([]), "question": "What is shown?"}])
    edit(desk, 1, answer="007")
    assert [puzzle.accepted for puzzle in load_puzzles(images).puzzles] == [("007",)]

    desk = open_desk("label", images)
    assert desk.finished() == [False, True, False]
    edit(desk, 0, answer="scrambled eggs")
    assert {puzzle.caption: puzzle.hops for puzzle in load_puzzles(images).puzzles} == {"Four tiles.": (), None: ()}
    assert desk.form(0)["hops"][0]["question"] == "What is shown?"
    assert desk.notes(0) == ["Hop 1 needs an answer to join the set."]


def test_an_edit_changes_nothing_else(open_desk, labelled):
    path = labelled / "puzzles.jsonl"
    records = stored(path)
    records[0] |= {"source": {"page": 3}, "multihop_reasoning": ["One.", "Two."], "skills": ["my skill"]}
    records[0]["answers"] = [{**records[0]["answers"][0], "language": "en"}, {"value": "omelette", "aliases": []}]
    records[0]["test_queries"][1] |= {"box": [1, 2], "depends_on": [1]}
    write_jsonl(path, records)
    desk = open_desk("label", labelled)
    hops = desk.form(0)["hops"]

    # Retyping an answer passes through a moment without one.
    edit(desk, 0, answer="", hops=[{**hops[0], "answer": ""}, *hops[1:]])
    assert "m00001" not in load_puzzles(path).by_subject()
    edit(desk, 0, answer="eggs, scrambled", hops=hops, explanation="First.")

    records[0]["answers"][0]["value"] = "eggs, scrambled"
    records[0] |= {"multihop_reasoning": ["First.", "Two."], "format_version": 1}
    assert stored(path) == records


def test_variants_that_repeat_their_subject_follow_it(open_desk, labelled):
    path = labelled / "puzzles.jsonl"
    write_puzzles(path, load_puzzles(path).puzzles)
    desk = open_desk("label", labelled)
    edit(desk, 0, answer="omelette", hops=[])
    first, second = load_puzzles(path).by_subject()["m00001"]
    assert (second.answer, second.hops) == (first.answer, first.hops) == ("omelette", ())
    assert first.prompt != second.prompt


def test_a_leak_is_pointed_out(open_desk, images):
    desk = open_desk("label", images)
    edit(desk, 0, answer="scrambled eggs", caption="Scrambled eggs.")
    assert "the caption contains the answer" in desk.notes(0)[0]


def test_every_image_gets_an_id_of_its_own(open_desk, images, tmp_path):
    for name in ("a/x.png", "b/x.png", "x.JPG", "y_p1.png", "y_p2.png", ".hidden/z.png", "._x.png"):
        (images / name).parent.mkdir(exist_ok=True)
        shutil.copy(images / "m00001.png", images / name)
    output = tmp_path / "elsewhere" / "labels.jsonl"
    for index in range(8):
        edit(open_desk("label", images, "--output_path", output), index, answer=f"answer {index}")
    puzzles = load_puzzles(output)
    assert len(puzzles.by_subject()) == len({puzzle.image for puzzle in puzzles.puzzles if puzzle.image.is_file()}) == 8


def test_a_table_of_answers_is_taken_up_and_never_hidden(open_desk, labelled):
    for name in ("puzzles.jsonl", "replies-concatenated.json"):
        (labelled / name).unlink()
    with pytest.raises(InputError, match="--data"):
        open_desk("label", labelled)
    assert open_desk("label", labelled, "--data", labelled / "answers-excel.csv").finished() == [True] * 3


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"subject_id": "a", "answers": ["x"]}\n{"subject_id": "b", "ans', "line 2"),
        ('{"format_version": 2}', "upgrade"),
        ('{"image": "m00001.png", "answer": "x"}', "--output_path NEW.jsonl"),
    ],
)
def test_a_file_that_saving_would_harm_is_refused(open_desk, images, content, message):
    (images / "puzzles.jsonl").write_text(content)
    with pytest.raises(InputError, match=message):
        open_desk("label", images)
    assert (images / "puzzles.jsonl").read_text() == content


def test_a_forgotten_tab_overwrites_nothing(open_desk, images):
    sitting = Sitting(open_desk("label", images))
    old, new = sitting.show(0), sitting.show(0)
    sitting.save(new, {**sitting.view(new).form, "answer": "kept"})
    sitting.save(old, dict(sitting.view(old).form))
    assert sitting.desk.form(0)["answer"] == "kept"
    assert next_unfinished(2, sitting.desk.finished()) == 1


def test_two_raters_share_a_file_that_agreement_reads(open_desk, runs, tmp_path, cli):
    path = tmp_path / "ratings.jsonl"
    desks = [open_desk("rate", runs, "--rater", rater, "--output_path", path) for rater in ("r1", "r2")]
    for index in (0, 1):
        for desk in desks:
            good = "overboard" in desk.card(index).texts[0][1]
            edit(desk, index, logic="high" if good else "low")
            assert desk.finished()[index] is False
            edit(desk, index, correctness="correct", readability="medium", comment="=1+1")
    status, output, _ = cli("agreement", path, "--json")
    logic = json.loads(output)[0]
    assert (status, logic["first"], logic["n"], logic["kappa"]) == (0, "logic", 2, 1)

    write_jsonl(path, [{**record, "batch": 4} for record in stored(path)])
    edit(desks[0], 0, logic=None)
    assert cli("rubric", path)[0] == 0
    edit(desks[0], 0, logic="medium")
    assert [record["batch"] for record in stored(path)] == [4] * 4


def test_ratings_of_an_earlier_run_are_not_passed_off_as_new(open_desk, runs, tmp_path):
    path = tmp_path / "ratings.jsonl"
    desk = open_desk("rate", runs, "--output_path", path)
    edit(desk, 0, logic="low", correctness="correct", readability="low")
    for samples in runs.rglob("samples.jsonl"):
        write_jsonl(samples, [{**record, "response": "new"} for record in stored(samples)])
    with pytest.raises(InputError, match="a different reply"):
        open_desk("rate", runs, "--output_path", path)


def test_the_levels_are_the_rubrics():
    assert list(LEVELS) == list(rubric.CRITERIA)
    assert all(LEVELS[name].items() <= rubric.LEVELS[name].items() for name in LEVELS)


def test_a_human_baseline_is_scored_like_a_model(open_desk, own_set, tmp_path, cli):
    path = tmp_path / "mine.jsonl"
    desk = open_desk("solve", "--data", own_set, "--output_path", path, "--name", "solver 1")
    answers = {"m00001.png": "Scrambled eggs", "m00002.png": GIVE_UP, "m00003.JPG": "wrong"}
    for index in range(len(desk)):
        edit(desk, index, response=answers[desk.card(index).image.name])
    status, _, errors = cli(
        "score", path, "--task", "vpun_answer", "--data", own_set, "--output_path", tmp_path / "runs"
    )
    summary = read_summary(tmp_path / "runs" / "solver_1" / "vpun_answer")
    assert (status, errors.count("warning"), summary.model, summary.coverage) == (0, 0, "solver 1", 1)
    assert (summary.statuses["no_answer"], summary.metrics["accuracy"]["value"]) == (1, 0.5)
    with pytest.raises(InputError, match="another task"):
        open_desk("solve", "--data", own_set, "--output_path", path, "--task", "vpun_explain")


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["label", "absent"], "is not a folder"),
        (["label", "."], "has no images"),
        (["label", ".", "--port", "70000"], "--port"),
        (["solve", "--output_path", "x.csv", "--limit", "0"], "--limit"),
        (["label", ".", "--output_path", "x.csv"], "ends in .jsonl"),
        (["rate", "."], "is not a run folder"),
    ],
)
def test_mistakes(cli, tmp_path, monkeypatch, args, message):
    pytest.importorskip("gradio")
    monkeypatch.chdir(tmp_path)
    status, _, errors = cli("annotate", *args)
    assert (status, message in errors) == (2, True)


def test_without_gradio(cli, images, monkeypatch):
    find = importlib.util.find_spec
    monkeypatch.setattr(
        importlib.util, "find_spec", lambda name, *rest: None if name == "gradio" else find(name, *rest)
    )
    status, _, errors = cli("annotate", "label", images)
    assert (status, ".[annotate]" in errors) == (2, True)
