import importlib.util
import json
import shutil

import pytest

from punsuite.data_builders.annotate.label_form import new_hop
from punsuite.data_builders.annotate.merging import ClashError
from punsuite.data_builders.annotate.rating import LEVELS
from punsuite.data_builders.annotate.sitting import Sitting, next_unfinished
from punsuite.data_builders.annotate.solving import GIVE_UP
from punsuite.errors import InputError
from punsuite.files.puzzles import load_puzzles
from punsuite.metrics import rubric
from punsuite.metrics.ratings import read_ratings
from punsuite.record_format import write_puzzles
from punsuite.run_folder import read_summary
from punsuite.storage import write_jsonl
from tests.support.mock_server import MockServer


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


def label(open_desk, images, records):
    write_jsonl(images / "puzzles.jsonl", [{"format_version": 1, "image": "m00001.png", **each} for each in records])
    return open_desk("label", images), stored(images / "puzzles.jsonl")


@pytest.mark.parametrize(
    ("spelling", "corrected"),
    [
        ("egs", ("eggs",)),
        (["egs", "omelette"], ("eggs", "omelette")),
        ([{"value": "egs ", "aliases": ["egg"]}], ("eggs", "egg")),
        ({"Value": "egs"}, ("eggs",)),
    ],
)
def test_a_wording_follows_however_it_spells_the_answer(open_desk, images, spelling, corrected):
    records = [{"subject_id": "a_p3"}, {"subject_id": "a_p1", "answers": ["egs"]}]
    desk, before = label(open_desk, images, [*records, {"subject_id": "a_p2", "answers": spelling}])
    edit(desk, 0, answer="eggs")
    assert [puzzle.accepted for puzzle in load_puzzles(images).puzzles] == [("eggs",), ("eggs",), corrected]
    assert stored(desk.path)[0] == before[0]


def test_typing_through_a_wordings_own_answer_leaves_it_alone(open_desk, images):
    records = [{"subject_id": "a_p1", "answers": "cat"}, {"subject_id": "a_p2", "answers": "cats", "caption": ""}]
    desk, before = label(open_desk, images, records)
    for typed in ("cats", "", "catsup"):
        edit(desk, 0, answer=typed, caption="A pet.")
    assert stored(desk.path) == [{**before[0], "answers": ["catsup"], "caption": "A pet."}, before[1]]
    assert desk.notes(0)[0].startswith("a_p2 has its own answer and caption")


@pytest.mark.parametrize(
    "fields",
    [
        {"answers": "B", "options": {"A": "sun", "B": "moon"}, "difficulty": 3.0, "skills": ["Text Recognition", 4]},
        {"answers": [7], "language": "ar", "prompt": "ما هذا؟", "weight": 1.0, "difficulty": None},
        {"is_pun": False},
        {"is_pun": "no", "answers": []},
        {"multihop_reasoning": ["A joke."], "language": "zh"},
        {"answers": "x", "test_queries": [{"Hop Type": "Spatial", "Answer": "up", "depends_on": ["9"]}]},
    ],
)
def test_a_caption_changes_only_itself(open_desk, images, fields):
    other = '{"subject_id":"b",   "answers":"\\u00e9"}\r\n'
    record = {"format_version": 1, "subject_id": "a", "image": "m00001.png", **fields}
    (images / "puzzles.jsonl").write_bytes(f"{json.dumps(record)}\r\n{other}".encode())
    desk = open_desk("label", images)
    index = desk.finished().index(True, 1)
    edit(desk, index, caption="New.")
    first, second = desk.path.read_bytes().decode().splitlines(keepends=True)
    assert (first, second) == (json.dumps({**record, "caption": "New."}, ensure_ascii=False) + "\r\n", other)


def test_hops_that_are_numbered_by_place_keep_their_ids_when_moved(open_desk, images):
    hops = [{"hop_type": "spatial", "answer": name} for name in "xyz"]
    hops[2] |= {"depends_on": [1, "2"], "box": 5}
    desk, _ = label(open_desk, images, [{"subject_id": "a", "answers": "a", "test_queries": hops}])
    edit(desk, 0, hops=desk.form(0)["hops"][1:])
    assert stored(desk.path)[0]["test_queries"] == [
        {**hops[1], "hop_id": 2},
        {**hops[2], "hop_id": 3, "depends_on": ["2"]},
    ]
    kept = desk.form(0)["hops"][:1]
    edit(desk, 0, hops=kept)
    edit(desk, 0, hops=[*kept, {**new_hop(kept), "answer": "new"}])
    assert "box" not in stored(desk.path)[0]["test_queries"][1]


