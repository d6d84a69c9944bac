from dataclasses import replace

import pytest

from punsuite.errors import InputError
from punsuite.metrics.bertscore import bertscore
from punsuite.metrics.bleurt import bleurt
from punsuite.metrics.pretrained import Nli, require_model
from punsuite.metrics.text import OVERLAP_METRICS, overlap_scores
from punsuite.reply import Reply
from punsuite.tasks.item import Item
from punsuite.tasks.options import Options
from punsuite.tasks.plan import make_plan
from punsuite.tasks.references import reference_reply
from punsuite.tasks.scorers.bertscore import BertScoreScorer
from punsuite.tasks.scorers.bleurt import BleurtScorer
from punsuite.tasks.scorers.roscoe import RoscoeScorer
from punsuite.tasks.scorers.text import TextScorer
from tests.support.scoring import BARE_PUZZLE, HOPS, PUZZLE, STEPS, attempt, scored, tiny_bert


def text_scores(**changes):
    [sample] = scored(TextScorer({}), attempt(**changes))
    return {name: value for name, value in sample.scores.items() if name != "accuracy"}


@pytest.fixture(scope="module")
def regressor(tmp_path_factory):
    return tiny_bert(tmp_path_factory.mktemp("bleurt"), num_labels=1)


def test_the_reference_gets_full_marks_overall_and_for_each_hop_type():
    scores = text_scores()
    assert set(scores.values()) == {1}
    assert {name.partition("_")[2] for name in scores} == {"", "recognition", "text", "spatial", "multihop"}


def test_a_reply_that_repeats_any_built_in_reference_gets_full_marks():
    plan = make_plan("vpun_explain", Options(prompts=("p1",), metric_args={"hop_matcher": "rules"}))
    samples = plan.score({item.id: Reply(reference_reply(item, "prose")) for item in plan.items})
    assert [sample.id for sample in samples if any(sample.scores[name] < 1 for name in OVERLAP_METRICS)] == []


def test_each_hop_is_compared_with_its_closest_step():
    step = "The word MAN is over the word BOARD."
    scores = text_scores(steps=(step, STEPS[0]))
    assert scores["rouge2_spatial"] == overlap_scores(step, [STEPS[1]])["rouge2"] == pytest.approx(5 / 7)
    assert scores["rouge2_text"] == 1


def test_the_best_reference_counts():
    assert text_scores(puzzle=replace(PUZZLE, references=("Something else.", " ".join(STEPS))))["bleu"] == 1


def test_no_explanation_scores_0_and_no_reference_is_absent():
    assert text_scores(steps=()) == dict.fromkeys(text_scores(), 0)
    assert text_scores(puzzle=BARE_PUZZLE) == {}
    assert set(TextScorer({}).absent([Item.of(BARE_PUZZLE)])) == set(OVERLAP_METRICS)
    assert TextScorer({}).absent([Item.of(BARE_PUZZLE), Item.of(PUZZLE)]) == {}


@pytest.mark.parametrize(("answer", "expected"), [("Above.", 1), ("on top", 1), ("below", 0), (None, 0)])
def test_a_question_about_one_hop_compares_the_answers(answer, expected):
    scores = text_scores(answer=answer, hop=HOPS[1])
    assert set(scores.values()) == {expected}
    assert {name.partition("_")[2] for name in scores} == {"", "spatial"}


def test_maths_notation_is_normalised_where_the_item_says_so():
    changes = {"steps": ("The area is 3 × 4 = 12.",), "puzzle": replace(PUZZLE, references=("The area is 3*4=12.",))}
    assert text_scores(**changes, fields={"notation": "maths"})["bleu"] == 1
    assert text_scores(**changes)["bleu"] < 1


@pytest.mark.model
def test_bertscore_equals_the_values_of_the_bert_score_package():
    candidates = ["MAN is written over BOARD.", "The word MAN is under the word BOARD.", STEPS[1], "\u200b"]
    references = [["The picture shows letter tiles.", STEPS[1]]] * 4
    found = bertscore(candidates, references, "distilbert/distilbert-base-uncased")
    # From bert-score 0.3.12.
    assert found == pytest.approx([0.8384696, 0.9669018, 1, 0], abs=1e-5)


