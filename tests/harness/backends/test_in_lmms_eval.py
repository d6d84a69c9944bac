"""Our back ends under the real evaluator, on a benchmark that is not ours."""

import subprocess
import sys

import pytest
from lmms_eval.api.instance import Instance
from lmms_eval.caching.response_cache import ResponseCache
from lmms_eval.evaluator import simple_evaluate
from lmms_eval.tasks import TaskManager

from punsuite.chat import Generation
from punsuite.errors import InputError
from punsuite.harness.backends.api import ApiModel
from punsuite.harness.backends.base import generation_from
from punsuite.harness.backends.hf import HfModel
from punsuite.harness.backends.llava import LlavaModel, converted_name
from punsuite.reply import Reply, ReplyText
from tests.support.mock_server import MockServer, completion, error


@pytest.fixture
def evaluate(other_benchmark):
    def run(model, model_args="", **options):
        manager = TaskManager(include_path=str(other_benchmark), include_defaults=False)
        return simple_evaluate(model, model_args, tasks=["other"], task_manager=manager, bootstrap_iters=0, **options)

    return run


def replies(results):
    return [sample["filtered_resps"][0] for sample in results["samples"]["other"]]


def test_vpun_api_serves_another_benchmark(evaluate):
    with MockServer(lambda call: f"{call.text}\n\nand more" if len(call.images) == 1 else "no image") as server:
        results = evaluate("vpun_api", f"model=mock,base_url={server.url}", batch_size="1", gen_kwargs="until=and")
    assert [reply.strip() for reply in replies(results)] == [f"q{n}" for n in range(5)]
    assert {call.body["max_tokens"] for call in server.calls} == {8}


def test_a_reply_is_not_cut_at_the_blank_line_that_lmms_eval_adds_as_a_stop(evaluate):
    with MockServer(lambda call: "Let me look.\n\nAnswer: B") as server:
        results = evaluate("vpun_api", f"model=mock,base_url={server.url}", gen_kwargs="image_aspect_ratio=original")
    assert results["configs"]["other"]["generation_kwargs"]["until"] == ["\n\n"]
    assert replies(results) == ["Let me look.\n\nAnswer: B"] * 5
    assert set(server.calls[0].body) == {"model", "messages", "max_tokens", "temperature"}


def test_another_benchmarks_repeats_each_get_a_seed(evaluate):
    with MockServer() as server:
        evaluate("vpun_api", f"model=mock,base_url={server.url}", gen_kwargs="temperature=1", repeats=3, limit=1)
    assert len({call.body["seed"] for call in server.calls}) == 3


def test_vpun_hf_serves_another_benchmark_again_and_again(evaluate, tiny):
    model = HfModel(tiny("llava"))
    first = replies(evaluate(model))
    assert len(set(first)) > 1
    assert replies(evaluate(model)) == first
    model.close()
    assert replies(evaluate(model)) == first


def test_another_seed_gives_other_samples_despite_the_journal(evaluate, tiny, tmp_path):
    model = HfModel(tiny("llava"), journal=tmp_path / "journal.jsonl")
    a, b, a_again = (replies(evaluate(model, gen_kwargs="temperature=1", torch_random_seed=n)) for n in (1, 2, 1))
    assert a == a_again != b


def test_use_cache_keeps_a_journal_and_so_freezes_no_failure(evaluate, tmp_path):
    with MockServer(lambda call: error(400) if call.text == "q2" else "first") as server:
        arguments = f"model=mock,base_url={server.url}"
        evaluate("vpun_api", arguments, use_cache=str(tmp_path))
        server.script = lambda call: "second"
        results = evaluate("vpun_api", f"{arguments},num_concurrent=2", use_cache=str(tmp_path))
    assert replies(results) == ["first", "first", "second", "first", "first"]
    assert (tmp_path / "punsuite-journal.jsonl").is_file()