def test_a_tables_blank_rows_keep_their_cells_and_their_order(open_desk, images):
    table = images / "table.csv"
    table.write_text("image;answer;topic\nm00003.JPG;;toys\nm00001.png;;food\nm00002.png;;sea\n")
    for index in (1, 2, 0):
        edit(open_desk("label", images, "--data", table), index, answer=f"answer {index}")
    assert [(puzzle.answer, puzzle.extra["topic"]) for puzzle in load_puzzles(images).puzzles] == [
        ("answer 2", "toys"),
        ("answer 0", "food"),
        ("answer 1", "sea"),
    ]


def test_records_with_blank_answers_are_filled_in_place(open_desk, images):
    desk, _ = label(open_desk, images, [{"subject_id": f"a_p{number}", "answers": []} for number in (1, 2)])
    assert not any(desk.finished())
    edit(desk, 0, answer="eggs")
    assert [puzzle.answer for puzzle in load_puzzles(images).puzzles] == ["eggs", "eggs"]


def test_a_models_draft_is_to_do_until_it_is_reviewed(open_desk, images):
    record = {"subject_id": "a", "answers": "x", "caption": "Tiles.", "drafted": ["caption"], "drafted_by": "drafter"}
    desk, before = label(open_desk, images, [record])
    assert ("Drafted by drafter", "caption") in desk.card(0).texts and not desk.finished()[0]
    edit(desk, 0, reviewed=True)
    assert (stored(desk.path), desk.finished()[0]) == ([{**before[0], "reviewed": ["caption"]}], True)
    write_jsonl(desk.path, [{**stored(desk.path)[0], "drafted": ["caption", "explanation"]}])
    assert not desk.finished()[0]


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


def test_tabs_may_edit_different_hops_but_not_one_that_is_gone(open_desk, labelled):
    sitting = Sitting(open_desk("label", labelled))
    one, two = sitting.show(0), sitting.show(0)

    def change(ticket, row, **parts):
        form = sitting.view(ticket).form
        hops = [hop | parts if at == row else hop for at, hop in enumerate(form["hops"]) if parts or at != row]
        sitting.save(ticket, {**form, "hops": hops})

    change(one, 0, answer="a|b ")
    change(two, 1, question="Second?")
    change(one, 0, answer="a|bc")
    change(one, 2)
    with pytest.raises(ClashError, match="hop 3"):
        change(two, 2, question="Third?")
    hops = sitting.desk.form(0)["hops"]
    assert (hops[0]["answer"], hops[1]["question"], hops[2]["id"]) == ("a | bc", "Second?", 4)


def test_an_older_tab_keeps_the_ratings_of_a_newer_one(open_desk, runs, tmp_path):
    sitting = Sitting(open_desk("rate", runs, "--output_path", tmp_path / "ratings.jsonl"))
    old, new = sitting.show(0), sitting.show(0)
    ratings = {"logic": "low", "correctness": "correct", "readability": "high"}
    sitting.save(new, {**ratings, "comment": ""})
    sitting.save(old, {**sitting.view(old).form, "comment": "Late."})
    assert sitting.desk.form(0) == {**ratings, "comment": "Late."}


def test_draws_are_rated_one_by_one_and_count_as_one_picture(open_desk, cli, own_set, tmp_path):
    with MockServer(lambda call: "Answer: eggs") as server:
        for name, repeats in (("once", 1), ("twice", 2)):
            model = ("--model", "vpun_api", "--model_args", f"model={name},base_url={server.url}")
            flags = ("--tasks", "vpun_noimage", "--data", own_set, "--repeats", repeats)
            assert cli("run", *model, *flags, "--output_path", tmp_path / "runs")[0] == 0
    path = tmp_path / "ratings.jsonl"
    assert len(open_desk("rate", tmp_path / "runs", "--output_path", path)) == 4 + 8
    desk = open_desk("rate", tmp_path / "runs", "--output_path", path, "--limit", 3)
    for index in range(len(desk)):
        assert ("Picture", "The model was not shown it.") in desk.card(index).texts
        edit(desk, index, logic="low", correctness="incorrect", readability="high")
    rows = read_ratings(path).rows
    assert {row.id for row in rows if row.model == "twice"} == {f"{row.id}#1" for row in rows if row.model == "once"}
    assert {row.subject for row in rows} <= {"m00001", "m00002", "m00003"}


def test_a_solver_sees_no_picture_where_the_model_sees_none(open_desk, own_set, tmp_path):
    desk = open_desk("solve", "--task", "vpun_noimage", "--data", own_set, "--output_path", tmp_path / "a.jsonl")
    assert [desk.card(index).image for index in range(len(desk))] == [None] * 3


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
