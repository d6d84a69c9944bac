import json

import pytest

from punsuite.errors import InputError
from punsuite.reply import Reply
from punsuite.tasks.options import Options
from punsuite.tasks.plan import make_plan

REPLY = "BOARD is written above MAN.\nAnswer: man overboard"


@pytest.fixture
def module(evaluate_module):
    return evaluate_module("vpun_hops")


def test_it_gives_the_tasks_scores_and_leaves_out_puzzles_without_hops(module, own_set):
    records = [json.loads(line) for line in own_set.read_text(encoding="utf-8").splitlines()]
    result = module.compute(predictions=[REPLY, "jack in the box"], references=[records[2], json.dumps(records[3])])
    plan = make_plan("vpun_explain", Options(data=str(own_set)))
    (sample,) = [sample for sample in plan.score({"m00002_p1": Reply(REPLY)}) if sample.hops]
    first, second = result["per_item"]
    assert (first["hops"], first["outcome"]) == (sample.hops, "correct + incorrect")
    assert first["scores"].items() <= sample.scores.items()
    assert (second, result["unscored"], result["hop_score"]) == (None, 1, sample.scores["hop_score"])


def test_mistakes_are_named(module):
    with pytest.raises(InputError, match="reference 1 is not a puzzle record"):
        module.compute(predictions=[REPLY], references=["man overboard"])
    with pytest.raises(InputError, match="unknown setting 'matcher'"):
        module.compute(predictions=[REPLY], references=[{"answers": [{"value": "x"}]}], matcher="nli")
