import json

import pytest
from scipy import stats

from punsuite.run_folder import read_samples
from punsuite.storage import write_jsonl
from tests.leaderboard.simulated import hits, write_scores


@pytest.fixture
def compare(cli):
    def records(*arguments, status=0):
        found, out, err = cli("compare", *arguments, "--format", "json")
        assert found == status, err
        return json.loads(out)

    return records


def rewrite(folder, change):
    write_jsonl(folder / "samples.jsonl", change([sample.to_record() for sample in read_samples(folder)]))


def test_gives_the_difference_its_test_and_the_changed_items(cli, compare, tmp_path):
    a, b = write_scores(tmp_path, "old", hits(40)), write_scores(tmp_path, "new", hits(55, start=3))
    rewrite(b, reversed)
    [found] = compare(a, b)
    assert (found["a"], found["better"], found["improved"], found["worsened"]) == ("old", "new", 18, 3)
    assert 0 < found["low"] < found["difference"] == pytest.approx(0.15)
    assert found["p_value"] == found["p_adjusted"] == pytest.approx(stats.binomtest(3, 21).pvalue)
    assert [item["id"] for item in found["changed"]] == [f"i{index:04}" for index in [0, 1, 2, *range(40, 58)]]
    assert (found["changed"][0]["answer_a"], found["changed"][0]["answer_b"]) == ("gold 0", "other")
    assert compare(a, b) == [found]
    assert compare(b, a)[0]["difference"] == pytest.approx(-0.15)
    out = cli("compare", a, b, "--changed", "2")[1]
    assert "+15.0 [" in out and "i0001" in out and "2 of 21 changed items" in out


def test_equal_runs_still_have_an_interval(compare, tmp_path):
    run = write_scores(tmp_path, "a", hits(0, of=30))
    [found] = compare(run, run)
    assert found["low"] < 0 < found["high"] and (found["p_value"], found["better"], found["changed"]) == (1, None, [])


def test_many_pairs_are_corrected(compare, tmp_path):
    for model, count in {"a": 50, "b": 56, "c": 52, "d": 90}.items():
        write_scores(tmp_path, model, hits(count))
    pairs = {(found["a"], found["b"]): found for found in compare(tmp_path)}
    assert len(pairs) == 6 and pairs["a", "d"]["better"] == "d"
    assert pairs["a", "b"]["p_value"] < 0.05 < pairs["a", "b"]["p_adjusted"] and pairs["a", "b"]["better"] is None
    assert [(found["a"], found["b"]) for found in compare(tmp_path, "--baseline", "c")] == [("c", m) for m in "abd"]


def test_model_folders_pair_by_task_and_two_runs_pair_across_tasks(compare, tmp_path):
    tasks = ("vpun_answer", "vpun_multihop")
    runs = [write_scores(tmp_path, model, hits(30), task=task) for model in "ab" for task in tasks]
    assert [found["task"] for found in compare(tmp_path / "a", tmp_path / "b")] == list(tasks)
    [found] = compare(*runs[:2])
    assert (found["a"], found["b"]) == ("a (vpun_answer)", "a (vpun_multihop)") and "different tasks" in found["notes"]


def test_unscored_items_are_left_out_of_both_sides(compare, tmp_path):
    [found] = compare(write_scores(tmp_path, "a", [1, 1, 0, 0]), write_scores(tmp_path, "b", [None, 1, 1, 0]), status=1)
    assert (found["n"], found["value_a"], found["value_b"]) == pytest.approx((3, 1 / 3, 2 / 3))
    assert "b is incomplete" in found["notes"]


def test_another_prompt_is_noted_and_other_puzzles_are_refused(cli, tmp_path):
    a = write_scores(tmp_path, "a", hits(30))
    status, out, err = cli("compare", a, write_scores(tmp_path, "b", hits(40), signature="data:d1|prompt:p2"))
    assert status == 0 and "prompt is p2, not p1" in out and "prompt is p2" in err
    other = write_scores(tmp_path, "c", hits(40), signature="data:d2|prompt:p1")
    rewrite(other, lambda records: [{**record, "gold": "another pun"} for record in records])
    status, out, err = cli("compare", a, other)
    assert (status, out) == (2, "") and "not the same puzzle" in err


def test_says_why_there_is_nothing_to_compare(cli, tmp_path):
    a, b = (write_scores(tmp_path, model, hits(30)) for model in "ab")
    assert "nothing to pair" in cli("compare", a)[2]
    assert "its items have accuracy" in cli("compare", a, b, "--metric", "bleu")[2]
    assert "must name one run" in cli("compare", a, b, "--baseline", "z")[2]
    (b / "samples.jsonl").unlink()
    status, _, err = cli("compare", a, b)
    assert status == 2 and "samples.jsonl is missing" in err
