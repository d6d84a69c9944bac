import shutil
import sys

import pytest
import torch
from PIL import Image
from safetensors.torch import load_file, save_file
from transformers import AutoConfig, AutoModelForImageTextToText, AutoProcessor, GenerationConfig

from punsuite.chat import Generation, Request
from punsuite.errors import InputError, PunsuiteError
from punsuite.harness.backends.hf import HfModel
from punsuite.harness.backends.llava import LlavaModel
from punsuite.harness.backends.local import batch, shared, versions
from punsuite.metrics import onednn
from tests.support.tiny_models import FAMILIES, save_tiny

QUESTIONS = ("What?", "What is this thing?", "Why")


def turn(*parts, role="user"):
    content = [{"type": "text", "text": p} if isinstance(p, str) else {"type": "image", "url": p} for p in parts]
    return {"role": role, "content": content}


def questions(photos, generation=None):
    """Those about one image are far apart."""
    return [Request([turn(photo, text)], generation or Generation(8)) for text in QUESTIONS for photo in photos]


def texts(model, requests):
    replies = model.answer(requests, None)
    assert [reply.error for reply in replies] == [None] * len(requests)
    return [reply.text for reply in replies]


def reference(folder, requests, **options):
    """What transformers itself replies, one request at a time."""
    processor, model = AutoProcessor.from_pretrained(folder), AutoModelForImageTextToText.from_pretrained(folder)
    replies = []
    for request in requests:
        inputs = processor.apply_chat_template(
            request.messages, add_generation_prompt=True, tokenize=True, return_dict=True, return_tensors="pt"
        )
        output = model.generate(**inputs, max_new_tokens=request.generation.max_tokens, do_sample=False, **options)
        replies.append(processor.decode(output[0, inputs.input_ids.shape[1] :], skip_special_tokens=True).strip())
    return replies


def watch(module, call):
    module.register_forward_pre_hook(lambda _, args, kwargs: call(kwargs) and None, with_kwargs=True)


def test_every_family_that_shares_a_prefix_is_tested():
    assert set(shared.FAMILIES) < set(FAMILIES)


@pytest.mark.parametrize("family", FAMILIES)
def test_replies_equal_those_of_transformers(family, tiny, photos):
    a, b, c = photos
    conversations = [
        [turn(a, "What?")],
        [turn(a, "What? And more")],
        [turn("The text comes first.", a)],
        [turn(a, b, "Compare")],
        [turn(a, b, "Which is larger?")],
        [turn("Be brief.", role="system"), turn(b, "This?"), turn("A cat", role="assistant"), turn(c, "And this?")],
        [turn("No image")],
        [turn("Nor here, at greater length")],
    ]
    requests = questions(photos) + [Request(m, Generation(3 + 2 * n)) for n, m in enumerate(conversations)]
    expected = reference(tiny(family), requests)
    assert len(set(expected[:3])) > 1 and len(set(expected[:9:3])) > 1, "image and question must both matter"
    options = {"image_splitting": True} if family in ("idefics3", "smolvlm") else {}
    model = HfModel(tiny(family), batch_size=6, **options)
    assert texts(model, requests) == expected
    assert (model.settings["share_prefix"], model.settings["batch_size"]) == (family in shared.FAMILIES, 6)
    distinct = [Request([turn(photo, text)], Generation(8)) for photo, text in zip(photos, QUESTIONS, strict=True)]
    batched = HfModel(tiny(family), share_prefix=False, **options)
    assert texts(batched, distinct) == expected[:9:4]
    assert batched.settings["batch_size"] > 1


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="this torch has no oneDNN")
@pytest.mark.parametrize("faster", [True, False])
def test_either_kind_of_linear_layer_gives_the_same_replies(faster, tiny, photos, monkeypatch):
    assert onednn.is_usable()
    monkeypatch.setattr(onednn, "is_faster_here", lambda: faster)
    model = HfModel(tiny("llava"), device="cpu")
    assert texts(model, questions(photos[:1])) == reference(tiny("llava"), questions(photos[:1]))
    assert model._load().model.lm_head.weight.is_mkldnn == faster


