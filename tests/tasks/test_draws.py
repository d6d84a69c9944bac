"""`--repeats`, from the figures to live runs, stock lmms-eval and saved replies."""

import itertools
import json
import random
import statistics
from collections import Counter

import pytest
from scipy import stats

from punsuite.metrics.draws import majority_accuracy, pass_at, spread
from punsuite.run_folder import read_samples, read_summary
from tests.support.mock_server import MockServer, error
from tests.support.scripted import Scripted, evaluate, samples_of

GUESSES = ["Man overboard", "a man over board!", "zebra", "Jack in the box", "I do not know."]


@pytest.mark.parametrize("draws", range(1, 8))
def test_pass_at_k_is_the_share_of_all_choices_of_k_draws_that_hold_a_right_one(draws):
    for hits, k in itertools.product(range(draws + 1), range(1, draws + 1)):
        right = [at < hits for at in range(draws)]
        assert pass_at(k, right) == pytest.approx(statistics.fmean(map(any, itertools.combinations(right, k))))


@pytest.mark.parametrize(
    ("answers", "right", "expected"),
    [
        (["Big deal", "the big-deal", "ideal"], [1, 1, 0], 1),
        (["big deal", "ideal", "Ideal."], [1, 0, 0], 0),
        (["big deal", None, None], [1, 0, 0], 1),
        (["ideal", "big deal"], [0, 1], 0.5),
        (["3.5", "35", "35"], [1, 0, 0], 0),
        ([None, None], [0, 0], 0),
    ],
)
def test_the_vote_is_over_normalised_answers(answers, right, expected):
    assert majority_accuracy(answers, right) == majority_accuracy(answers[::-1], right[::-1]) == expected


def test_the_spread_has_the_chi_squared_interval():
    scores = [0.50, 0.54, 0.47, 0.52, 0.49]
    deviation = stats.tstd(scores)
    ends = deviation * (4 / stats.chi2.ppf([0.975, 0.025], 4)) ** 0.5
    assert spread(scores) == pytest.approx((deviation, *ends), rel=0.02)


def run(cli, server, own_set, output, *flags):
    model = ("--model", "vpun_api", "--model_args", f"model=mock,base_url={server.url},max_retries=0")
    task = ("--tasks", "vpun_answer", "--data", own_set, "--gen_kwargs", "temperature=1")
    return cli("run", *model, *task, "--output_path", output, *flags)


def only_run(output):
    (summary,) = output.rglob("summary.json")
    return read_summary(summary.parent), list(read_samples(summary.parent))


def test_a_run_reports_what_a_plain_count_of_its_samples_gives(cli, own_set, tmp_path):
    chance = random.Random(0)
    with MockServer(lambda call: chance.choice(GUESSES)) as server:
        assert run(cli, server, own_set, tmp_path, "--repeats", 5)[0] == 0
    summary, samples = only_run(tmp_path)
    assert Counter(sample.draw for sample in samples) == dict.fromkeys(range(1, 6), 4) and server.count == 20
    table = [[sample.scores["accuracy"] for sample in samples[at : at + 5]] for at in range(0, 20, 5)]
    figures = {name: figure["value"] for name, figure in summary.metrics.items()}
    assert 0 < figures["accuracy"] == pytest.approx(sum(map(sum, table)) / 20)
    assert figures["pass_at_k"] == sum(map(any, table)) / 4
    pairs = [any(pair) for row in table for pair in itertools.combinations(row, 2)]
    assert figures["pass_at_2"] == pytest.approx(statistics.fmean(pairs))
    assert figures["draw_spread"] == pytest.approx(stats.tstd([sum(draw) / 4 for draw in zip(*table, strict=True)]))
    assert "repeats:5" in summary.signature and "majority_accuracy" in figures


def test_equal_draws_do_not_narrow_the_interval(cli, own_set, tmp_path):
    with MockServer(lambda call: "man overboard") as server:
        for repeats in (1, 20):
            run(cli, server, own_set, tmp_path / str(repeats), "--repeats", repeats)
    one, twenty = (only_run(tmp_path / name)[0].metrics["accuracy"] for name in ("1", "20"))
    assert twenty == pytest.approx({**one, "n": 80}, abs=0.02)


