"""Room to think and generation settings in `vpun_hf`, on a tiny model that is made to say a set text."""

import shutil

import pytest
import torch
from transformers import AutoTokenizer

from punsuite.chat import Generation, Request
from punsuite.errors import InputError
from punsuite.harness.backends.hf import HfModel
from punsuite.parsing import parse_reply

THOUGHT = 'The answer is "top secret".\n\nOr not'
SWITCHED = "assistant\n{% if enable_thinking is not false %}<think>\n{% endif %}"


@pytest.fixture
def checkpoint(tiny, tmp_path):
    def make(opening="assistant\n"):
        folder = shutil.copytree(tiny("llava"), tmp_path / "model")
        template = folder / "chat_template.jinja"
        template.write_text(template.read_text().replace("<|turn|>assistant\n", f"<|turn|>{opening}"))
        return folder

    return make


def saying(text, folder, generation=Generation(16), **arguments):  # noqa: B008
    model = HfModel(folder, **arguments)
    tokens, said = AutoTokenizer.from_pretrained(folder).encode(f"{text}<|end|>"), []

    def speak(_, inputs, logits):
        return (
            torch.nn.functional.one_hot(torch.tensor(tokens[len(said) - 1]), logits.shape[-1]).expand_as(logits) * 1.0
        )

    def count(_, args, inputs):
        said[:] = [0] if inputs["input_ids"].shape[1] > 1 else [*said, 0]

    model._load().model.register_forward_pre_hook(count, with_kwargs=True)
    model._load().model.lm_head.register_forward_hook(speak)
    (reply,) = model.answer([Request([{"role": "user", "content": "What? Use <think>"}], generation)], None)
    return reply


@pytest.mark.parametrize("share_prefix", [True, False])
@pytest.mark.parametrize(("opening", "own_mark"), [("assistant\n", "<think>"), (SWITCHED, "")])
def test_thinking_does_not_count_against_the_answer(checkpoint, opening, own_mark, share_prefix):
    folder, text = checkpoint(opening), f"{own_mark}{THOUGHT}</think>man overboard"
    reply = saying(text, folder, Generation(16, stop=("\n\n",)), share_prefix=share_prefix)
    assert (parse_reply(reply).answer, reply.finish_reason) == ("man overboard", "stop")
    assert reply.token_limit == 8192 - reply.usage["input_tokens"]
    long = saying(f"{text} and so on", folder, share_prefix=share_prefix)
    assert (long.text.partition("</think>")[2], long.finish_reason) == ("man overboard an", "length")


def test_a_block_that_the_template_opened_and_the_limit_cut_is_not_graded(checkpoint):
    reply = saying(THOUGHT, checkpoint(SWITCHED), thinking_tokens=12)
    assert (reply.text, reply.token_limit) == ('<think>\nThe answer is "top secret".', 28)
    assert parse_reply(reply).status == "truncated"


def test_marks_that_are_special_tokens_are_kept(checkpoint):
    folder = checkpoint()
    for name in ("tokenizer.json", "tokenizer_config.json"):
        text = (folder / name).read_text()
        (folder / name).write_text(text.replace("<s>", "[THINK]").replace("<unk>", "[/THINK]"))
    assert parse_reply(saying(f"[THINK]{THOUGHT}[/THINK]man overboard", folder)).answer == "man overboard"


def test_the_templates_switch(checkpoint, tiny):
    reply = saying("man overboard and so on", folder := checkpoint(SWITCHED), enable_thinking="false")
    assert (reply.text, reply.token_limit) == ("man overboard an", 16)
    assert HfModel(folder, enable_thinking=True).settings["enable_thinking"] is True
    with pytest.raises(InputError, match="no thinking switch"):
        HfModel(tiny("llava"), enable_thinking=False)


@pytest.mark.parametrize(
    ("generation", "message"),
    [
        (Generation(options={"reasoning_effort": "high"}), "no generation setting 'reasoning_effort'"),
        (Generation(options={"enable_thinking": False}), "--model_args"),
        (Generation(options={"top_k": "many"}), "top_k must be a number"),
        (Generation(options={"length_penalty": 2}), "num_beams"),
        (Generation(temperature=1, options={"num_beams": 2}), "beam search"),
    ],
)
def test_a_setting_that_would_have_no_effect_is_refused(generation, message, tiny):
    with pytest.raises(InputError, match=message):
        HfModel(tiny("llava")).answer([Request([{"role": "user", "content": "Hello"}], generation)], None)
