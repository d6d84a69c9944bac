import csv
import json

import pytest

from punsuite.reply import Reply
from punsuite.run_folder import write_run
from punsuite.tasks.catalogue import find_task
from punsuite.tasks.options import Options
from punsuite.tasks.plan import make_plan
from tests.support.benchmark_sources import make_source

REPLIES = {"1": "top secret", "2": "pea soup", "3": "=1+1", "4": "don't look down", "5": "", "6": "closed"}


@pytest.fixture
def save(tmp_path):
    def run(model, replies=REPLIES, task="vpun_rebusbench"):
        plan = make_plan(task, Options(data=str(make_source(find_task(task).dataset, tmp_path))))
        samples = plan.score({key: Reply(json.dumps({"answer": text})) for key, text in replies.items()})
        write_run(tmp_path / "runs", plan.summarise(samples, model), samples)

    return run


@pytest.fixture
def export(tmp_path, cli):
    return lambda *flags: cli("export", tmp_path / "runs", "--output_path", tmp_path / "out", *flags)


def table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_the_layout_is_rebusbenchs(tmp_path, save, export):
    save("org/model")
    save("org/model", task="vpun_puzzled")
    assert export()[0] == 0
    rows = table(tmp_path / "out" / "org__model.csv")
    assert list(rows[1].items()) == [
        *[("puzzleid", "2"), ("image_path", "data/puzzle_2.png"), ("ground_truth", "Split pea/Pea split")],
        *[("prediction", "pea soup"), ("exact_match", "0"), ("f1", "0.5")],
    ]
    lines = [json.loads(line) for line in (tmp_path / "out" / "org__model.jsonl").read_bytes().splitlines()]
    assert (rows[2]["prediction"], lines[2]["prediction"]) == ("'=1+1", "=1+1")
    (summary,) = table(tmp_path / "out" / "summary.csv")
    assert [float(summary[name]) for name in ("exact_match", "f1")] == pytest.approx([2 / 6, 2.5 / 6])


def test_an_unscored_item_is_empty_and_its_run_is_flagged(tmp_path, save, export):
    save("partial", {"1": "top secret"})
    assert export()[0] == 1
    assert [row["exact_match"] for row in table(tmp_path / "out" / "partial.csv")] == ["1", "", "", "", "", ""]
    assert "5 missing" in table(tmp_path / "out" / "summary.csv")[0]["note"]


def test_no_model_overwrites_the_summary(tmp_path, save, export):
    save("Summary")
    export()
    assert sorted(path.name for path in (tmp_path / "out").glob("*.csv")) == ["Summary-2.csv", "summary.csv"]


def test_another_task_must_be_chosen_and_must_fit(tmp_path, save, export):
    save("model", task="vpun_puzzled")
    save("model", {"under_one's_hat_1": "D"}, task="vpun_columbus")
    assert "--task among vpun_columbus, vpun_puzzled" in export()[2]
    assert export("--task", "vpun_columbus")[0] == 2 and not (tmp_path / "out").exists()
    status, _, err = export("--task", "vpun_puzzled")
    assert status == 0 and "f1 is token_f1" in err
