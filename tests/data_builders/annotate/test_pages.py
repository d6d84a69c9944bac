"""The three pages in a real browser, and their files in the commands that read them."""

import json
import shutil
import signal
import socket
import subprocess
import sys
import urllib.request

import pytest

from punsuite.data_builders.annotate.server import serve
from punsuite.files.puzzles import load_puzzles
from punsuite.storage import write_jsonl
from tests.support.browser import browser, page  # noqa: F401

pytest.importorskip("gradio")
expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)
pytestmark = [pytest.mark.browser, pytest.mark.filterwarnings("ignore:::gradio")]


@pytest.fixture
def visit(page, monkeypatch):  # noqa: F811
    """Serves a desk and opens its page. `visit.apps` are the running servers."""
    monkeypatch.setenv("GRADIO_SERVER_NAME", "127.0.0.2")
    page.set_viewport_size({"width": 1280, "height": 800})

    def call(desk):
        app, address = serve(desk, free_port())
        call.apps.append(app)
        assert address.startswith("http://127.0.0.1:")
        page.goto(address)
        expect(page.get_by_role("heading", level=1)).to_be_visible(timeout=60_000)
        return page

    call.apps = []
    yield call
    page.context.close()
    for app in call.apps:
        app.close(verbose=False)
    assert (page.errors, page.outside) == ([], [])


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def stored(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def fill(tab, label, text, then="Saved in"):
    tab.get_by_label(label, exact=True).fill(text)
    sees(tab, then)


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


def test_an_edit_reaches_each_wording_and_nothing_else(visit, open_desk, images):
    path = images / "puzzles.jsonl"
    hops = [{"hop_type": "spatial", "question": f"Question {number}?", "answer": number} for number in range(6)]
    shared = {"image": "m00001.png", "answers": ["scrambled egs"], "difficulty": 2, "skills": "Text Recognition"}
    records = [
        {"subject_id": "a_p1", **shared, "test_queries": hops, "format_version": 1},
        {"subject_id": "b", "image": "m00002.png", "answers": "man overboard"},
        {"subject_id": "a_p2", **shared, "prompt": "Which dish?", "format_version": 1},
    ]
    write_jsonl(path, records)
    tab = visit(open_desk("label", images))
    tab.get_by_label("Go to number").fill("1")
    tab.keyboard.press("Enter")
    sees(tab, "Label: 1 of 3")
    fill(tab, "Answer", "", then="It needs an answer")
    fill(tab, "Answer", "scrambled eggs")
    fill(tab, "Caption", "Scrambled eggs.", then="the caption contains the answer")
    records[0] |= {"answers": ["scrambled eggs"], "caption": "Scrambled eggs."}
    records[2] |= {"answers": ["scrambled eggs"]}
    assert stored(path) == records

    # What the labeller needs stays in view at the last hop, and on a phone what must not be missed.
    last = tab.get_by_label("Hop 6 as a sentence")
    last.focus()
    assert tab.evaluate("scrollY") > 500
    for part in (tab.get_by_alt_text("The puzzle"), tab.get_by_text("the caption contains"), last):
        expect(part).to_be_in_viewport(ratio=0.99)
    tab.get_by_role("button", name="Remove").first.dblclick(delay=150)
    expect(last).to_be_hidden()
    assert len(stored(path)[0]["test_queries"]) == 5
    path.write_text("damaged")
    fill(tab, "Hop 5 as a sentence", "A sentence.", then="Not saved")
    expect(tab.get_by_text("Not saved")).to_be_in_viewport(ratio=0.99)
    tab.set_viewport_size({"width": 390, "height": 800})
    tab.get_by_label("Hop 3 answer").scroll_into_view_if_needed()
    expect(tab.get_by_text("Not saved")).to_be_in_viewport(ratio=0.99)
    assert tab.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_table_with_blank_answers_is_filled_in(visit, open_desk, images):
    for number in (1, 2, 10):
        (images / f"{number}.png").write_bytes((images / "m00001.png").read_bytes())
    table = images / "table.csv"
    table.write_text("image,answer,options,language\n10.png,,,\n2.png,,,\n1.png,,شمس|قمر,ar\n", encoding="utf-8")
    tab = visit(open_desk("label", images, "--data", table))
    expect(tab.get_by_label("Options")).to_have_value("شمس\nقمر")
    assert tab.get_by_label("Options").evaluate("(box) => getComputedStyle(box).unicodeBidi") == "plaintext"
    fill(tab, "Answer", "نجم", then="is not among the options")
    tab.get_by_label("Options").fill("شمس\nنجم")
    press(tab, "Next")
    sees(tab, "2 (2.png)")
    tab.get_by_label("No pun").check()
    sees(tab, "2 of 6 done")
    press(tab, "Next")
    sees(tab, "10 (10.png)")
    fill(tab, "Explanation", "A joke.", then="only its explanation is scored")
    explained, plain, choice = load_puzzles(images).puzzles
    assert (choice.answer, choice.options, choice.language) == ("نجم", ("شمس", "نجم"), "ar")
    assert (plain.id, plain.is_pun, explained.references, explained.answers) == ("2", False, ("A joke.",), ())


def test_two_tabs_keep_each_others_work(visit, open_desk, images):
    old = visit(open_desk("label", images))
    new = old.context.new_page()
    new.goto(old.url)
    sees(new, "Label: 1 of 3")
    fill(new, "Answer", "scrambled eggs")
    fill(old, "Caption", "Four tiles.", then="Changed elsewhere, and kept so: answer")
    assert [(puzzle.answer, puzzle.caption) for puzzle in load_puzzles(images).puzzles] == [
        ("scrambled eggs", "Four tiles.")
    ]

    fill(old, "Answer", "omelette", then='Not saved: another tab or program has changed the answer to "scrambled eggs"')
    assert load_puzzles(images).puzzles[0].answer == "scrambled eggs"
    press(old, "Keep mine")
    sees(old, "Saved in")
    fill(new, "Answer", "eggs", then='changed the answer to "omelette"')
    press(new, "Take theirs")
    expect(new.get_by_label("Answer", exact=True)).to_have_value("omelette")
    expect(new.get_by_label("Caption")).to_have_value("Four tiles.")
    assert load_puzzles(images).puzzles[0].answer == "omelette"


def test_what_is_typed_while_the_tool_is_stopped_is_saved_when_it_is_back(visit, open_desk, images):
    tab = visit(open_desk("label", images))
    fill(tab, "Answer", "scrambled eggs")
    port = visit.apps[0].server_port
    visit.apps.pop().close(verbose=False)
    sees(tab, "The tool has stopped")
    fill(tab, "Caption", "Four tiles.", then="Not saved: the tool has stopped")
    expect(tab.get_by_text("Saved in")).to_be_hidden()
    tab.get_by_label("Aliases").fill("mixed eggs")

    # A new picture moves the puzzle to another number.
    shutil.copy(images / "m00002.png", images / "a.png")
    visit.apps.append(serve(open_desk("label", images), port)[0])
    expect(tab.get_by_text("is saved now")).to_be_visible(timeout=60_000)
    sees(tab, "Label: 2 of 4")
    (puzzle,) = load_puzzles(images).puzzles
    assert (puzzle.id, puzzle.accepted, puzzle.caption) == ("m00001", ("scrambled eggs", "mixed eggs"), "Four tiles.")
    assert tab.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('punsuite'))") == []


