import csv
import json
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from punsuite.limits import MAX_REPLY_CHARS
from punsuite.reply import Reply
from punsuite.run_folder import read_samples, read_summary, write_run
from punsuite.tasks.options import Options
from punsuite.tasks.plan import make_plan

REPLIES = [
    {"id": "m00001_p1", "response": 'The tiles read G, E, S, G.\nAnswer: "scrambled eggs"'},
    {"id": "m00001_p2", "response": '{"answer": "egg salad"}'},
    {"id": "m00002_p1", "response": "MAN is above BOARD; so, the answer is man overboard."},
    {"id": "m00003_p1", "response": ""},
]


def save(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".csv":
        with path.open("w", newline="") as file:
            writer = csv.DictWriter(file, list(records[0]))
            writer.writeheader()
            writer.writerows(records)
    else:
        path.write_text(
            json.dumps(records) if path.suffix == ".json" else "".join(json.dumps(r) + "\n" for r in records)
        )
    return path


def runs(output):
    return {path.parent.parent.name: path.parent for path in output.rglob("summary.json")}


def stored(output):
    return {path.relative_to(output): path.read_text() for path in output.rglob("*.json*")}


@pytest.fixture
def score(cli, own_set, tmp_path):
    """Score on the own set, and return the exit status, stderr and the samples by id."""

    def call(*args, task="vpun_answer", data=own_set):
        output = Path(tempfile.mkdtemp(dir=tmp_path))
        status, _, err = cli("score", *args, "--task", task, "--data", data, "--output_path", output)
        return status, err, {each.id: each for folder in runs(output).values() for each in read_samples(folder)}

    return call


@pytest.mark.parametrize(("data", "suffix"), [("puzzles.jsonl", "_p1"), ("answers-excel.csv", "")])
def test_the_concatenated_and_cut_off_replies_of_the_own_set(score, own_set, data, suffix):
    status, err, samples = score(own_set.with_name("replies-concatenated.json"), data=own_set.with_name(data))
    wrong, right, cut = (samples[f"m0000{number}{suffix}"] for number in (1, 2, 3))
    assert status == 1 and "line 14: a record is cut off" in err
    assert (wrong.answer, wrong.scores["accuracy"], right.scores["accuracy"]) == ("egg salad", 0, 1)
    assert (cut.status, cut.scores, right.details["saved"]) == ("missing", {}, {"judge": {"correct": True}})


def test_a_saved_verdict_is_never_the_score(score, tmp_path):
    records = [{**record, "judge": "{'correct': True}", "accuracy": 1} for record in REPLIES]
    status, _, samples = score(save(tmp_path / "a.csv", records))
    assert (status, [samples[record["id"]].scores["accuracy"] for record in REPLIES]) == (0, [1, 0, 1, 0])
    assert samples["m00003_p1"].status == "no_answer"


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    order=st.lists(st.sampled_from(REPLIES), max_size=4).flatmap(lambda repeats: st.permutations(REPLIES + repeats)),
    cuts=st.sets(st.integers(1, 3)),
    suffix=st.sampled_from([".jsonl", ".json", ".csv"]),
    concatenate=st.booleans(),
)
def test_shuffling_splitting_and_concatenating_change_nothing(cli, own_set, tmp_path, order, cuts, suffix, concatenate):
    folder = Path(tempfile.mkdtemp(dir=tmp_path))
    edges = [0, *sorted(cuts), len(order)]
    parts = [save(folder / f"{a}{suffix}", order[a:b]) for a, b in zip(edges, edges[1:], strict=False)]
    if concatenate:
        parts[0].write_bytes(b"".join(part.read_bytes() for part in parts))
        parts = parts[:1]
    flags = ["--task", "vpun_multihop", "--data", own_set, "--name", "m", "--output_path"]
    assert cli("score", save(folder / "clean.jsonl", REPLIES), *flags, folder / "a")[0] == 0
    assert cli("score", *parts, *flags, folder / "b")[0] == 0
    assert stored(folder / "a") == stored(folder / "b") != {}


