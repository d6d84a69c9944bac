import re
import shutil
from xml.etree import ElementTree

import pytest
from PIL import Image

from punsuite.leaderboard.ranking import build_board
from punsuite.leaderboard.report.evidence import gather
from punsuite.leaderboard.report.sections import answer_against_multihop
from punsuite.leaderboard.report.tallies import failure_patterns
from punsuite.leaderboard.report.writer import write_report
from punsuite.reply import Reply
from punsuite.results import Sample
from punsuite.run_folder import write_run
from punsuite.tasks.options import Options
from punsuite.tasks.plan import make_plan
from tests.leaderboard.simulated import Simulation, edit_summary, hits, write_scores
from tests.support.browser import browser, page  # noqa: F401

ATTACK = "</script><script>window.hit=1</script><img src=x onerror='window.hit=1'><!--$\\frac"
MODELS = {"strong": 0.8, "weak": 0.1, ATTACK: 0.4}
TASKS = ("answer", "multihop", "perhop", "ladder", "twins", "perturbed", "noimage")


def sections(path):
    return re.findall(r'<section id="([\w-]+)"', path.read_text(encoding="utf-8"))


def score_own_set(puzzles, output, reply):
    plan = make_plan("vpun_multihop", Options(data=str(puzzles)))
    samples = plan.score({item.id: Reply(reply) for item in plan.items})
    return write_run(output, plan.summarise(samples, "m"), samples)


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    for task in TASKS:
        simulation = Simulation(f"vpun_{task}", Options(limit=12))
        for choices in simulation.choices if task == "multihop" else ():
            for sample in choices:
                sample.scores["judge_sensible"] = round(4 * sample.scores["hop_score"]) / 4
        for model, ability in MODELS.items():
            simulation.write(folder, model, ability, family=model)
    write_report(build_board(folder), folder / "report.html")
    return folder / "report.html"


@pytest.fixture
def opened(page):  # noqa: F811
    def open_file(path):
        page.goto(path.as_uri())
        page.wait_for_selector("#case-list[aria-busy=false]")
        return page

    yield open_file
    assert (page.errors, page.outside, page.evaluate("window.hit")) == ([], [], None)


def test_every_section_is_there_when_there_is_data(full):
    assert sections(full) == [
        *("leaderboard", "outcomes", "hop-types", "skills", "families", "rouge", "judge", "multihop", "wording"),
        *("lexical", "ladder", "twins", "robustness", "diagnosis", "failures", "cases"),
    ]
    pictures = re.findall(r"data:image/webp[^\"]+", full.read_text(encoding="utf-8"))
    assert len(pictures) == len(set(pictures)) == 24


def test_sections_without_data_are_left_out(cli, tmp_path):
    folder = write_scores(tmp_path, "m", hits(3, of=10), breakdowns={})
    assert cli("report", tmp_path, "--output_path", tmp_path / "out", "--no_cases")[:2] == (0, "")
    assert sections(tmp_path / "out" / "report.html") == ["leaderboard", "failures"]
    (folder / "samples.jsonl").unlink()
    assert cli("report", tmp_path, "--output_path", tmp_path / "r.html")[0] == 0
    assert sections(tmp_path / "r.html") == ["leaderboard"]


def test_styles_are_paired_only_on_the_same_puzzles(tmp_path):
    write_scores(tmp_path, "m", hits(20))
    folder = write_scores(tmp_path, "m", hits(50), task="vpun_multihop")

    def exhibits():
        return answer_against_multihop(gather(build_board(tmp_path), None)).exhibits

    assert [cell.text for cell in exhibits()[0].table.rows[0]] == ["m", "20.0", "50.0", "+30.0", "<0.001"]
    (folder / "samples.jsonl").write_text((folder / "samples.jsonl").read_text().replace("gold 7", "edited"))
    assert exhibits() == []


def test_plots_save_in_each_format(cli, tmp_path):
    write_scores(tmp_path, ATTACK, hits(3, of=10), breakdowns={})
    assert cli("report", tmp_path, "--output_path", tmp_path / "r.html", "--plots", tmp_path / "plots")[0] == 0
    for name in ("leaderboard-vpun_answer", "failures-vpun_answer"):
        with Image.open(tmp_path / "plots" / f"{name}.png") as image:
            assert len(image.getcolors(1 << 20)) > 10
        assert (tmp_path / "plots" / f"{name}.pdf").read_bytes().startswith(b"%PDF")
        texts = ElementTree.parse(tmp_path / "plots" / f"{name}.svg").getroot().itertext()
        assert any(text.startswith("</script><script>") for text in texts)
    assert cli("report", tmp_path, "--plots", tmp_path, "--plot_formats", "gif")[0] == 2