@pytest.mark.parametrize("family", ["idefics3", "smolvlm", "llava_onevision"])
def test_a_cpu_encoder_gets_its_patches_in_the_order_that_it_reads(family, tiny, photos):
    model, in_order = HfModel(tiny(family), device="cpu"), []
    encoder = model._load().model.get_encoder(modality="image")
    for layer in encoder.modules():
        if isinstance(layer, torch.nn.LayerNorm):
            layer.register_forward_pre_hook(lambda _, args: in_order.append(args[0].is_contiguous()))
    texts(model, questions(photos[:1]))
    assert set(in_order) == {True}


def test_a_long_reply_outgrows_its_cache_unharmed(tiny, photos, monkeypatch):
    monkeypatch.setattr(batch, "_SPARE_TOKENS", 2)
    requests = questions(photos[:1], Generation(20))
    replies = HfModel(tiny("internvl")).answer(requests, None)
    assert min(reply.usage["output_tokens"] for reply in replies) > 6
    assert [reply.text for reply in replies] == reference(tiny("internvl"), requests)


@pytest.mark.parametrize(("family", "batch_size"), [("llava", 8), ("llava", 2), ("qwen2_5_vl", 1), ("gemma3", 8)])
def test_each_image_is_encoded_once(family, batch_size, tiny, photos):
    model, encoded = HfModel(tiny(family), batch_size=batch_size), []
    watch(model._load().model.get_encoder(modality="image"), encoded.append)
    texts(model, questions(photos))
    assert len(encoded) == len(photos)


@pytest.mark.parametrize(("budget", "encodings"), [(10**6, 3), (1, 6)])
def test_the_next_task_finds_the_encodings_that_fit(budget, encodings, tiny, photos, monkeypatch):
    monkeypatch.setattr("punsuite.harness.backends.local.engine._FEATURE_BYTES", budget)
    model, encoded = HfModel(tiny("llava"), device="cpu"), []
    watch(model._load().model.get_encoder(modality="image"), encoded.append)
    assert texts(model, questions(photos)[:3]) == texts(model, questions(photos)[:3])
    assert len(encoded) == encodings


def test_a_lossy_template_and_a_full_context_are_reported(tiny, tmp_path, caplog):
    folder = shutil.copytree(tiny("llava"), tmp_path / "model")
    for name, old, new in [("chat_template.jinja", "in messages", "in messages[1:]"), ("config.json", "8192", "20")]:
        (folder / name).write_text((folder / name).read_text().replace(old, new))
    texts(HfModel(folder), [Request([turn("Be brief.", role="system"), turn("Hello")], Generation(2))] * 2)
    assert (caplog.text.count("system messages"), caplog.text.count("context of 20")) == (1, 1)


def test_a_shared_prefix_is_read_once(tiny, photos):
    model, read = HfModel(tiny("llava")), []
    watch(model._load().model, lambda inputs: read.append("pixel_values" in inputs))
    texts(model, questions(photos))
    assert sum(read) == len(photos)


@pytest.mark.parametrize(
    ("family", "less"),
    [("internvl", {"image_splitting": False}), ("qwen2_5_vl", {"max_pixels": 784}), ("idefics3", {})],
)
def test_fewer_tiles_or_pixels_make_a_shorter_prompt(family, less, tiny, photos):
    more = {"image_splitting": True} if family == "idefics3" else {}
    short, long = (HfModel(tiny(family), **o).answer(questions(photos)[1:2], None)[0] for o in (less, more))
    assert short.usage["input_tokens"] < long.usage["input_tokens"]


@pytest.mark.parametrize("share_prefix", [True, False])
def test_finish_reasons_and_stop_strings(share_prefix, tiny, photos):
    model, messages = HfModel(tiny("llava_next"), share_prefix=share_prefix), [turn(photos[0], "What?")]
    (whole,) = model.answer([Request(messages, Generation(8))], None)
    assert (whole.finish_reason, whole.usage["output_tokens"]) == ("length", 8)
    stop = whole.text[3:5]
    (cut,) = model.answer([Request(messages, Generation(8, stop=(stop,)))], None)
    assert (cut.text, cut.finish_reason) == (whole.text.partition(stop)[0].strip(), "stop")
    assert cut.usage["output_tokens"] < 8
    engine = model._load()
    engine.model.generation_config.eos_token_id = [engine._prompter.tokenizer.convert_tokens_to_ids(whole.text[0])]
    (ended,) = model.answer([Request(messages, Generation(1))], None)
    assert (ended.text, ended.finish_reason) == ("", "stop")