def test_the_stock_cache_would_still_store_a_failure():
    """When this fails, see whether use_cache.py is still needed."""
    assert ResponseCache._is_valid_response(ReplyText.of(Reply(None, error="HTTP 500")), "generate_until")


def test_the_token_budget_stops_further_requests(evaluate):
    with MockServer() as server:
        evaluate("vpun_api", f"model=mock,base_url={server.url},num_concurrent=1", max_tokens=20)
        assert server.count == 2
        evaluate("vpun_api", f"model=mock,base_url={server.url}")
        assert server.count == 7


def instance(content, **metadata):
    arguments = ("", lambda doc: [{"role": "user", "content": content}], {}, 0, "task", "test")
    return Instance("generate_until", arguments, 0, {"task": "task", "doc_id": 0, "repeats": 1, **metadata})


def test_the_whole_reply_comes_back_and_padding_costs_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("PUNSUITE_JOURNAL", str(tmp_path / "journal.jsonl"))
    with MockServer(lambda call: completion("cut", "length", reasoning="hm")) as server:
        model = ApiModel("mock", base_url=server.url, thinking_tokens=0)
        model.task_dict = {"task": {"test": [{}]}}
        real, _ = model.generate_until([instance("a"), instance("a", __padding_only__=True)])
        with pytest.raises(InputError, match="video"):
            model.generate_until([instance([{"type": "video", "url": "a.mp4"}])])
    assert (real.text, real.text.reply.finish_reason, real.text.reply.reasoning) == ("cut", "length", "hm")
    assert (real.token_counts.output_tokens, server.count) == (3, 1)
    assert (tmp_path / "journal.jsonl").read_text().count("\n") == 1


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, Generation(1024)),
        ({"max_gen_toks": "7", "until": "x", "top_p": 0.1, "num_beams": 1}, Generation(7, stop=("x",))),
        ({"do_sample": True}, Generation(temperature=1)),
        ({"do_sample": False, "temperature": 0.7, "top_p": 0.9}, Generation(temperature=0.7, options={"top_p": 0.9})),
    ],
)
def test_generation_kwargs(settings, expected):
    assert generation_from(settings) == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "model=NAME"),
        ("model=m,concurrent=2", "Did you mean num_concurrent"),
        ("model", "name=value"),
        ("model=m,api_key=sk-0123456789", "OPENAI_API_KEY"),
    ],
)
def test_bad_model_args(arguments, message):
    with pytest.raises(InputError, match=message) as raised:
        ApiModel.create_from_arg_string(arguments)
    assert "sk-" not in str(raised.value)


@pytest.mark.parametrize(("arguments", "flag", "size"), [("", "1", 16), ("", "4", 4), (",batch_size=1", "4", 1)])
def test_lmms_evals_default_batch_size_counts_as_none_given(arguments, flag, size, tiny):
    model = HfModel.create_from_arg_string(
        f"pretrained={tiny('llava')}{arguments}", {"batch_size": flag, "device": "cpu"}
    )
    assert model.settings["batch_size"] == size


def test_llava_takes_the_old_names_and_arguments(tiny, caplog):
    assert converted_name("liuhaotian/llava-v1.5-7b") == LlavaModel.default_name
    assert converted_name("llava-hf/bakLlava-v1-hf") == "llava-hf/bakLlava-v1-hf"
    with pytest.raises(InputError, match="liuhaotian/llava-v1.5-7b-lora"):
        LlavaModel("liuhaotian/llava-v1.5-7b-lora")
    model = LlavaModel(tiny("llava"), conv_template="vicuna_v1", device_map="cpu")
    assert model.settings["device"] == "cpu"
    assert "with transformers" in caplog.text and "conv_template" in caplog.text


def test_the_chat_client_imports_nothing_heavy():
    heavy = {"torch", "lmms_eval", "transformers", "openai", "aiohttp"}
    code = f"import sys, punsuite.chat; print(*{heavy} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"
