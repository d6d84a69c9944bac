import random

import pytest
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss

from punsuite.parsing import parse_reply
from punsuite.parsing.confidence import stated_confidence
from punsuite.reply import Reply
from punsuite.tasks.options import Options
from punsuite.tasks.plan import make_plan


@pytest.mark.parametrize(
    ("text", "confidence"),
    [
        ("Answer: top secret\nConfidence: 85%", 0.85),
        ("**Answer:** top secret\n\n**Confidence:** about 85 %", 0.85),
        ("Answer: top secret\n**Confidence**\n85%", 0.85),
        ("Answer: top secret, Confidence: 0.85", 0.85),
        ("top secret, confidence: 85", 0.85),
        ("top secret\nConfidence (0-100): 85", 0.85),
        ("top secret (85%)", 0.85),
        ("top secret\n85%", 0.85),
        ("Answer: top secret\nConfidence: High (8/10)", 0.8),
        ("Answer: top secret\nConfidence: 80-90%", 0.85),
        ("Answer: top secret\nConfidence: 95% - the 2 words are clear", 0.95),
        ('{"answer": "top secret", "confidence": 0.85}', 0.85),
        ("<answer>top secret</answer><confidence>85</confidence>", 0.85),
        ('The answer is "top secret". I am 85% sure.', 0.85),
        ("Answer: top secret\nConfidence: 1%", 0.01),
        ("Respuesta: top secret\nConfianza: 0,85", 0.85),
        ("答案：top secret，置信度：85％", 0.85),
        ("پاسخ: top secret\nاطمینان: ۸۵٪", 0.85),
        ("Answer: top secret\nConfidence: high", None),
        ("Answer: top secret\nConfidence: 150%", None),
        ("Answer: top secret\nConfidence: 0% to 100%", None),
        ("Answer: top secret\nIt has 2 words.", None),
    ],
)
def test_the_answer_and_its_confidence_are_read_apart(text, confidence):
    assert (parse_reply(text).answer, stated_confidence(text)) == ("top secret", confidence)


def test_a_number_that_may_be_cut_is_not_read():
    assert [stated_confidence(text, cut=True) for text in ("Confidence: 9", "Confidence: 9% as")] == [None, 0.09]


def run(replies):
    plan = make_plan("vpun_confidence", Options(limit=len(replies), prompts=("p1",)))
    texts = [text.replace("GOLD", item.accepted[0]) for item, text in zip(plan.items, replies, strict=True)]
    samples = plan.score({item.id: Reply(text) for item, text in zip(plan.items, texts, strict=True)})
    return plan.summarise(samples, "model")


def test_figures_equal_scikit_learns():
    chance = random.Random(0)
    percents = [chance.choice([0, 5, 10, 30, 35, 50, 70, 72, 80, 90, 95, 100]) for _ in range(200)]
    right = [chance.random() < percent / 130 for percent in percents]
    pairs = zip(right, percents, strict=True)
    summary = run([f"Answer: {'GOLD' if hit else 'xyz'}\nConfidence: {percent}%" for hit, percent in pairs])
    stated = [percent / 100 for percent in percents]
    accuracy, confidence = calibration_curve(right, stated, n_bins=10)
    sizes = [n for top in range(10, 101, 10) if (n := sum(top - 10 < max(p, 1) <= top for p in percents))]
    bins = [[each[key] for each in summary.reliability] for key in ("accuracy", "confidence", "n")]
    assert bins == [pytest.approx(accuracy), pytest.approx(confidence), sizes]
    error = summary.metrics["calibration_error"]
    assert error["low"] < error["value"] == pytest.approx(abs(accuracy - confidence) @ sizes / 200)
    assert error["value"] < error["high"]
    assert summary.metrics["brier"]["value"] == pytest.approx(brier_score_loss(right, stated))
    assert {"brier", "calibration_error"} <= set(summary.lower_is_better)


def test_not_knowing_is_counted_apart_from_being_wrong():
    unsure = ["Answer: I don't know\nConfidence: 0%", "I don't know.\nConfidence: 100%", "Answer: Unknown", "No lo sé."]
    thought = "<think>Confidence: 10%</think>Answer: GOLD"
    summary = run([*unsure, "Answer: xyz\nConfidence: 50%", "Answer: GOLD\nConfidence: 100%", thought, ""])
    figures = {name: figure["value"] for name, figure in summary.metrics.items()}
    assert (figures["accuracy"], figures["abstention_rate"], figures["wrong_rate"]) == (2 / 8, 4 / 8, 1 / 8)
    assert (figures["answered_accuracy"], figures["confidence_rate"], figures["brier"]) == (2 / 3, 2 / 3, 0.125)


def test_without_a_confidence_calibration_is_absent_with_the_reason():
    summary = run(["Answer: GOLD"])
    assert {"brier", "calibration_error"} <= summary.absent.keys() and not summary.reliability


def test_stock_lmms_eval_reports_the_same_calibration():
    from tests.support.scripted import Scripted, evaluate

    def reply(doc, text, images):
        return f"Answer: {doc['target']}\nConfidence: 70%" if doc["id"] == "m00001_p1" else "xyz\nConfidence: 90%"

    figures = evaluate(Scripted(reply), "vpun_confidence", limit=2)["results"]["vpun_confidence"]
    assert (figures["calibration_error,none"], figures["brier,none"]) == pytest.approx((0.6, 0.45))
