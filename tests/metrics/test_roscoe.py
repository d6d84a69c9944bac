"""`roscoe_golden.json` holds the output of ROSCOE's reference implementation (ParlAI, MIT licence)."""

import json
import math
from pathlib import Path

import pytest

from punsuite.errors import InputError
from punsuite.metrics.pretrained import load
from punsuite.metrics.roscoe import DEFAULT_MODELS, SCORES, Chain, Roscoe
from punsuite.metrics.roscoe.models import perplexities, sentence_encoder
from tests.support.scoring import STEPS, tiny_bert

GOLDEN = json.loads(Path(__file__).with_name("roscoe_golden.json").read_text(encoding="utf-8"))["cases"]
CHAINS = [Chain(case["hypothesis"], case["context"], [case["reference"]]) for case in GOLDEN]
SUBSTITUTES = {
    "token": DEFAULT_MODELS["sentence"],
    "nli": "cross-encoder/nli-deberta-v3-xsmall",
    "perplexity": "openai-community/gpt2",
}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return tiny_bert(tmp_path_factory.mktemp("bert"), id2label={0: "unacceptable", 1: "acceptable"})


@pytest.mark.model
def test_matches_the_reference_implementation():
    found = Roscoe(["sentence", *SUBSTITUTES], SUBSTITUTES).score(CHAINS)
    for case, scores in zip(GOLDEN, found, strict=True):
        assert scores == pytest.approx({**case["scores"], **case["substitute_model_scores"]}, abs=1e-4), case["id"]
        # Perplexity scores are so small that the absolute tolerance would pass nearly anything.
        for name in ("perplexity_chain", "perplexity_step", "perplexity_step_max"):
            assert scores[name] == pytest.approx(case["substitute_model_scores"][name], rel=1e-3)
    assert set(SCORES) - set(found[0]) == {"grammar_step", "grammar_step_max"}


@pytest.mark.model
def test_text_beyond_the_window_is_scored_in_strides(monkeypatch):
    import torch

    language = load(SUBSTITUTES["perplexity"], "AutoModelForCausalLM", "roscoe_perplexity_model", None)
    monkeypatch.setattr(language.tokenizer, "model_max_length", 8)
    text = STEPS[1] + " " + STEPS[2]
    ids = [language.tokenizer.bos_token_id, *language.tokenizer(" " + text, verbose=False)["input_ids"]]
    losses = []
    for at in range(1, len(ids)):
        with torch.no_grad():
            logits = language.model(torch.tensor([ids[max(at // 4 * 4 - 4, 0) : at]])).logits
        losses.append(-float(logits[0, -1].log_softmax(-1)[ids[at]]))
    assert perplexities(language, [text])[text] == pytest.approx(
        (math.exp(sum(losses) / len(losses)), len(losses)), 1e-4
    )


def test_grammar_is_the_probability_of_the_acceptable_class(tiny):
    from transformers import pipeline

    rows = pipeline("text-classification", tiny, top_k=None)(list(STEPS))
    good = [entry["score"] for row in rows for entry in row if entry["label"] == "acceptable"]
    [found] = Roscoe(["grammar"], {"grammar": tiny}).score([Chain(STEPS)])
    assert found == pytest.approx({"grammar_step": sum(good) / 3, "grammar_step_max": min(good)}, abs=1e-5)
    [other] = Roscoe(["grammar"], {"grammar": tiny}, grammar_class=0).score([Chain(STEPS)])
    assert other["grammar_step"] == pytest.approx(1 - found["grammar_step"], abs=1e-5)


def test_an_unnamed_grammar_class_is_not_guessed(tmp_path):
    with pytest.raises(InputError, match="roscoe_grammar_class"):
        Roscoe(["grammar"], {"grammar": tiny_bert(tmp_path)}).score([Chain(STEPS)])


@pytest.fixture
def roscoe(tiny):
    sentence_encoder(tiny, None).remembered.clear()
    return Roscoe(["sentence", "token"], {"sentence": tiny, "token": tiny})


def test_scores_that_lack_their_input_are_absent(roscoe):
    chains = [Chain(STEPS, source, references) for source in ((), STEPS) for references in ((), [()], [STEPS])]
    found = roscoe.score([*chains, Chain((), STEPS, [STEPS]), Chain([" "], STEPS)])
    assert [set(scores) for scores in found] == [*(set(roscoe.supported(chain)) for chain in chains), set(), set()]
    assert set(found[0]) == {"repetition_step", "repetition_word"}
    assert len(found[5]) == 13


def test_a_chain_scores_the_same_alone_as_among_others(roscoe, tiny):
    chains = [*CHAINS, Chain(["", "lone \ud800 surrogate", "x" * 5000], [" "], [["long " * 900]])]
    for chain, together in zip(chains, roscoe.score(chains), strict=True):
        sentence_encoder(tiny, None).remembered.clear()
        assert roscoe.score([chain])[0] == pytest.approx(together, abs=1e-5)
        assert all(0 <= value <= 1 for value in together.values())


def test_each_score_is_the_best_over_the_references(roscoe):
    references = [STEPS[:1], ["Something else.", STEPS[1]]]
    first, second, both = roscoe.score(
        [Chain(STEPS, STEPS[:2], r) for r in (references[:1], references[1:], references)]
    )
    assert first != second
    assert both == pytest.approx({name: max(first[name], second[name]) for name in first})


def test_each_distinct_sentence_is_embedded_once(roscoe, tiny, monkeypatch):
    model, seen = sentence_encoder(tiny, None).model, []
    encode = model.encode
    monkeypatch.setattr(model, "encode", lambda texts, **options: seen.extend(texts) or encode(texts, **options))
    roscoe.score(CHAINS[:8])
    roscoe.score(CHAINS)
    assert len(seen) == len(set(seen)) > 30


def test_bad_input_is_refused(roscoe):
    with pytest.raises(InputError, match="choose from sentence, token"):
        Roscoe(["sentences"])
    for chain in (Chain("Some text."), Chain(STEPS, "A caption."), Chain(STEPS, (), STEPS)):
        with pytest.raises(InputError, match="lists of sentences"):
            roscoe.score([chain])


@pytest.fixture
def module(evaluate_module):
    return evaluate_module("vpun_roscoe")


def test_the_evaluate_module_gives_the_scorers_numbers_for_every_shape_of_input(module, tiny):
    steps, text = list(STEPS[:2]), " ".join(STEPS)
    [expected] = Roscoe(models={"sentence": tiny}).score_replies([Chain(steps, STEPS[:1], [STEPS])])
    shapes = [(" ".join(steps), text), (" ".join(steps), [text]), (steps, text), (steps, [*STEPS]), (steps, [[*STEPS]])]
    for ours, theirs in shapes:
        found = module.compute(predictions=[ours], references=[theirs], sources=[STEPS[0]], roscoe_sentence_model=tiny)
        assert found == {**expected, "per_item": [expected]}
    module.add(prediction="", reference=[text])
    found = module.compute(predictions=[text], references=[text], roscoe_sentence_model=tiny)
    assert (found["roscoe_missing_step"], found["roscoe_has_steps"]) == pytest.approx((0.5, 0.5))
    assert "roscoe_faithfulness" not in found
    with pytest.raises(InputError, match="unknown setting 'source'"):
        module.compute(predictions=[text], references=[text], source=[text])
