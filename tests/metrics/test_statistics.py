import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from punsuite.metrics.statistics import DIFFERENCE, mean_interval


def alone(values, **options):
    return mean_interval(list(values), [str(index) for index in range(len(values))], **options)


@pytest.mark.parametrize("size", [200, 600])
@pytest.mark.parametrize("kind", ["binary", "uniform", "skewed", "difference"])
def test_agrees_with_scipys_bootstrap_on_independent_items(kind, size):
    draw = np.random.default_rng(size)
    values = {
        "binary": (draw.random(size) < 0.35) * 1.0,
        "uniform": draw.random(size),
        "skewed": draw.beta(0.5, 2, size),
        "difference": draw.choice([-1.0, 0, 0, 1, 1], size),
    }[kind]
    low, high = stats.bootstrap((values,), np.mean, method="percentile", random_state=0).confidence_interval
    assert alone(values) == pytest.approx((values.mean(), low, high), abs=0.06 * (high - low))


@pytest.mark.parametrize(("hits", "size"), [(0, 10), (0, 333), (1, 50), (3, 333), (20, 40), (40, 40)])
def test_is_jeffreys_interval_for_right_or_wrong_items(hits, size):
    low, high = stats.beta(hits + 0.5, size - hits + 0.5).ppf([0.025, 0.975])
    found = alone([1.0] * hits + [0.0] * (size - hits))
    assert (found.low, found.high) == pytest.approx((low, high), abs=0.08 * (high - low))


@pytest.mark.parametrize(("accuracy", "most"), [(0.01, 0.995), (0.05, 0.98), (0.5, 0.98)])
def test_covers_the_truth_on_clustered_items_of_unequal_number(accuracy, most):
    draw = np.random.default_rng(0)
    owners = np.repeat(np.arange(100), draw.integers(1, 6, 100))
    subjects, held = owners.astype(str).tolist(), 0
    for _ in range(500):
        ease = draw.beta(accuracy, 1 - accuracy, 100)
        found = mean_interval((draw.random(len(owners)) < ease[owners]).tolist(), subjects)
        held += found.low <= accuracy <= found.high
    assert 0.925 <= held / 500 <= most


def test_repeating_each_item_adds_no_certainty():
    values = [1.0] * 12 + [0.0] * 28
    assert mean_interval(values * 5, [str(index) for index in range(40)] * 5) == pytest.approx(alone(values))


def test_little_evidence_gives_a_wide_interval():
    assert mean_interval([1.0] * 50, ["one"] * 50).low < 0.2
    _, low, high = alone([0.5] * 5)
    assert low < 0.4 and high > 0.6
    _, low, high = alone([0.0] * 30, bounds=DIFFERENCE)
    assert low < -0.04 and high > 0.04


@given(st.lists(st.tuples(st.floats(-2, 3), st.sampled_from("abcdef")), min_size=1, max_size=40))
def test_holds_the_mean_and_ignores_order_and_names(pairs):
    found = mean_interval(*zip(*pairs, strict=True))
    renamed = [(value, chr(300 - ord(subject))) for value, subject in random.Random(0).sample(pairs, len(pairs))]
    assert found.low <= found.value <= found.high
    assert found == mean_interval(*zip(*renamed, strict=True))


@pytest.mark.parametrize(("values", "subjects"), [([], []), ([1.0], []), ([float("nan")], ["a"])])
def test_refuses_what_has_no_mean(values, subjects):
    with pytest.raises(ValueError, match="need one subject|not a finite"):
        mean_interval(values, subjects)
