import pytest

from punsuite.parsing import parse_reply
from punsuite.reply import Reply

OPTIONS = ["blue moon", "once in a blue moon", "a bird in the hand", "over the moon"]


def read(text, expect, finish_reason=None):
    return parse_reply(Reply(text, finish_reason), expect=expect, options=OPTIONS).answer


@pytest.mark.parametrize(
    "text",
    [
        *("B", "b", "B.", "(B)", "(b)", "[B]", "**B**", "B) once in a blue moon", "B. Once in a blue moon", "Option B"),
        *("Clearly it is (B)", "Answer: B", "Answer: (B) once in a blue moon", "The answer is B.", "\\boxed{B}"),
        *("The answer is B because the moon is blue.", "I choose B.", "It's B", '{"answer": "B"}', "B is correct."),
        *("Once in a blue moon", 'The phrase is "once in a blue moon".', "Answer: once in a blue moon"),
        "A moon is drawn in blue, so it shows once in a blue moon.",
        "A blue moon holds the word ONCE. The correct option is:\n\n(B) once in a blue moon",
        "It is not (A). It is (B).",
        "(B), not (A).",
        "(A) does not use ONCE. (B) fits. (C) is unrelated.",
        "(A) blue moon\n(B) once in a blue moon\n(C) a bird in the hand\n(D) over the moon\nAnswer: B",
        "B\n\nOption A ignores the word ONCE.",
        "B. The letter A is not shown.",
        "Answer: A\nWait, ONCE is inside.\nAnswer: B",
        "<think>(A)? (C)?</think>B",
        "The answer is (B), since (A) leaves out a word.",
        "Of the options (A, B, C, or D), the best is (B).",
    ],
)
def test_choice_b(text):
    assert read(text, "choice") == "B"


@pytest.mark.parametrize(
    ("text", "letter"),
    [
        ("A", "A"),
        ("Answer: A because the moon is blue", "A"),
        ("A bird in the hand", "C"),
        ("Answer: A bird in the hand", "C"),
        ("A moon is shown.", None),
        ("The answer is a moon.", None),
        ("E", None),
        ("A or B", None),
        ("Answer: (A) or (B)", None),
        ("Answer: A, B", None),
        ("It could be (A), and it could be (D).", None),
        ("(A) blue moon\n(B) once in a blue moon\n(C) a bird in the hand\n(D) over the moon", None),
        ("None of the options (A, B, C, or D) match.", None),
        ("Either blue moon or over the moon.", None),
        ("It is not over the moon.", None),
        ("Option C is wrong.", None),
        ("(C) doesn't fit.", None),
        ("**D** is clearly incorrect", None),
        ("C can't be right.", None),
        ("C is wrong, so B.", "B"),
        ("C because the others are wrong.", "C"),
        ("Answer: <letter>", None),
        ("I cannot see the image.", None),
    ],
)
def test_other_choices(text, letter):
    assert read(text, "choice") == letter


@pytest.mark.parametrize(
    ("options", "text", "letter"),
    [
        (["5", "6"], "Answer: -5", None),
        (["5", "6"], "Answer: 0.5", None),
        (["5", "6"], "It is 0.5 in all.", None),
        (["5", "6"], "We add 5 and 1. That makes 6 in all.", "B"),
        (["15", "20"], "Answer: 1.5", None),
        (["1.5", "15", "-15"], "15", "B"),
        (["[0, 2]", "[-3, 4]"], "Answer: [3, 4]", None),
        (["[0, 2]", "[-3, 4]"], "Answer: [-3, 4]", "B"),
        (["60°", "70°"], "Answer: 70", "B"),
        (["60°", "70°"], "70 degrees", "B"),
        (["60°", "70°"], "\\boxed{70^\\circ}", "B"),
        (["6cm", "7cm"], "Answer: 6", "A"),
        (["6cm", "7cm"], "Answer: 6 km", None),
        (["6.00", "9.45"], "6", "A"),
        (["\\frac{20}{3}", "7"], "20/3", "A"),
        (["3", "3 \\sqrt 2"], "3√2", "B"),
        (["3", "4"], "3√2", None),
        (["(c)", "(a)", "(e)", "(d)", "(b)"], "Answer: (E) (b)", "E"),
        (["(c)", "(a)", "(e)", "(d)", "(b)"], "Answer: (b)", "E"),
        (["C", "A", "B"], "Answer: A", "A"),
        (["maze", "a maze"], "A maze.", "B"),
    ],
)
def test_options_that_are_numbers_or_letters(options, text, letter):
    assert parse_reply(text, expect="choice", options=options).answer == letter