def test_pictures_that_moved_or_changed_give_a_note_until_data_finds_them(cli, own_set, tmp_path):
    puzzles = shutil.copytree(own_set.parent, tmp_path / "set") / own_set.name
    score_own_set(puzzles, tmp_path / "runs", "Answer: no")

    def report(*flags):
        status, _, err = cli("report", tmp_path / "runs", "--output_path", tmp_path / "r.html", *flags)
        assert status == 0
        return (tmp_path / "r.html").read_text(encoding="utf-8").count("data:image/webp"), err

    (puzzles.parent / "images" / "m00001.png").unlink()
    pictures, err = report()
    assert pictures == 2 and "1 of 3 pictures are missing" in err
    puzzles.write_text(re.sub(r'"value": "', '"value": "changed ', puzzles.read_text(encoding="utf-8")), "utf-8")
    pictures, err = report()
    assert pictures == 0 and "has changed since the runs" in err
    shutil.rmtree(puzzles.parent)
    pictures, err = report()
    assert pictures == 0 and "--data" in err
    assert report("--data", own_set)[0] == 3


def test_a_benchmark_is_never_downloaded_unasked(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("PUNSUITE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("punsuite.data_builders.importers.locate.download", lambda *_: pytest.fail("downloaded"))
    edit_summary(write_scores(tmp_path, "m", hits(1, of=2)), data={"source": "rebus"})
    status, _, err = cli("report", tmp_path, "--output_path", tmp_path / "r.html")
    assert status == 0 and "--data rebus downloads it" in err


def test_each_wrong_reply_has_one_pattern():
    def wrong(name, answer="x", status="ok", f1=0.0, hops=None):
        return Sample(name, name, status, answer=answer, scores={"accuracy": 0, "token_f1": f1}, hops=hops)

    stated, missed = {"category": "text", "present": True}, {"category": "spatial", "present": False}
    samples = [
        Sample("right", "right", "ok", scores={"accuracy": 1}),
        Sample("failed", "failed", "failed"),
        *(wrong(name, answer) for name, answer in zip("abc", ["Time flies", "time flies.", "TIME FLIES"], strict=True)),
        wrong("d", None, "truncated"),
        wrong("e", f1=0.5),
        wrong("f"),
        wrong("g", hops=[stated, missed, {"category": "multihop", "present": False}]),
        wrong("h", hops=[stated]),
    ]
    others = ["cut off", "near miss", "other answer", "missed hop (spatial)", "all hops stated"]
    assert failure_patterns(samples) == dict(zip("abcdefgh", ["stock answer"] * 3 + others, strict=True))


@pytest.mark.browser
def test_the_leaderboard_sorts_and_every_picture_loads(full, opened):
    shown = opened(full)
    table = shown.locator("#leaderboard table").first
    names = table.locator("tbody td:first-child")
    assert names.all_inner_texts() == ["strong", ATTACK, "weak"]
    table.get_by_role("button", name="vpun_answer").click(click_count=2)
    assert names.all_inner_texts() == ["weak", ATTACK, "strong"]
    table.get_by_role("button", name="Model").click()
    assert names.all_inner_texts() == [ATTACK, "strong", "weak"]
    assert (
        shown.evaluate("Promise.all([...document.images].map((image) => image.decode())).then((all) => all.length)")
        > 15
    )


@pytest.mark.browser
def test_the_cases_page_and_filter(full, opened):
    shown = opened(full)
    [run] = [row.run for row in build_board(full.parent, tasks=["vpun_multihop"]).rows if row.label == "strong"]
    count = shown.locator("#case-count")
    assert count.inner_text() == f"Items 1 to 10 of {len(run.samples)}"
    shown.get_by_role("button", name="Next").first.click()
    assert count.inner_text().startswith("Items 11 to 20") and shown.locator(".case").count() == 10

    shown.select_option("[name=model]", "strong")
    shown.select_option("[name=result]", "right")
    shown.select_option("[name=tag]", "prompt: p2")
    expected = [sample for sample in run.samples if sample.scores["accuracy"] and sample.tags["prompt"] == "p2"]
    assert count.inner_text().endswith(f" of {len(expected)}")
    shown.fill("[name=search]", expected[0].id.upper())
    case = shown.locator(".case")
    assert case.locator("h3").inner_text() == expected[0].gold
    assert case.locator("img").count() == 1 and case.locator(".hops li").count() == len(expected[0].hops)
    assert case.locator(".hop span:last-child").all_inner_texts() == [hop["evidence"] or "" for hop in expected[0].hops]
    shown.fill("[name=search]", "no such words")
    assert count.inner_text() == "No item matches."

    shown.fill("[name=search]", "")
    shown.select_option("[name=task]", index=0)
    shown.wait_for_selector("#case-list[aria-busy=false]")
    assert shown.locator(".reply").count() > 0 and shown.locator(".hop").count() == 0


@pytest.mark.browser
@pytest.mark.parametrize("padding", ["", " " + "é" * 5000], ids=["plain", "packed"])
def test_a_hostile_reply_stays_text(cli, opened, own_set, tmp_path, padding):
    score_own_set(own_set, tmp_path, f"{ATTACK}\ud800{padding}\nAnswer: =1+1")
    assert cli("report", tmp_path, "--output_path", tmp_path / "r.html", "--title", ATTACK)[0] == 0
    assert ('data-encoding="deflate"' in (tmp_path / "r.html").read_text(encoding="utf-8")) == bool(padding)
    shown = opened(tmp_path / "r.html")
    reply = shown.locator(".reply pre").first.inner_text()
    assert reply.startswith(ATTACK) and reply.endswith("=1+1") and ("left out" in reply) == bool(padding)
    assert shown.locator("h1").inner_text() == ATTACK
