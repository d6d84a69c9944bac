import json

import pytest

from punsuite.errors import InputError
from punsuite.files.replies import Columns, read_replies
from punsuite.reply import Reply

COMPLETION = {
    "choices": [{"message": {"role": "assistant", "content": "x"}, "finish_reason": "length"}],
    "usage": {"prompt_tokens": 3, "details": {}},
}


def read(tmp_path, *records, **columns):
    (tmp_path / "replies.jsonl").write_text("\n".join(map(json.dumps, records)))
    return read_replies(tmp_path / "replies.jsonl", Columns(**columns))


@pytest.mark.parametrize(
    ("record", "reply"),
    [
        ({"response": "x", "answer": "gold", "prediction": "short"}, Reply("x")),
        ({"Model Output": "x", "ground_truth": "gold", "stop_reason": "MAX_TOKENS"}, Reply("x", "length")),
        ({"resps": ["x", "second"], "filtered_resps": "short", "target": "gold"}, Reply("x")),
        ({"filtered_resps": ["x"]}, Reply("x")),
        ({"response": {"answer": "é"}}, Reply('{"answer": "é"}')),
        ({"response": 7.0}, Reply("7")),
        ({"response": [{"type": "text", "text": "x"}]}, Reply("x")),
        ({"response": {"status_code": 200, "body": COMPLETION}}, Reply("x", "length", usage={"input_tokens": 3})),
        ({"response": {"error": {"code": 500}}}, Reply(None, error="{'code': 500}")),
        ({"response": None, "error": "timeout"}, Reply(None, error="timeout")),
        ({"error": "timeout"}, Reply(None, error="timeout")),
        ({"response": "", "error": False}, Reply("")),
        ({"response": "x", "error": "saw a wasp"}, Reply("x")),
        ({"response": "x", "status": "failed"}, Reply("x")),
        ({"response": "x", "status": "error", "error": "cut"}, Reply("x", error="cut")),
        ({"response": None, "status": "missing"}, None),
    ],
)
def test_the_reply_of_a_record(tmp_path, record, reply):
    assert read(tmp_path, {"id": "m1", **record}).replies[0].reply == reply


def test_a_record_that_lost_its_reply_does_not_fall_back_on_the_gold(tmp_path):
    found = read(tmp_path, {"id": "m1", "response": "x", "answer": "gold"}, {"id": "m2", "answer": "gold"})
    assert [each.id for each in found.replies] == ["m1"] and "line 2: this record has no reply" in found.damage[0]


@pytest.mark.parametrize("column", ["gold", "target", "ground_truth", "authors_answer", "label", "solution"])
def test_a_gold_column_is_never_the_reply(tmp_path, column):
    with pytest.raises(InputError, match="--response_column"):
        read(tmp_path, {"id": "m1", column: "gold"})


@pytest.mark.parametrize("column", ["doc_id", "index"])
def test_a_position_is_not_an_id(tmp_path, column):
    with pytest.raises(InputError, match="never joined by position"):
        read(tmp_path, {column: 0, "response": "x"})


def test_named_columns_reach_into_stringified_objects(tmp_path):
    record = {"n": "m1", "id": 0, "out": json.dumps({"texts": ["x"]}), "why": ["a", "b"]}
    (found,) = read(tmp_path, record, id="n", response="out.texts.0", explanation="why").replies
    assert (found.id, json.loads(found.reply.text)) == ("m1", {"reasoning": ["a", "b"], "answer": "x"})
    with pytest.raises(InputError, match="--response_column: .* no column 'text'; it has n, id, out, why"):
        read(tmp_path, record, response="text")


@pytest.mark.parametrize(
    "records",
    [
        [{"m1": "x", "m2": {"response": "y"}}],
        [{"m1": "x"}, {"m2": "y"}],
        [{"model": "m", "responses": {"m1": "x", "m2": "y"}}],
        [{"id": "batch_1", "custom_id": "m1", "response": "x"}, {"id": "m2", "response": "y"}],
    ],
)
def test_ids_in_keys_and_batch_lines(tmp_path, records):
    assert [(each.id, each.reply.text) for each in read(tmp_path, *records).replies] == [("m1", "x"), ("m2", "y")]


def test_a_damaged_keyed_object_keeps_its_whole_and_repeated_members(tmp_path):
    (tmp_path / "a.json").write_text('{\n "m1": "x",\n "m2": "a "quote" here",\n "m1": "y",\n "m3": "cu')
    found = read_replies(tmp_path / "a.json")
    assert [(each.id, each.reply.text) for each in found.replies] == [("m1", "x"), ("m1", "y")] and found.damage


def test_a_folder_with_one_file_for_each_item(tmp_path):
    files = {
        "m1.json": '{"response": "x"}',
        "2.json": '{"id": "m2", "response": "y"}',
        "m3.json": '{"respo',
        "m4.json": "",
    }
    for name, text in {**files, "._m1.json": "\0\5"}.items():
        (tmp_path / name).write_text(text)
    found = read_replies(tmp_path)
    assert {each.id: each.reply.text for each in found.replies} == {"m1": "x", "m2": "y"}
    assert ["m3.json" in found.damage[0], "m4.json" in found.damage[1], len(found.damage)] == [True, True, 2]


def test_a_folder_of_text_files(tmp_path):
    (tmp_path / "m1.txt").write_text("x")
    assert [(each.id, each.reply.text) for each in read_replies(tmp_path).replies] == [("m1", "x")]
