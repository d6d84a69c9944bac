import csv
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from punsuite.errors import InputError
from punsuite.files.envelopes import is_envelope, open_envelope
from punsuite.files.replies import Columns, read_replies
from punsuite.parsing import parse_reply
from punsuite.run_folder import read_samples, read_summary

THOUGHT = "Answer: top secret"


def chat(text, end="stop"):
    usage = {"prompt_tokens": 10, "completion_tokens": 7}
    message = {"role": "assistant", "content": text, "reasoning_content": THOUGHT}
    return {"model": "gpt-4o", "choices": [{"message": message, "finish_reason": end}], "usage": usage}


def responses(text, end=None):
    thinking = {"type": "reasoning", "summary": [{"type": "summary_text", "text": THOUGHT}]}
    message = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}
    return {
        "status": "incomplete" if end else "completed",
        "incomplete_details": end and {"reason": end},
        "error": None,
        "output": [thinking, message] if text else [thinking],
        "usage": {"input_tokens": 10, "output_tokens": 7, "output_tokens_details": {"reasoning_tokens": 5}},
    }


def anthropic(text, end="end_turn"):
    content = [{"type": "thinking", "thinking": THOUGHT, "signature": "x"}, {"type": "text", "text": text}]
    usage = {"input_tokens": 4, "cache_read_input_tokens": 6, "output_tokens": 7}
    return {"type": "message", "role": "assistant", "content": content, "stop_reason": end, "usage": usage}


def gemini(text, end="STOP"):
    parts = [{"text": THOUGHT, "thought": True}, {"text": text[:3]}, {"text": text[3:]}]
    usage = {"promptTokenCount": 10, "candidatesTokenCount": 2, "thoughtsTokenCount": 5}
    return {"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": end}], "usageMetadata": usage}


def ollama(text, end="stop"):
    message = {"role": "assistant", "content": text, "thinking": THOUGHT}
    return {"message": message, "done_reason": end, "prompt_eval_count": 10, "eval_count": 7}


def read(tmp_path, *records, **columns):
    path = tmp_path / "replies.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    saved = read_replies(path, Columns(**columns))
    assert not saved.damage and saved.replies[0].id == "a"
    return saved.replies[0].reply


LINES = {
    "response": lambda body: {"id": "a", "response": body},
    "as text": lambda body: {"id": "a", "response": json.dumps(body)},
    "as Python prints it": lambda body: {"id": "a", "output": repr(body)},
    "OpenAI batch": lambda body: {"id": "req_1", "custom_id": "a", "response": {"status_code": 200, "body": body}},
    "Anthropic batch": lambda body: {"custom_id": "a", "result": {"type": "succeeded", "message": body}},
    "Gemini batch": lambda body: {"key": "a", "response": body},
    "an id added": lambda body: {"key": "a", "id": "resp_1", **body},
}


@pytest.mark.parametrize("line", LINES)
@pytest.mark.parametrize("body", [chat, responses, anthropic, gemini, ollama])
def test_text_thinking_and_tokens(tmp_path, body, line):
    reply = read(tmp_path, LINES[line](body("man overboard")))
    assert (reply.text, reply.reasoning, reply.finish_reason, reply.error) == ("man overboard", THOUGHT, "stop", None)
    assert (reply.usage["input_tokens"], reply.usage["output_tokens"]) == (10, 7)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ({"choices": [{"text": "belief", "finish_reason": "stop"}]}, "belief"),
        ([{"generated_text": "belief"}], "belief"),
        (
            [{"generated_text": [{"role": "user", "content": "?"}, {"role": "assistant", "content": "belief"}]}],
            "belief",
        ),
        (
            {"output": {"message": {"role": "assistant", "content": [{"text": "belief"}]}}, "stopReason": "end"},
            "belief",
        ),
        (responses("belief")["output"], "belief"),
        (
            {"answer": "belief", "candidates": [{"content": "x"}]},
            '{"answer": "belief", "candidates": [{"content": "x"}]}',
        ),
        ('{"error": "I see no pun"}', '{"error": "I see no pun"}'),
    ],
)
def test_other_shapes(tmp_path, value, text):
    assert read(tmp_path, {"id": "a", "response": value}).text == text


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ({"response": responses("", "max_output_tokens")}, "truncated"),
        ({"response": responses("", "content_filter")}, "refused"),
        (
            {"response": {"status": "completed", "output": [{"type": "message", "content": [{"refusal": "No."}]}]}},
            "refused",
        ),
        ({"response": {"status": "failed", "error": {"message": "oops"}, "output": []}}, "failed"),
        ({"result": {"type": "succeeded", "message": anthropic("man over", "max_tokens")}}, "truncated"),
        ({"result": {"type": "succeeded", "message": anthropic("", "refusal")}}, "refused"),
        ({"result": {"type": "errored", "error": {"type": "error", "error": {"message": "Overloaded"}}}}, "failed"),
        ({"result": {"type": "canceled"}}, "failed"),
        ({"result": {"type": "expired"}}, "failed"),
        ({"response": gemini("man over", "MAX_TOKENS")}, "truncated"),
        ({"response": {"candidates": [{"finishReason": "SAFETY"}]}}, "refused"),
        ({"response": {"promptFeedback": {"blockReason": "OTHER"}}}, "refused"),
        ({"status": {"code": 8, "message": "Resource exhausted"}}, "failed"),
        ({"response": None, "error": {"code": "batch_expired", "message": "Too late."}}, "failed"),
        ({"response": {"status_code": 429, "body": {"error": {"message": "Slow down"}}}, "error": None}, "failed"),
        ({"response": {"status_code": 500, "body": None}}, "failed"),
        ({"response": {"status_code": 400, "body": {"error": {"code": "content_filter"}}}}, "refused"),
        ({"response": chat("man", "insufficient_system_resource")}, "failed"),
    ],
)
def test_how_it_ended(tmp_path, line, status):
    assert parse_reply(read(tmp_path, {"custom_id": "a", **line})).status == status