def write_live_run(output, own_set, model, task="vpun_multihop", **options):
    plan = make_plan(task, Options(data=str(own_set), **options))
    kinds = [
        Reply("Answer: scrambled eggs \ud83d", "stop", reasoning="Hm.", usage={"latency": 0.25, "output_tokens": 4}),
        Reply("part of a", error="HTTP 500"),
        Reply("The tiles", "length"),
    ]
    samples = plan.score({item.id: reply for item, reply in zip(plan.items, kinds, strict=False)})
    summary = plan.summarise(samples, model)
    summary.model_info, summary.run, summary.data["images"] = {"family": "f"}, {"seed": 1}, "digest"
    return write_run(output, summary, samples)


def test_a_folder_of_runs_is_rescored_to_the_same_bytes(cli, own_set, tmp_path):
    write_live_run(tmp_path / "a", own_set, "org/one")
    write_live_run(tmp_path / "a", own_set, "org/one", "vpun_perhop", limit=1)
    write_live_run(tmp_path / "a", own_set, "two", offset=1, prompts=("p1",), system_instruction="Be brief.")
    assert cli("score", tmp_path / "a", "--output_path", tmp_path / "b")[0] == 1
    assert stored(tmp_path / "a") == stored(tmp_path / "b") and len(stored(tmp_path / "b")) == 6
    status, _, err = cli("score", tmp_path / "a", "--name", "x", "--output_path", tmp_path / "c")
    assert status == 2 and "org/one, two" in err
    cli("score", tmp_path / "a", "--task", "vpun_perhop", "--output_path", tmp_path / "c")
    assert len(stored(tmp_path / "c")) == 2


def test_a_run_whose_set_has_moved_asks_for_it(cli, own_set, tmp_path):
    folder = write_live_run(tmp_path / "a", shutil.copy(own_set, tmp_path), "one")
    (tmp_path / "puzzles.jsonl").unlink()
    status, _, err = cli("score", folder, "--output_path", tmp_path / "b")
    assert status == 2 and "--data" in err
    assert cli("score", folder / "samples.jsonl", "--data", own_set, "--output_path", tmp_path / "b")[0] == 1
    assert read_summary(runs(tmp_path / "b")["one"]).signature == read_summary(folder).signature


def test_replies_to_another_prompt_or_set_are_pointed_out(score, own_set, tmp_path):
    assert "another prompt" in score(write_live_run(tmp_path, own_set, "one"), task="vpun_answer")[1]
    records = [{**record, "ground_truth": "Man overboard!"} for record in REPLIES]
    assert "3 of 4 records give another gold answer" in score(save(tmp_path / "a.jsonl", records))[1]


@pytest.mark.parametrize("flags", [{}, {"limit": 2, "offset": 1}, {"limit": 1, "offset": 1, "repeats": 2}])
def test_a_log_of_stock_lmms_eval_gives_its_own_figures(cli, own_set, tmp_path, monkeypatch, flags):
    from lmms_eval.loggers import EvaluationTracker

    from punsuite.leaderboard.runs import find_runs
    from tests.support.scripted import Scripted, evaluate

    monkeypatch.setenv("PUNSUITE_DATA", str(own_set))
    tracker = EvaluationTracker(output_path=str(tmp_path / "logs"))
    model = Scripted(lambda *_: "<think>Hm.</think>Answer: man overboard")
    flags = {
        **flags,
        "model_args": "pretrained=org/m",
        "gen_kwargs": "temperature=1.5",
        "evaluation_tracker": tracker,
        "datetime_str": "20260101_120000",
    }
    results = evaluate(model, "vpun_answer", **flags)
    samples = results.pop("samples")
    tracker.save_results_aggregated(results, samples, "20260101_120000")
    tracker.save_results_samples("vpun_answer", samples["vpun_answer"])
    monkeypatch.delenv("PUNSUITE_DATA")
    (live,) = find_runs([tmp_path / "logs"])
    for source, output in (("logs", "once"), ("once", "twice")):
        assert cli("score", tmp_path / source, "--output_path", tmp_path / output)[0] == 0
        again = read_summary(runs(tmp_path / output)["org__m"])
        assert (again.metrics, again.signature) == (live.summary.metrics, live.summary.signature)
        assert again.run["settings"]["temperature"] == 1.5


