import json
from pathlib import Path

import pytest

from punsuite.metrics.judge.verdicts import read_ruling
from punsuite.parsing import parse_reply, split_thinking
from punsuite.reply import Reply
from punsuite.tasks.options import Options
from punsuite.tasks.plan import make_plan

CASES = Path(__file__).parents[1] / "cases"
THOUGHT = 'Answer: top secret\nNo, the answer is "board game".'
# What comes before the thinking, between it and the final text, and after that.
FAMILIES = {
    "qwen": ("<think>\n", "\n</think>\n\n", "<|im_end|>"),
    "harmony": ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>", "<|return|>"),
    "harmony stripped": ("analysis", "assistantfinal", ""),
    "gemma 4": ("<|channel>thought\n", "<channel|>", "<turn|>"),
    "medgemma": ("<unused94>thought\n", "<unused95>", "<end_of_turn>"),
    "minimax": ("<mm:think>", "</mm:think>", ""),
    "mistral": ("[THINK]", "[/THINK]", "</s>"),
    "kimi": ("◁think▷", "◁/think▷", ""),
    "cohere": ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>", "<|END_RESPONSE|>"),
    "ernie": ("<think>", "\n</think>\n<response>\n", "\n</response>"),
    "prompted": ("<reasoning>", "</reasoning>\n<final>", "</final>"),
    "apriel": ("Here are my reasoning steps:\n", "\n[BEGIN FINAL RESPONSE]\n", "\n[END FINAL RESPONSE]\n<|end|>"),
}


def rows(name):
    return [json.loads(line) for line in (CASES / name).read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("template_opens", [False, True])
@pytest.mark.parametrize("family", FAMILIES)
def test_only_the_final_text_is_read(family, template_opens):
    before, between, after = FAMILIES[family]
    before = "" if template_opens else before
    parsed = parse_reply(f"{before}{THOUGHT}{between}man overboard{after}")
    assert (parsed.answer, parsed.steps) == ("man overboard", ())
    assert parsed.thinking.endswith(THOUGHT)
    assert read_ruling("answer", Reply(f"{before}Verdict: yes\nOr not.{between}no{after}")).values == {"verdict": 0}


@pytest.mark.parametrize("family", FAMILIES)
def test_thinking_that_is_cut_off_gives_no_answer_and_no_verdict(family):
    parsed = parse_reply(Reply(f"{FAMILIES[family][0]}{THOUGHT} The colours", "length"))
    assert (parsed.status, parsed.rule, parsed.steps) == ("truncated", "unclosed_thinking", ())
    assert read_ruling("answer", Reply(f"{FAMILIES[family][0]}Verdict: yes\nThough", "length")).values is None


@pytest.mark.parametrize(
    "text",
    [
        'Got it, let\'s look at the image. MAN is over BOARD. So the answer is "man overboard". The colours are',
        'We need to solve a rebus. The answer is "man overboard". Provide only the',
        'MAN is above BOARD. So the answer is "man overboard". But wait, the letters are red, which',
        "Okay, so I have two words.\nAnswer: man overboard\nLet me double-check that. The first",
        "Thinking Process:\n1. **Look:** MAN over BOARD.\n2. **Answer:** man overboard\n3. **Check:** does",
        "用户问这个图片的意思。答案是“man overboard”。再看看颜色",
    ],
)
def test_an_unmarked_block_is_known_by_its_voice(text):
    assert parse_reply(Reply(text, "length")).rule == "unclosed_thinking"
    assert parse_reply(Reply(text, "stop")).answer == "man overboard"


@pytest.mark.parametrize(
    "text",
    [
        'The answer is "man overboard". This is because the word MAN',
        "Okay, let's break this down!\n\n**Answer:** man overboard\n\nThe word MAN",
        "It says board game. Wait, no.\nAnswer: man overboard\nThe word MAN",
    ],
)
def test_a_finished_answer_before_a_cut_explanation_stands(text):
    assert parse_reply(Reply(text, "length")).answer == "man overboard"


def test_a_caller_may_know_that_the_template_opened_the_block():
    assert split_thinking("A bee. A leaf", opened=True) == ("A bee. A leaf", "", True)
    assert split_thinking("A bee.</think> belief\n  too", opened=True) == ("A bee.", "belief\n  too", False)


@pytest.mark.parametrize("text", ["analysis paralysis", "analysis", "final countdown", "food for thought"])
def test_answers_that_resemble_marks(text):
    assert parse_reply(text).answer == text


def test_reasoning_that_was_asked_for_beside_the_answer_is_graded():
    assert parse_reply("<reasoning>A bee sits.</reasoning>\n<answer>belief</answer>").steps == ("A bee sits.",)


def test_the_sample_keeps_the_thinking():
    plan = make_plan("vpun_answer", Options(limit=1))
    first, second, *_ = plan.items
    samples = plan.score({first.id: Reply("Eggs?</think>eggs"), second.id: Reply("eggs", reasoning="Sent apart.")})
    assert [sample.reasoning for sample in samples[:2]] == ["Eggs?", "Sent apart."]


@pytest.mark.parametrize("case", rows("judge-replies.jsonl"), ids=lambda case: case["reply"][:20])
def test_marked_verdicts(case):
    assert read_ruling("answer", Reply(case["reply"])).values == {"verdict": case["verdict"] == "yes"}


@pytest.mark.parametrize(
    ("text", "final"),
    [
        ('analysis The answer is "top secret". assistantfinal man overboard', "man overboard"),
        ('analysis The answer is "top secret".  assistant final man overboard', "man overboard"),
        ("The lab assistant final exam is a pun.", "The lab assistant final exam is a pun."),
    ],
)
def test_harmony_with_spaces_for_its_special_tokens(text, final):
    assert split_thinking(text).final == final
