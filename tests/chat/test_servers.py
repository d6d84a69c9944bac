"""What real servers send, each in several wordings, to a model's run and to the judge alike."""

import json
import shutil
import ssl
import subprocess
from dataclasses import dataclass

import pytest

from punsuite.chat import ChatClient, Generation, Request, ServerError
from punsuite.errors import InputError
from punsuite.metrics.judge import Case, make_judge
from punsuite.parsing import parse_reply
from punsuite.reply import facts_of
from tests.support.mock_server import Answer, MockServer, completion, error
from tests.support.scoring import PUZZLE

GOOD = "Answer: man overboard\nVerdict: yes"
KEY = "0123456789abcdef0123456789abcdef"
HELLO = [{"role": "user", "content": "Hello"}]


@dataclass
class Outcome:
    status: str
    note: str
    calls: list


def as_model(url, settings):
    (reply,) = ChatClient("mock", url, **settings).complete_all([HELLO], max_tokens=256)
    return parse_reply(reply).status, reply.error


def as_judge(url, settings):
    named = {"model": "mock", "base_url": url, "cache": "none", **settings}
    judge = make_judge({f"judge_{name}": str(value) for name, value in named.items()})
    (ruling,) = judge.ask("answer", [Case(PUZZLE, "man overboard")])
    return "unscored" if ruling.values is None else "ok", ruling.text


@pytest.fixture(params=[as_model, as_judge], ids=["model", "judge"])
def ask(request):
    def run(script, path="/v1", **settings):
        with MockServer(script) as server:
            url = server.url.removesuffix("/v1") + path
            return Outcome(*request.param(url, {"retry_delay": 0, "max_retries": 2, **settings}), server.calls)

    # The judge has one status for whatever is not a verdict.
    run.status = lambda status: status if request.param is as_model else "unscored"
    return run


def choice(**fields):
    return Answer({"choices": [{"index": 0, **fields}]})


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, "`temperature` is deprecated for this model."),
        error(400, "invalid temperature: only 1 is allowed for this model"),
        error(400, "Temperature may only be set to 1 when thinking is enabled"),
        error(400, "For this model, 0 is not a valid temperature"),
        error(500, "UnsupportedParamsError: these models don't take temperature=0.0"),
        error(200, "temperature must be 1"),
        error(400, "参数 temperature 不合法"),
        error(400, "temperature参数非法"),
        Answer({"error": {"message": "Only the default is allowed.", "param": "temperature"}}, 400),
        Answer({"detail": [{"loc": ["body", "temperature"], "msg": "Input should be greater than 0"}]}, 422),
        Answer([{"error": {"code": 400, "message": "Invalid value at 'generation_config.temperature'"}}], 400),
        Answer({"error": {"message": "Provider returned error", "metadata": {"raw": "temperature: no"}}}, 400),
    ],
)
def test_a_refused_parameter_is_left_out(ask, refusal, caplog):
    outcome = ask(lambda call: refusal if "temperature" in call.body else GOOD, max_retries=0)
    assert (outcome.status, len(outcome.calls)) == ("ok", 2)
    assert "rejects `temperature`" in caplog.text


def sample(script, count=1, seed=None, journal=None, **options):
    requests = [Request(HELLO, Generation(20, 0.7, options=options), seed=seed, draw=n + 1) for n in range(count)]
    with MockServer(script) as server:
        client = ChatClient("mock", server.url, num_concurrent=1, max_retries=0, journal=journal)
        return client.answer(requests), server.calls


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("top_p", "`temperature` and `top_p` cannot both be specified for this model."),
        ("top_k", "topK is not accepted here"),
        ("seed", 'Unknown name "seed": Cannot find field.'),
    ],
)
def test_only_the_refused_parameter_goes_and_a_resumed_run_still_knows(name, complaint, tmp_path):
    def script(call):
        return error(400, complaint) if name in call.body else GOOD

    replies, calls = sample(script, 2, 7, tmp_path / "journal", top_p=0.9, top_k=5)
    assert len(calls) == 3
    assert {"temperature", "top_p", "top_k", "seed"} - set(calls[-1].body) == {name}
    assert sample(script, 2, 7, tmp_path / "journal", top_p=0.9, top_k=5) == (replies, [])
    assert facts_of(replies) == {"served_model": "mock", "token_limit": 20, "rejected_parameters": [name]}


def test_a_parameter_that_an_error_only_mentions_is_kept():
    replies, calls = sample(lambda call: error(400, "bad prompt: the temperature?") if call.number < 2 else GOOD, 2)
    assert (bool(replies[0].error), replies[1].rejected_parameters) == (True, ())
    assert calls[-1].body["temperature"] == 0.7


