import pytest

from punsuite.chat import ChatClient
from punsuite.chat.client import Budget
from punsuite.chat.request import Generation, Request
from punsuite.parsing import parse_reply
from tests.support.mock_server import MockServer, completion, error

LIMIT = 64


def thinker(needs, shown="reasoning", voice="hm "):
    """A model that writes `needs` tokens of thinking and two of answer, for as long as the limit lets it."""

    def script(call):
        limit = call.body["max_tokens"]
        thought, answer = (
            voice + "maybe top secret " * (min(needs, limit) // 3),
            " ".join(["man", "overboard"][: max(0, limit - needs)]),
        )
        end = "stop" if limit >= needs + 2 else "length"
        usage = {"prompt_tokens": 10, "completion_tokens": min(limit, needs + 2)}
        if shown == "reasoning":
            return completion(answer or None, end, reasoning=thought, usage=usage)
        if shown == "hidden":
            details = {"completion_tokens_details": {"reasoning_tokens": min(needs, limit)}}
            return completion(answer, end, usage={**usage, **details})
        opening = "<think>" if shown == "marked" else ""
        return completion(opening + thought + (f"</think>{answer}" if limit > needs else ""), end, usage=usage)

    return script


def ask(script, count=1, model="mock", budget=None, **arguments):
    requests = [Request([{"role": "user", "content": str(n)}], Generation(LIMIT)) for n in range(count)]
    with MockServer(script) as server:
        client = ChatClient(model, server.url, num_concurrent=1, max_retries=0, **arguments)
        return client.answer(requests, budget=budget), [call.body["max_tokens"] - LIMIT for call in server.calls]


@pytest.mark.parametrize("needs", [LIMIT - 1, 500])
@pytest.mark.parametrize("shown", ["reasoning", "hidden", "marked"])
def test_a_thinker_gets_room_and_later_requests_start_with_it(shown, needs):
    replies, rooms = ask(thinker(needs, shown), 3)
    assert [parse_reply(reply).answer for reply in replies] == ["man overboard"] * 3
    assert (rooms, {reply.token_limit for reply in replies}) == ([0, 8192, 8192, 8192], {8192 + LIMIT})
    assert [reply.usage["output_tokens"] for reply in replies] == [LIMIT + needs + 2, needs + 2, needs + 2]


@pytest.mark.parametrize(("model", "voice"), [("mock", "Okay, the user shows a pun. "), ("Qwen3-VL-Thinking", "hm ")])
def test_a_block_that_the_template_opened_is_known_by_its_voice_or_its_model(model, voice):
    (reply,), rooms = ask(thinker(500, "unmarked", voice), model=model)
    assert (parse_reply(reply).answer, rooms) == ("man overboard", [0, 8192])


def test_or_by_an_earlier_reply_and_then_it_is_never_graded():
    def script(call):
        return completion('The answer is "top secret". Or', "length") if call.number else "hm</think>man overboard"

    (_, reply), rooms = ask(script, 2)
    assert (parse_reply(reply).status, rooms) == ("truncated", [0, 0, 8192, 32768])
    assert "top secret" in reply.reasoning


def test_a_long_answer_gets_no_more_than_the_tasks_limit():
    assert ask(lambda call: completion("The picture shows a man and", "length"))[1] == [0]

    def talkative(call):
        whole = call.body["max_tokens"] > LIMIT
        return completion("Okay, let me see. " + "Answer: man overboard" * whole, "stop" if whole else "length")

    replies, rooms = ask(talkative, 3)
    assert ({(reply.finish_reason, reply.token_limit) for reply in replies}, rooms) == (
        {("length", LIMIT)},
        [0, 8192, 0, 0],
    )


def test_nor_after_thinking_that_had_room_enough():
    (reply,), rooms = ask(lambda call: completion("on and " * 4000, "length", reasoning="hm"))
    assert (reply.finish_reason, rooms) == ("length", [0, 8192])


@pytest.mark.parametrize(
    ("arguments", "rooms"),
    [
        ({}, [0, 8192, 32768]),
        ({"max_thinking_tokens": 1000}, [0, 1000]),
        ({"thinking_tokens": 100}, [100]),
        ({"thinking_tokens": 100, "max_thinking_tokens": 9000}, [100, 8192, 9000]),
        ({"extra_body": {"max_tokens": LIMIT + 5}}, [5]),
    ],
)
def test_the_room_has_a_cap(arguments, rooms, caplog):
    (reply,), asked = ask(thinker(40_000), **arguments)
    assert (parse_reply(reply).status, asked, reply.token_limit) == ("truncated", rooms, rooms[-1] + LIMIT)
    assert "1 replies ran out of tokens" in caplog.text


def test_a_higher_cap_asks_again_only_what_ran_out(tmp_path):
    def script(call):
        return thinker(500 if call.text == "0" else 5000)(call)

    journal = tmp_path / "journal"
    assert ask(script, 2, max_thinking_tokens=1000, journal=journal)[1] == [0, 1000, 1000]
    assert ask(script, 2, max_thinking_tokens=1000, journal=journal)[1] == []
    replies, rooms = ask(script, 2, journal=journal)
    assert ([reply.token_limit - LIMIT for reply in replies], rooms) == ([1000, 8192], [0, 8192])


@pytest.mark.parametrize(("needs", "status"), [(500, "ok"), (5000, "truncated")])
def test_the_room_shrinks_to_what_the_server_allows(needs, status):
    def script(call):
        too_much = call.body["max_tokens"] > 4000
        return error(400, "max_tokens: 8256 > 4000, which is the most allowed") if too_much else thinker(needs)(call)

    (reply,), rooms = ask(script)
    assert (parse_reply(reply).status, rooms, reply.token_limit) == (status, [0, 8192, 4096, 2048], 2048 + LIMIT)


def test_a_spent_budget_allows_no_further_try_and_keeps_nothing(tmp_path):
    class OneReply(Budget):
        paid = False

        def charge(self, reply):
            self.paid = True

        def is_spent(self):
            return self.paid

    (reply,), rooms = ask(thinker(500), budget=OneReply(), journal=tmp_path / "journal")
    assert (bool(reply.error), reply.usage["output_tokens"], rooms) == (True, LIMIT, [0])
    assert (tmp_path / "journal").read_text() == ""
