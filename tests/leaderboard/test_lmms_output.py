"""On the files that lmms-eval's own evaluator and tracker write."""

import json
import shutil

import pytest
from lmms_eval.loggers import EvaluationTracker

from punsuite.leaderboard.lmms_output import model_name
from punsuite.leaderboard.runs import find_runs
from punsuite.reply import Reply
from punsuite.run_folder import write_run
from punsuite.tasks.options import Options
from punsuite.tasks.plan import make_plan
from tests.support.scripted import Scripted, evaluate

TASK = "vpun_answer"


@pytest.fixture(scope="module")
def written(tmp_path_factory, own_set):
    folder = tmp_path_factory.mktemp("lmms")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PUNSUITE_DATA", str(own_set))
        for name, script in {"org/right": lambda doc, *_: doc["target"], "org/wrong": lambda *_: "no idea"}.items():
            tracker = EvaluationTracker(output_path=str(folder))
            flags = {"model_args": f"device=cpu,pretrained={name}", "evaluation_tracker": tracker}
            results = evaluate(Scripted(script), TASK, datetime_str="20260101_120000", **flags)
            samples = results.pop("samples")
            tracker.save_results_aggregated(results, samples, "20260101_120000")
            tracker.save_results_samples(TASK, samples[TASK])
    return folder


@pytest.fixture
def logs(written, tmp_path):
    return shutil.copytree(written, tmp_path / "logs")


def rows(cli, *paths, status=0):
    found, out, err = cli("leaderboard", *paths, "--format", "json")
    assert found == status, err
    return {row["model"]: row for row in json.loads(out)}


def test_ranks_beside_our_own_runs_with_equal_figures(cli, logs, own_set, tmp_path):
    plan = make_plan(TASK, Options(data=str(own_set)))
    samples = plan.score({item.id: Reply(item.accepted[0]) for item in plan.items})
    write_run(tmp_path / "ours", plan.summarise(samples, "scored"), samples)
    found = rows(cli, logs, tmp_path / "ours")
    assert list(found) == ["org/right", "scored", "org/wrong"] and all(row["rank"] for row in found.values())
    assert all(found["org/right"][key] == found["scored"][key] for key in ("metrics", "signature", "coverage", "n"))
    assert cli("compare", logs / "org__wrong", tmp_path / "ours")[0] == 0


def test_without_logged_samples_the_figures_have_no_interval(cli, logs, tmp_path):
    for path in logs.rglob("*.jsonl"):
        path.unlink()
    row = rows(cli, logs)["org/right"]
    assert row["metrics"]["accuracy"] == {"value": 1, "low": None, "high": None}
    assert (row["rank"], row["coverage"], row["refused_rate"]) == (1, 1, None) and TASK in row["signature"]
    assert rows(cli, logs)["org/wrong"]["metrics"]["accuracy"]["value"] == 0
    assert "--log_samples" in cli("leaderboard", logs)[1] and "--log_samples" in cli("compare", logs)[2]
    assert cli("report", logs, "--output_path", tmp_path / "report.html")[0] == 0


def test_other_suites_and_other_tools_are_skipped(cli, logs):
    path = next(logs.glob("org__right/*_results.json"))
    results = json.loads(path.read_text())
    results["results"].update(mme={"mme_perception_score,none": 1500.0}, vpun={" ": " ", "alias": "vpun"})
    results["configs"]["mme"] = {"task": "mme"}
    path.write_text(json.dumps(results))
    (logs / "submission_results.json").write_text("[1, 2]")
    assert [row["task"] for row in rows(cli, logs).values()] == [TASK, TASK]


@pytest.mark.parametrize("kept", [0.5, "whole lines"])
def test_a_cut_log_is_reported(logs, kept):
    path = next(logs.glob("org__right/*.jsonl"))
    text = path.read_text()
    path.write_text(text[: len(text) // 2 + 9] if kept == 0.5 else text[: text.index("\n") + 1])
    problems = []
    assert [run.summary.model for run in find_runs(logs, problems=problems)] == ["org/wrong"]
    assert len(problems) == 1 and path.name in problems[0]


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        ("judge_model=j, model=gpt,base_url=http://x", "gpt"),
        ("pretrained=base,peft=tuned", "tuned"),
        ({"model_version": "v2"}, "v2"),
        ("", "backend"),
    ],
)
def test_the_model_is_named_from_its_arguments(arguments, name):
    assert model_name({"model": "backend", "model_args": arguments}) == name
