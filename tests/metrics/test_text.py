import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu import sentence_bleu

from punsuite.metrics.text import OVERLAP_METRICS, closest, overlap_scores

ROUGE = RougeScorer(list(OVERLAP_METRICS[1:]))
# Few distinct words, so that common subsequences tie often.
WORDS = st.sampled_from(["man", "MAN", "over", "the", "board.", "it's", "3.5", "a_b", "“G”,", "x-ray", "a → b", "so\n"])
TEXTS = st.lists(WORDS, min_size=2, max_size=90).map(" ".join)


def from_libraries(candidate, references):
    rouge = {name: score.fmeasure for name, score in ROUGE.score_multi(references, candidate).items()}
    return {"bleu": max(sentence_bleu(candidate, [text]).score for text in references) / 100, **rouge}


@settings(max_examples=150)
@given(TEXTS, st.lists(TEXTS, min_size=1, max_size=3))
@example("over", ["man over board"])
@example("", ["man over board"])
def test_equals_the_libraries(candidate, references):
    assert overlap_scores(candidate, references) == pytest.approx(from_libraries(candidate, references), abs=1e-11)


def test_equals_the_libraries_on_sentences_about_puns(cases):
    for line in (cases / "hop-pairs.jsonl").read_text(encoding="utf-8").splitlines():
        pair = json.loads(line)
        texts = pair["response"], [pair["hop"]["singlehop_reasoning"]]
        assert overlap_scores(*texts) == pytest.approx(from_libraries(*texts), abs=1e-11)


@pytest.mark.parametrize(
    "text", ["above", "man overboard", "猫", "画蛇添足", "кот в мешке", "नमस्ते", "café", "🐱", "?!"]
)
def test_identical_short_and_non_latin_texts_get_full_marks(text):
    assert overlap_scores(text, ["something else", text]) == dict.fromkeys(OVERLAP_METRICS, 1.0)


@pytest.mark.parametrize(
    ("first", "second"), [("猫", "犬"), ("кот", "пёс"), ("🐱", "🐶"), ("above", "below"), ("का", "की")]
)
def test_different_short_texts_get_nothing(first, second):
    assert overlap_scores(first, [second]) == dict.fromkeys(OVERLAP_METRICS, 0.0)


def test_unspaced_scripts_earn_partial_credit():
    scores = overlap_scores("人在船上", ["人在船下"])
    assert (scores["rouge1"], scores["rouge2"]) == pytest.approx((3 / 4, 2 / 3))
    assert 0 < scores["bleu"] < 1


def test_a_very_long_reply_is_scored_whole():
    scores = overlap_scores("word " * 99_997 + "\nman over board", ["man over\nboard"])
    assert scores["rougeL"] == scores["rougeLsum"] == pytest.approx(6 / 100_003)


@pytest.mark.parametrize("references", [[], "a bare string"])
def test_references_must_be_a_list(references):
    with pytest.raises(ValueError, match="list"):
        overlap_scores("text", references)


def test_closest():
    assert closest(["I see words.", "MAN is over BOARD.", "So: man."], "MAN is above BOARD.") == "MAN is over BOARD."
    assert closest([], "anything") == ""


@pytest.mark.parametrize(
    ("language", "tokenizer", "text", "reference"),
    [
        ("zh", "zh", "图中有一匹马，它是倒着的。", "图里有一匹倒着的马。"),
        ("fr", "intl", "On lit «chat», puis «pot».", "On lit chat, puis pot."),
    ],
)
def test_bleu_takes_the_languages_tokenizer(language, tokenizer, text, reference):
    expected = sentence_bleu(text, [reference], tokenize=tokenizer).score / 100
    assert overlap_scores(text, [reference], language)["bleu"] == pytest.approx(expected)
    assert expected != pytest.approx(sentence_bleu(text, [reference]).score / 100)


@pytest.mark.parametrize(("language", "text", "reference"), [("zh", "年年有餘", "年年有余"), ("ar", "كِتاب", "كتاب")])
def test_spellings_that_a_language_treats_alike_are_equal(language, text, reference):
    assert overlap_scores(text, [reference], language) == dict.fromkeys(OVERLAP_METRICS, 1.0)
