"""The learned grader: its error rates on replies that it was not trained on, and how it behaves in a run."""

import json
import logging
import random
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from punsuite.data_builders.sources import open_set
from punsuite.metrics.hops import matchers
from punsuite.metrics.hops.learned import matcher
from punsuite.metrics.hops.learned.encoding import CLASSES, MOST_TOKENS, Claim
from punsuite.normalise import answer_key
from punsuite.reply import Reply
from punsuite.tasks.audit import audit
from punsuite.tasks.audit_labels import read_labels
from punsuite.tasks.options import Options
from punsuite.tasks.plan import make_plan

pytestmark = pytest.mark.model

HELD_OUT = Path(__file__).with_name("held_out")
TRAINING = Path(__file__).parents[3] / "training" / "data"
OVERBOARD = "m00002_p1"
SOUND = "BOARD lies underneath MAN. So the man is literally over the board.\nAnswer: man overboard"


def explain(replies, **settings):
    plan = make_plan("vpun_explain", Options(prompts=("p1",), metric_args=settings))
    items = [item for item in plan.items if item.id in replies]
    return plan.score({key: Reply(text) for key, text in replies.items()}, items)


def probe(probe_id, text):
    plan = make_plan("vpun_perhop", Options(limit=3))
    return plan.score({probe_id: Reply(text)}, [item for item in plan.items if item.id == probe_id])[0]


def held_out_rows():
    own = read_labels([HELD_OUT / "other.jsonl"], str(HELD_OUT / "puns.jsonl"))
    return read_labels([HELD_OUT / "builtin.jsonl"]) + own


def test_the_published_error_rates_hold_to_two_points():
    published = json.loads((HELD_OUT / "figures.json").read_text())
    result = audit(held_out_rows(), {})
    assert (result.grader["matcher"], result.unscored) == ("learned", 0)
    assert {name: figure["value"] for name, figure in result.figures().items()} == pytest.approx(published, abs=0.02)


def test_no_test_pun_is_in_the_training_data():
    trained = read_ids(TRAINING / "explanations.jsonl") | read_ids(TRAINING / "probes.jsonl")
    puzzles = [
        *open_set("builtin", images=False).puzzles,
        *open_set(str(TRAINING / "puns.jsonl"), images=False).puzzles,
    ]
    answers = {answer_key(form) for puzzle in puzzles if puzzle.subject in trained for form in puzzle.accepted}
    rows = held_out_rows()
    assert sum(row.kind == "hop" for row in rows) >= 300 and sum(row.kind == "probe" for row in rows) >= 400
    assert len(answers) > 600 and answers.isdisjoint(answer_key(form) for row in rows for form in row.puzzle.accepted)


def read_ids(path):
    return {json.loads(line)["id"].partition(":")[0] for line in path.read_text(encoding="utf-8").splitlines()}


def test_made_up_reasons_fail_and_single_hops_agree(cases):
    figures = audit(read_labels([cases / "invented-reasons.jsonl", cases / "hop-pairs.jsonl"]), {}).figures()
    assert figures["invented_reasons_passed"]["count"] == 0
    assert figures["pair_agreement"]["value"] >= 0.9


def test_sentences_with_shuffled_words_earn_under_a_tenth_of_the_hops():
    chance, replies = random.Random(0), {}
    for puzzle in list({row.puzzle.id: row.puzzle for row in read_labels([HELD_OUT / "builtin.jsonl"])}.values())[:50]:
        shuffled = [" ".join(chance.sample(words := hop.reasoning.split(), len(words))) for hop in puzzle.hops]
        replies[puzzle.id] = "\n".join([*shuffled, f"Answer: {puzzle.answer}"])
    present = [hop["present"] for sample in explain(replies) for hop in sample.hops]
    assert len(present) > 150 and sum(present) / len(present) < 0.1


def test_each_verdict_cites_a_sentence_and_the_combining_hop_needs_a_derivation():
    [sound] = explain({OVERBOARD: SOUND})
    assert sound.outcome == "correct + correct"
    assert all(hop["evidence"] in SOUND for hop in sound.hops)
    assert (sound.hops[3]["evidence"], sound.scores["hop_order"]) == ("So the man is literally over the board.", 1)
    [parts] = explain({"m00005_p1": "There is a heart. There is a bird.\nAnswer: lovebirds"})
    assert (parts.hops[0]["verdict"], parts.hops[-1]["verdict"]) == ("present", "missing")


def test_a_reply_scores_the_same_alone_and_among_others(cases):
    rows = [json.loads(line) for line in (cases / "explanations.jsonl").read_text(encoding="utf-8").splitlines()]
    replies = {row["id"]: row["response"] for row in rows[::9]}
    together = {sample.id: sample for sample in explain(replies)}
    matcher._read.cache_clear()
    assert together == {key: explain({key: text})[0] for key, text in replies.items()}


