"""What a run records is what it sent, it pays for nothing twice, and it saves no secret."""

import json
import subprocess
import sys
import threading

import pytest

from punsuite.errors import InputError
from punsuite.harness.backends.api import ApiModel
from punsuite.run_folder import read_samples, read_summary
from tests.support.mock_server import MockServer, completion, error
from tests.support.scripted import Scripted, evaluate

SECRET = "sk-9fQ2x7Lm41Zp0RtY8cVb"


@pytest.fixture
def command(own_set, tmp_path):
    def make(server, *flags, args="", backend="vpun_api"):
        model = ("--model", backend, "--model_args", f"model=mock,base_url={server.url}{args}")
        return ["run", *model, "--tasks", "vpun_answer", "--data", str(own_set), "--output_path", str(tmp_path), *flags]

    return make


def sent(call):
    return {name: value for name, value in call.body.items() if name not in ("model", "messages")}


def saved_text(folder):
    return "".join(path.read_text() for path in folder.rglob("*.json*"))


def at_once(*commands):
    processes = [
        subprocess.Popen([sys.executable, "-m", "punsuite", *each], stdout=subprocess.DEVNULL) for each in commands
    ]
    return [process.wait(120) for process in processes]


def test_two_equal_runs_at_once_pay_once(command):
    with MockServer(latency=0.6) as server:
        assert at_once(*[command(server, args=",num_concurrent=1")] * 2) == [0, 0]
    assert server.count == 4


def test_two_runs_with_other_prompts_that_end_together_are_both_kept(command, tmp_path):
    together = threading.Barrier(8)
    with MockServer(lambda call: (together.wait(60), call.body["messages"][0]["content"])[1]) as server:
        assert at_once(*[command(server, "--system_instruction", word) for word in ("apple", "pear")]) == [0, 0]
    folders = [path.parent for path in tmp_path.rglob("summary.json")]
    found = {
        read_summary(each).data["system_instruction"]: {s.response for s in read_samples(each)} for each in folders
    }
    assert found == {"apple": {"apple"}, "pear": {"pear"}}


@pytest.mark.parametrize(
    ("gen_kwargs", "body"),
    [
        ("reasoning_effort=high,max_tokens=4000", {"max_tokens": 4000, "temperature": 0, "reasoning_effort": "high"}),
        ("max_completion_tokens=9,top_p=0.5", {"max_tokens": 9, "temperature": 0}),
        ("do_sample=true,top_p=0.5", {"max_tokens": 64, "temperature": 1, "top_p": 0.5, "seed": 7}),
        ('logit_bias={"5": -1, "6": 2}', {"max_tokens": 64, "temperature": 0, "logit_bias": {"5": -1, "6": 2}}),
    ],
)
def test_the_summary_records_what_the_server_got(cli, command, tmp_path, gen_kwargs, body):
    with MockServer() as server:
        assert cli(*command(server, "--gen_kwargs", gen_kwargs, "--seed", "7"))[0] == 0
        model = ApiModel("mock", base_url=server.url)
        evaluate(model, "vpun_answer", limit=1, gen_kwargs=gen_kwargs, torch_random_seed=7)
    assert [sent(call) for call in server.calls] == [body] * 5
    run = read_summary(tmp_path / "mock" / "vpun_answer").run
    assert run["settings"] == {name.replace("max_tokens", "max_new_tokens"): value for name, value in body.items()}
    assert run["served_model"] == "mock"


def test_a_setting_that_the_server_refused_is_not_recorded_even_after_a_resume(cli, command, tmp_path):
    refusal = error(400, "`temperature` is deprecated for this model.")
    with MockServer(lambda call: refusal if "temperature" in call.body else "zebra") as server:
        for _ in range(2):
            assert cli(*command(server))[0] == 0
            assert read_summary(tmp_path / "mock" / "vpun_answer").run["settings"] == {"max_new_tokens": 64}