def test_models_in_one_file_are_scored_apart(cli, own_set, tmp_path):
    records = [{**r, "model": "a"} for r in REPLIES] + [{**r, "model": "b", "response": "no"} for r in REPLIES]
    command = ["score", save(tmp_path / "all.csv", records), "--task", "vpun_answer", "--data", own_set]
    assert cli(*command, "--name", "x", "--output_path", tmp_path / "out")[0] == 2
    assert cli(*command, "--output_path", tmp_path / "out")[0] == 0
    found = {name: read_summary(folder).metrics["accuracy"]["value"] for name, folder in runs(tmp_path / "out").items()}
    assert found == {"a": 0.5, "b": 0}


def test_conflicting_repeats_need_a_choice(score, tmp_path):
    path = save(tmp_path / "a.jsonl", [*REPLIES, {"id": "m00001_p1", "response": "omelette"}])
    status, err, samples = score(path)
    assert (status, samples) == (2, {}) and "line 1 and" in err
    assert score(path, "--duplicates", "last")[2]["m00001_p1"].answer == "omelette"


def test_an_answer_key_is_not_scored_as_replies(score, own_set, tmp_path):
    key = own_set.with_name("answers-excel.csv")
    status, err, _ = score(key, data=key)
    assert status == 2 and "looks like the answer key" in err
    assert score(key, "--response_column", "answer", data=key)[0] == 0
    status, err, _ = score(save(tmp_path / "a.csv", [{"id": r["id"], "answer": r["response"]} for r in REPLIES]))
    assert status == 0 and "`answer` is read as the model's reply" in err


def test_a_selection_leaves_the_other_replies_known(score, tmp_path):
    status, err, samples = score(save(tmp_path / "a.jsonl", REPLIES), "--limit", 1, "--prompts", "p2")
    assert (status, list(samples)) == (0, ["m00001_p2"]) and "unknown" not in err


def test_hops_are_named_by_two_columns(score, tmp_path):
    path = save(tmp_path / "a.csv", [{"subject_id": "m00002_p1", "hop_id": 2.0, "response": "above"}])
    assert score(path, task="vpun_perhop")[2]["m00002:h2"].scores["accuracy"] == 1


def test_letters_refer_to_the_options_that_were_shown(score, tmp_path):
    puzzles = [{"id": name, "answer": "bee", "options": ["bee", "sea"]} for name in "abc"]
    shown = {"a": {"A": "sea", "B": "bee"}, "b": {"A": "tea", "B": "sea"}, "c": None}
    path = save(tmp_path / "a.jsonl", [{"id": name, "response": "(B)", "options": shown[name]} for name in "abc"])
    samples = score(path, task="vpun_choice", data=save(tmp_path / "set.jsonl", puzzles))[2]
    assert [samples[name].scores.get("accuracy") for name in "abc"] == [1, None, 0]


@pytest.mark.parametrize("suffix", [".jsonl", ".csv"])
@pytest.mark.parametrize("absurd", ["{" * 100_000, "x" * (MAX_REPLY_CHARS + 1)], ids=["braces", "long"])
def test_an_absurd_reply_costs_its_item_only(score, tmp_path, suffix, absurd):
    samples = score(save(tmp_path / f"a{suffix}", [{**REPLIES[0], "response": absurd}, *REPLIES[1:]]))[2]
    assert not samples["m00001_p1"].scores.get("accuracy") and samples["m00002_p1"].scores["accuracy"] == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [('{"id": "x9", "response": "a"}', "ids such as x9"), ("", "no records"), ('["a", "b"]', "not a record")],
)
def test_nothing_to_score_is_bad_input(score, tmp_path, text, message):
    (tmp_path / "a.json").write_text(text)
    status, err, samples = score(tmp_path / "a.json")
    assert (status, samples) == (2, {}) and message in err