def test_a_server_that_does_not_sample_is_pointed_out(cli, own_set, tmp_path):
    for name, script in {"same": lambda call: "zebra", "other": lambda call: f"guess {call.number == 0}"}.items():
        with MockServer(script) as server:
            err = run(cli, server, own_set, tmp_path / name, "--repeats", 2)[2]
        assert ("ignores the temperature" in err) == (name == "same")


def test_raising_k_asks_only_for_the_new_draws(cli, own_set, tmp_path):
    with MockServer(lambda call: f"guess {call.number}") as server:
        counts, replies = [], []
        for repeats in (1, 2, 5):
            assert run(cli, server, own_set, tmp_path, "--repeats", repeats)[0] == 0
            counts.append(server.count)
            folder = max(tmp_path.rglob("summary.json"), key=lambda path: read_summary(path.parent).n).parent
            replies.append({(each.question_id, each.draw or 1, each.response) for each in read_samples(folder)})
    assert counts == [4, 8, 20] and replies[0] < replies[1] < replies[2]


def test_a_question_with_a_failed_draw_has_no_vote(cli, own_set, tmp_path):
    with MockServer(lambda call: error(500) if call.number == 0 else "man overboard") as server:
        assert run(cli, server, own_set, tmp_path, "--repeats", 3)[0] == 1
    metrics = only_run(tmp_path)[0].metrics
    assert (metrics["accuracy"]["n"], metrics["pass_at_k"]["n"]) == (11, 9)


@pytest.mark.parametrize(
    "record", [lambda s: {"id": s.id}, lambda s: {"id": s.question_id, "draw": s.draw}], ids=["id", "column"]
)
def test_score_recognises_draws(cli, own_set, tmp_path, record):
    with MockServer(lambda call: GUESSES[call.number % 4]) as server:
        run(cli, server, own_set, tmp_path / "live", "--repeats", 3)
    live, samples = only_run(tmp_path / "live")
    rows = [json.dumps({**record(sample), "response": sample.response}) for sample in reversed(samples)]
    (tmp_path / "saved.jsonl").write_text("\n".join(rows))
    flags = ("--task", "vpun_answer", "--data", own_set, "--output_path")
    assert cli("score", tmp_path / "saved.jsonl", *flags, tmp_path / "saved")[0] == 0
    assert only_run(tmp_path / "saved")[0].metrics == live.metrics
    assert cli("score", tmp_path / "live", "--repeats", 2, "--output_path", tmp_path / "two")[0] == 0
    assert [each.id for each in only_run(tmp_path / "two")[1]] == [each.id for each in samples if each.draw < 3]


def test_a_sets_own_numbered_ids_are_not_draws(cli, tmp_path):
    (tmp_path / "set.csv").write_text("id,image,answer\nPuzzle #1,a.png,big deal\nPuzzle #2,b.png,ideal\n")
    (tmp_path / "replies.csv").write_text("id,response\nPuzzle #1,big deal\nPuzzle #2,zebra\n")
    flags = ("--task", "vpun_answer", "--data", tmp_path / "set.csv", "--output_path", tmp_path / "out")
    assert cli("score", tmp_path / "replies.csv", *flags)[0] == 0
    assert [(sample.id, sample.draw) for sample in only_run(tmp_path / "out")[1]] == [
        ("Puzzle #1", None),
        ("Puzzle #2", None),
    ]


@pytest.mark.parametrize("task", ["vpun_answer", "vpun_selfcaption"])
def test_stock_lmms_eval_logs_and_scores_every_draw(task):
    turns = itertools.count()
    each = 2 if task == "vpun_selfcaption" else 1
    model = Scripted(lambda doc, text, images: doc["target"] if next(turns) // each % 3 == 2 else "zebra")
    results = evaluate(model, task, limit=2, offset=1, repeats=3)
    figures, samples = results["results"][task], samples_of(results, task)
    assert [sample["draw"] for sample in samples.values()] == [1, 2, 3] * 2
    assert [figures[f"{name},none"] for name in ("accuracy", "pass_at_k", "majority_accuracy")] == [1 / 3, 1, 0]
    assert [row["accuracy"]["score"] for row in results["samples"][task]] == [0, 0, 1] * 2


@pytest.mark.parametrize("repeats", [0, -2, 10**9])
def test_an_impossible_number_of_draws_is_refused(cli, tmp_path, repeats):
    status, _, err = cli("run", "--tasks", "vpun_answer", "--repeats", repeats, "--output_path", tmp_path)
    assert status == 2 and "--repeats" in err
