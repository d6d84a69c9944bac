"""The manual's commands, examples and links work."""

import re
import shlex
import shutil

import pytest

from punsuite.cli import main
from punsuite.run_folder import read_summary
from punsuite.tasks.catalogue import task_files
from tests.conftest import ROOT
from tests.support.mock_server import MockServer

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language=r"\w*"):
    found = re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)
    return [text for kind, text in found if re.fullmatch(language, kind)]


def commands(page):
    lines = "".join(blocks(page)).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("punsuite ")]


def on_server(server):
    return ("--model", "vpun_api", "--model_args", f"model=mock,base_url={server.url}")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@each_page
def test_commands_parse_and_name_real_tasks(page):
    for command in commands(page):
        arguments = main._with_underscores([word for word in command if word != "..."])
        if "..." in command:
            arguments += ["--output_path", "runs"]
        assert main._parser(command[0]).parse_args(arguments).command == command[0]
    named = set(re.findall(r"--tasks?[ =]([\w,]+)", page.read_text()))
    assert {task for tasks in named for task in tasks.split(",") if task.startswith("vpun")} <= set(task_files())


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def test_the_readme_leads_from_a_folder_of_pictures_to_a_report(cli, cases, tmp_path):
    folder = tmp_path / "my-puns"
    folder.mkdir()
    (folder / "answers.csv").write_text(blocks("README.md", "csv")[0])
    shutil.copy(cases / "own-set" / "images" / "m00002.png", folder / "overboard.png")
    shutil.copy(cases / "own-set" / "images" / "m00003.JPG", folder / "jack.jpg")
    with MockServer(lambda call: "Answer: jack in a box") as server:
        for command in commands("README.md"):
            status, _, err = cli(*command, *(on_server(server) if command[0] == "run" else ()))
            assert status == 0, err
    assert "50.0" in (tmp_path / "table.tex").read_text() and "data:image" in (tmp_path / "report.html").read_text()


def test_the_readme_shows_the_real_hops_and_the_committed_results(cli):
    from punsuite.data_builders.sources import open_set

    readme, puzzles = (ROOT / "README.md").read_text(), open_set(images=False)
    assert all(f"| {hop.question} | {hop.reasoning} |" in readme for hop in puzzles.puzzles[0].hops)
    assert f"{len(puzzles.by_subject())} original puns" in readme
    summaries = [read_summary(path.parent) for path in (ROOT / "leaderboard" / "results").rglob("summary.json")]
    assert len(summaries) == 6 and cli("leaderboard", ROOT / "leaderboard" / "results")[0] == 0
    for summary in summaries:
        assert (
            "{:.1f} [{:.1f}, {:.1f}]".format(
                *(100 * summary.metrics["accuracy"][key] for key in ("value", "low", "high"))
            )
            in readme
        )


def test_the_python_examples_run(capsys):
    for example in blocks("docs/python-api.md", "python"):
        exec(example, {})
    printed = capsys.readouterr().out
    assert "'value': 0.2" in printed and "always-eggs" in printed and printed.endswith("1.0\n")


def test_the_hosted_model_page_leads_from_a_dry_run_to_a_table(cli, tmp_path, monkeypatch):
    *live, _, score = commands("docs/hosted-model.md")
    with MockServer(lambda call: "Answer: scrambled eggs") as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        dry, _, _, board = results = [cli(*command) for command in live]
        assert cli(*commands("docs/hosted-model.md")[-2])[0] == 0
    assert [status for status, _, _ in results] == [0] * 4 and server.count == 400
    assert "400 requests" in dry[1] and "$" in dry[1] and "gpt-5" in board[1]
    assert (tmp_path / score[1]).is_file()


def test_the_sweep_example_is_valid(cli, tmp_path):
    (tmp_path / "models.yaml").write_text(blocks("docs/sweeps.md", "yaml")[0])
    status, out, _ = cli(*commands("docs/sweeps.md")[0])
    assert status == 0 and "800 requests" in out


def test_the_example_style_and_metric_work_together(cli, tmp_path, monkeypatch):
    page = "docs/extending.md"
    (tmp_path / "my_tasks").mkdir()
    (tmp_path / "my_tasks" / "riddle.yaml").write_text(blocks(page, "yaml")[0])
    (tmp_path / "my_tasks" / "riddle.jinja").write_text(blocks(page, "jinja")[0])
    (tmp_path / "brevity.py").write_text(blocks(page, "python")[0])
    monkeypatch.syspath_prepend(tmp_path)
    flags = ("--include_path", "my_tasks", "--tasks", "riddle", "--metrics", "brevity", "--limit", "1")
    with MockServer(lambda call: "Answer: scrambled eggs" if "Think aloud" in call.text else "") as server:
        assert cli("run", *on_server(server), *flags, "--output_path", "runs")[0] == 0
    metrics = read_summary(tmp_path / "runs" / "mock" / "riddle").metrics
    assert metrics["brevity"]["value"] == metrics["accuracy"]["value"] == 1
