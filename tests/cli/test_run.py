import json
import shutil
import subprocess
import sys

import pytest

from punsuite.run_folder import read_samples, read_summary
from tests.support.mock_server import MockServer, completion, error


def api(server, *flags):
    return ("run", "--model", "vpun_api", "--model_args", f"model=mock,base_url={server.url},max_retries=0", *flags)


def records(folder):
    return [sample.to_record() for sample in read_samples(folder)]


def test_a_run_stores_every_task_of_the_group_and_rescoring_agrees_exactly(cli, own_set, tmp_path):
    def script(call):
        if "breakfast" in call.text:
            return completion('{"steps": ["The tiles read G, E, S, G."], "answer": "scrambled eg', "length")
        return "The word MAN is above the word BOARD.\nAnswer: man overboard\n\ud83d"

    with MockServer(script) as server:
        status, out, _ = cli(*api(server, "--data", own_set, "--output-path", tmp_path / "live", "--family", "Mock"))
    assert status == 0 and "accuracy" in out
    folders = sorted((tmp_path / "live" / "mock").glob("vpun_*"))
    assert len(folders) == 5
    summary = read_summary(tmp_path / "live" / "mock" / "vpun_multihop")
    assert (summary.n, summary.statuses["truncated"], summary.metrics["accuracy"]["value"]) == (4, 1, 0.25)
    assert summary.model_info == {"family": "Mock"} and summary.run["versions"]["lmms-eval"] and summary.data["images"]
    for folder in folders:
        replies = shutil.copy(folder / "samples.jsonl", tmp_path / "replies.jsonl")
        flags = ("--task", folder.name, "--data", own_set, "--name", "mock", "--output_path", tmp_path / "saved")
        assert cli("score", replies, *flags)[0] == 0
        again = tmp_path / "saved" / "mock" / folder.name
        assert records(again) == records(folder)
        live, saved = read_summary(folder), read_summary(again)
        assert (saved.metrics, saved.signature, saved.breakdowns) == (live.metrics, live.signature, live.breakdowns)


def test_a_failed_request_is_unscored_and_the_rerun_asks_only_that(cli, own_set, tmp_path):
    with MockServer(lambda call: error(500) if "breakfast" in call.text and not call.attempt else "zebra") as server:
        command = api(server, "--tasks", "vpun_answer", "--data", own_set, "--output_path", tmp_path)
        status, _, err = cli(*command)
        assert (status, read_summary(tmp_path / "mock" / "vpun_answer").coverage) == (1, 0.75) and "1 failed" in err
        assert cli(*command)[0] == 0 and server.count == 5


def test_a_dialogue_sends_each_round_together(cli, own_set, tmp_path):
    with MockServer(lambda call: "man overboard" if "try 3" in call.text else "zebra") as server:
        assert cli(*api(server, "--tasks", "vpun_refine", "--data", own_set, "--output_path", tmp_path))[0] == 0
    assert ["try 2" in call.text for call in server.calls] == [False] * 4 + [True] * 4 + [False] * 4
    metrics = read_summary(tmp_path / "mock" / "vpun_refine").metrics
    assert [metrics[f"accuracy_round_{n}"]["value"] for n in (1, 2, 3)] == [0, 0, 0.25]


def test_a_stock_back_end_runs_and_its_key_is_not_stored(cli, own_set, tmp_path):
    with MockServer(lambda call: "jack in the box") as server:
        args = f"model_version=stock,base_url={server.url},api_key=sk-very-secret"
        flags = ("--tasks", "vpun_answer,vpun_explain", "--data", own_set, "--output_path", tmp_path)
        status, out, err = cli("run", "--model", "openai", "--model_args", args, *flags)
    assert status == 0 and read_summary(tmp_path / "stock" / "vpun_explain").metrics["accuracy"]["value"] == 0.25
    assert "very-secret" not in out + err + "".join(path.read_text() for path in tmp_path.rglob("*.json*"))


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        (["--tasks", "vpun_anser"], "vpun_answer"),
        (["--data", "nowhere.jsonl"], "nowhere.jsonl"),
        (["--data", "broken/puzzles.jsonl"], "m00002.png"),
        (["--data", "invalid.jsonl"], "invalid.jsonl"),
        (["--metrics", "rosco"], "roscoe"),
        (["--metric_args", "hop_macher=nli"], "hop_matcher"),
        (["--num_fewshot", "2"], "--num_fewshot"),
        (["--model_args", "oops"], "--model_args"),
        (["--output_path", "invalid.jsonl/out"], "invalid.jsonl"),
    ],
)
def test_bad_input_is_named_before_any_model_is_loaded(cli, own_set, tmp_path, monkeypatch, flags, named):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("punsuite.cli.run.evaluate", lambda *args: pytest.fail("a model was loaded"))
    shutil.copytree(own_set.parent, "broken")
    (tmp_path / "broken" / "images" / "m00002.png").write_text("not a picture")
    (tmp_path / "invalid.jsonl").write_text(json.dumps({"subject_id": "a", "image": "a.png"}))
    status, _, err = cli("run", "--tasks", "vpun_answer", "--limit", "2", "--output_path", "out", *flags)
    assert status == 2 and named in err


def test_an_unknown_back_end_is_named(cli, own_set, tmp_path):
    status, _, err = cli("run", "--model", "vpun_hg", "--data", own_set, "--output_path", tmp_path)
    assert status == 2 and "vpun_hg" in err and "vpun_hf" in err


def test_scoring_and_tables_load_neither_torch_nor_images(own_set, cases, tmp_path):
    replies = cases / "own-set" / "replies-concatenated.json"
    program = f"""
import sys
from punsuite.cli.main import main
main(["score", {str(replies)!r}, "--task", "vpun_multihop", "--data", {str(own_set)!r}, "--output_path", "."])
main(["leaderboard", "."])
print(sorted({{"torch", "lmms_eval", "PIL", "transformers", "datasets"}} & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-1] == "[]" and "vpun_multihop" in done.stdout


def test_a_run_on_a_server_imports_neither_torch_nor_lmms_eval(own_set, tmp_path):
    with MockServer() as server:
        command = [*api(server, "--tasks", "vpun_answer", "--data", str(own_set), "--output_path", ".")]
        program = f"""
import sys
from punsuite.cli.main import main
print(main({command!r}), sorted({{"torch", "lmms_eval", "transformers", "datasets"}} & set(sys.modules)))
"""
        done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-1] == "0 []" and server.count == 4
