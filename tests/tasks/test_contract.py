"""What every task promises, checked inside the real lmms-eval evaluator."""

import json
import random

import pytest

from punsuite.data_builders.importers import BENCHMARKS
from punsuite.reply import Reply
from punsuite.results import Sample
from punsuite.tasks.catalogue import find_tasks, task_files
from punsuite.tasks.options import Options
from punsuite.tasks.plan import make_plan
from punsuite.tasks.references import reference_reply
from punsuite.tasks.summary import summary_from_lmms
from tests.support.benchmark_sources import make_source
from tests.support.scripted import Scripted, evaluate, samples_of

SPECS = find_tasks(task_files())
COUNT = 12
UNRELATED = "Parliament adjourned early yesterday"
FAILURE = "[LMMS_EVAL_REQUEST_FAILED after 5 retries] Error code: 500"


@pytest.fixture(params=SPECS, ids=lambda spec: spec.name)
def plan(request, tmp_path, monkeypatch):
    spec = request.param
    if spec.dataset in BENCHMARKS:
        monkeypatch.setenv("PUNSUITE_DATA", str(make_source(spec.dataset, tmp_path)))
    else:
        monkeypatch.setenv("PUNSUITE_SUBSET", "mini")
    return make_plan(spec, Options.from_environment())


def references(plan):
    return {item.id: reference_reply(item, plan.spec.reply) for item in plan.items}


def run(plan, replies, *, chat=True, **flags):
    model = Scripted(lambda doc, text, images: replies[doc["id"]], chat=chat)
    return evaluate(model, plan.spec.name, **{"limit": COUNT, **flags}), model


def test_reference_replies_score_1_on_chat_and_simple_back_ends(plan):
    name = plan.spec.name
    assert name.startswith("vpun_") and plan.spec.version != "0" and plan.spec.description
    for chat in (True, False):
        results, model = run(plan, references(plan), chat=chat)
        figures = results["results"][name]
        assert figures[f"{plan.spec.headline},none"] == pytest.approx(1)
        assert figures["coverage,none"] == 1
        assert figures.get("accuracy,none", 1) == figures.get("hop_score,none", 1) == 1
        _, text, images = model.asked[0]
        assert text.strip() and bool(images) == plan.spec.shows_image
        assert all(image.mode == "RGB" for image in images)


def test_unrelated_replies_score_0_and_failed_ones_are_unscored(plan):
    name, failed = plan.spec.name, plan.items[0].id
    results, _ = run(plan, {**dict.fromkeys(references(plan), UNRELATED), failed: FAILURE})
    figures, samples = results["results"][name], samples_of(results, name)
    assert figures[f"{plan.spec.headline},none"] == figures.get("hop_score,none", 0) == 0
    assert (samples[failed]["status"], samples[failed]["scores"]) == ("failed", {})
    assert figures["coverage,none"] == pytest.approx(1 - 1 / len(samples))


def test_offset_order_and_rescoring_change_no_score(plan):
    name = plan.spec.name
    replies = {key: UNRELATED if n % 3 == 1 else text for n, (key, text) in enumerate(references(plan).items())}
    results, _ = run(plan, replies)
    live = samples_of(results, name)
    shifted = samples_of(run(plan, replies, offset=1, limit=len(live) - 1)[0], name)
    assert shifted == dict(list(live.items())[1:])

    items = plan.items[: len(live)]
    random.Random(0).shuffle(items)
    saved = json.loads(json.dumps(live))
    rescored = plan.score({key: Reply(row["response"], row.get("finish_reason")) for key, row in saved.items()}, items)
    assert {sample.id: sample.to_record() for sample in rescored} == live

    summary = summary_from_lmms(results["configs"][name], [Sample.from_record(row) for row in live.values()], "model")
    assert summary.signature == plan.heading(items).signature
    for metric, figure in summary.metrics.items():
        assert figure["value"] == pytest.approx(results["results"][name][f"{metric},none"])
