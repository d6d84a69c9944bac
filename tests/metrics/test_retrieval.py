import itertools
import random
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from punsuite.metrics.retrieval import CUTOFFS, METRICS, AnswerPool, expected_rank, ranking_scores


def means(rows, relevant):
    scores = list(map(ranking_scores, rows, relevant))
    return {name: fmean(score[name] for score in scores) for name in METRICS}


def test_agrees_with_scikit_learn():
    from sklearn import metrics

    rng = random.Random(0)
    gold = [rng.randrange(30) for _ in range(200)]
    rows = [[rng.random() + 0.3 * (place == right) for place in range(30)] for right in gold]
    truth = [[int(place == right) for place in range(30)] for right in gold]
    ours = means(rows, [{right} for right in gold])
    for k in CUTOFFS:
        assert ours[f"recall_at_{k}"] == pytest.approx(metrics.top_k_accuracy_score(gold, rows, k=k, labels=range(30)))
    assert ours["precision_at_1"] == pytest.approx(metrics.accuracy_score(gold, [row.index(max(row)) for row in rows]))
    assert ours["mrr"] == pytest.approx(metrics.label_ranking_average_precision_score(truth, rows))
    assert ours["ndcg"] == pytest.approx(metrics.ndcg_score(truth, rows))


def test_ndcg_agrees_with_scikit_learn_on_ties_and_several_right_answers():
    from sklearn.metrics import ndcg_score

    rng = random.Random(1)
    rows = [[rng.randrange(4) for _ in range(12)] for _ in range(100)]
    relevant = [set(rng.sample(range(12), rng.randint(1, 3))) for _ in rows]
    truth = [[int(place in right) for place in range(12)] for right in relevant]
    assert means(rows, relevant)["ndcg"] == pytest.approx(ndcg_score(truth, rows))


@given(st.lists(st.integers(0, 2), min_size=5, max_size=5), st.sets(st.integers(0, 4), min_size=1))
def test_a_tie_scores_the_mean_over_its_orders(row, relevant):
    untied = [
        [10 * value + nudge for value, nudge in zip(row, o, strict=True)] for o in itertools.permutations(range(5))
    ]
    assert ranking_scores(row, relevant) == pytest.approx(means(untied, [relevant] * len(untied)))


def test_a_model_that_scores_everything_alike_gets_chance():
    scores = ranking_scores([0.5] * 20, {0})
    assert [scores[f"recall_at_{k}"] for k in CUTOFFS] == pytest.approx([0.05, 0.25, 0.5])
    assert expected_rank([0.5] * 20, {0}) == pytest.approx(10.5)


def test_a_repeated_answer_is_one_candidate():
    answers = ["top secret", "Top-secret!", "a maze", "split pea", "pea split", "top secret", "maze"]
    pool = AnswerPool(answers)
    assert len(pool.candidates) == 4
    assert pool.candidates == AnswerPool(reversed(answers)).candidates
    assert all(len(pool.relevant([answer])) == 1 for answer in answers)
    assert {pool.candidates[place] for place in pool.relevant(["Split pea", "Pea split"])} == {"split pea", "pea split"}


def test_a_similarity_that_is_no_number_is_never_ranked():
    with pytest.raises(ValueError, match="finite"):
        ranking_scores([float("nan"), 0.1], {0})