def test_a_cut_reply_keeps_only_a_finished_choice():
    assert read("B. The moon is bl", "choice", "length") == "B"
    assert read("Answer: (B) once in a bl", "choice", "length") == "B"
    assert read("Let us look at (A), which wo", "choice", "length") is None
    assert read("Answer: A", "choice", "length") is None


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        *((text, "yes") for text in ("Yes", "yes.", "Yes, note the gnome", "**Yes**", "YES - no doubt", "True")),
        *((text, "yes") for text in ("Yes, there is no difference.", "They match, so yes.", '{"answer": true}')),
        *((text, "yes") for text in ("No doubt about it: yes.", "No. Wait, they match.\nAnswer: yes", "Verdict: Yes")),
        *((text, "no") for text in ("No", "No, the eyes differ.", "Nope!", "The answer is no.", "Incorrect.")),
        *((text, "no") for text in ("<think>yes?</think>no", "They differ.\n\nNo", "No it is not")),
        *((text, None) for text in ("Note the gnome", "Nothing", "Yesterday", "Yes or no", "Answer: yes/no", "Maybe")),
        ("There is no way to know.", None),
    ],
)
def test_yes_no(text, verdict):
    assert read(text, "yes_no") == verdict


@pytest.mark.parametrize(
    ("text", "number"),
    [
        *(("42", "42"), ("-3.5", "-3.5"), ("−7", "-7"), (".5", "0.5"), ("0", "0"), ("1984.", "1984")),
        *(("$1,234.50", "1234.50"), ("-$5", "-5"), ("45%", "45"), ("12cm", "12"), ("60°", "60"), ("1e-3", "1e-3")),
        *(("3/4", "3/4"), ("\\frac{3}{4}", "3/4"), ("1 1/2", "3/2"), ("2½", "5/2"), ("3 × 10^8 m/s", "3e8")),
        *(("two hundred and five", "205"), ("3 million", "3000000"), ("1.5 thousand", "1500"), ("–3", "-3")),
        *(("1,5", None), ("two thirds", None), ("minus four", "-4")),
        ("Answer: 12 cm^2", "12"),
        ("Answer: 3 + 4 = 7 apples", "7"),
        ("Answer: 7 (3 red and 4 blue)", "7"),
        ("The answer is 7, because 3 + 4 = 7 and 9 is too many.", "7"),
        ("The answer is 1,200. That took 3 steps.", "1200"),
        ("We have 10 - 3, so 7 are left.", "7"),
        ("x = 10-3\nx = 7", "7"),
        ("So \\boxed{\\dfrac{1}{2}} of 8.", "1/2"),
        ("\\boxed{1{,}000}", "1000"),
        ('{"steps": ["3 and 4"], "answer": 7}', "7"),
        ('{"answer": 0}', "0"),
        ("There are twenty-one cubes.", "21"),
        ("There are three cubes in the 2D picture.", "3"),
        ("Step 1: Count them. There are 5.\nStep 2: Done.", "5"),
        ("The answer is (B) 102.", "102"),
        *(("Answer: 3 or 4", None), ("Answer: 2\\sqrt{3}", None), ("It is between 3 and 4.", None), ("Many", None)),
        ("I cannot see the image of the 3 cubes.", None),
    ],
)
def test_numbers(text, number):
    assert read(text, "number") == number


def test_a_number_may_be_cut_anywhere():
    assert read("Answer: 12", "number", "length") is None
    assert read("Answer: 12.", "number", "length") is None
    assert read("First, 3 + 4 = 7. Then", "number", "length") is None
    assert read("Answer: 12\nBecause", "number", "length") == "12"


def test_an_unknown_kind_is_the_callers_mistake():
    with pytest.raises(ValueError, match="phrase, choice"):
        parse_reply("x", expect="letter")


def test_an_opening_choice_stands_when_the_other_options_are_then_gone_through():
    reply = (
        "The most likely word conveyed by the image is **(B) blue moon**.\n\nThe others have no clear link to it:\n\n"
        "* **(A) new moon:** Often refers to a lunar phase.\n* **(C) moonlit:** A word for a bright night."
    )
    assert parse_reply(reply, expect="choice", options=("new moon", "blue moon", "moonlit")).answer == "B"
