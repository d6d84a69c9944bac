import pytest
from hypothesis import given
from hypothesis import strategies as st

from punsuite.metrics.answers import accuracy, exact_match, token_f1
from punsuite.normalise import mentions


@pytest.mark.parametrize(
    ("answer", "gold", "right"),
    [
        ("The Jack-in-the-Box!", "jack in the box", 1),
        ("CAFÉ", "cafe", 1),
        ("sun flower", "sunflower", 1),
        ("a maze", "amaze", 1),
        ("bee’s knees", "the bee's knees", 1),
        ("Ｂｉｇ deal", "big deal", 1),
        ("谐音梗。", "谐音梗", 1),
        ("maze", "amaze", 0),
        ("rapy", "therapy", 0),
        ("a", "the", 0),
        ("がっこう", "かっこう", 0),
        ("काम", "कम", 0),
        ("!", "?", 0),
        ("not man overboard", "man overboard", 0),
        ("-5", "5", 0),
        ("1.5", "15", 0),
        ("1,5", "15", 0),
        ("1/2", "12", 0),
        ("$2.5", "$25", 0),
        ("7", "007", 0),
        ("10", "1", 0),
        ("−5.", "-5", 1),
        ("1,000.50", "1000.5", 1),
        (".5", "0.5", 1),
        ("5.0", "+5", 1),
        ("24-7", "24/7", 1),
        ("catch-22", "catch 22", 1),
        ("", "", 0),
        (None, "None", 0),
    ],
)
def test_accuracy(answer, gold, right):
    assert accuracy(answer, ["something else", gold]) == right


def test_the_strict_metrics_keep_articles_accents_and_spacing():
    assert exact_match("  Big,  DEAL! ", ["big deal"]) == 1
    assert [exact_match(text, ["sunflower", "cafe"]) for text in ("the sunflower", "sun flower", "café")] == [0, 0, 0]
    assert token_f1("the big deal", ["no", "big deal"]) == pytest.approx(0.8)
    assert token_f1("bye bye bye", ["bye bye"]) == pytest.approx(0.8)


@given(st.text().filter(str.strip))
def test_any_answer_equals_itself(text):
    assert accuracy(text, [text]) == exact_match(text, [text]) == token_f1(text, [text]) == 1


def test_a_mention_is_of_whole_words_however_spaced():
    assert mentions("MAN over BOARD, I think", "man overboard")
    assert not mentions("a woman overboard", "man overboard")
