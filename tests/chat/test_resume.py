import asyncio
import shutil
from dataclasses import replace

import pytest
from PIL import Image

from punsuite.chat import ChatClient, Generation, Request, ServerError
from punsuite.reply import Reply
from tests.support.mock_server import MockServer, error


@pytest.fixture
def server():
    with MockServer(lambda call: f"reply {call.number}") as running:
        yield running


@pytest.fixture
def ask(server, tmp_path):
    def run(requests, model="mock", url=None, **arguments):
        client = ChatClient(model, url or server.url, journal=tmp_path / "journal.jsonl", max_retries=0, **arguments)
        return [reply.text for reply in client.answer(requests)]

    return run


def request(text="What?", image=None, label="", **generation):
    parts = [{"type": "image", "url": image}] if image else []
    return Request(
        [{"role": "user", "content": [*parts, {"type": "text", "text": text}]}], Generation(**generation), label
    )


def test_a_rerun_asks_only_what_failed(server, ask):
    requests = [request(text) for text in "abc"]
    server.script = lambda call: error(500) if call.text == "b" else call.text
    assert ask(requests) == ["a", None, "c"]
    server.script = lambda call: "again"
    assert ask(requests[::-1], num_concurrent=1, timeout=9) == ["c", "again", "a"]


def test_replies_before_a_fatal_error_are_kept(server, ask):
    requests = [request(text) for text in "abc"]
    server.script = lambda call: error(401) if call.text == "c" else call.text
    with pytest.raises(ServerError):
        ask(requests, num_concurrent=1)
    server.script = lambda call: "again"
    assert ask(requests) == ["a", "b", "again"]


@pytest.mark.parametrize("change", [{"text": "Why?"}, {"max_tokens": 5}, {"temperature": 1}, {"stop": ("x",)}])
def test_a_changed_request_is_asked_again(ask, change):
    assert ask([request()]) != ask([request(**change)])


@pytest.mark.parametrize(
    "change",
    [{"model": "other"}, {"reasoning_effort": "high"}, {"seed": 1}, {"revision": "b"}, {"image_detail": "low"}],
)
def test_a_changed_model_is_asked_again(ask, change):
    assert ask([request()]) != ask([request()], **change)


def test_an_image_is_known_by_its_content(ask, tmp_path):
    Image.new("RGB", (4, 4), "red").save(path := tmp_path / "a.png")
    first = ask([request(image=path)])
    assert ask([request(image=path.rename(tmp_path / "b.png"))]) == first
    Image.new("RGB", (4, 4), "blue").save(path)
    assert ask([request(image=path)]) != first


def test_a_local_server_may_move_to_another_port(server, ask, caplog):
    first = ask([request()])
    with MockServer() as moved:
        assert ask([request()], url=moved.url) == first
    assert server.url in caplog.text


def test_sampled_repeats_stay_apart(ask):
    repeats = [request(temperature=1, label="a")] * 3
    first = ask(repeats)
    assert len(set(first)) == 3
    assert ask(repeats) == first
    assert ask([request(temperature=1, label="b")])[0] not in first


def test_it_works_inside_a_running_event_loop(ask):
    async def notebook_cell():
        return ask([request()])

    assert asyncio.run(notebook_cell()) == ["reply 0"]


def test_no_requests_need_no_server(server, ask):
    assert (ask([]), server.count) == ([], 0)


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("a\n\nb", "a"),
        ("\n\na. Q: b\n\nc", "\n\na. "),
        ("<think>x\n\ny</think>\n\na\n\nb", "<think>x\n\ny</think>\n\na"),
        ("<think>x\n\ny", "<think>x\n\ny"),
    ],
)
def test_stop_strings_cut_the_answer_and_spare_the_reasoning(text, kept):
    cut = Generation(stop=("\n\n", "Q:")).cut(Reply(text, "length"))
    assert (cut.text, cut.finish_reason) == (kept, "length" if kept == text else "stop")


@pytest.mark.parametrize(
    "arguments",
    [{}, {"model": "gpt-5", "seed": 1, "extra_body": '{"api_key": "0123456789"}'}, {"thinking_tokens": 9}],
)
def test_a_journal_of_the_first_release_needs_no_new_request(server, ask, cases, tmp_path, arguments):
    shutil.copy(cases.parent / "released" / "chat-journal.jsonl", tmp_path / "journal.jsonl")
    sampled = replace(request("sampled", label="a", temperature=1, options={"top_p": 0.9}), seed=1234)
    requests = [request("plain", cases / "own-set/images/m00001.png"), sampled, request("empty"), request("starved")]
    assert (ask(requests, **arguments), server.count) == (["plain", "sampled", "", ""], 0)


def test_more_draws_ask_only_the_new_ones(server, ask):
    draws = [replace(request(), draw=n) for n in (1, 2, 3)]
    first = ask(draws[:2])
    assert (ask(draws[::-1]), server.count) == (["reply 2", *first[::-1]], 3)


def test_what_would_be_sent_and_what_is_known_need_no_request(server, tmp_path):
    client = ChatClient("mock", server.url, journal=tmp_path / "new" / "journal.jsonl", seed=3)
    requests = [request("a", Image.new("RGB", (4, 4))), request("b")]
    bodies = list(client.bodies(requests))
    assert (client.journalled(requests), server.count, list(tmp_path.iterdir())) == ([None, None], 0, [])
    assert [*client.answer(requests[:1]), None] == client.journalled(requests)
    assert [call.body for call in server.calls] == bodies[:1]