@pytest.mark.parametrize("backend", ["vpun_api", "openai"])
def test_each_draw_has_a_seed_of_its_own(cli, command, backend):
    with MockServer() as server:
        flags = ("--gen_kwargs", "temperature=1", "--repeats", "3", "--limit", "1", "--prompts", "p1", "--seed", "5")
        assert cli(*command(server, *flags, args=",api_key=x", backend=backend))[0] == 0
    seeds = {call.body["seed"] for call in server.calls}
    assert len(seeds) == 3 and 5 in seeds


@pytest.mark.parametrize(
    ("backend", "gen_kwargs", "named"),
    [
        ("vpun_api", "num_beams=4", "num_beams"),
        ("vpun_api", "max_tokens=5,max_new_tokens=6", "max_tokens"),
        ("openai", "reasoning_effort=high", "reasoning_effort"),
    ],
)
def test_a_setting_that_would_not_be_sent_is_refused(cli, command, backend, gen_kwargs, named):
    with MockServer() as server:
        status, _, err = cli(*command(server, "--gen_kwargs", gen_kwargs, args=",api_key=x", backend=backend))
    assert (status, server.count) == (2, 0) and named in err


@pytest.mark.parametrize(
    "args",
    [
        f',extra_body={{"provider": {{"api_key": "{SECRET}"}}}}',
        f",api_key_env={SECRET}",
        f',headers={{"X-Api-Key": "{SECRET}"}}',
        f",base_url=http://me:{SECRET}@ADDRESS",
        f",base_url=http://ADDRESS?key={SECRET}",
    ],
)
def test_no_secret_is_saved_by_a_run_and_stock_lmms_eval_refuses_it(cli, command, tmp_path, args):
    with MockServer() as server:
        args = args.replace("ADDRESS", server.url.removeprefix("http://"))
        status, out, err = cli(*command(server, args=args))
    assert status == (2 if "key_env" in args else 0) and SECRET not in out + err + saved_text(tmp_path)
    with pytest.raises(InputError, match="leak") as refusal:
        ApiModel.create_from_arg_string(f"model=mock{args}")
    assert SECRET not in str(refusal.value)


def test_a_stock_back_ends_password_stays_out_of_lmms_evals_results():
    model_args = f"model=m,base_url=http://me:{SECRET}@127.0.0.1:1/v1"
    config = evaluate(Scripted(lambda *_: "zebra"), "vpun_answer", limit=1, model_args=model_args)["config"]
    assert SECRET not in json.dumps(config) and "127.0.0.1:1/v1" in config["model_args"]


def test_a_sweep_asks_the_server_that_the_environment_now_names(cli, own_set, tmp_path, monkeypatch):
    (tmp_path / "models.yaml").write_text("models: [{model: vpun_api, model_args: {model: mock}}]")
    sweep = ("sweep", tmp_path / "models.yaml", "--tasks", "vpun_answer", "--data", own_set, "--output_path", tmp_path)
    with MockServer(lambda call: "old") as old, MockServer(lambda call: "new") as new:
        for server, reply in [(old, "old"), (new, "new"), (new, "new"), (old, "old")]:
            monkeypatch.setenv("OPENAI_BASE_URL", server.url.replace("//", f"//me:{SECRET}@"))
            assert cli(*sweep)[0] == 0
            assert {sample.response for sample in read_samples(tmp_path / "mock" / "vpun_answer")} == {reply}
    assert (old.count, new.count) == (4, 4) and SECRET not in saved_text(tmp_path)


def test_a_mostly_truncated_run_is_flagged_where_it_ends(cli, command, monkeypatch):
    warnings = []
    monkeypatch.setattr("punsuite.harness.task.log.warning", lambda text, *_: warnings.append(text))
    with MockServer(lambda call: completion("The picture shows a word that is", "length")) as server:
        assert "Mostly truncated" in cli(*command(server, args=",thinking_tokens=0"))[1]
        evaluate(ApiModel("mock", base_url=server.url, thinking_tokens=0), "vpun_explain", limit=2)
    assert any("cut off" in text for text in warnings)
