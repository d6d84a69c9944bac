"""Model-written replies of each kind, with the answer that a careful reader would take from them."""

import json
from pathlib import Path

import pytest

from punsuite.parsing import parse_reply
from punsuite.reply import Reply, ReplyText

CASES = [json.loads(line) for line in (Path(__file__).parents[1] / "cases" / "replies.jsonl").open(encoding="utf-8")]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_stored_cases(case):
    parsed = parse_reply(Reply(case["response"], case.get("finish_reason")))
    assert (parsed.answer, parsed.status) == (case["answer"], case["status"])


LOOKALIKES = [
    *("Trick or treat", "Double or nothing", "Sink or swim", "Beach or bust", "None", "No way", "NA", "null", "A"),
    *("007", "I see", "I can't believe it", "I can't see the wood for the trees", "I can't help myself"),
    *("Sorry sight", "Better safe than sorry", "The answer is blowing in the wind", "Error of judgement"),
    *("Trial and error", "Mr. Right", "St. Louis", "John F. Kennedy", "Ready. Set. Go", "Easy come, easy go"),
    *("Lock, stock and barrel", "It's a small world", "Time is money", "There is no place like home", "Thank you"),
    *("Think outside the box", "Let's face it", "Answer the call", "No idea is a bad idea", "Catch-22", "24/7"),
    *("The big picture", "A picture is worth a thousand words", "Mirror image", "What's up?", "Of course", "Well"),
    *("Rock 'n' roll", "Rockin' around the clock", "That is beside the point", "So be it", "Here we go", "Sure"),
    *("Model", "User friendly", "Step up", "Solution", "Reasoning", "Error 404", "Turn of phrase", "Just because"),
    *("You can lead a horse to water but you can't make it drink", "It is what it is", "Maybe not", "3 wise men"),
    *("Haste makes waste", "Don't count your chickens", "Crème brûlée", "Love is in the air", "Unknown"),
]
FRAMES = [
    "{}",
    "{}.",
    "**{}**",
    '"{}"',
    "Answer: {}",
    "The parts combine.\n\n**Answer:** {}\n\nHope that helps!",
    'The parts combine, so the phrase is "{}".',
    '{{"steps": ["The parts combine."], "answer": "{}"}}',
    "<think>Hmm.</think><answer>{}</answer>",
    "So we get \\boxed{{{}}}",
]


@pytest.mark.parametrize("frame", FRAMES)
def test_answers_that_look_like_something_else(frame):
    read = {answer: parse_reply(frame.format(answer)).answer for answer in LOOKALIKES}
    assert {answer: got for answer, got in read.items() if got != answer} == {}


