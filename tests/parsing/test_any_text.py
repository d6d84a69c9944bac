import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.parse_replies import ABSURD
from punsuite.limits import MAX_REPLY_CHARS
from punsuite.parsing import extract_json, parse_reply, split_steps
from punsuite.parsing.limits import MAX_STEPS
from punsuite.reply import STATUSES, Reply

KINDS = ("phrase", "choice", "yes_no", "number")
PIECES = [
    *"{}[]\"':,.\\*\n ?()=+/-`<>“”",
    *("Answer:", "the answer is ", '"answer"', '{"answer": ', '"steps": [', "\\boxed{", "<answer>", "</answer>", "or "),
    *(
        "<think>",
        "</think>",
        "```",
        "ASSISTANT:",
        "USER:",
        "</s>",
        "bee",
        "A",
        "1",
        "yes",
        "\ud83d",
        "\\u12",
        "İ",
        "ſix",
    ),
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | TEXTS,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["answer", "steps", "type", "text", "result", "x"]), inner, max_size=3)
    ),
    max_leaves=6,
)


def check(text, finish_reason=None, prompt=None):
    for expect in KINDS:
        parsed = parse_reply(Reply(text, finish_reason), expect=expect, options=["bee", ""], prompt=prompt)
        assert parsed.status in STATUSES
        assert (parsed.status == "ok") == (parsed.answer is not None) == bool(parsed.answer)
        assert all(step.strip() for step in parsed.steps)
    assert all(split_steps(text))
    assert isinstance(extract_json(text), (dict, list, type(None)))


@settings(max_examples=300)
@given(TEXTS, st.sampled_from([None, "length"]), st.none() | TEXTS)
def test_no_text_raises(text, finish_reason, prompt):
    check(text, finish_reason, prompt)


@given(JSON, st.integers(0, 200))
def test_no_json_raises_wherever_it_is_cut(value, length):
    check(json.dumps(value))
    check(json.dumps(value)[:length])


@pytest.mark.parametrize(
    "text",
    [
        '{"steps": [{"type": "spatial", "text": "MAN is \\"above\\" BOARD."}], "answer": "man overboard", "p": 1}',
        "1. MAN is above BOARD.\n2. So it is over it.\n\n**Answer:** man overboard\nThat is all there is to it.",
        "<think>Answer: board game</think>So we get \\boxed{man overboard}.",
    ],
)
def test_a_cut_never_gives_a_different_answer(text):
    answers = {parse_reply(Reply(text[:length], "length")).answer for length in range(len(text) + 1)}
    assert answers == {None, "man overboard"}


@pytest.mark.parametrize("name", ABSURD)
def test_absurd_replies_are_read_to_the_end(name):
    parsed = parse_reply(ABSURD[name] * (10_000 // len(ABSURD[name])))
    assert parsed.status in STATUSES
    assert len(parsed.steps) <= MAX_STEPS


def test_an_answer_survives_a_flood_of_braces():
    assert parse_reply("{" * 100_000 + "\nAnswer: belief").answer == "belief"
    assert parse_reply("{" * 100_000).answer is None
    assert parse_reply('{"a":' * 5_000 + "1" + "}" * 5_000).answer is None


def test_past_the_length_limit_only_that_reply_is_lost():
    parsed = parse_reply("Answer: belief\n" + "x" * MAX_REPLY_CHARS)
    assert (parsed.status, parsed.rule) == ("no_answer", "too_long")
