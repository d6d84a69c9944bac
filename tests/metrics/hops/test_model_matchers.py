import pytest

from punsuite.errors import InputError
from punsuite.metrics.hops import make_matcher
from punsuite.tasks.scorers.hops import HopScorer
from tests.support.mock_server import MockServer, error
from tests.support.scoring import STEPS, attempt, scored


def judged(server):
    settings = {"judge_model": "m", "judge_base_url": server.url, "judge_cache": "none", "judge_max_retries": "0"}
    return HopScorer({"hop_matcher": "judge", **settings})


def test_an_unknown_matcher_is_refused_with_the_choices():
    with pytest.raises(InputError, match="'regex'; choose from learned, rules, nli, judge"):
        make_matcher({"hop_matcher": "regex"})


def test_the_judges_verdicts_become_findings():
    def script(call):
        return "Verdict: contradicted" if "Where is MAN?" in call.text else "Verdict: present"

    with MockServer(script) as server:
        (sample,) = scored(judged(server), attempt())
    assert [(hop["verdict"], hop["evidence"]) for hop in sample.hops] == list(
        zip(("present", "contradicted", "present"), STEPS, strict=True)
    )
    assert sample.outcome == "correct + incorrect"


@pytest.mark.parametrize("fault", ["I would rather not say.", error(400)])
def test_a_judge_that_fails_on_one_hop_leaves_the_item_unscored(fault):
    with MockServer(lambda call: fault if "Where is MAN?" in call.text else "Verdict: present") as server:
        (sample,) = scored(judged(server), attempt())
    assert list(sample.scores) == ["accuracy"] and "hop_score" in sample.unscored
    assert sample.hops is None and sample.outcome is None


def test_a_bare_answer_is_not_sent_to_the_judge():
    with MockServer(lambda call: "Verdict: present") as server:
        (sample,) = scored(judged(server), attempt(steps=()))
    assert (server.count, sample.scores["hop_score"]) == (0, 0)


def test_the_matcher_is_part_of_the_signature():
    with MockServer() as server:
        assert judged(server).identity() != HopScorer({}).identity()


@pytest.mark.model
def test_a_real_nli_model_tells_a_paraphrase_from_a_denial():
    paraphrase, denial = "The word MAN is on top of the word BOARD.", "The word MAN is not above the word BOARD."
    replies = [(STEPS[0], paraphrase), (denial,), ("The answer is man overboard.",), ()]
    right, denied, *bare = scored(HopScorer({"hop_matcher": "nli"}), *map(attempt, replies))
    assert (right.outcome, right.hops[1]["evidence"]) == ("correct + correct", paraphrase)
    assert not denied.hops[1]["present"]
    assert [sample.scores["hop_score"] for sample in bare] == [0, 0]
