import numpy as np
import pytest
from scipy import stats

from punsuite.metrics.significance import holm, intervals_differ, paired_p_value, widest_interval
from punsuite.metrics.statistics import Interval


def p_value(differences):
    return paired_p_value(list(differences), [str(index) for index in range(len(differences))])


@pytest.mark.parametrize(("won", "lost"), [(4, 0), (6, 0), (17, 6), (10, 10), (40, 200)])
def test_is_mcnemars_exact_test_for_one_item_a_subject(won, lost):
    expected = stats.binomtest(won, won + lost).pvalue
    assert p_value([1.0] * won + [-1.0] * lost + [0.0] * 50) == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize(("size", "whole", "tolerance"), [(10, False, 1e-9), (10, True, 1e-9), (300, False, 0.02)])
def test_agrees_with_scipys_permutation_test(size, whole, tolerance):
    draw = np.random.default_rng(3)
    differences = draw.integers(-2, 4, size) * 1.0 if whole else draw.normal(0.02, 0.3, size)
    expected = stats.permutation_test((differences,), np.mean, permutation_type="samples", random_state=0).pvalue
    assert p_value(differences) == pytest.approx(expected, abs=tolerance)
    assert p_value(differences) == p_value(-differences[::-1])


def test_many_items_of_one_subject_are_one_observation():
    assert paired_p_value([1.0] * 30, ["a", "b", "c"] * 10) == 0.25
    assert p_value([0.0] * 30) == 1


def test_a_clear_difference_survives_the_correction_for_a_thousand_pairs():
    assert holm([p_value(np.random.default_rng(0).normal(0.2, 0.2, 200)), *[0.5] * 1000])[0] < 0.001


def test_holm_steps_down_in_the_order_given():
    assert holm([0.04, 0.01, 0.03, 0.005, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.025, 0.9])
    assert holm([0.6, 0.7]) == [1, 1]
    assert holm([]) == []


def test_overlapping_intervals_can_still_differ():
    assert intervals_differ(Interval(0.5, 0.4, 0.6), Interval(0.66, 0.56, 0.76))
    assert not intervals_differ(Interval(0.62, 0.52, 0.72), Interval(0.5, 0.4, 0.6))


@pytest.mark.parametrize("hits", [0, 7, 40])
def test_the_widest_interval_is_wilsons(hits):
    expected = stats.binomtest(hits, 40).proportion_ci(method="wilson")
    assert widest_interval(hits / 40, 40)[1:] == pytest.approx(tuple(expected), abs=1e-12)
