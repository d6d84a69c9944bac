from hypothesis import given
from hypothesis import strategies as st

from punsuite.metrics.pretrained import batches


@given(st.lists(st.integers(0, 300)))
def test_batches_hold_each_text_once_within_the_budget_and_with_little_padding(lengths):
    groups = list(batches(lengths, "test", budget=200))
    assert sorted(index for group in groups for index in group) == list(range(len(lengths)))
    for sizes in ([lengths[index] for index in group] for group in groups):
        assert len(sizes) == 1 or len(sizes) * max(sizes) <= 200
        assert min(sizes) >= 0.8 * max(sizes) - 2