def test_a_limit_that_is_too_large_is_not_traded_for_one_that_is_ignored():
    (reply,), calls = sample(lambda call: error(400, "'max_tokens' or 'max_completion_tokens' is too large: 20"))
    assert reply.error and len(calls) == 1


def test_every_setting_is_sent_or_refused():
    _, (call,) = sample(lambda call: GOOD, reasoning_effort="high", max_completion_tokens=4000)
    assert (call.body["reasoning_effort"], call.body["max_completion_tokens"]) == ("high", 4000)
    assert "max_tokens" not in call.body
    with pytest.raises(ServerError, match="Change the setting reasoning_effort"):
        sample(lambda call: error(400, "This model has no reasoning_effort"), reasoning_effort="high")
    for name in ("num_beams", "n"):
        with pytest.raises(InputError, match=f"setting {name}:"):
            sample(lambda call: GOOD, **{name: 3})
    with MockServer() as server, pytest.raises(InputError, match="reasoning_effort has one value"):
        ChatClient("mock", server.url, reasoning_effort="low").complete_all([HELLO], reasoning_effort="high")


def test_each_draw_has_a_seed_of_its_own():
    seeds = [call.body["seed"] for seed in (7, 8) for call in sample(lambda call: GOOD, 3, seed)[1]]
    assert (seeds[0], seeds[3], len(set(seeds))) == (7, 8, 6)
    with MockServer() as server:
        ChatClient("mock", server.url, seed=5).answer([Request(HELLO, Generation(9, 1), draw=n) for n in (1, 2)])
        ChatClient("mock", server.url).answer([Request(HELLO, seed=7)])
    assert len({call.body["seed"] for call in server.calls[:2]}) == 2
    assert "seed" not in server.calls[2].body


@pytest.mark.parametrize("content", [None, ""])
def test_thinking_that_uses_up_the_limit_gets_more_room(ask, content):
    outcome = ask(lambda call: completion(content, "length") if call.body["max_tokens"] < 3000 else GOOD)
    assert (outcome.status, [call.body["max_tokens"] for call in outcome.calls]) == ("ok", [256, 8448])


def test_thinking_that_shows_only_in_the_total_is_counted():
    usage = {"prompt_tokens": 10, "completion_tokens": 3, "total_tokens": 513}
    (reply,), _ = sample(lambda call: completion(GOOD, usage=usage))
    assert [reply.usage[f"{kind}_tokens"] for kind in ("input", "output", "reasoning")] == [10, 503, 500]


@pytest.mark.parametrize(
    "refusal",
    [
        choice(finish_reason="content_filter: PROHIBITED_CONTENT"),
        choice(finish_reason="SAFETY", message=None),
        choice(finish_reason="sensitive", message={"content": ""}),
        error(400, "The response was filtered.", code="content_filter"),
        error(400, "Your input image may contain content that is not allowed.", code="content_policy_violation"),
        error(400, "Input data may contain inappropriate content.", code="data_inspection_failed"),
        completion(None, refusal="Not allowed"),
        completion("", refusal="Policy violation."),
        completion("Not allowed", refusal="Not allowed"),
        error(403, 'mock requires moderation. Your input was flagged for "violence".'),
    ],
)
def test_a_filter_is_a_refusal(ask, refusal):
    outcome = ask(lambda call: refusal)
    assert outcome.status == ask.status("refused")
    assert max(call.attempt for call in outcome.calls) == 0


