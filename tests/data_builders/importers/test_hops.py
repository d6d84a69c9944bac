import json
import re

import pytest

from punsuite.data_builders.importers import hops
from punsuite.data_builders.sources import open_set
from punsuite.data_builders.validate import check_set
from punsuite.reply import Reply
from punsuite.tasks.options import Options
from punsuite.tasks.plan import make_plan
from punsuite.tasks.references import reference_reply
from punsuite.tasks.selection import take_subset
from tests.support.benchmark_sources import make_source

LEAST = {"re_bus": 300, "visualpun": 200}
STEPS = [
    ("recognition", "Which word is written?", ["HILL"], "The word HILL is written."),
    ("spatial", "Where in the frame is it?", ["at the top"], "HILL is at the top of the frame."),
    ("multihop", "What does the picture stand for?", None, 'HILL and "top" together give "{answer}".'),
]


@pytest.fixture
def source(tmp_path, monkeypatch):
    queries = [
        {"hop_id": number, "hop_type": kind, "question": question, "singlehop_reasoning": sentence}
        | ({"answers": answers} if answers else {})
        for number, (kind, question, answers, sentence) in enumerate(STEPS, 1)
    ]
    record = {"format_version": 1, "labelled_by": "model", "caption": "A word in a frame.", "test_queries": queries}
    lines = [json.dumps({**record, "image": name}) for name in ("t_1.png", "not-in-this-copy.png")]
    (tmp_path / "re_bus.jsonl").write_text("\n".join(lines) + "\n")
    monkeypatch.setattr(hops, "FOLDER", tmp_path)
    return f"re_bus:{make_source('re_bus', tmp_path)}"


def test_the_combining_hop_takes_the_sources_answers(source):
    annotated, *others = open_set(source).puzzles
    assert annotated.hops[-1].accepted == ("Hilltop", "Top of the hill")
    assert annotated.references == (" ".join(step[3] for step in STEPS).replace("{answer}", "Hilltop"),)
    assert (annotated.caption, annotated.extra["hops_labelled_by"]) == ("A word in a frame.", "model")
    assert len(others) == 3 and not any(puzzle.hops or "subsets" in puzzle.extra for puzzle in others)


@pytest.mark.parametrize(("task", "count"), [("vpun_perhop", 3), ("vpun_ladder", 4), ("vpun_multihop", 1)])
def test_the_subset_runs_alike_from_the_source_and_from_an_import(task, count, source, tmp_path, cli):
    assert cli("data", "import", "re_bus", source, "--output_path", tmp_path / "out")[0] == 0
    assert cli("data", "validate", tmp_path / "out")[0] == 0
    assert "model-labelled" in (tmp_path / "out" / "CREDIT.md").read_text()
    plan, imported = (make_plan(task, Options(data=data, subset="hops")) for data in (source, str(tmp_path / "out")))
    assert plan.heading().signature == imported.heading().signature
    samples = plan.score({item.id: Reply(reference_reply(item, plan.spec.reply)) for item in plan.items})
    assert [sample.scores["accuracy"] for sample in samples] == [1] * count
    assert task != "vpun_multihop" or samples[0].scores["hop_score"] == 1


@pytest.mark.parametrize("name", LEAST)
def test_shipped_annotations_hold_no_answer_of_the_source(name):
    records = hops.hop_records(name)
    assert len({record["image"] for record in records}) == len(records) >= LEAST[name]
    for record in records:
        *steps, last = record["test_queries"]
        assert set(record) == {"format_version", "image", "labelled_by", "caption", "test_queries"}
        assert (record["format_version"], record["labelled_by"]) == (1, "model")
        assert last["hop_type"] == "multihop" and "answers" not in last and "{answer}" in last["singlehop_reasoning"]
        assert steps and all(step["answers"] and step["singlehop_reasoning"] for step in steps)


@pytest.mark.parametrize("name", LEAST)
def test_every_shipped_annotation_joins_and_is_valid(name, shared_data):
    joined = take_subset(open_set(f"{name}:{shared_data}"), "hops")
    assert {puzzle.image.name for puzzle in joined.puzzles} == {record["image"] for record in hops.hop_records(name)}
    assert all(puzzle.image.is_file() for puzzle in joined.puzzles)
    assert not [puzzle.id for puzzle in joined.puzzles if re.search(r"\{answer\}", repr(puzzle))]
    assert [fault.message for fault in check_set(joined, images=False) if fault.level == "error"] == []
