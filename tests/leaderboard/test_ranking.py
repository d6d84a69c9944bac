import json
import shutil

import pytest

from punsuite.leaderboard import markdown_leaderboard
from punsuite.leaderboard.runs import find_runs
from tests.leaderboard.simulated import edit_summary, hits, write_scores


@pytest.fixture
def board(cli, tmp_path):
    def rows(*flags, status=0):
        found, out, err = cli("leaderboard", tmp_path, "--format", "json", *flags)
        assert found == status, err
        return {row["label"]: row for row in json.loads(out)}

    return rows


def ranks(rows):
    return [(label, row["rank"]) for label, row in rows.items()]


def test_rows_are_best_first_and_ties_share_a_rank(board, tmp_path):
    for model, count in {"weak": 10, "best": 80, "good": 50, "also good": 48}.items():
        write_scores(tmp_path, model, hits(count))
    rows = board()
    assert ranks(rows) == [("best", 1), ("good", 2), ("also good", 2), ("weak", 4)]
    assert rows["best"]["coverage"] == 1 and rows["best"]["task"] == "vpun_answer"
    assert rows["best"]["metrics"]["accuracy"]["value"] == 0.8


def test_a_chain_of_small_gaps_does_not_tie_its_ends(board, tmp_path):
    for model, count in {"a": 58, "b": 54, "c": 50, "d": 20}.items():
        write_scores(tmp_path, model, hits(count))
    rows = board()
    assert [(row["rank"], row["tied_through"]) for row in rows.values()] == [(1, 1), (1, 3), (3, 3), (4, 4)]
    assert "1= (to 3)" in markdown_leaderboard(tmp_path)


def test_ties_are_paired_with_samples_and_unpaired_without(board, tmp_path):
    folders = [write_scores(tmp_path, model, hits(count)) for model, count in {"a": 58, "b": 50, "c": 10}.items()]
    assert ranks(board()) == [("a", 1), ("b", 2), ("c", 3)]
    for folder in folders:
        (folder / "samples.jsonl").unlink()
    assert ranks(board()) == [("a", 1), ("b", 1), ("c", 3)]
    assert "unpaired" in markdown_leaderboard([tmp_path])


def test_a_gap_on_few_subjects_is_a_tie_however_many_items_they_have(board, tmp_path):
    write_scores(tmp_path, "a", hits(70), per_subject=10)
    write_scores(tmp_path, "b", hits(40), per_subject=10)
    assert ranks(board()) == [("a", 1), ("b", 1)]


def test_incomplete_and_incomparable_runs_are_apart_with_the_reason(board, tmp_path):
    write_scores(tmp_path, "a", hits(50), data={"images": "aaa"})
    write_scores(tmp_path, "b", hits(20), data={"images": "aaa"})
    write_scores(tmp_path, "rescored", hits(5))
    write_scores(tmp_path, "partial", [1] * 90 + [None] * 10)
    write_scores(tmp_path, "judge failed", hits(95), unscored={"judge_sensible": 2})
    write_scores(tmp_path, "reworded", hits(99), signature="data:d1|prompt:p2")
    write_scores(tmp_path, "judged", hits(99), signature="data:d1|prompt:p1|judge:v1")
    write_scores(tmp_path, "other pictures", hits(99), data={"images": "bbb"})
    write_scores(tmp_path, "empty", [None] * 100)
    rows = board()
    assert ranks(rows)[:3] == [("a", 1), ("b", 2), ("rescored", 3)]
    assert {label: row["reason"] for label, row in rows.items() if row["rank"] is None} == {
        "partial": "incomplete: 10 missing of 100 items",
        "judge failed": "incomplete: judge_sensible unscored on 2",
        "reworded": "different signature: prompt is p2, not p1",
        "judged": "different signature: judge is v1, not absent",
        "other pictures": "different signature: images are bbb, not aaa",
        "empty": "incomplete: 100 missing of 100 items; no accuracy: no item was scored",
    }
    ranked, apart = markdown_leaderboard(tmp_path).split("### Not ranked")
    assert "partial" in apart and "partial" not in ranked
    assert ranks(board("--signature", "prompt:p2")) == [("reworded", 1)]


def test_incomplete_runs_do_not_outvote_a_complete_one(board, tmp_path):
    write_scores(tmp_path, "whole", hits(5))
    for model in "ab":
        write_scores(tmp_path, model, [1, None], signature="data:d2")
    assert board()["whole"]["rank"] == 1


