"""The case browser, opened from a file as its readers open it."""

import json
from urllib.parse import quote

import pytest

from punsuite.leaderboard.ranking import build_board
from punsuite.leaderboard.report.writer import write_report
from punsuite.reply import Reply
from punsuite.run_folder import write_run
from punsuite.tasks.options import Options
from punsuite.tasks.plan import make_plan
from tests.support.browser import browser, firefox, page  # noqa: F401

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.browser

ODD_NAME = "b & c=d #1+?"
PERSIAN = "پاسخ این است: ماه (کامل)!"
LONG = "\n".join(f"Line {number} of my thoughts." for number in range(30))
STEPS = [{"type": "recognition", "text": "I see tiles."}, {"type": "multihop", "text": "They combine."}]


def reply_of(model, task, number, item):
    answer = item.accepted[0] if number % {"a": 1, ODD_NAME: 2, "z": 5}[model] == 0 else "zebra"
    if task == "vpun_multihop":
        return f"Here it is:\n```json\n{json.dumps({'steps': STEPS, 'answer': answer})}\n```"
    before = {"a": LONG, "z": PERSIAN}.get(model) if task == "vpun_answer" else None
    return f"{before}\nAnswer: {answer}" if before else answer


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    for style in ("answer", "multihop", "perhop", "choice", "twins", "noimage"):
        plan = make_plan(f"vpun_{style}", Options(limit=8 if style == "answer" else 3))
        for model in ("a", ODD_NAME, "z"):
            texts = {item.id: reply_of(model, plan.spec.name, n, item) for n, item in enumerate(plan.items)}
            samples = plan.score({name: Reply(text) for name, text in texts.items()})
            write_run(folder, plan.summarise(samples, model), samples)
    write_report(build_board(folder), folder / "report.html")
    (folder / "other.html").write_text("<p>Another page")
    return folder / "report.html"


@pytest.fixture
def tab(page, report):  # noqa: F811
    def visit(address=""):
        page.goto(report.as_uri() + address)
        return loaded(page)

    yield visit
    assert (page.errors, page.outside) == ([], [])


def loaded(shown):
    shown.wait_for_selector("#case-list[aria-busy=false]")
    return shown


VIEW = """
const fields = [...document.querySelectorAll("#case-filters [name]")].map((field) => [field.name, field.value]);
const texts = (selector) => [...document.querySelectorAll(selector)].map((each) => each.textContent);
return {
  ...Object.fromEntries(fields),
  count: texts("#case-count")[0],
  ids: texts(".case-id"),
  columns: texts(".case:first-child .side-by-side strong"),
};
"""


def view(shown):
    return loaded(shown).evaluate(f"() => {{{VIEW}}}")


def filter_side_by_side(shown):
    shown.select_option("[name=task]", "vpun_answer")
    loaded(shown).select_option("[name=model]", "z")
    shown.select_option("[name=beside]", ODD_NAME)
    shown.select_option("[name=result]", "wrong")
    shown.select_option("[name=order]", "hardest")
    shown.fill("[name=search]", "m0000")
    shown.get_by_role("button", name="Next").first.click()
    return view(shown)


def test_a_copied_link_opens_the_same_view_in_a_fresh_browser(tab, browser):  # noqa: F811
    shown = tab()
    chosen = filter_side_by_side(shown)
    assert (chosen["count"], chosen["columns"]) == ("Items 11 to 20 of 21", ["z", ODD_NAME])
    left, right = (column.bounding_box() for column in shown.locator(".case:first-child .side-by-side > div").all())
    assert left["y"] == right["y"] and left["x"] + left["width"] <= right["x"]
    fresh = browser.new_context().new_page()
    fresh.goto(shown.url)
    assert shown.url.startswith("file://") and view(fresh) == chosen
    expect(fresh.locator("#case-filters")).to_be_in_viewport()
    fresh.context.close()
    shown.reload()
    assert view(shown) == chosen
    shown.get_by_role("button", name="Remove z").click()
    assert (view(shown)["model"], view(shown)["columns"]) == (ODD_NAME, [])


@pytest.mark.parametrize("section", [None, "Leaderboard"])
def test_back_from_another_page_shows_the_list_that_the_controls_say(tab, report, section):
    shown = tab()
    chosen = filter_side_by_side(shown)
    if section:
        shown.get_by_role("link", name=section).click()
        assert view(shown) == chosen
    shown.goto(report.with_name("other.html").as_uri())
    shown.go_back()
    assert view(shown) == chosen


