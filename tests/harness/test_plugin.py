"""The plug-in inside lmms-eval: users' own tasks, the sample log, and the `llava` name."""

import json
import sys
from argparse import Namespace

import pytest
from lmms_eval.loggers.evaluation_tracker import EvaluationTracker

from punsuite.harness import plugin
from tests.support.scripted import Scripted, evaluate, samples_of

OWN_TASK = """
task: mine
dataset_path: json
dataset_kwargs: {data_files: {test: rows.jsonl}}
test_split: test
doc_to_text: question
doc_to_target: target
generation_kwargs: {until: []}
filter_list:
  - name: read
    filter: %s
metric_list: [{metric: %s, aggregation: vpun_mean, higher_is_better: true}]
"""
FAILURE = "[LMMS_EVAL_REQUEST_FAILED after 5 retries] Error code: 500"


def own_score(tmp_path, monkeypatch, filters, metric, target, replies):
    monkeypatch.setenv("HF_UPDATE_DOWNLOAD_COUNTS", "0")
    monkeypatch.setenv("HF_DATASETS_CACHE", str(tmp_path / "cache"))
    (tmp_path / "rows.jsonl").write_text("".join(json.dumps({"question": r, "target": target}) + "\n" for r in replies))
    (tmp_path / "mine.yaml").write_text(OWN_TASK % (filters, metric))
    results = evaluate(Scripted(lambda doc, text, images: doc["question"]), "mine", tmp_path)
    return results["results"]["mine"][f"{metric},read"]


@pytest.mark.parametrize(
    ("filters", "metric", "right"),
    [
        ("[{function: vpun_extract_answer}]", "vpun_accuracy", "It is plain.\n**Answer:** Big-Deal"),
        ("[{function: vpun_extract_json, key: a.b}, {function: take_first}]", "vpun_bleu", '{"a": {"b": "big deal"}}'),
        ("[{function: take_first}, {function: vpun_normalise}]", "vpun_accuracy", "The BIG deal!"),
        ("[{function: !function punsuite.tasks.filters.ExtractAnswer }]", "vpun_rougeL", "Answer: big deal"),
    ],
)
def test_a_users_yaml_can_name_our_filters_and_metrics(tmp_path, monkeypatch, filters, metric, right):
    score = own_score(tmp_path, monkeypatch, filters, metric, "big deal", [right, "zebra", FAILURE])
    assert score == pytest.approx(0.5)


def test_the_hop_score_is_a_registered_metric(tmp_path, monkeypatch, own_set):
    record = own_set.read_text().splitlines()[2]
    chain = " ".join(hop["singlehop_reasoning"] for hop in json.loads(record)["test_queries"])
    replies = [f"{chain}\nAnswer: man overboard", "man overboard"]
    assert own_score(tmp_path, monkeypatch, "[{function: take_first}]", "vpun_hop_score", record, replies) == 0.5


def test_a_new_style_is_one_yaml_and_one_template(tmp_path):
    (tmp_path / "terse.jinja").write_text("Quick! {{ question }}")
    (tmp_path / "terse.yaml").write_text(
        "task: terse\nclass: !function punsuite.harness.task.PunTask\npunsuite: {template: terse.jinja}\n"
    )
    model = Scripted(lambda doc, text, images: doc["target"] if text.startswith("Quick!") else "zebra")
    assert evaluate(model, "terse", tmp_path, limit=2)["results"]["terse"]["accuracy,none"] == 1


def test_the_sample_log_keeps_every_id_and_raw_reply_despite_a_lone_surrogate(tmp_path):
    model = Scripted(lambda doc, text, images: f"<think>hm</think>Answer: {doc['target']}\n\ud83d")
    results = evaluate(model, "vpun_answer", limit=3, cli_args=Namespace(process_with_media=False))
    tracker = EvaluationTracker(output_path=str(tmp_path))
    tracker.general_config_tracker.model_name_sanitized, tracker.date_id = "model", "today"
    ids = list(samples_of(results, "vpun_answer"))
    tracker.save_results_samples("vpun_answer", results["samples"]["vpun_answer"])
    rows = [json.loads(line) for line in next(tmp_path.rglob("*.jsonl")).read_text().splitlines()]
    assert [row["id"] for row in rows] == ids and len(ids) == 3
    assert all("<think>hm</think>" in str(row["resps"]) and row["filtered_resps"] == row["target"] for row in rows)
    assert not {"id,none", "punsuite,none"} & set(results["results"]["vpun_answer"])


def test_llava_is_ours_only_where_its_package_is_absent(tmp_path, monkeypatch):
    def names():
        sys.path_importer_cache.pop(str(tmp_path), None)
        return {manifest.model_id for manifest in plugin.manifests()}

    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "llava").mkdir()
    assert names() == {"vpun_hf", "vpun_api", "llava"}
    (tmp_path / "llava" / "__init__.py").touch()
    assert names() == {"vpun_hf", "vpun_api"}
