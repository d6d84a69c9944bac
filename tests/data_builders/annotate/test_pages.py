"""The three pages in a real browser, and their files in the commands that read them."""

import json
import signal
import socket
import subprocess
import sys
import urllib.request

import pytest

from punsuite.data_builders.annotate.server import serve
from punsuite.files.puzzles import load_puzzles
from tests.support.browser import browser, page  # noqa: F401

pytest.importorskip("gradio")
expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)
pytestmark = [pytest.mark.browser, pytest.mark.filterwarnings("ignore:::gradio")]


@pytest.fixture
def visit(page, monkeypatch):  # noqa: F811
    apps = []
    monkeypatch.setenv("GRADIO_SERVER_NAME", "127.0.0.2")

    def call(desk):
        app, address = serve(desk)
        apps.append(app)
        assert address.startswith("http://127.0.0.1:")
        page.goto(address)
        expect(page.get_by_alt_text("The puzzle")).to_be_visible()
        return page

    yield call
    page.close()
    for app in apps:
        app.close(verbose=False)
    assert (page.errors, page.outside) == ([], [])


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).last.click()


def sees(tab, text):
    expect(tab.get_by_text(text)).to_be_visible()


def test_label(visit, open_desk, images):
    tab = visit(open_desk("label", images))
    tab.get_by_label("Answer", exact=True).press_sequentially("scrambled eggs")
    tab.get_by_label("Aliases").fill("scrambled egg\n<b>eggs</b>")
    tab.get_by_label("letter and word manipulation").check()
    press(tab, "Add a hop")
    sees(tab, "Hop 1 needs an answer")
    tab.get_by_label("Hop 1 answer").fill("tiles | letter tiles")
    press(tab, "Add a hop")
    tab.get_by_label("Hop 2 question").fill("Which letters are shown?")
    tab.get_by_label("Hop 2 type").click()
    tab.get_by_role("option", name="Reading text").click()
    tab.get_by_label("Hop 2 answer").fill("GESG")
    press(tab, "Move up")
    expect(tab.get_by_label("Hop 1 answer")).to_have_value("GESG")
    tab.keyboard.press("Control+Enter")
    sees(tab, "Label: 2 of 3")
    tab.get_by_label("Answer", exact=True).fill("man overboard")
    sees(tab, "2 of 3 done")
    tab.get_by_label("Go to number").fill("1")
    tab.keyboard.press("Enter")
    expect(tab.get_by_label("Hop 2 answer")).to_have_value("tiles | letter tiles")

    tab.reload()
    sees(tab, "Label: 3 of 3")
    first, second = load_puzzles(images).puzzles
    assert (first.accepted, first.skills) == (("scrambled eggs", "scrambled egg", "<b>eggs</b>"), ("LWM",))
    assert [(hop.category, hop.accepted) for hop in first.hops] == [
        ("text", ("GESG",)),
        ("recognition", ("tiles", "letter tiles")),
    ]
    assert (second.answer, second.hops, second.image) == ("man overboard", (), images / "m00002.png")


def test_rate(visit, open_desk, runs, tmp_path, cli):
    ratings = tmp_path / "ratings.jsonl"
    tab = visit(open_desk("rate", runs, "--output_path", ratings))
    for number in (1, 2):
        sees(tab, f"Rate: {number} of 2")
        is_markup = tab.get_by_text("<script>window.ran = 1</script><img src=x").count()
        assert is_markup == tab.get_by_text("${window.ran = 1} {{x}} **bold**").count()
        assert "model-" not in tab.content()
        tab.locator("#logic").get_by_label("Low" if is_markup else "High").check()
        tab.locator("#correctness").get_by_label("Incorrect" if is_markup else "Correct", exact=True).check()
        sees(tab, "Still to rate: readability.")
        tab.locator("#readability").get_by_label("Medium").check()
        sees(tab, "Saved in ratings.jsonl")
        press(tab, "Next")
    assert tab.evaluate("window.ran") is None
    scores = {row["name"]: row["score"] for row in json.loads(cli("rubric", ratings, "--json")[1])}
    assert scores == pytest.approx({"model-one": 0.9, "model-two": 0.1})


def test_solve(visit, open_desk, own_set, tmp_path):
    replies = tmp_path / "human.jsonl"
    tab = visit(open_desk("solve", "--data", own_set, "--output_path", replies))
    assert not any(secret in tab.content() for secret in ("m0000", "overboard", "scrambled"))
    for number in (1, 2):
        sees(tab, f"Solve: {number} of 3")
        tab.get_by_label("Your answer").press_sequentially(f"guess number {number}")
        tab.keyboard.press("Enter")
    sees(tab, "Solve: 3 of 3")
    press(tab, "I don't know")
    sees(tab, "All 3 done")
    given = {json.loads(line)["response"] for line in replies.read_text().splitlines()}
    assert given == {"guess number 1", "guess number 2", "I don't know."}

    replies.write_text("damaged")
    tab.get_by_label("Your answer").fill("kept on the screen")
    sees(tab, "Not saved")
    assert replies.read_text() == "damaged"


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_the_command_serves_until_it_is_interrupted(images):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "punsuite", "annotate", "label", str(images), "--port", str(port)]
    listen = lambda: signal.signal(signal.SIGINT, signal.default_int_handler)  # noqa: E731
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=listen) as tool:
        try:
            assert f"http://127.0.0.1:{port}/ (0 of 3 done)" in tool.stdout.readline()
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert json.load(direct.open(f"http://127.0.0.1:{port}/config"))["analytics_enabled"] is False
            tool.send_signal(signal.SIGINT)
            assert "punsuite run --data" in tool.communicate(timeout=60)[0]
            assert tool.returncode == 0
        finally:
            tool.kill()
