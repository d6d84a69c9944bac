import json

import pytest

from punsuite.parsing import extract_json, parse_reply, split_steps

BEE, LEAF = "A bee is shown.", "A leaf is beside it."
TYPED = [{"type": "recognition", "text": BEE}, {"type": "spatial", "text": LEAF}]


@pytest.mark.parametrize(
    "text",
    [
        f"{BEE} {LEAF}",
        f"{BEE} {LEAF} Answer: belief",
        f"belief\n\n{BEE}\n{LEAF}",
        f"Sure! Let's break it down:\n\n1. {BEE}\n2) {LEAF}\n\n**Final answer:** belief\n\nHope that helps!",
        f"### Reasoning\n- A **bee** is shown.\n* {LEAF}\n---\n### Answer\nbelief",
        f"**Step 1:** {BEE}\nStep 2 - {LEAF}\n\\boxed{{belief}}",
        f"<think>It is a wasp.</think><reasoning>{BEE} {LEAF}</reasoning>\n<answer>belief</answer>",
        json.dumps({"steps": TYPED, "answer": "belief"}),
        json.dumps({"answer": "belief", "confidence": "high", "reasoning": f"{BEE} {LEAF}"}),
        json.dumps({"hops": [{"hop_id": 1, "question": "What?", "answer": "bee", "reasoning": BEE}, LEAF]}),
        json.dumps({"steps": [{"step": "1", "description": BEE}, {"question": "And?", "answer": LEAF}]}),
        f"Here you go:\n```json\n{json.dumps({'steps': [BEE, LEAF], 'answer': 'belief'}, indent=2)}\n```",
        json.dumps(TYPED[:1]) + json.dumps(TYPED[1:]),
        json.dumps({"steps": TYPED, "answer": "belief"})[:-5],
        json.dumps({"steps": [*TYPED, TYPED[0]]})[:-40],
        json.dumps({"steps": json.dumps(TYPED), "answer": "belief"}),
    ],
)
def test_the_same_steps_in_any_dress(text):
    assert parse_reply(text).steps == (BEE, LEAF)


@pytest.mark.parametrize(
    "text", ["belief", "**Belief.**", "Answer: belief", "The answer is belief.", '{"steps": ["<step>"], "answer": "x"}']
)
def test_an_answer_alone_is_no_reasoning(text):
    assert parse_reply(text).steps == ()


@pytest.mark.parametrize(
    "sentence",
    [
        "A bee and a leaf sound like belief, so the answer is belief.",
        "Answer: belief, because a bee is beside a leaf.",
        "The tiles read G. E. S. G. in a row; they spell: eggs.",
        "Mr. Right weighs 3.5 kg, e.g. on the left.",
        'The sign says "Stop. Go." in red.',
        "Spatial: MAN is above BOARD.",
        "Let me see, the word MAN is above BOARD.",
        "3 * 4 = 12",
    ],
)
def test_a_sentence_that_reasons_is_kept_whole(sentence):
    assert parse_reply(f"{BEE} {sentence}").steps == (BEE, sentence)


def test_sentence_ends():
    assert split_steps('It shows the letter B. Bees follow. It says "hi." Is it odd? yes. 蜜蜂。叶子。') == (
        *("It shows the letter B.", "Bees follow.", 'It says "hi."', "Is it odd? yes.", "蜜蜂。", "叶子。"),
    )


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('Verdict:\n```json\n{"score": 3, "ok": true}\n```', {"score": 3, "ok": True}),
        ("{'score': 0.5, 'why': None, list: [1, 2,],}", {"score": 0.5, "why": None, "list": [1, 2]}),
        ('{"a": 1} then {"a": 2} and ["x"]', {"a": 2}),
        ('"{\\"a\\": [1]}"', {"a": [1]}),
        ("[1, 2]", [1, 2]),
        ('{"id": 007}', {"id": "007"}),
        ('{"why": "fine", "score": 1', {"why": "fine"}),
        ('{"score": 4, "why": "it is cu', {"score": 4}),
        ("no JSON {here} [1]", None),
    ],
)
def test_extract_json(text, value):
    assert extract_json(text) == value