@pytest.mark.parametrize(
    "value",
    [
        {"data": [{"text": "belief"}]},
        {"result": "belief", "usage": {"tokens": 3}},
        json.dumps({"generations": [{"text": "belief", "finish_reason": "COMPLETE"}]}),
        "ChatCompletion(id='x', choices=[Choice(message=Message(content='belief'))])",
    ],
)
def test_an_unknown_envelope_is_an_error(tmp_path, value):
    with pytest.raises(
        InputError, match="line 1: `response` holds an envelope of an unknown format.*--response_column"
    ):
        read(tmp_path, {"id": "a", "response": value})


@pytest.mark.parametrize(
    "own",
    [
        {"idiom": "belief", "usage": "Said of faith."},
        {"solution": "belief", "error": "The picture is blurred."},
        [{"type": "reasoning", "text": "A bee."}, {"type": "final", "answer": "belief"}],
    ],
)
def test_a_models_own_json_is_no_envelope(tmp_path, own):
    for response in (own, json.dumps(own)):
        assert parse_reply(read(tmp_path, {"id": "a", "response": response})).answer == "belief"


KEYS = "choices candidates output message content parts text type role usage error status body result finish_reason"
KEYS += " generated_text promptFeedback usageMetadata stop_reason summary thinking refusal"
ANY_SHAPE = st.recursive(
    st.sampled_from([None, True, 3, "", "text", "message", "assistant", "succeeded"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4),
)


@settings(max_examples=300)
@given(ANY_SHAPE)
def test_no_shape_raises(value):
    reply = open_envelope(value)
    assert is_envelope(value) in (True, False) and (reply is None or reply.error or isinstance(reply.text, str))


def test_the_remedy_for_an_unknown_envelope_works(tmp_path):
    record = {"id": "a", "response": {"data": [{"text": "belief"}]}}
    assert read(tmp_path, record, response="response.data.0.text").text == "belief"


def test_one_odd_object_among_a_models_json_is_only_a_reply_without_an_answer(tmp_path):
    assert read(tmp_path, {"id": "a", "response": {"seen": 1}}, {"id": "b", "response": {"answer": "x"}}).text


@pytest.mark.parametrize("provider", ["anthropic", "gemini", "responses"])
def test_right_answers_in_each_providers_batch(cli, cases, tmp_path, provider):
    folder = cases / "saved-replies"
    flags = ["--task", "vpun_answer", "--data", folder / "set.csv", "--name", "m", "--output_path", tmp_path]
    status, _, err = cli("score", folder / f"{provider}-batch.jsonl", *flags)
    assert (status, read_summary(tmp_path / "m/vpun_answer").metrics["accuracy"]["value"]) == (0, 1)
    assert "warning" not in err


def test_results_and_errors_make_one_priced_run(cli, cases, tmp_path):
    lines = {
        "results": [{"custom_id": name, "response": {"status_code": 200, "body": chat("None")}} for name in "21"],
        "errors": [{"custom_id": name, "response": None, "error": {"message": "Too late."}} for name in "13"],
    }
    for name, records in lines.items():
        (tmp_path / name).write_text("\n".join(map(json.dumps, records)))
    flags = [
        "--task",
        "vpun_answer",
        "--data",
        cases / "saved-replies/set.csv",
        "--name",
        "m",
        "--output_path",
        tmp_path,
    ]
    assert cli("score", *(tmp_path / name for name in lines), *flags)[0] == 1
    folder = tmp_path / "m/vpun_answer"
    assert [(each.status, each.error) for each in read_samples(folder)] == [("ok", None)] * 2 + [
        ("failed", "Too late.")
    ]
    assert read_summary(folder).usage == {"input_tokens": 20, "output_tokens": 14, "cost": pytest.approx(190e-6)}
    cli("score", folder, "--price", "1,0", "--output_path", tmp_path)
    assert read_summary(folder).usage["cost"] == pytest.approx(20e-6)


def test_a_table_with_token_columns_and_replies_under_solution(cli, cases, tmp_path):
    with (tmp_path / "m.csv").open("w", newline="") as file:
        rows = [[name, "wrong", 5, 2] for name in "123"]
        csv.writer(file).writerows([["id", "solution", "prompt_tokens", "completion_tokens"], *rows])
    flags = ["--task", "vpun_answer", "--data", cases / "saved-replies/set.csv", "--output_path", tmp_path]
    status, out, err = cli("score", tmp_path / "m.csv", "--response_column", "solution", *flags)
    assert status == 0 and "warning" not in err and "tokens: 15 in, 6 out\n" in out


@pytest.mark.parametrize(
    ("envelope", "end"),
    [
        ({"candidates": [{"content": {"parts": [{"text": "man"}]}, "finish_reason": 2}]}, "length"),
        ({"candidates": [{"content": {"parts": [{"text": "man"}]}, "finish_reason": 1}]}, "stop"),
        ({"choices": [{"text": "man", "finish_reason": None, "stop_reason": 128009}]}, "stop"),
    ],
)
def test_an_end_may_be_saved_as_a_number(envelope, end):
    reply = open_envelope(envelope)
    assert (reply.text, reply.finish_reason) == ("man", end)


def test_an_unknown_envelope_is_refused_also_as_text(tmp_path):
    record = {"id": "m00001_p1", "response": json.dumps({"generations": [{"text": "man overboard"}]})}
    (tmp_path / "replies.jsonl").write_text(json.dumps(record))
    with pytest.raises(InputError, match="unknown format"):
        read_replies(tmp_path / "replies.jsonl")
