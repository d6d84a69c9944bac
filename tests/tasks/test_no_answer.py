"""Cartoons that have an explanation and no short answer."""

import json

import pytest

from punsuite.errors import UnsupportedDataError
from punsuite.files.puzzles import load_puzzles
from punsuite.record_format import write_puzzles
from punsuite.reply import Reply
from punsuite.tasks.catalogue import find_tasks, task_files
from punsuite.tasks.options import Options
from punsuite.tasks.plan import make_plan
from punsuite.tasks.references import reference_reply
from tests.support.benchmark_sources import write_image

JOKE = "A snail sits in a racing car. The slowest animal drives the fastest vehicle."
HOP = {"hop_type": "recognition", "question": "Which animal?", "answers": "snail", "singlehop_reasoning": "A snail."}
CARTOON = {"subject_id": "cartoon", "multihop_reasoning": JOKE, "test_queries": [HOP], "caption": "A car."}
PUN = {"subject_id": "pun", "answers": "belief", "multihop_reasoning": "A bee and a leaf.", "caption": "A bee."}
PLAIN = {"subject_id": "plain", "is_pun": False}


@pytest.fixture
def data(tmp_path):
    def write(*records):
        write_image(tmp_path / "a.png")
        lines = [json.dumps({**record, "image": "a.png"}) for record in records]
        (tmp_path / "set.jsonl").write_text("\n".join(lines))
        return str(tmp_path / "set.jsonl")

    return write


def run(task, data, **options):
    plan = make_plan(task, Options(data=data, **options))
    samples = plan.score({item.id: Reply(reference_reply(item, plan.spec.reply)) for item in plan.items})
    return samples, plan.summarise(samples, "model")


def test_only_the_explanation_is_asked_for_and_scored(data):
    [sample], summary = run("vpun_explain", data(CARTOON), metrics=("set_f1",), follow_up=True)
    assert (sample.status, sample.gold, sample.outcome) == ("ok", None, None)
    assert "joke" in sample.prompt and "Answer" not in sample.prompt
    assert (summary.headline, summary.metrics["rougeL"]["value"]) == ("rougeL", 1)
    assert "hop_score" in summary.metrics and summary.metrics["follow_up_rate"]["value"] == 0
    assert not [name for name in summary.metrics if "accuracy" in name or "f1" in name or "outcome" in name]
    assert "no puzzle has an answer" in summary.absent["accuracy"]


@pytest.mark.parametrize(
    ("reply", "steps"),
    [
        ("A snail is in a car.", ["A snail is in a car."]),
        ("A snail drives. So the joke is slow speed.", ["A snail drives.", "So the joke is slow speed."]),
        ("<think>A slug?</think>A snail drives a car.\nSlow and fast", ["A snail drives a car.", "Slow and fast"]),
        ("Answer: a snail drives a car", ["a snail drives a car"]),
        ('```json\n{"steps": [{"type": "recognition", "text": "A snail."}], "answer": "x"}\n```', ["A snail."]),
    ],
)
def test_no_sentence_is_lost_as_the_answer(reply, steps, data):
    plan = make_plan("vpun_explain", Options(data=data(CARTOON)))
    parsed = plan.parse(plan.items[0], Reply(reply), None)
    assert (parsed.status, parsed.answer, list(parsed.steps)) == ("ok", None, steps)


def test_giving_up_is_still_no_answer(data):
    [sample] = make_plan("vpun_explain", Options(data=data(CARTOON))).score({"cartoon": Reply("I don't know.")})
    assert (sample.status, sample.scores["rougeL"]) == ("no_answer", 0)


def test_in_a_mixed_set_accuracy_is_over_the_puzzles_with_an_answer(data):
    samples, summary = run("vpun_explain", data(CARTOON, PUN, PLAIN))
    assert [sample.id for sample in samples] == ["cartoon", "pun"]
    assert (summary.headline, summary.metrics["accuracy"]["n"], summary.metrics["rougeL"]["n"]) == ("accuracy", 1, 2)


def test_a_task_that_asks_for_an_answer_says_what_it_leaves_out(data, caplog):
    samples, _ = run("vpun_answer", data(CARTOON, PUN, PLAIN))
    assert [sample.id for sample in samples] == ["pun"] and "leaves out 1 puzzle" in caplog.text
    with pytest.raises(UnsupportedDataError, match="has an answer"):
        run("vpun_answer", data(CARTOON))


@pytest.mark.parametrize("task", [spec.name for spec in find_tasks(task_files()) if not spec.dataset])
def test_every_style_runs_or_says_why_not(task, data):
    try:
        samples, _ = run(task, data(CARTOON, PUN, PLAIN), task_args={"shots": "0"})
    except UnsupportedDataError as error:
        assert "cannot run" in str(error)
    else:
        assert all(sample.scores.get("accuracy", 1) == 1 for sample in samples)
        assert any(sample.subject == "plain" for sample in samples) == (task == "vpun_detect")


def test_such_records_are_valid_and_are_written_as_they_were_read(data, tmp_path, cli):
    path = data(CARTOON, PUN, PLAIN, {"subject_id": "cartoon_p2", "prompt": "Why is it funny?"})
    status, out, _ = cli("data", "validate", path)
    assert status == 0 and "warning: answer: cartoon: there is no answer" in out
    puzzles = load_puzzles(path).puzzles
    write_puzzles(tmp_path / "copy.jsonl", puzzles)
    assert load_puzzles(tmp_path / "copy.jsonl").puzzles == puzzles and puzzles[-1].references == (JOKE,)