def test_namesakes_stay_apart_and_a_run_named_twice_counts_once(cli, tmp_path):
    write_scores(tmp_path / "monday", "m", hits(80))
    folder = write_scores(tmp_path / "friday", "m", hits(20))
    (tmp_path / "friday" / "loop").symlink_to(tmp_path)
    out = cli("leaderboard", tmp_path, folder, folder / "summary.json", "--format", "json")[1]
    assert [(row["model"], row["metrics"]["accuracy"]["value"]) for row in json.loads(out)] == [("m", 0.8), ("m", 0.2)]
    (tmp_path / "friday" / "loop").unlink()
    assert "m (monday)" in markdown_leaderboard(tmp_path) and "m (friday)" in markdown_leaderboard(tmp_path)


def test_lower_can_be_better(board, tmp_path):
    write_scores(tmp_path, "guesser", hits(80), higher_is_better=False)
    write_scores(tmp_path, "looker", hits(10), higher_is_better=False)
    assert ranks(board()) == [("looker", 1), ("guesser", 2)]


def test_a_chosen_metric_ranks_and_an_absent_one_is_no_zero(board, cli, tmp_path):
    def figure(value):
        return {"value": value, "low": value - 0.01, "high": value + 0.01}

    write_scores(tmp_path, "a", hits(80), metrics={"accuracy": figure(0.8), "bleu": figure(0.1)})
    write_scores(tmp_path, "b", hits(20), metrics={"accuracy": figure(0.2), "bleu": figure(0.6)})
    write_scores(tmp_path, "c", hits(50), absent={"bleu": "no references"})
    rows = board("--metric", "bleu")
    assert ranks(rows) == [("b", 1), ("a", 2), ("c", None)]
    assert rows["c"]["reason"] == "no bleu: no references" and "bleu" not in rows["c"]["metrics"]
    line = next(
        line for line in cli("leaderboard", tmp_path, "--metric", "accuracy,bleu")[1].split("\n") if " c " in line
    )
    assert line.split("|")[4].strip() == "–"
    status, _, err = cli("leaderboard", tmp_path, "--metric", "blue")
    assert status == 2 and "accuracy, bleu" in err


DAMAGE = {
    "newer": (lambda folder: edit_summary(folder, format_version=99), "upgrade punsuite"),
    "cut": (lambda folder: (folder / "summary.json").write_text('{"model": '), "not a readable summary"),
    "foreign": (lambda folder: (folder / "summary.json").write_text("[1]"), "not a readable summary"),
    "gone": (lambda folder: (folder / "summary.json").unlink(), "no summary.json"),
    "nan": (lambda folder: edit_summary(folder, metrics={"accuracy": {"value": float("nan")}}), "'metrics'"),
    "text": (lambda folder: edit_summary(folder, coverage="all"), "'coverage'"),
    "samples cut": (lambda folder: (folder / "samples.jsonl").write_text('{"id": "i0'), "line 1 is damaged"),
    "samples short": (lambda folder: (folder / "samples.jsonl").write_text(""), "0 samples"),
    "samples of another": (
        lambda folder: shutil.copy(folder.parent.parent / "good" / folder.name / "samples.jsonl", folder),
        "their accuracy is 0.5000, not 0.2000",
    ),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_damage_is_reported_and_the_rest_is_ranked(cli, tmp_path, kind):
    write_scores(tmp_path, "good", hits(50))
    folder = write_scores(tmp_path, "bad", hits(20))
    spoil, message = DAMAGE[kind]
    spoil(folder)
    status, out, err = cli("leaderboard", tmp_path)
    assert status == 1 and message in err and str(folder) in err
    assert "| good" in out and message in out.split("### Could not be read")[1]


def test_wrong_paths_are_usage_errors(cli, tmp_path):
    (tmp_path / "replies.jsonl").write_text("{}")
    for path, message in {"nowhere": "does not exist", ".": "holds no run", "replies.jsonl": "is not a run"}.items():
        status, out, err = cli("leaderboard", tmp_path / path)
        assert (status, out) == (2, "") and message in err


def test_samples_are_read_only_when_asked_for(tmp_path):
    folder = write_scores(tmp_path, "m", hits(1, of=3))
    [run] = find_runs(str(tmp_path))
    assert [sample.scores["accuracy"] for sample in run.samples] == [1, 0, 0]
    (folder / "samples.jsonl").write_text("broken")
    assert find_runs(tmp_path)[0].summary.n == 3


def test_the_rebus_replies_put_the_human_first_and_tie_the_weakest(board, cli, shared_data, tmp_path):
    for replies in sorted((shared_data / "rebus" / "replies").iterdir()):
        flags = ["--task", "vpun_rebus", "--data", shared_data / "rebus", "--name", replies.stem]
        status, _, err = cli("score", replies, *flags, "--output_path", tmp_path)
        assert status == 0, err
    found = dict(ranks(board()))
    assert (found["human"], found["gpt4o"]) == (1, 2)
    assert found["llava_13b"] == found["cogvlm"] == found["qwen"] > found["claude_haiku"]
