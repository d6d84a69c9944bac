import json

import pytest

from punsuite.data_builders.annotate.labelling import LabelDesk
from punsuite.files.puzzles import load_puzzles
from tests.support.benchmark_sources import write_image
from tests.support.mock_server import MockServer, completion, error

CAPTION = "A striped insect is beside something green."
EXPLANATION = "A bee and a leaf sound like the answer."
HOPS = [
    {"type": "recognition", "question": "Which insect is drawn?", "answers": ["bee", "honeybee"], "fact": "A bee."},
    {"type": "Recognition", "question": "What is on the right?", "answer": "leaf", "fact": "A leaf is on the right."},
    {"type": "multihop", "question": "What do they make?", "answers": ["beeleaf"], "fact": "They make the word."},
]


def able(call, hops=HOPS):
    if "JSON" in call.text:
        return f"<think>{{'hops': []}}</think>```json\n{json.dumps({'hops': hops})}\n```"
    return CAPTION if "Describe" in call.text else EXPLANATION


@pytest.fixture
def draft(tmp_path, cli):
    for name in "ab":
        write_image(tmp_path / "set" / f"{name}.png")
    table = "id,image,idiom,explanation,prompt\na_p1,a.png,belief,,Why?\na_p2,,,,How?\nb,b.png,relief,Our own words.,\n"
    (tmp_path / "set" / "answers.csv").write_text(table)

    def run(reply, *more, model="drafter", output="out"):
        with MockServer(reply) as server:
            settings = f"model={model},base_url={server.url},max_retries=0"
            flags = ("--answer_column", "idiom", "--output_path", tmp_path / output, *more)
            status, _, err = cli(
                "data", "draft", tmp_path / "set", "--model", "vpun_api", "--model_args", settings, *flags
            )
        return status, err, server.calls

    return run


def stored(tmp_path):
    return {puzzle.id: puzzle for puzzle in load_puzzles(tmp_path / "out").puzzles}


def test_drafts_are_valid_marked_and_fill_only_what_is_lacking(draft, tmp_path, cli):
    status, _, calls = draft(able)
    assert (status, len(calls)) == (0, 5) and all(call.images for call in calls)
    assert not any("lief" in call.text for call in calls if "Describe" in call.text)
    first, wording, own = stored(tmp_path).values()
    assert (first.caption, first.references, first.extra["drafted_by"]) == (CAPTION, (EXPLANATION,), "drafter")
    assert [hop.accepted for hop in first.hops] == [("bee", "honeybee"), ("leaf",), ("belief",)]
    assert (wording.hops, wording.prompt) == (first.hops, "How?")
    assert (own.references, own.extra["drafted"]) == (("Our own words.",), ["caption", "hops"])
    assert cli("data", "validate", tmp_path / "out")[0] == 0


def test_a_review_is_kept_when_drafting_goes_on(draft, tmp_path):
    assert draft(able, "--limit", 1)[0] == 0 and list(stored(tmp_path)) == ["a_p1", "a_p2"]
    desk = LabelDesk(tmp_path / "out", tmp_path / "out" / "puzzles.jsonl")
    form = desk.form(0)
    assert form["hops"][0]["answer"] == "bee | honeybee" and desk.card(0).image.is_file()
    desk.save(0, {**form, "caption": "", "explanation": "Mended."})
    status, _, calls = draft(able)
    assert (status, len(calls)) == (0, 2)
    assert (stored(tmp_path)["a_p1"].caption, stored(tmp_path)["a_p1"].references) == (None, ("Mended.",))
    assert draft(able)[2] == []


@pytest.mark.parametrize(
    ("hops", "fault"),
    [
        ([{**HOPS[0], "question": "Which insect is in belief?"}, HOPS[2]], "contains the puzzle's answer"),
        ([{**HOPS[0], "question": "Which bee is it?"}, HOPS[2]], "contains its own answer"),
        ([{**HOPS[0], "type": "seeing"}, HOPS[2]], "`hop_type` is 'seeing'"),
        ([{**HOPS[0], "answers": []}, HOPS[2]], "there is no answer"),
        ([{**HOPS[0], "fact": None}, HOPS[2]], 'no "fact"'),
        (HOPS[:2], "the last hop"),
        (HOPS[2:], "had 1 hops"),
        ("none", "not a JSON object"),
    ],
)
def test_faulty_hops_get_one_more_try_and_are_then_left_out(hops, fault, draft, tmp_path):
    status, err, calls = draft(lambda call: able(call, hops), "--limit", 1)
    assert status == 1 and "a_p1:hops" in err and fault in err and fault in calls[-1].text and len(calls) == 4
    assert (stored(tmp_path)["a_p1"].hops, stored(tmp_path)["a_p1"].caption) == ((), CAPTION)
    assert draft(able, "--limit", 1, model="better")[0] == 0
    assert stored(tmp_path)["a_p1"].extra["drafted_by"] == "drafter + better"


@pytest.mark.parametrize(
    "first",
    ["This picture stands for belief.", "Bee.", "I'm sorry, I can't help with that.", completion("A b c d", "length")],
)
def test_an_unusable_caption_is_asked_for_again_without_the_answer(first, draft, tmp_path):
    status, _, calls = draft(
        lambda call: CAPTION if "earlier" in call.text else first, "--parts", "caption", "--limit", 1
    )
    assert (status, len(calls), stored(tmp_path)["a_p1"].caption) == (0, 2, CAPTION)
    assert "belief" not in calls[1].text


def test_only_failed_requests_are_sent_again(draft, tmp_path):
    status, err, _ = draft(lambda call: error(500) if "relief" in call.text else able(call))
    assert status == 1 and "b:hops: the request failed" in err
    status, _, calls = draft(able)
    assert (status, len(calls)) == (0, 1) and stored(tmp_path)["b"].hops


def test_another_set_is_never_written_over(draft, tmp_path, own_set):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "puzzles.jsonl").write_bytes(own_set.read_bytes())
    status, err, calls = draft(able)
    assert (status, calls) == (2, []) and "holds another set" in err
    assert (tmp_path / "out" / "puzzles.jsonl").read_bytes() == own_set.read_bytes()