def test_the_bertscore_scorer(regressor):
    with pytest.raises(InputError, match="bertscore_layer=N"):
        BertScoreScorer({"bertscore_model": regressor})
    with pytest.raises(InputError, match="layers 0 to 2"):
        scored(BertScoreScorer({"bertscore_model": regressor, "bertscore_layer": "3"}), attempt())
    scorer = BertScoreScorer({"bertscore_model": regressor, "bertscore_layer": "2"})
    same, other, empty = scored(scorer, attempt(), attempt(steps=("Cats \ud800 sleep. " * 400,)), attempt(steps=()))
    assert same.scores["bertscore"] == pytest.approx(1, abs=1e-5)
    assert 0.99 > other.scores["bertscore_spatial"] > empty.scores["bertscore"] == 0


def test_bleurt_reads_the_reference_first_and_keeps_the_unclipped_score(regressor):
    from transformers import pipeline

    rate = pipeline("text-classification", regressor, function_to_apply="none")
    expected = max(rate({"text": reference, "text_pair": STEPS[0]})["score"] for reference in STEPS[1:])
    assert bleurt([STEPS[0]], [STEPS[1:]], regressor) == pytest.approx([expected], abs=1e-5)
    puzzle = replace(PUZZLE, references=STEPS[1:])
    [sample] = scored(BleurtScorer({"bleurt_model": regressor}), attempt(steps=STEPS[:1], puzzle=puzzle))
    assert sample.details["bleurt_unclipped"] == pytest.approx(expected, abs=1e-5)
    assert sample.scores["bleurt"] == pytest.approx(min(max(expected, 0), 1), abs=1e-5)


def test_a_model_of_the_wrong_kind_is_refused(tmp_path, regressor):
    with pytest.raises(InputError, match="no default checkpoint"):
        BleurtScorer({})
    with pytest.raises(InputError, match="lacks weights such as classifier"):
        bleurt(["a"], [["b"]], tiny_bert(tmp_path / "headless", "BertModel", num_labels=1))
    with pytest.raises(InputError, match="has 2 outputs"):
        bleurt(["a"], [["b"]], tiny_bert(tmp_path / "classifier"))
    with pytest.raises(InputError, match="entailment and contradiction are needed"):
        Nli(regressor)
    with pytest.raises(InputError, match="--metric_args some_model=NAME"):
        require_model(str(tmp_path / "nowhere"), "some_model")
    with pytest.raises(InputError, match="device=cpu"):
        bleurt(["a"], [["b"]], regressor, device="gpu")


def test_roscoe_gives_a_reply_with_no_steps_0_and_leaves_out_what_the_data_lacks(regressor):
    scorer = RoscoeScorer({"roscoe_sentence_model": regressor})
    attempts = attempt(), attempt(steps=()), attempt(puzzle=BARE_PUZZLE), attempt(steps=STEPS * 5000)
    full, empty, bare, looping = (
        {k: v for k, v in s.scores.items() if k != "accuracy"} for s in scored(scorer, *attempts)
    )
    assert len(full) == 12
    assert (full["roscoe_reasoning_alignment"], full["roscoe_has_steps"]) == pytest.approx((1, 1), abs=1e-5)
    assert empty == dict.fromkeys(full, 0)
    assert looping["roscoe_repetition_step"] == pytest.approx(0, abs=1e-5)
    absent = scorer.absent([Item.of(BARE_PUZZLE)])
    assert set(absent) == set(full) - set(bare)
    assert "caption" in absent["roscoe_faithfulness"]
    assert "multihop_reasoning" in absent["roscoe_missing_step"]


def test_roscoe_checks_its_models_before_any_reply_is_paid_for(regressor, tmp_path):
    with pytest.raises(InputError, match="roscoe_nli_model=NAME, or leave 'nli' out of roscoe_families"):
        RoscoeScorer({"roscoe_sentence_model": regressor, "roscoe_nli_model": str(tmp_path / "nowhere")})
    settings = {"roscoe_sentence_model": regressor, "roscoe_token_model": regressor}
    assert RoscoeScorer(settings).identity() != RoscoeScorer({**settings, "roscoe_families": "sentence"}).identity()
