import pytest

from punsuite.run_folder import read_samples, read_summary
from tests.support.mock_server import MockServer, completion, error

RAMBLE = "The word MAN is above the word BOARD. There is a line between them, and the letters are black on white."


def is_follow_up(call):
    return len(call.body["messages"]) == 3


def run(cli, server, own_set, output, *flags, task="vpun_multihop"):
    model = ("--model", "vpun_api", "--model_args", f"model=mock,base_url={server.url},max_retries=0")
    return cli("run", *model, "--tasks", task, "--data", own_set, "--output_path", output, *flags)


def only_run(output):
    (summary,) = output.rglob("summary.json")
    return read_summary(summary.parent), list(read_samples(summary.parent))


@pytest.mark.parametrize("repeats", [1, 2])
def test_only_a_reply_with_no_answer_is_followed_up_and_rescoring_agrees(cli, own_set, tmp_path, repeats):
    def script(call):
        if is_follow_up(call):
            return "man overboard"
        return "Answer: zebra" if "breakfast" in call.text else f"<think>a secret</think>{RAMBLE}"

    with MockServer(script) as server:
        assert run(cli, server, own_set, tmp_path / "live", "--follow_up", "--repeats", repeats)[0] == 0
    follow_ups = list(filter(is_follow_up, server.calls))
    assert len(follow_ups) == 3 * repeats and all(len(call.images) == 1 for call in follow_ups)
    assert {call.body["messages"][1]["content"] for call in follow_ups} == {RAMBLE}
    summary, samples = only_run(tmp_path / "live")
    assert "follow_up:v1" in summary.signature and summary.metrics["follow_up_rate"]["value"] == 0.75
    solved = next(sample for sample in samples if sample.scores["accuracy"])
    assert RAMBLE in solved.response and solved.details["follow_up"]["response"] == solved.answer == "man overboard"
    assert solved.usage["output_tokens"] == 6 and solved.hops[0]["present"]

    assert cli("score", tmp_path / "live", "--output_path", tmp_path / "again")[0] == 0
    again, rescored = only_run(tmp_path / "again")
    assert (rescored, again.signature) == (samples, summary.signature)


def test_it_adds_to_an_earlier_run_and_a_failed_follow_up_is_asked_again(cli, own_set, tmp_path):
    with MockServer(lambda call: error(500) if is_follow_up(call) else completion("The word is", "length")) as server:
        run(cli, server, own_set, tmp_path)
        status, _, err = run(cli, server, own_set, tmp_path, "--follow_up")
        assert (status, server.count) == (1, 8) and "4 failed" in err
        server.script = lambda call: "man overboard"
        assert (run(cli, server, own_set, tmp_path, "--follow_up")[0], server.count) == (0, 12)


def test_a_refusal_is_not_pressed_and_a_choice_is_asked_for_its_letter(cli, tmp_path):
    def script(call):
        return (
            "I'm sorry, but I can't help with that."
            if call.number == 0
            else "B"
            if is_follow_up(call)
            else "Hard to say, with letters so small."
        )

    with MockServer(script) as server:
        run(cli, server, "builtin", tmp_path, "--follow_up", "--limit", 2, "--prompts", "p1", task="vpun_choice")
    assert server.count == 3 and "letter" in server.calls[-1].body["messages"][-1]["content"]
    assert {(sample.status, sample.answer) for sample in only_run(tmp_path)[1]} == {("refused", None), ("ok", "B")}


@pytest.mark.parametrize(
    ("task", "reply", "metric"),
    [
        ("vpun_confidence", "Answer: I don't know\nConfidence: 5%", "abstention_rate"),
        ("vpun_detect", "This picture is a visual pun, built from the word and where it stands.", "pun_recall"),
    ],
)
def test_a_reply_that_the_task_can_grade_is_not_pressed(cli, tmp_path, task, reply, metric):
    with MockServer(lambda call: "no" if is_follow_up(call) else reply) as server:
        assert run(cli, server, "builtin", tmp_path, "--follow_up", "--limit", 2, task=task)[0] == 0
    metrics = only_run(tmp_path)[0].metrics
    assert not any(map(is_follow_up, server.calls))
    assert (metrics[metric]["value"], metrics["follow_up_rate"]["value"]) == (1, 0)


def test_a_dialogue_keeps_its_thinking_and_is_followed_up_after_its_last_round(cli, own_set, tmp_path):
    def script(call):
        return "man overboard" if is_follow_up(call) else completion(RAMBLE, reasoning="Hm.")

    with MockServer(script) as server:
        assert run(cli, server, own_set, tmp_path, "--follow_up", task="vpun_selfcaption")[0] == 0
    assert {(sample.reasoning, sample.answer) for sample in only_run(tmp_path)[1]} == {("Hm.\n\nHm.", "man overboard")}
