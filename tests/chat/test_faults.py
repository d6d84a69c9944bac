import json
import logging
import time
from email.utils import formatdate

import pytest

from punsuite.chat import ChatClient, ServerError
from punsuite.chat.transport import _retry_after
from punsuite.errors import InputError
from tests.support.mock_server import DROP, HANG, Answer, MockServer, completion, error

KEY = "sk-test/4f9a8b7c6d5e4f3a2b1c"


def say(*texts):
    return [[{"role": "user", "content": str(text)}] for text in texts]


def ask(script, count=1, model="mock", **arguments):
    with MockServer(script) as server:
        client = ChatClient(model, server.url, **{"retry_delay": 0, "max_retries": 2, **arguments})
        return client.complete_all(say(*range(count)), max_tokens=20), server.calls


TRANSIENT = {
    "HTTP 429": error(429),
    "HTTP 500": error(500),
    "HTTP 502": Answer(b"<html>Bad Gateway</html>", 502),
    "connection failed": DROP,
    "null content": completion(None),
    "no choices": Answer({"choices": []}),
    "no choices: overloaded": Answer({"error": {"message": "overloaded"}}),
    "not a chat completion": Answer(b'{"choices": [{"mess'),
    "broke off": completion("half of", "error"),
}


@pytest.mark.parametrize("cause", TRANSIENT)
def test_a_passing_fault_is_retried(cause):
    (reply,), calls = ask(lambda call: TRANSIENT[cause] if call.attempt < 2 else "fine")
    assert (reply.text, reply.error, len(calls)) == ("fine", None, 3)


@pytest.mark.parametrize("cause", TRANSIENT)
def test_a_lasting_fault_fails_only_its_request(cause):
    replies, calls = ask(lambda call: TRANSIENT[cause] if call.text == "1" else "fine", 3)
    assert [reply.text for reply in replies] == ["fine", None, "fine"]
    assert cause in replies[1].error
    assert len(calls) == 5


def test_a_hang_times_out():
    (reply,), _ = ask(lambda call: HANG, timeout=0.1, max_retries=1)
    assert reply.error == "timed out: no reply within 0.1 s (tries: 2)"


@pytest.mark.parametrize("fault", [error(400, "image too large"), error(413), error(403, "flagged by moderation")])
def test_a_bad_request_is_not_retried(fault):
    replies, calls = ask(lambda call: fault if call.text == "0" else "fine", 2, num_concurrent=1)
    assert ([bool(reply.error) for reply in replies], len(calls)) == ([True, False], 2)


@pytest.mark.parametrize(
    ("fault", "remedy"),
    [
        (error(401), "Put the key in $OPENAI_API_KEY"),
        (error(403), "key"),
        (error(400, "API key not valid. Please pass a valid API key."), "key"),
        (error(404, "The model `mock` does not exist"), "model's name"),
        (error(400, "mock is not a valid model ID"), "model's name"),
        (Answer({"detail": "Not Found"}, 404), "/v1"),
        (Answer({}, 307, {"Location": "/elsewhere"}), "base_url"),
        (error(402), "credit"),
        (error(429, headers={"Retry-After": 7200}), "120 minutes"),
    ],
)
def test_what_no_retry_can_mend_stops_the_run(fault, remedy, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with MockServer(lambda call: fault) as server, pytest.raises(ServerError) as raised:
        ChatClient("mock", server.url, num_concurrent=4).complete_all(say(*range(100)))
    assert remedy in str(raised.value)
    assert f"HTTP {fault.status}" in str(raised.value)
    assert server.count <= 4


def test_a_server_that_is_down_stops_the_run():
    with MockServer() as server:
        pass
    with pytest.raises(ServerError, match=f"Cannot reach {server.url}"):
        ChatClient("mock", server.url).complete_all(say("a", "b"))


def test_a_server_that_keeps_failing_is_given_up():
    replies, calls = ask(lambda call: "fine" if call.number < 2 else error(503), 50, num_concurrent=1, max_failures=3)
    assert [reply.text for reply in replies] == ["fine"] * 2 + [None] * 48
    assert "given up" in replies[-1].error
    assert len(calls) == 2 + 3 * 3


def test_retry_after_holds_back_every_request():
    def script(call):
        return error(429, headers={"Retry-After": "0.6"}) if call.number == 0 else completion("fine", delay=0.3)

    replies, calls = ask(script, 4, num_concurrent=2)
    assert [reply.text for reply in replies] == ["fine"] * 4
    assert min(call.time for call in calls[2:]) >= calls[0].time + 0.6


def test_retry_after_in_its_other_forms():
    assert _retry_after({"Retry-After": formatdate(time.time() + 100, usegmt=True)}) == pytest.approx(100, abs=10)
    assert _retry_after({"Retry-After-Ms": "250", "Retry-After": "1"}) == 0.25
    assert _retry_after({"Retry-After": "soon"}) is _retry_after({}) is None


def test_the_rate_limit_spaces_requests():
    started = time.monotonic()
    _, calls = ask(lambda call: "fine", 5, requests_per_minute=600)
    assert all(call.time - started >= 0.1 * call.number for call in calls)


def test_replies_that_arrive_out_of_order_keep_their_places():
    replies, _ = ask(lambda call: completion(call.text, delay=0.02 * (9 - int(call.text))), 10)
    assert [reply.text for reply in replies] == list("0123456789")


def test_no_more_than_num_concurrent_are_in_flight():
    with MockServer(latency=0.15) as server:
        ChatClient("mock", server.url, num_concurrent=3).complete_all(say(*range(9)))
    assert server.most_at_once == 3


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (completion("The ans", "length"), ("The ans", "length", None)),
        (completion(None, "length", reasoning_content="Let me"), ("", "length", "Let me")),
        (completion("b", "MAX_TOKENS", reasoning="a"), ("b", "length", "a")),
        (completion(None, refusal="I cannot."), ("I cannot.", "content_filter", None)),
        (completion("half \ud83d pair"), ("half \ufffd pair", "stop", None)),
        (completion([{"type": "thinking"}, {"type": "text", "text": "parts"}]), ("parts", "stop", None)),
    ],
)
def test_what_the_model_said_is_recorded(answer, expected):
    (reply,), calls = ask(lambda call: answer, thinking_tokens=0)
    assert (reply.text, reply.finish_reason, reply.reasoning, reply.error, len(calls)) == (*expected, None, 1)


