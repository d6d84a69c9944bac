import json
from pathlib import Path

import pytest

from punsuite.metrics.answers import accuracy
from punsuite.metrics.maths import same_value
from punsuite.parsing import parse_reply
from punsuite.reply import Reply

LINES = (Path(__file__).parents[1] / "cases" / "replies-marked.jsonl").read_text(encoding="utf-8").splitlines()
OPTIONS = ["top secret", "man overboard", "a piece of cake"]
FUYU = "|SPEAKER||SPEAKER||NEWLINE|<s> Which is it?\n(A) top secret (B) man overboard (C) a piece of cake\x04"


@pytest.mark.parametrize("case", list(map(json.loads, LINES)), ids=lambda case: case["kind"])
def test_marked_replies(case):
    options, gold = case.get("options", ()), case["gold"]
    expect = "choice" if options else "number" if "math" in case["task"] else "phrase"
    answer = parse_reply(Reply(case["response"], case.get("finish_reason")), expect=expect, options=options).answer
    assert answer == case["answer"]
    if not options:
        assert bool(same_value(answer, gold) if expect == "number" else accuracy(answer, [gold])) == case["right"]


@pytest.mark.parametrize(
    ("text", "expect", "answer"),
    [
        ("Answer:\nThere are 4 bars in the chart.\nOnly some are tall, so the answer is 2.", "number", "2"),
        ("Answer: The picture has two words in it.\nSo the answer is top secret.", "phrase", "top secret"),
        ("Answer: The early bird catches the worm.", "phrase", "The early bird catches the worm"),
        ("There are 3 bars with values greater than 20.", "number", "3"),
        ("Answer: Two groups are below 0.5", "number", "2"),
        ("It is just over 20.", "number", "20"),
        ("\\boxed{\\dfrac 3{4}}", "number", "3/4"),
        ("\\boxed{1,\\!000,\\!000}", "number", "1000000"),
        ('There is a shark. The film that fits both clues is "Jaws".', "phrase", "Jaws"),
        ("\x1b[1;32mAnswer:\x1b[0m belief\x1b[K", "phrase", "belief"),
        (FUYU + "\nA:\nB", "choice", "B"),
        (FUYU + "\nA: a piece of cake|ENDOFTEXT|", "choice", "C"),
        (FUYU + "A", "choice", "A"),
        (FUYU + "\n\n(A) top secret (B) man overboard (C) a piece of cake", "choice", None),
        (FUYU, "choice", None),
    ],
)
def test_others_of_their_kinds(text, expect, answer):
    assert parse_reply(text, expect=expect, options=OPTIONS).answer == answer


def test_fuyus_echoes(shared_data):
    path = shared_data / "columbus/results/analysis/results/prompt_1/fuyu-8b_prompt_1.json"
    rows = json.loads(path.read_text(encoding="utf-8"))["results"]
    read = [parse_reply(row["output"], expect="choice", options=list(row["options"].values())).answer for row in rows]
    for row, letter in zip(rows, read, strict=True):
        said = row["output"].partition("\x04")[2].strip().removeprefix("A:").strip()
        for option, text in row["options"].items():
            assert letter == option or said not in (option, text, f"({option}) {text}")
    assert read.count(None) <= 4
