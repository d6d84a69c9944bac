import json

import pytest

from punsuite.chat import ChatClient
from punsuite.chat.secrets import holds_secret, public
from punsuite.errors import InputError
from tests.support.mock_server import MockServer, completion, error

KEY = "Zq7Kd93hTx0Lm2Vb8Nc4Ws6Y"
SECRET = [
    ("api_key", KEY),
    ("api_key_env", KEY),
    ("judge_api_key_env", f"sk-{KEY}"),
    ("extra_body", json.dumps({"api_key": KEY})),
    ("extra_body", {"provider": {"credentials": [{"id": KEY}]}}),
    ("extra_body", {"litellm": {"awsSecretAccessKey": KEY}}),
    ("extra_body", {"user": f"sk-{KEY}"}),
    ("extra_body", {"proxy": f"https://me:{KEY}@example.test/v1"}),
    ("extra_body", f'{{"api_key": "{KEY}"'),
    ("headers", json.dumps({"Authorization": f"Bearer {KEY}"})),
    ("headers", {"Ocp-Apim-Subscription-Key": KEY}),
    ("base_url", f"https://me:p@{KEY}@example.test/v1"),
    ("base_url", f"https://example.test/v1?api-version=1&key={KEY}"),
    ("base_url", f"https://example.test/v1?auth={KEY}"),
    ("base_url", f"https://example.test/v1?t={KEY}"),
    ("api_key", f"{KEY}$Tx0"),
    ("api_key", f"${KEY}"),
    ("extra_body", {"password": f"{KEY}$AB"}),
    ("extra_body", {"api_keys": [KEY]}),
    ("extra_body", {"gateway": {"bearer": KEY}}),
    ("headers", {"X-Access": f"Token {KEY}"}),
]
OPEN = [
    ("api_key_env", "MY_COMPANY_GATEWAY_KEY"),
    ("extra_body", '{"top_k": 20, "max_tokens": 9, "stop_token": "</s>"}'),
    ("headers", {"X-Api-Key": "$MY_KEY", "X-Title": "puns"}),
    ("base_url", "https://example.test/openai/deployments/a?api-version=1"),
    ("pretrained", "hf_models/my-checkpoint-2025-step-1000"),
    ("thinking_tokens", "100"),
    ("headers", {"Authorization": "Bearer ${TOKEN}"}),
    ("base_url", "https://example.test/v1?api-version=2025-01-01-preview"),
]


@pytest.mark.parametrize(("name", "value"), SECRET)
def test_a_secret_is_found_and_blanked(name, value):
    assert holds_secret(name, value) and KEY not in json.dumps(public(name, value))


@pytest.mark.parametrize(("name", "value"), OPEN)
def test_anything_else_stays(name, value):
    assert not holds_secret(name, value) and public(name, value) == value


@pytest.mark.parametrize(
    "given", [{"extra_body": {"auth": {"api_key": KEY}, "top_k": 5}}, {"headers": {"api-key": KEY}}]
)
def test_a_secret_is_sent_and_goes_nowhere_else(given, tmp_path, caplog):
    def echo(call):
        everything = json.dumps([call.body, call.headers])
        return completion(everything) if call.text == "0" else error(500, everything)

    with MockServer(echo) as server:
        client = ChatClient("mock", server.url, journal=tmp_path / "j", max_retries=1, retry_delay=0, **given)
        replies = client.complete_all([[{"role": "user", "content": text}] for text in "01"])
    assert KEY in str(server.calls[0]) and replies[0].text and replies[1].error
    assert KEY not in f"{replies} {client.settings} {caplog.text} {(tmp_path / 'j').read_text()}"


def test_a_key_in_the_place_of_its_variable_is_refused_unseen():
    with MockServer() as server, pytest.raises(InputError, match="name of the variable") as raised:
        ChatClient("mock", server.url, api_key_env=KEY)
    assert KEY not in str(raised.value)


def test_a_short_key_in_the_place_of_its_variable_is_not_saved(monkeypatch):
    monkeypatch.setenv("my_key", KEY)
    assert [public("api_key_env", value) for value in ("hunter22", "my_key")] == ["[redacted]", "my_key"]