def test_probes_read_together_get_the_verdicts_that_they_get_alone(cases, monkeypatch):
    rows = read_labels([cases / "probes.jsonl"])[::3]
    # With every label wrong, the disagreements list each reply that was called right.
    rows = [replace(row, labels=dict.fromkeys(row.labels, "wrong")) for row in rows]
    together = audit(rows, {}).disagreements
    monkeypatch.setattr(matcher, "_CLEAR_LEAD", float("inf"))
    assert 0 < len(together) < len(rows) and audit(rows, {}).disagreements == together


def test_a_reply_in_another_language_is_unscored():
    [sample] = explain({OVERBOARD: "La palabra MAN está encima de la palabra BOARD.\nAnswer: man overboard"})
    assert "not in English" in sample.unscored["hop_score"] and "hop_score" not in sample.scores
    assert sample.scores["accuracy"] == 1
    answered = probe("m00002:h3", "第一个词在第二个词的上面")
    assert "accuracy" in answered.unscored and "accuracy" not in answered.scores


@pytest.mark.parametrize(
    ("probe_id", "text", "right"),
    [
        ("m00003:h1", "A plump honeybee with striped body and two wings", 1),
        ("m00002:h3", "It sits higher up the page than BOARD does.", 1),
        ("m00002:h3", "At the bottom, with empty space on top", 0),
        ("m00001:h4", "To scramble eggs", 1),
        ("m00001:h4", "Scrambled eggs, the breakfast dish", 1),
        ("m00001:h4", "Either scrambled eggs or an omelette", 0),
        ("m00001:h4", "Beaten eggs", 0),
    ],
)
def test_a_probe_is_read_for_its_meaning(probe_id, text, right):
    assert probe(probe_id, text).scores["accuracy"] == right


def test_a_long_reply_keeps_the_sentences_that_bear_on_the_hops():
    padding = [f"Rebus number {number} was printed in a Sunday paper." for number in range(400)]
    [sample] = explain({OVERBOARD: " ".join([*padding[:200], "MAN is written over BOARD.", *padding[200:]])})
    assert (sample.hops[2]["verdict"], sample.hops[2]["evidence"]) == ("present", "MAN is written over BOARD.")
    assert explain({OVERBOARD: " ".join(padding)})[0].scores["hop_score"] == 0
    encoder, _ = matcher.load_base(matcher.base_files())
    assert encoder.encode(padding, [Claim("A rebus.", (), ())]).owners.count(0) <= MOST_TOKENS + 1


def test_without_its_base_model_the_rules_grade_under_another_signature(tmp_path, caplog):
    (tmp_path / "model.safetensors").write_bytes(b"cut off")
    matchers._warn_once.cache_clear()

    def signature(**settings):
        return make_plan("vpun_explain", Options(limit=1, metric_args=settings)).heading().signature

    with caplog.at_level(logging.WARNING):
        assert signature(hop_base_model=str(tmp_path)) == signature(hop_matcher="rules") != signature()
    assert "by rules" in caplog.text and "damaged" in caplog.text


def test_the_weights_are_small_and_in_the_signature(tmp_path):
    changed = Path(shutil.copy(matcher.WEIGHTS, tmp_path))
    changed.write_bytes(changed.read_bytes()[:-1] + b"\x01")
    assert matcher.LearnedMatcher({}, changed).identity != matcher.LearnedMatcher({}).identity
    assert matcher.WEIGHTS.stat().st_size < 50_000_000


def test_before_training_the_network_is_the_base_model():
    import torch
    from transformers import AutoModelForSequenceClassification

    encoder, network = matcher.load_base(matcher.base_files())
    sentences = [f"Line {number} has a bee in it." for number in range(20)]
    encoded = encoder.encode(sentences, [Claim("There is a bee.", (), ())])
    in_order = [token for _, token in sorted(zip(encoded.positions, encoded.tokens, strict=True))]
    base = AutoModelForSequenceClassification.from_pretrained(matcher.BASE_MODEL, revision=matcher.BASE_REVISION)
    assert len(in_order) > 140 and base.config.id2label[CLASSES.index("present")] == "entailment"
    with torch.no_grad():
        assert torch.allclose(network([encoded]).logits, base(torch.tensor([in_order])).logits, atol=1e-3)


def test_the_published_agreement_on_real_pictures_holds(shared_data):
    names = ("re_bus", "visualpun")
    rows = [row for name in names for row in read_labels([HELD_OUT / f"{name}.jsonl"], f"{name}:{shared_data}")]
    assert len(rows) >= 100
    assert audit(rows, {}).figures()["hop_agreement"]["value"] == pytest.approx(0.892, abs=0.02)