@pytest.mark.parametrize(
    ("setting", "shares"), [({"repetition_penalty": 1.5}, True), ({"no_repeat_ngram_size": 1}, False)]
)
def test_the_checkpoints_own_generation_settings_apply(setting, shares, tiny, photos, tmp_path):
    folder = shutil.copytree(tiny("llava"), tmp_path / "model")
    GenerationConfig.from_pretrained(folder, **setting).save_pretrained(folder)
    requests, model = questions(photos[:2]), HfModel(folder)
    assert texts(model, requests) == reference(folder, requests) != reference(tiny("llava"), requests)
    assert model.settings["share_prefix"] == shares


def test_beam_search(tiny, photos):
    requests = questions(photos, Generation(6, options={"num_beams": 3}))[::4]
    assert texts(HfModel(tiny("llava")), requests) == reference(tiny("llava"), requests, num_beams=3)


@pytest.mark.parametrize("setting", [{"no_repeat_ngram_size": 1}, {"repetition_penalty": 1.5}])
def test_a_tasks_generation_settings_apply(setting, tiny, photos):
    requests = questions(photos[:2], Generation(8, options=setting))
    expected = reference(tiny("llava"), requests, **setting)
    assert texts(HfModel(tiny("llava")), requests) == expected != reference(tiny("llava"), requests)


def test_draws_share_the_picture_and_the_prompt_but_not_their_luck(tiny, photos):
    draws = [Request([turn(photos[0], "What?")], Generation(8, temperature=1.5), draw=n) for n in range(1, 6)]
    model, widths = HfModel(tiny("llava")), []
    watch(model._load().model, lambda inputs: widths.append(inputs["input_ids"].shape[1]))
    samples = texts(model, draws)
    assert (len(set(samples)), sum(width > 1 for width in widths)) == (5, 1)
    assert texts(model, draws[3:]) == samples[3:]


def test_llava_1_5_sees_a_picture_padded_as_the_original_does(tiny, photos):
    wide, square = photos[1], Image.new("RGB", (120, 120), (122, 116, 104))
    square.paste(wide, (0, 32))
    cropped, padded = (reference(tiny("llava"), questions([photo])) for photo in (wide, square))
    assert texts(LlavaModel(tiny("llava")), questions([wide])) == padded != cropped
    assert texts(LlavaModel(tiny("llava"), pad_to_square=False), questions([wide])) == cropped
    assert not LlavaModel(tiny("llava_next")).settings["pad_to_square"]


@pytest.mark.parametrize(
    "change",
    [
        lambda patch: patch.setattr(versions, "installed", lambda: (6, 0)),
        lambda patch: patch.setitem(sys.modules, shared.__name__, None),
        lambda patch: patch.setattr(shared, "DynamicCache", lambda: None),
    ],
)
def test_our_decoder_steps_aside_for_a_transformers_that_it_does_not_fit(change, tiny, photos, monkeypatch):
    change(monkeypatch)
    model = HfModel(tiny("llava"))
    assert texts(model, questions(photos[:1])) == reference(tiny("llava"), questions(photos[:1]))
    assert not model.settings["share_prefix"]


def test_a_model_that_is_newer_than_transformers_names_its_release(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "future_vl", "transformers_version": "9.1.0.dev0"}')
    with pytest.raises(InputError, match="saved with transformers 9.1"):
        HfModel(tmp_path)


def test_samples_do_not_depend_on_the_batch(tiny, photos):
    requests = questions(photos, Generation(8, temperature=1.5, options={"top_p": 0.95}))[:1] * 4
    samples = texts(HfModel(tiny("llava")), requests)
    assert len(set(samples)) == 4
    assert texts(HfModel(tiny("llava"), batch_size=1, share_prefix=False), requests) == samples


def failing(model, error, when):
    def check(inputs):
        if when(inputs):
            raise error

    watch(model._load().model, check)
    return model


@pytest.mark.parametrize("error", [torch.OutOfMemoryError("CUDA"), RuntimeError("MPS backend out of memory")])
def test_the_batch_is_halved_until_it_fits(error, tiny, photos):
    model = failing(HfModel(tiny("llava"), batch_size=8), error, lambda inputs: len(inputs["input_ids"]) > 2)
    assert texts(model, questions(photos)) == reference(tiny("llava"), questions(photos))
    assert (model.settings["batch_size"], model.settings["share_prefix"]) == (2, True)