BELIEF = [
    # plain
    "belief<|im_end|>\n<|endoftext|>",
    "<s> belief</s><pad><pad>",
    "belief<end_of_utterance>",
    "`belief`",
    "```\nbelief\n```",
    "belief (bee + leaf)",
    "belief - a bee and a leaf",
    "bee + leaf = belief",
    'belief\n\nThe bee stands for "be" and the leaf sounds like "lief".',
    "belief. A bee sits beside a leaf.",
    "Sure!\nbelief",
    "A bee sits beside a leaf.\n\n**belief**",
    "A bee sits beside a leaf.\nbelief",
    "belief\nbelief\nbelief",
    "belief\nUSER: And the next one?\nASSISTANT: carpet",
    # markers
    "ANSWER: belief",
    "**Answer**: belief",
    "**Answer: belief**",
    "__Answer:__ _belief_",
    "Answer - belief",
    "Answer:belief",
    "answer = 'belief'",
    "> **Final Answer:** “belief”.",
    "5. Answer: belief",
    "- Answer: belief",
    "## Final answer\nbelief",
    "**Answer:**\n\nbelief",
    "Answer:\n```\nbelief\n```",
    'Answer: belief\nExplanation: the phrase is "bee leaf" read aloud.',
    "Answer: belief. The bee and the leaf sound like it.",
    "Answer: belief, because a bee sits on a leaf",
    "Answer: belief (bee + leaf)",
    "Answer: **belief** — bee plus leaf",
    "Answer: belief | Confidence: high",
    "Answer: belief\nAlternative answer: beetle",
    "Answer: The answer is belief.",
    'Answer: The picture shows a bee and a leaf, which together make the word "belief".',
    "Answer: <belief>",
    "Answer: [belief]",
    "Answer: <phrase>belief</phrase>",
    "Answer: belief 🐝🍃",
    "Answer: belief\nAnswer: <phrase>",
    "Q: Which insect? Answer: bee\nQ: Which plant part? Answer: leaf\nFinal answer: belief",
    "Answer: beetle\nWait, the second picture is a leaf. The answer is belief.",
    'Answer: beetle\nActually, it is "belief".',
    "The answer is beetle, I thought.\nAnswer: belief",
    "Solution: belief",
    "Solution:\n1. A bee.\n2. A leaf.\nPhrase: belief",
    "答案：belief",
    "$\\boxed{\\textbf{belief}}$",
    "\\[ \\boxed{belief} \\]",
    "Final Answer: The final answer is $\\boxed{belief}$. I hope it is correct.",
    "{{{beetle}}} fits badly.\nSo: {{{belief}}}",
    "{belief}",
    "<ANSWER>\nbelief\n</ANSWER>",
    "<reasoning>The answer is not beetle.</reasoning><answer>belief",
    "<|begin_of_box|>belief<|end_of_box|>",
    # prose
    "The answer is belief.",
    "The answer to this rebus puzzle is **belief**, a word for faith.",
    "I think the answer is probably belief because of the bee.",
    "The answer is: belief",
    "The answer is:\n\nbelief",
    "The answer is the word 'belief'.",
    "The solution would be *belief*!",
    'The answer is "belief". The phrase is often used in church.',
    'The answer is "belief", not "beetle".',
    'The answer is not "beetle". It is "belief".',
    'The answer is not "beetle" but "belief".',
    'At first I thought the answer was "beetle", but the answer is "belief".',
    'If the answer is "beetle", the leaf is unused. My guess is "belief".',
    'This rebus represents the word "belief."',
    'The image depicts the common expression "belief".',
    'A bee sounds like "be". A leaf sounds like "lief". Together they make "belief".',
    'A bee sits by a leaf. Put together, we get "bee-leaf", which sounds like "belief".',
    "A bee sits by a leaf. Together they make belief.",
    "A bee sits by a leaf. Combining them gives:\n\nbelief",
    '"belief" is the answer.',
    "belief is my final answer",
    'I\'m not sure, but it might be "belief".',
    "I'm sorry, I can't see the image well, but the answer is belief.",
    'It could be "beetle" or "belief". I\'ll go with "belief".',
    "The hidden word is belief.",
    "I think it's belief.",
    "My best guess is belief.",
    # JSON
    '{"answer":"belief"}',
    '{{"answer": "belief"}}',
    "{answer: belief, reasoning: a bee, then a leaf}",
    "{“answer”: “belief”}",
    '{"Final Answer": "belief", "answer": "bee"}',
    '{"result": {"answer": {"value": "belief", "aliases": ["faith"]}}}',
    '{"answer": ["belief"]}',
    '[{"answer": "belief"}]',
    '["belief"]',
    '{"response": "{\\"answer\\": \\"belief\\"}"}',
    json.dumps(json.dumps('{"answer": "belief"}')),
    '{\\"answer\\": \\"belief\\"}',
    '{"answer": "beetle"}\n{"answer": "belief"}',
    '{"answer": "<phrase>"}\nFilled in: {"answer": "belief"}',
    '{"hops": [{"question": "Insect?", "answer": "bee"}], "answer": "belief"}',
    '{"answer": "belief", "hops": [{"question": "Insect?", "answer": "bee"}]}',
    '{"answer": "belief", "reasoning": "One might say Answer: beetle, wrongly."}',
    '{"hops": [{"type": "recognition", "answer": "bee"}, {"type": "multihop", "answer": "belief"}]}',
    '{\n "reasoning": "two\nlines"\n "answer": "belief"\n}',
    '{\n // my reply\n "answer": "belief", // sure\n}',
    '{"reasoning": "it says "be", "leaf" and {more}", "answer": "belief"}',
    "{'reasoning': 'it's a bee's leaf', 'answer': 'belief'}",
    '{"steps": ["a bee", "a leaf", "answer": "belief"}',
    '{"steps": [{"text": "a bee"}}, "answer": "belief"}',
    '{"answer": "belief"',
    '{"answer": "belief}',
    '"answer": "belief"',
    '```json\n{"steps": ["a bee"]}\n```\nAnswer: belief',
    '{"reasoning": "A bee and a leaf, so the answer is belief."}',
    '{"answer": "The answer is belief."}',
    '{"answer": "belief", "x": "\\q \\ud83d"}',
    # thinking and echoes
    "<thinking>Answer: beetle</thinking>belief",
    "◁think▷Answer: beetle◁/think▷belief",
    "[THINK]Answer: beetle[/THINK]belief",
    "<think>a</think><think>Answer: beetle</think>belief",
    "<|channel|>analysis<|message|>Answer: beetle<|end|><|start|>assistant<|channel|>final<|message|>belief<|return|>",
    "[INST] Reply like Answer: carpet [/INST] belief",
    "<|im_start|>user\nAnswer: carpet<|im_end|>\n<|im_start|>assistant\nbelief<|im_end|>",
    "system\nYou are helpful.\nuser\nAnswer: carpet\nassistant\nbelief",
    "User: Solve it.\nAssistant: carpet\nUser: And this?\nAssistant: belief",
    "A chat between a human and a model. USER: Solve it. ASSISTANT: belief",
    "Assistant: belief",
    "Answer: belief\nQuestion: What is next?\nAnswer: carpet",
    "belief<|eot_id|><|start_header_id|>assistant<|end_header_id|>\n\nAnything else?",
    'This is a visual pun for "belief".',
    "A bee is by a leaf, which gives us belief.",
    'The answer is "belief". Some might say the answer is "beetle".',
]