def test_what_a_closed_tab_could_not_save_is_saved_by_the_next(visit, open_desk, own_set, tmp_path):
    command = ("solve", "--data", own_set, "--output_path", tmp_path / "human.jsonl")
    tab = visit(open_desk(*command))
    address, port = tab.url, visit.apps[0].server_port
    visit.apps.pop().close(verbose=False)
    tab.get_by_label("Your answer").fill("a late guess")
    sees(tab, "Not saved")
    tab.wait_for_function("JSON.stringify(localStorage).includes('a late guess')")
    later = tab.context.new_page()
    tab.close()

    visit.apps.append(serve(open_desk(*command), port)[0])
    later.goto(address)
    sees(later, "1 of 3 done")
    assert {record["response"] for record in stored(tmp_path / "human.jsonl")} == {"a late guess"}


def test_rate(visit, open_desk, runs, tmp_path, cli):
    ratings = tmp_path / "ratings.jsonl"
    tab = visit(open_desk("rate", runs, "--output_path", ratings, "--rater", "<second> rater"))
    sees(tab, "as <second> rater")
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


def test_giving_up_takes_one_puzzle_and_a_caption_task_shows_no_picture(visit, open_desk, images, tmp_path):
    replies, data = tmp_path / "human.jsonl", tmp_path / "set.jsonl"
    write_jsonl(data, [{"subject_id": name, "image": "x.png", "answers": name, "caption": "Tiles."} for name in "abcd"])
    shutil.copy(images / "m00001.png", tmp_path / "x.png")
    tab = visit(open_desk("solve", "--task", "vpun_caption", "--data", data, "--output_path", replies))
    sees(tab, "Tiles.")
    assert "data:image/jpeg" not in tab.content()

    # The second click of a slow double click lands on the next puzzle.
    tab.get_by_role("button", name="I don't know").hover()
    for clicks in (1, 2):
        tab.mouse.down(click_count=clicks)
        tab.mouse.up(click_count=clicks)
        sees(tab, "Solve: 2 of 4")
    tab.keyboard.type("two words")
    tab.keyboard.press("Enter")
    sees(tab, "Solve: 3 of 4")
    assert [record["response"] for record in stored(replies)] == ["I don't know.", "two words"]


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_the_command_serves_until_it_is_interrupted(images):
    port = free_port()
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
