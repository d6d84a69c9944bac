import pytest

from punsuite.metrics.published import set_f1, spaceless_match


@pytest.mark.parametrize(
    ("answer", "score"), [("TOPSECRET", 1), ("x - Ray", 1), ("x ray", 0), ("the top secret", 0), (None, 0)]
)
def test_spaceless_match_ignores_only_case_and_spaces(answer, score):
    assert spaceless_match(answer, ["Top secret", "X-ray"]) == score


@pytest.mark.parametrize(("answer", "score"), [("step by", 1), ("Step!", 2 / 3), ("don't", 1), ("", 0), (None, 0)])
def test_set_f1_counts_a_word_once(answer, score):
    assert set_f1(answer, ["step by step", "Don’t"]) == pytest.approx(score)