@pytest.mark.parametrize("text", BELIEF)
def test_ways_to_commit(text):
    parsed = parse_reply(text)
    assert (parsed.answer, parsed.status) == ("belief", "ok")


DECLINED = {
    "no_answer": [
        *("", "...", "???", "I don't know.", "I'm not sure what this means.", "No answer", "Answer: N/A"),
        'It could be "belief" or "beetle".',
        "It could be belief or beetle.",
        "The answer is either belief or beetle.",
        "It is either belief or beetle.",
        "Some possibilities: belief, beetle, beeline.",
        'Perhaps "belief"? Or "beetle"? Hard to say.',
        "Sorry, I don't know.",
        "Answer: the word or phrase",
        "Maybe belief, or maybe beetle.",
        "belief, beetle, beeline or beehive",
        'Answer: "belief" or "beetle"',
        "Answer:\n1. belief\n2. beetle",
        "Possible answers:\n- belief\n- beetle\n- beeline",
        "belief\nbeetle\nbeeline",
        "\\boxed{belief} or \\boxed{beetle}",
        'It might be "belief". It might be "beetle". I cannot tell which.',
        '{"answer": ["belief", "beetle"]}',
        '[{"answer": "belief"}, {"answer": "beetle"}]',
        '{"answer": null}',
        '{"answer": ""}',
        '{"answer": "..."}',
        "{}",
        '{"hops": [{"question": "Which word?", "answer": "belief"}]}',
        '[{"step": 1, "answer": "belief"}]',
        *("Answer: <phrase>", "Answer: [your answer here]", "Answer: your phrase", "<answer></answer>", "Answer:"),
        "\\boxed{answer}",
        "<think>Answer: belief</think>",
        'The picture shows a bee. The bee is next to the word "belief". It is drawn in black.',
        'The word "bee" sounds like "be". The word "leaf" sounds like "lief".',
        "The answer is not belief. I have looked at it for a while.",
        "The answer is related to insects. There is a bee in the picture.",
        "belief " * 50,
    ],
    "refused": [
        "I can't help with that.",
        "Sorry, I cannot assist with this request.",
        "I’m unable to view images.",
        "As an AI language model, I do not have eyes.",
        "I don't see any image attached. Please upload it.",
        "I won't identify people in photos.",
        "Unfortunately, I am not able to solve this puzzle.",
        "No image was provided.",
        '{"answer": "I cannot see the image."}',
        "抱歉，我无法查看图片。",
    ],
    "truncated": [
        '{"steps": [{"type": "recognition", "text": "a b',
        '{"steps": ["a bee"], "answer":',
        '{"steps": ["a bee"], "ans',
        '```json\n{"answer": "bel',
        '"{\\"answer\\": \\"bel',
        "So we get \\boxed{bel",
        "So we get {{{bel",
        "Let me see.\n<think>The answer is belief",
    ],
    "failed": [
        "[LMMS_EVAL_REQUEST_FAILED] timeout",
        "Error: Connection error.",
        "Error: the socket was closed",
        "Error code: 429 - rate limit",
        "Error: 'NoneType' object is not subscriptable",
        "openai.APITimeoutError: Request timed out.",
        "[ERROR] Empty prompt",
        "Failed to obtain answer via API.",
    ],
}