@pytest.mark.parametrize("error", [torch.OutOfMemoryError("CUDA"), ValueError("too long")])
def test_a_request_that_cannot_run_fails_alone(error, tiny, photos):
    model = failing(HfModel(tiny("llava")), error, lambda inputs: inputs["input_ids"].shape[1] > 200)
    first, *others = model.answer([Request([turn(photos[0], "long " * 50)]), *questions(photos)], None)
    assert first.text is None and first.error in ("out of memory", "ValueError: too long")
    assert [reply.text for reply in others] == reference(tiny("llava"), questions(photos))
    assert (model.settings["batch_size"], model.settings["share_prefix"]) == (16, True)


def test_overflowed_numbers_are_a_failure_and_not_a_reply(tiny, photos):
    model = HfModel(tiny("llava"))
    model._load().model.lm_head.register_forward_hook(lambda _, inputs, logits: logits * torch.nan)
    assert all("dtype" in reply.error for reply in model.answer(questions(photos)[:2], None))


def test_a_model_that_rejects_the_fast_way_is_run_plainly(tiny, photos, monkeypatch, caplog):
    monkeypatch.setattr(shared, "Batch", None)
    model = HfModel(tiny("llava"), batch_size=2)
    assert texts(model, questions(photos)) == reference(tiny("llava"), questions(photos))
    assert not model.settings["share_prefix"] and "without it" in caplog.text


def test_a_model_that_answers_nothing_stops_the_run(tiny, photos):
    with pytest.raises(PunsuiteError, match="all failed.*broken"):
        failing(HfModel(tiny("llava")), TypeError("broken"), bool).answer(questions(photos) * 3, None)


def test_a_placeholder_in_the_question_is_no_second_image(tiny, photos):
    one, other = texts(
        HfModel(tiny("llava")), [Request([turn(photos[0], t)], Generation(6)) for t in ("<image>a", "a")]
    )
    assert one == other


def test_the_journal_spares_the_weights_until_something_changes(tiny, photos, tmp_path):
    folder, requests = shutil.copytree(tiny("llava"), tmp_path / "model"), questions(photos)

    def run(**arguments):
        model = HfModel(folder, journal=tmp_path / "journal.jsonl", **arguments)
        return texts(model, requests), model._engine is not None

    first, _ = run()
    assert run(batch_size=1, share_prefix=False) == (first, False)
    assert run(dtype="bfloat16")[1]
    save_tiny("llava", folder, seed=1)
    assert run()[0] != first


def test_an_interrupted_run_keeps_its_finished_replies(tiny, photos, tmp_path):
    journal, images = tmp_path / "journal.jsonl", []
    model = HfModel(tiny("llava"), batch_size=3, journal=journal)
    failing(model, KeyboardInterrupt(), lambda inputs: "pixel_values" in inputs and (images.append(1) or images[2:]))
    with pytest.raises(KeyboardInterrupt):
        model.answer(questions(photos), None)
    assert len(journal.read_text().splitlines()) == 6
    assert texts(HfModel(tiny("llava"), journal=journal), questions(photos)) == reference(
        tiny("llava"), questions(photos)
    )
    assert len(journal.read_text().splitlines()) == 9


def test_a_wrong_model_is_named_before_anything_loads(tmp_path):
    AutoConfig.for_model("gpt2").save_pretrained(tmp_path / "text-only")
    for wrong in (tmp_path / "absent", tmp_path, tmp_path / "text-only", "not a name"):
        with pytest.raises(InputError, match=str(wrong)):
            HfModel(wrong)


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"batchsize": 2}, "Did you mean batch_size.*pretrained"),
        ({"batch_size": 0}, "batch_size"),
        ({"dtype": "int4"}, "int4"),
        ({"image_splitting": True}, "image_splitting"),
        ({"max_pixels": 9}, "Qwen"),
        ({"share_prefix": "maybe"}, "true or false"),
    ],
)
def test_a_bad_argument_is_named(bad, message, tiny):
    with pytest.raises(InputError, match=message):
        HfModel(tiny("llava"), **bad)


def test_missing_weights_are_not_made_up(tiny, photos, tmp_path):
    weights = shutil.copytree(tiny("llava"), tmp_path / "model") / "model.safetensors"
    save_file({k: v for k, v in load_file(weights).items() if "projector" not in k}, weights, {"format": "pt"})
    with pytest.raises(InputError, match="lacks 4 of its model's weights"):
        HfModel(weights.parent).answer(questions(photos), None)