def test_firefox_opens_a_link_filters_and_goes_back(tab, report, firefox):  # noqa: F811
    from marionette_driver import By, Wait

    def shows(expected):
        Wait(firefox, 60).until(
            lambda _: firefox.execute_script(VIEW) == expected, message=f"it never showed {expected}"
        )

    shown = tab()
    chosen = filter_side_by_side(shown)
    firefox.navigate(shown.url)
    shows(chosen)
    firefox.find_element(By.CSS_SELECTOR, "[name=result] [value='models disagree']").click()
    shown.select_option("[name=result]", "models disagree")
    shows(changed := view(shown))
    assert changed["count"] != chosen["count"] and firefox.get_url() == shown.url
    firefox.navigate(report.with_name("other.html").as_uri())
    firefox.go_back()
    shows(changed)
    firefox.refresh()
    shows(changed)
    assert firefox.execute_script("return document.querySelector('.case img').naturalWidth") > 0


def test_ids_lead_to_their_cases(tab):
    shown = tab()
    link = shown.locator("#failures table a").first
    subject = link.inner_text()
    link.click()
    expect(shown.locator(".case-id")).to_have_text([f"{subject}_p{wording}" for wording in (1, 2, 3)])
    shown.locator(".case-id").nth(1).click()
    expect(shown.locator(".case-id")).to_have_text([f"{subject}_p2"])
    shown.go_back()
    expect(shown.locator(".case-id")).to_have_count(3)
    tab("#cases?task=vpun_answer&id=m00001_p2").select_option("[name=task]", "vpun_perhop")
    expect(shown.locator(".case-id")).to_have_text([f"m00001:h{hop}" for hop in (1, 2, 3, 4)])


def test_a_link_to_what_the_report_lacks_says_so(tab):
    shown = tab(f"#cases?task=gone&model={quote('<b>x')}&page=99&order=any")
    assert "gone, <b>x, any" in shown.locator("#case-notice").inner_text() and view(shown)["ids"]


def test_a_reply_is_shown_whole_and_in_its_own_direction(tab):
    shown = tab("#cases?task=vpun_answer&id=m00001_p1")
    long, persian = (shown.locator(".reply pre", has_text=text) for text in ("Line 29", PERSIAN))
    assert long.evaluate("(box) => box.scrollHeight <= box.clientHeight && box.clientHeight > 500")
    direction = "(box) => getComputedStyle(box).direction"
    assert (long.evaluate(direction), persian.evaluate(direction)) == ("ltr", "rtl")
    assert "skill: letter and word manipulation" in shown.locator(".puzzle").inner_text()


def test_json_is_shown_as_steps(tab):
    reply = tab("#cases?task=vpun_multihop&model=a").locator(".reply").first
    assert reply.locator(".steps li").all_inner_texts() == ["recognition I see tiles.", "combining They combine."]
    assert "Here it is:" in reply.inner_text() and "{" not in reply.inner_text()


def test_a_case_says_what_the_model_was_shown_and_asked(tab):
    def first_case(task):
        shown = tab(f"#cases?task={task}")
        expect(shown.locator("[name=task]")).to_have_value(task)
        return shown.locator(".case").first.inner_text()

    assert "altered to break its pun" in (twin := first_case("vpun_twins")) and "guessed" in twin
    assert "saw no picture" in first_case("vpun_noimage") and "saw no picture" not in first_case("vpun_answer")
    assert "Which letters are on the tiles, from left to right?" in first_case("vpun_perhop")
    choice, item = first_case("vpun_choice"), make_plan("vpun_choice", Options(limit=1)).items[0]
    assert all(option in choice for option in item.options) and f"({item.accepted[0]}) scrambled eggs" in choice


@pytest.mark.parametrize(
    ("section", "column", "best"),
    [("leaderboard", "vpun_twins", min), ("leaderboard", "vpun_answer", max), ("diagnosis", "lucky_rate", min)],
)
def test_the_first_click_puts_the_best_first(tab, section, column, best):
    table = tab().locator(f"#{section} table").first
    heading = table.locator("th", has_text=column)
    heading.get_by_role("button").click()
    cells = table.locator(f"td:nth-child({heading.evaluate('(cell) => cell.cellIndex + 1')})[data-number]")
    figures = [float(cell.get_attribute("data-number")) for cell in cells.all()]
    assert figures[0] == best(figures) != figures[-1]


def test_nothing_is_wider_than_a_phone(tab, page):  # noqa: F811
    page.set_viewport_size({"width": 375, "height": 700})
    shown = tab("#cases?task=vpun_multihop&model=a&model=z")
    assert shown.evaluate("document.documentElement.scrollWidth") == 375


def test_no_cases_leaves_out_every_answer_and_id(cli, report, tmp_path):
    flags = ("--tasks", "vpun_answer", "--no_cases", "--output_path", tmp_path / "r.html")
    assert cli("report", report.parent, *flags)[0] == 0
    text = (tmp_path / "r.html").read_text(encoding="utf-8")
    items = make_plan("vpun_answer", Options(limit=8)).items
    secrets = ["zebra", "my thoughts", *(item.accepted[0] for item in items), *(item.puzzle.subject for item in items)]
    assert 'id="failures"' in text and [secret for secret in secrets if secret in text] == []