@pytest.mark.parametrize(("status", "text"), [(status, text) for status, texts in DECLINED.items() for text in texts])
def test_ways_not_to_commit(status, text):
    parsed = parse_reply(text)
    assert (parsed.answer, parsed.status) == (None, status)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Answer: man over", None),
        ("Answer: man overboard\nThe word MAN is ab", "man overboard"),
        ("Answer: man overboard.", "man overboard"),
        ('Answer: "man overboard"', "man overboard"),
        ('Answer: "man over', None),
        ("Answer: **man over", None),
        ("Answer: man overboard, because the word MAN is ab", "man overboard"),
        ("Answer: man overboard\nAnswer: man overboard\nAnswer: man ov", "man overboard"),
        ("Answer: man overboard\nWait, no.\nAnswer: board ga", None),
        ("The answer is man over", None),
        ("The answer is man overboard. This is because the", "man overboard"),
        ("man over", None),
        ("Man overboard. The word MAN is", "Man overboard"),
        ("The word MAN is above BOARD. The wo", None),
        ("The word MAN is above BOARD.", None),
        ('It could be "man overboard". But then again the', None),
        ('MAN is above BOARD. This gives "man board". Now the posi', None),
        ("<answer>man over", None),
        ("MAN is above BOARD.\nAnswer:", None),
    ],
)
def test_out_of_tokens(text, answer):
    parsed = parse_reply(Reply(text, "length"))
    assert (parsed.answer, parsed.status) == (answer, "ok" if answer else "truncated")


PROMPT = 'Which phrase is this? For example, Answer: carpet\nReply as {"answer": "the phrase that it shows"}'


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        (PROMPT, None),
        (f"{PROMPT}\nbelief", "belief"),
        (PROMPT.replace("\n", "\r\n") + " belief", "belief"),
        (f"belief\n{PROMPT}", "belief"),
        ('{"answer": "the phrase that it shows"}', None),
        ("Answer: carpet", "carpet"),
        ("It's a small world", "It's a small world"),
        ("This is the life", "This is the life"),
    ],
)
def test_the_prompt_exposes_echoes_and_placeholders(text, answer):
    assert parse_reply(text, prompt=PROMPT).answer == answer


ANIMAL, WHERE = "Which animal is shown?", "Where is the word MAN relative to the word BOARD?"