def test_tokens_and_latency_are_recorded():
    usage = {"prompt_tokens": 7, "completion_tokens": 5, "completion_tokens_details": {"reasoning_tokens": 4}}
    (reply,), _ = ask(lambda call: completion("a", usage=usage, delay=0.05))
    assert dict(reply.usage, latency=0) == {"input_tokens": 7, "output_tokens": 5, "reasoning_tokens": 4, "latency": 0}
    assert reply.usage["latency"] >= 0.05


def test_a_reasoning_model_teaches_the_client_its_parameters():
    def script(call):
        if "max_tokens" in call.body:
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        return error(400, "Unsupported value: 'temperature' does not support 0") if "temperature" in call.body else "ok"

    replies, calls = ask(script, 6, num_concurrent=3, max_retries=0, reasoning_effort="low", thinking_tokens=100)
    assert [reply.text for reply in replies] == ["ok"] * 6
    assert (calls[-1].body["max_completion_tokens"], calls[-1].body["reasoning_effort"]) == (120, "low")


def test_an_error_that_quotes_the_request_changes_no_parameter():
    def script(call):
        return error(400, f"Unsupported image in {call.body}") if call.text == "0" else "ok"

    _, (_, later) = ask(script, 2, num_concurrent=1)
    assert (later.body["temperature"], later.body["max_tokens"]) == (0, 20)


@pytest.mark.parametrize(
    ("model", "limit"),
    [
        ("o3-mini", {"max_completion_tokens": 8212}),
        ("openai/gpt-5", {"max_completion_tokens": 8212}),
        ("gpt-4o", {"max_tokens": 20}),
    ],
)
def test_the_body(model, limit):
    _, (call,) = ask(lambda call: "ok", model=model, seed=3, extra_body='{"top_k": 5}')
    assert call.body == {"model": model, "messages": say(0)[0], "temperature": 0, "seed": 3, "top_k": 5, **limit}


def test_a_key_that_is_echoed_goes_nowhere(tmp_path, monkeypatch, caplog):
    def script(call):
        echo = call.headers["Authorization"]
        return [error(500, "x" * 480 + echo), completion(echo), Answer(echo.encode()), error(401, echo)][int(call.text)]

    monkeypatch.setenv("MY_KEY", f"{KEY}\n")
    with MockServer(script) as server, caplog.at_level(logging.DEBUG):
        client = ChatClient("m", server.url, api_key_env="MY_KEY", max_retries=1, retry_delay=0, journal=tmp_path / "j")
        replies = client.complete_all(say(0, 1, 2))
        with pytest.raises(ServerError, match="MY_KEY") as raised:
            client.complete_all(say(3))
    assert server.calls[0].headers["Authorization"] == f"Bearer {KEY}"
    assert KEY[:10] not in f"{replies} {raised.value} {caplog.text} {client.settings} {(tmp_path / 'j').read_text()}"


def test_a_placeholder_key_does_not_censor_replies():
    (reply,), _ = ask(lambda call: "top secret", api_key="secret")
    assert reply.text == "top secret"


def test_secrets_in_the_address_are_used_but_not_recorded(tmp_path):
    with MockServer() as server:
        url = server.url.replace("//", "//me:hunter22@") + "/chat/completions/?key=abc123xyz"
        client = ChatClient("mock", url, journal=tmp_path / "j")
        client.complete_all(say("a"))
    assert server.calls[0].path == "/v1/chat/completions?key=abc123xyz"
    assert server.calls[0].headers["Authorization"].startswith("Basic ")
    recorded = json.dumps(client.settings) + (tmp_path / "j").read_text()
    assert "hunter22" not in recorded and "abc123xyz" not in recorded


@pytest.mark.parametrize(
    "bad",
    [
        {"base_url": "localhost:8000"},
        {"num_concurrent": 0},
        {"num_concurrent": 1.5},
        {"timeout": "long"},
        {"extra_body": "{oops"},
        {"headers": "X-Title: puns"},
        {"headers": {"X-Title": "$NO_SUCH_VARIABLE"}},
        {"headers": {"X-Title": "two\nlines"}},
        {"omit": "top-p?"},
        {"max_thinking_tokens": 5, "thinking_tokens": 9},
        {"api_key": "with\nbreak"},
    ],
)
def test_a_bad_argument_is_named(bad):
    with MockServer() as server, pytest.raises(InputError, match=next(iter(bad))):
        ChatClient("mock", **{"base_url": server.url, **bad})
