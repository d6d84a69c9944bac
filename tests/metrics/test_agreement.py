import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.stats import spearmanr
from sklearn.metrics import cohen_kappa_score, confusion_matrix

from punsuite.metrics.agreement import agreement

LEVELS = [0, 1, 2, 3, 4]


@given(st.lists(st.tuples(st.sampled_from(LEVELS), st.sampled_from(LEVELS)), min_size=2))
def test_equals_scikit_learn_and_scipy(pairs):
    first, second = zip(*pairs, strict=True)
    assume(len(set(first)) > 1 and len(set(second)) > 1)
    found = agreement([level / 4 for level in first], [level / 4 for level in second])
    assert found.kappa == pytest.approx(cohen_kappa_score(first, second), abs=1e-9)
    weighted = cohen_kappa_score(first, second, labels=LEVELS, weights="quadratic")
    assert found.weighted_kappa == pytest.approx(weighted, abs=1e-9)
    assert found.spearman == pytest.approx(spearmanr(first, second).statistic, abs=1e-9)
    assert found.confusion == confusion_matrix(first, second).tolist()


def test_undefined_figures_are_none_not_0():
    same = agreement([0.1] * 3, [0.1] * 3)
    assert (same.observed, same.kappa, same.weighted_kappa, same.spearman) == (1, None, None, None)
    one_sided = agreement([1, 1, 1], [0, 1, 1])
    assert (one_sided.kappa, one_sided.spearman) == (0, None)


def test_categories_have_no_order_and_measurements_no_table():
    named = agreement(["a", "b", "b"], ["a", "b", "a"])
    assert (named.kappa, named.spearman, named.labels) == (pytest.approx(0.4), None, ["a", "b"])
    measured = agreement([n / 30 for n in range(30)], [n * n / 900 for n in range(30)])
    assert (measured.kappa, measured.confusion, measured.spearman) == (None, None, 1)


def test_rounding_does_not_split_a_level():
    assert agreement([0.1 + 0.2, 1], [0.3, 1]).kappa == 1