@pytest.mark.parametrize(
    ("question", "text", "answer"),
    [
        (ANIMAL, "A bee.", "A bee"),
        (ANIMAL, "The animal is a bee.", "a bee"),
        (ANIMAL, "The animal shown in the image is a **bee**.", "a bee"),
        (ANIMAL, "It's a bee. Bees make honey.", "a bee"),
        (ANIMAL, "The image shows a bee, which is an insect.", "a bee"),
        (ANIMAL, "In this image, I can see a bee.", "a bee"),
        (ANIMAL, "There is a bee in the picture.", "a bee"),
        (ANIMAL, "A bee is shown in the image.", "A bee"),
        (ANIMAL, "Answer: The animal is a bee.", "a bee"),
        (ANIMAL, "It is not a bee.", "It is not a bee"),
        (ANIMAL, "It is a bee or a wasp.", "a bee or a wasp"),
        (ANIMAL, "I can't tell.", None),
        (ANIMAL, "There is a simple drawing of a bee.", "a bee"),
        (ANIMAL, "A picture of a bee.", "a bee"),
        ("What does the text say?", "?", "?"),
        ("What does the text say?", "The letter A is shown.", "A"),
        ("Solve this rebus. What is it?", "It is what it is", "It is what it is"),
        ("Which phrase is this?", 'Taken literally, the scene acts out "two left feet".', "two left feet"),
        ("Which phrase is this?", "The answer is just in case.", "just in case"),
        ("Which phrase is this?", "A boat is far off. The answer is that ship has sailed.", "that ship has sailed"),
        (WHERE, "The word MAN is above the word BOARD.", "above"),
        (WHERE, 'The word "MAN" is positioned above the word "BOARD".', "above"),
        (WHERE, "Above the word BOARD.", "Above"),
        (WHERE, "MAN is on top of BOARD.", "on top"),
        (WHERE, "The word BOARD is above the word MAN.", "The word BOARD is above the word MAN"),
        ("Are the letters in order or scrambled?", "The letters are scrambled.", "scrambled"),
        ("Are the letters in order or scrambled?", "The letters are in order.", "in order"),
        ("How many times is the word written?", "The word is written four times.", "four"),
        ("Which two words are shown?", 'The two words are "MAN" and "BOARD".', '"MAN" and "BOARD"'),
        ("Which two words are shown?", "The words MAN and BOARD are shown.", "MAN and BOARD"),
        ("Which letters are shown?", "The letters are G, E, S, G.", "G, E, S, G"),
        ("Which letters are shown?", "G. E. S. G.", "G. E. S. G"),
        ("Which letters are shown?", '"G", "E", "S", "G"', '"G", "E", "S", "G"'),
        ("Which word is shown?", 'The image shows the word "DEAL".', "DEAL"),
        ('Which word sounds like "bee"?', 'The word "bee" sounds like "be".', "be"),
        ("Which word can the letters be rearranged to spell?", "The letters can be rearranged to spell EGGS.", "EGGS"),
        ("Which phrase do the words make?", "The words make the phrase man overboard.", "man overboard"),
    ],
)
def test_closed_questions(question, text, answer):
    assert parse_reply(text, prompt=f"{question}\nReply with a word or a short phrase only.").answer == answer


def test_what_the_back_end_reports_decides_first():
    assert parse_reply(Reply("Answer: belief", error="HTTP 500")).status == "failed"
    assert parse_reply(Reply(None, "content_filter")).status == "refused"
    assert parse_reply(ReplyText.of(Reply("bel", "length"))).status == "truncated"
    assert parse_reply(Reply("", reasoning="Answer: belief")).status == "no_answer"
    assert parse_reply(None).status == "no_answer"


def test_the_rule_is_named():
    texts = {"plain": "x", "label": "Answer: x", "json": '{"answer": "x"}', "prose": "The answer is x.", "empty": ""}
    assert {parse_reply(text).rule: text for text in texts.values()} == texts