def test_azure_gets_the_key_in_its_own_header(ask, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    path = "/openai/deployments/mine?api-version=2025-01-01"
    outcome = ask(lambda call: GOOD if call.headers.get("api-key") == KEY else error(401), path)
    assert outcome.status == "ok"
    assert outcome.calls[0].path == "/openai/deployments/mine/chat/completions?api-version=2025-01-01"
    assert "api-key" not in ask(lambda call: GOOD).calls[0].headers


def test_headers_are_set_and_parameters_left_out(ask, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "other")
    monkeypatch.setenv("GATEWAY", KEY)
    headers = json.dumps({"X-Gateway": "Key $GATEWAY", "X-Title": "puns", "authorization": None})
    outcome = ask(lambda call: error(500, call.headers["X-Gateway"]), headers=headers, omit="temperature+max_tokens")
    call = outcome.calls[0]
    assert (call.headers["X-Gateway"], call.headers["X-Title"]) == (f"Key {KEY}", "puns")
    assert "Authorization" not in call.headers and set(call.body) == {"model", "messages"}
    assert KEY not in outcome.note


WAITS = [
    error(402, "This request would exceed your available credits, for now.", headers={"Retry-After": "0.01"}),
    error(429, "Allocated quota exceeded, please increase your quota limit.", code="insufficient_quota"),
    error(429, "You exceeded your current quota, please check your plan.", code="insufficient_quota"),
]


@pytest.mark.parametrize("fault", WAITS)
def test_a_quota_is_waited_out_and_stops_the_run_only_if_it_lasts(ask, fault):
    assert ask(lambda call: fault if call.number < 4 else GOOD).status == "ok"
    with pytest.raises(ServerError, match="out of credit"):
        ask(lambda call: fault)


def test_the_wait_for_a_quota_outlasts_a_minute(monkeypatch):
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    monkeypatch.setattr("asyncio.sleep", sleep)
    monkeypatch.setattr("random.Random.uniform", lambda self, low, high: low)
    with MockServer(lambda call: WAITS[1]) as server, pytest.raises(ServerError):
        ChatClient("mock", server.url).complete_all([HELLO])
    assert sum(waits) > 60


@pytest.mark.parametrize(
    "fault",
    [
        choice(error={"code": 502, "message": "Upstream error"}, message={"content": ""}, finish_reason=None),
        choice(error={"message": "Overloaded"}, message={"content": GOOD}, finish_reason="stop"),
        completion(GOOD, "insufficient_system_resource"),
        completion(GOOD, "error"),
        completion(GOOD, "network_error"),
        completion(GOOD, "CANCELLED"),
        Answer({"choices": [], "prompt_filter_results": [{"content_filter_results": {}}]}),
    ],
)
def test_a_reply_that_was_broken_off_is_a_failure_and_is_retried(ask, fault):
    outcome = ask(lambda call: fault)
    assert (outcome.status, len(outcome.calls)) == (ask.status("failed"), 3)
    assert ask(lambda call: GOOD if call.number else fault).status == "ok"


@pytest.mark.parametrize("status", [200, 400, 502])
@pytest.mark.parametrize("raw", ["the image is 9 MB", '{"error": {"message": "the image is 9 MB"}}'])
def test_a_routers_real_cause_is_shown(ask, status, raw):
    fault = Answer({"error": {"message": "Provider returned error", "metadata": {"raw": raw}}}, status)
    assert "Provider returned error: the image is 9 MB" in ask(lambda call: fault).note


@pytest.mark.parametrize(
    "empty",
    [completion(""), completion(" \n"), completion(None, reasoning=GOOD), completion(f"<think>{GOOD}</think>")],
)
def test_an_empty_reply_is_asked_once_more_and_counted(ask, empty, caplog):
    assert ask(lambda call: GOOD if call.number else empty).status == "ok"
    assert "empty" not in caplog.text
    outcome = ask(lambda call: empty)
    assert (outcome.status, max(call.attempt for call in outcome.calls)) == (ask.status("no_answer"), 1)
    assert "1 replies are empty" in caplog.text


@pytest.mark.parametrize(
    "fault",
    [
        error(500, "image input is not supported - hint: if this is unexpected, you may need to provide the mmproj"),
        error(500, "this model is missing data required for image input"),
        error(500, "Model does not support images. Please use a model that does."),
        error(500, "Multimodal data provided, but model does not support multimodal requests."),
        error(500, "vision is not enabled for this model"),
        error(500, "The loaded model cannot process images"),
        error(500, "model does not handle image inputs"),
        error(500, "This model takes no images."),
        error(400, "mock is not a multimodal model"),
        error(400, "Invalid content type. image_url is only supported by certain models."),
        error(404, "No endpoints found that support image input"),
        error(422, "unknown variant `image_url`, expected `text`"),
    ],
)
def test_a_model_that_takes_no_images_stops_the_run(ask, fault):
    with pytest.raises(ServerError, match="takes no images"):
        ask(lambda call: GOOD if call.number else fault)


@pytest.mark.parametrize(
    "complaint", ["You uploaded an unsupported image.", "Animated images are not supported", "Cannot load the image"]
)
def test_one_bad_image_does_not(complaint):
    (reply,), _ = sample(lambda call: error(400, complaint))
    assert complaint in reply.error


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
@pytest.mark.parametrize("role", [as_model, as_judge])
def test_a_companys_certificates_are_trusted(role, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test -days 2"
    make += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*make.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with MockServer(lambda call: GOOD, tls=context) as server:
        with pytest.raises(ServerError, match="REQUESTS_CA_BUNDLE"):
            role(server.url, {})
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
        assert role(server.url, {})[0] == "ok"
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "absent"))
        with pytest.raises(InputError, match="absent"):
            role(server.url, {})
