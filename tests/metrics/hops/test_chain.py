import json
from dataclasses import replace

import pytest

from punsuite.metrics.hops import OUTCOME_METRICS, make_matcher, read_explanation, score_chain
from punsuite.metrics.hops.chain import prerequisites
from punsuite.results import OUTCOMES
from tests.support.scoring import PUZZLE

SEEN, PLACED, COMBINED = (
    "The words MAN and BOARD are shown.",
    "MAN is written over BOARD.",
    "MAN above BOARD gives man overboard.",
)


def chain(*steps, answer="man overboard", puzzle=PUZZLE):
    return chain_of("\n".join([*steps, f"Answer: {answer}"]), puzzle, answer == "man overboard")


def chain_of(reply, puzzle=PUZZLE, correct=True):
    explanation = read_explanation(puzzle, reply)
    return score_chain(explanation, make_matcher({"hop_matcher": "rules"}).match([explanation])[0], correct=correct)


@pytest.mark.parametrize(
    ("steps", "answer", "outcome"),
    [
        ((SEEN, PLACED, COMBINED), "man overboard", "correct + correct"),
        ((SEEN,), "man overboard", "correct + incomplete"),
        ((SEEN, "BOARD is above MAN."), "man overboard", "correct + incorrect"),
        ((SEEN, PLACED), "above board", "incorrect + partially correct"),
        (("The picture shows a ship.",), "sea legs", "incorrect + incorrect"),
    ],
)
def test_each_outcome_is_also_a_rate(steps, answer, outcome):
    result = chain(*steps, answer=answer)
    assert result.outcome == outcome
    assert {name for name in OUTCOMES if result.scores[OUTCOME_METRICS[name]]} == {outcome}
    assert result.scores["punchline_follows"] == (outcome == "correct + correct")
    assert result.scores["right_despite_steps"] == (outcome in OUTCOMES[1:3])


def test_each_hop_has_its_verdict_and_the_sentence_that_shows_it():
    result = chain(SEEN, "BOARD is above MAN.")
    assert [
        (hop["hop_id"], hop["category"], hop["present"], hop["verdict"], hop["evidence"]) for hop in result.hops
    ] == [
        (1, "text", True, "present", SEEN),
        (2, "spatial", False, "contradicted", "BOARD is above MAN."),
        (3, "multihop", False, "missing", None),
    ]
    assert result.scores["hop_score"] == result.scores["hop_contradicted"] == pytest.approx(1 / 3)
    assert (result.scores["hop_score_text"], result.scores["hop_score_spatial"]) == (1, 0)


def test_text_counts_as_recognition_too():
    scores = chain(SEEN).scores
    assert scores["hop_score_recognition"] == scores["hop_score_text"] == 1
    assert "hop_score_object" not in scores


def test_the_answer_is_the_combining_step_only_after_all_that_it_rests_on():
    assert chain(SEEN, PLACED).hops[2]["evidence"] == "man overboard"
    assert not chain(SEEN).hops[2]["present"]
    assert not chain(SEEN, PLACED, answer="above board").hops[2]["present"]


def test_order_is_lost_by_concluding_before_the_grounds():
    assert chain(SEEN, PLACED, COMBINED).scores["hop_order"] == 1
    late = chain(COMBINED, PLACED, SEEN).scores
    assert (late["hop_order"], late["hop_score"]) == (0, 1)


def test_an_answer_given_first_or_a_recap_costs_no_order():
    assert chain_of(f"The answer is man overboard. {SEEN} {PLACED}").scores["hop_order"] == 1
    assert chain(SEEN, PLACED, COMBINED, SEEN).scores["hop_order"] == 1


def test_order_follows_declared_dependencies_and_is_lenient_without_them():
    assert prerequisites(PUZZLE.hops) == [set(), set(), {0, 1}]
    assert chain(PLACED, SEEN, COMBINED).scores["hop_order"] == 1
    hops = tuple(replace(hop, depends_on=(hop.hop_id - 1,)[: hop.hop_id - 1]) for hop in PUZZLE.hops)
    assert chain(PLACED, SEEN, COMBINED, puzzle=replace(PUZZLE, hops=hops)).scores["hop_order"] == 0


def test_order_is_not_scored_without_two_dependent_hops():
    assert "hop_order" not in chain(SEEN).scores


@pytest.mark.parametrize(
    ("types", "share"),
    [
        (("recognition", "Spatial", "multi-hop"), 1),
        (("recognition", "linguistic", "multihop"), 2 / 3),
        (("spatial",) * 3, 1 / 3),
    ],
)
def test_a_step_that_declares_a_type_must_declare_the_hops(types, share):
    steps = [{"type": kind, "text": text} for kind, text in zip(types, (SEEN, PLACED, COMBINED), strict=True)]
    scores = chain_of(json.dumps({"steps": steps, "answer": "man overboard"})).scores
    assert (scores["hop_category_match"], scores["hop_score"]) == (pytest.approx(share), 1)


def test_a_heading_declares_a_type_too():
    assert chain(f"Recognition: {SEEN}", f"Linguistic: {PLACED}").scores["hop_category_match"] == pytest.approx(2 / 3)
    assert chain(f"Recognition: {SEEN}", f"Spatial: {PLACED}").scores["hop_category_match"] == 1
