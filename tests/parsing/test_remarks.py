"""Model-written replies in which other words sit close to the answer."""

import pytest

from punsuite.parsing import parse_reply
from punsuite.reply import Reply


@pytest.mark.parametrize(
    "text",
    [
        'I think it\'s a pun on "honeymoon".',
        "It's a pun on honeymoon.",
        'The pun is on the word "honeymoon".',
        'It is a reference to "honeymoon".',
        'I\'m going with "honeymoon".',
        "I'd say honeymoon.",
        'Could it be "honeymoon"?',
        'At first I thought "full moon", but it\'s actually "honeymoon".',
        'It could be "full moon" or "sweet dreams", but the best fit is "honeymoon".',
        "The answer is simple: honeymoon.",
        'The answer is a play on words: "honeymoon".',
        'The answer is actually just "honeymoon".',
        "The answer is honeymoon: the picture has a jar and a moon.",
        'Answer: It\'s "honeymoon"!',
        'Answer: The idiom "honeymoon"',
        "Answer: Probably honeymoon",
        "Answer: honeymoon, I think",
        "{{{honeymoon (the holiday)}}}",
        "| Clue | Meaning |\n|---|---|\n| jar | honey |\n| **Answer** | honeymoon |",
        '| Answer | Why |\n|---|---|\n| x | y |\nThe phrase is "honeymoon".',
        '{"steps": [{"type": "recognition", "text": "a jar"}, {"answer": "honeymoon"}]}',
    ],
)
def test_words_around_the_answer_are_left_out(text):
    assert parse_reply(text).answer == "honeymoon"


@pytest.mark.parametrize(
    "remark",
    [
        "I hope this answer is helpful!",
        "This solution is consistent with the jar.",
        "The answer is nine letters long.",
        "The key to the answer is the jar.",
        "The phrase is common in travel brochures.",
        "The pun is in the placement of the jar.",
        'If the two were swapped, the answer would be "moon honey".',
        "Why this is the answer: honey comes before a moon",
        "**How I got the answer:**\nHoney comes before a moon.",
    ],
)
@pytest.mark.parametrize("opening", ['The answer is "honeymoon".', "**honeymoon**"])
def test_a_remark_does_not_replace_the_answer(opening, remark):
    assert parse_reply(f"{opening}\n\n{remark}").answer == "honeymoon"


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("A C is on a lever. The answer is clever.", "clever"),
        ("FUN is inside SUN. The answer is fun in the sun.", "fun in the sun"),
        ("The answer is on top of the world.", "on top of the world"),
        ("Answer: Just because I can", "Just because I can"),
        ("How about this answer: belief", "belief"),
        ('They form "bee leaf". If it was read aloud, the answer would be "belief".', "belief"),
        ("It is a film. {{{Mission: Impossible}}}", "Mission: Impossible"),
        ("So \\boxed{\\text{Mission: Impossible}}", "Mission: Impossible"),
        ("{{{Answer: belief}}}", "belief"),
    ],
)
def test_answers_that_resemble_a_remark_or_json(text, answer):
    assert parse_reply(text).answer == answer


@pytest.mark.parametrize("ending", [".", ")", ". Hope that helps!", '.\n"note": "none"}'])
def test_json_with_punctuation_for_its_brace(ending):
    parsed = parse_reply(Reply('{"reasoning": "x", "answer": "Get it"' + ending, "stop"))
    assert (parsed.answer, parsed.status) == ("Get it", "ok")


def test_an_inner_quote_does_not_close_a_cut_answer():
    assert parse_reply('{"answer": "a "pear".').status == "truncated"


@pytest.mark.parametrize("text", ["The answer is unclear.", "The answer depends on the context."])
def test_an_undecided_answer_is_none(text):
    assert parse_reply(text).status == "no_answer"


@pytest.mark.parametrize(
    ("text", "expect", "answer"),
    [
        ("The best match is C, though (B) is tempting.", "choice", "C"),
        ("While (B) is tempting, (C) fits.", "choice", "C"),
        ("While (B) is the best fit, it is odd.", "choice", "B"),
        ("I think C is right.", "choice", "C"),
        ("\uff23", "choice", "C"),
        ("The letter B is right above the line.", "choice", None),
        ("\\boxed{\\text{Yes}}", "yes_no", "yes"),
    ],
)
def test_closed_answers(text, expect, answer):
    assert parse_reply(text, expect=expect).answer == answer
