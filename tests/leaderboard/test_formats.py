import csv
import html
import io
import json
import re
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from punsuite.leaderboard.escaping import latex_text, one_line, spreadsheet_cell
from punsuite.leaderboard.table import Cell, Table, percent, to_markdown
from tests.leaderboard.simulated import hits, write_scores

HOSTILE = [
    "<script>alert(1)</script>",
    "=1+1",
    "a|b *c* _d_ [e](f) `g` &amp;",
    r"\input{x} 50% $&#^~ --",
    "[2pt] two\nlines",
    "Ünï-cœde Żółć þ 通义 🦙",
    "\x1b[2J\u202eevil\ud800",
]


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hostile")
    for index, name in enumerate(HOSTILE):
        for task in ("vpun_answer", "vpun_multihop"):
            write_scores(folder / str(index), name, hits(10 * index), task=task, model_info={"family": name})
    write_scores(folder, HOSTILE[0] + "2", [1, None], signature=HOSTILE[3])
    return folder


def rendered_cells(markdown):
    page = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)
    cells = re.findall(r"<td[^>]*>(.*?)</td>", page)
    assert not any("<" in cell for cell in cells)
    return [html.unescape(cell) for cell in cells]


@given(st.text(st.sampled_from(list("\\`*_[]()<>|&;~#!$:/aw. \n1é")), min_size=1))
def test_any_text_is_one_plain_markdown_cell(text):
    assert rendered_cells(to_markdown([Table("t", ["a", "b"], [[Cell(text), Cell("end")]])])) == [one_line(text), "end"]


def test_markdown_and_html_show_names_as_text(cli, hostile):
    assert {one_line(name) for name in HOSTILE} <= set(rendered_cells(cli("leaderboard", hostile)[1]))
    page = cli("leaderboard", hostile, "--format", "html")[1]
    assert "<script>alert" not in page and "&lt;script&gt;alert(1)" in page


def test_json_keeps_names_exactly(cli, hostile):
    assert set(HOSTILE) <= {row["model"] for row in json.loads(cli("leaderboard", hostile, "--format", "json")[1])}


def test_csv_has_numbers_and_no_formulas(cli, hostile, tmp_path):
    assert cli("leaderboard", hostile, "--output_path", tmp_path / "t.csv")[:2] == (0, "")
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 15 and not any(cell.startswith("=") for row in rows for cell in row.values())
    row = next(row for row in rows if row["model"] == "'=1+1")
    assert float(row["accuracy_low"]) < float(row["accuracy"]) == 0.1 < float(row["accuracy_high"])


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "  =1", "\t1", "\r1", "\n=1", "＝1"])
def test_formulas_are_quoted(text):
    assert spreadsheet_cell(text) == f"'{text}"
    assert spreadsheet_cell(f"a{text}") == f"a{text}"


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs pdflatex and pdftotext")
def test_latex_compiles_with_booktabs_alone(cli, hostile, tmp_path):
    for index in range(45):
        write_scores(tmp_path / "many", f"model-{index}", hits(index % 9, of=10), task="vpun_explain")
    parts = [
        cli("leaderboard", hostile, tmp_path / "many", "--format", "latex")[1],
        cli("leaderboard", hostile, "--format", "latex", "--by", "family,style,skill")[1],
        cli("compare", hostile / "0", hostile / "5", "--format", "latex", "--changed", "3")[1],
        " ".join(latex_text(chr(code)) for code in [*range(0x250), *range(0x1E00, 0x1F00), *range(0x2010, 0x2030)]),
    ]
    source = "\n".join([r"\documentclass{article}\usepackage{booktabs}\begin{document}", *parts, r"\end{document}"])
    (tmp_path / "paper.tex").write_text(source, encoding="ascii")
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0 and "Float too large" not in done.stdout, done.stdout[-2000:]
    text = subprocess.run(["pdftotext", "paper.pdf", "-"], cwd=tmp_path, capture_output=True, text=True).stdout
    assert all(part in text for part in ("<script>alert(1)</script>", r"\input{x}", "[U+901A]", "model-44"))


def test_the_overview_has_models_by_tasks(cli, tmp_path):
    write_scores(tmp_path, "a", hits(80))
    write_scores(tmp_path, "b", hits(20))
    write_scores(tmp_path, "a", hits(60), task="vpun_multihop")
    cells = rendered_cells(cli("leaderboard", tmp_path)[1])[:6]
    assert [cell.split(" [")[0] for cell in cells] == ["a", "80.0", "60.0", "b", "20.0", "–"]
    assert cells[4].endswith("#2")


def test_rates_of_unanswered_items_are_shown(cli, tmp_path):
    write_scores(tmp_path, "a", hits(50), statuses={"ok": 90, "no_answer": 5, "refused": 3, "truncated": 2})
    assert rendered_cells(cli("leaderboard", tmp_path)[1])[-4:] == ["100.0", "5.0", "3.0", "2.0"]


def test_breakdowns(cli, tmp_path):
    write_scores(tmp_path, "a", [1, 0] * 50, model_info={"family": "F"})
    write_scores(tmp_path, "b", [0, 1] * 10 + [0] * 80, model_info={"family": "F"})
    write_scores(tmp_path, "c", hits(0))
    write_scores(tmp_path, "a", hits(70), task="vpun_multihop")
    flags = ["leaderboard", tmp_path, "--by", "difficulty,skill", "--by", "family,Prompt style"]
    first = json.loads(cli(*flags, "--format", "json")[1])[0]["breakdowns"]
    assert {by: {name: figure["value"] for name, figure in found.items()} for by, found in first.items()} == {
        "difficulty": {"easy": 1, "hard": 0},
        "skill": {"TR": 0.5, "AN": 0},
        "family": {"F": 0.3},
        "style": {"answer": 0.5},
    }
    assert first["family"]["F"]["low"] < 0.3 < first["family"]["F"]["high"]
    rows = csv.DictReader(io.StringIO(cli(*flags, "--format", "csv")[1]))
    assert ("b", "hard", "0.2", "50") in [(row["model"], row["group"], row["value"], row["n"]) for row in rows]
    assert {"F (2 models)", "unknown (1 model)"} <= set(rendered_cells(cli(*flags)[1]))
    status, _, err = cli("leaderboard", tmp_path, "--by", "colour")
    assert status == 2 and "difficulty, skill" in err


def test_the_output_path_must_name_a_format(cli, hostile, tmp_path):
    assert cli("leaderboard", hostile, "--output_path", tmp_path / "t.xlsx")[0] == 2
    assert cli("leaderboard", hostile, "--output_path", tmp_path)[0] == 2
    assert cli("leaderboard", hostile, "--output-path", tmp_path / "new" / "t.tex")[0] == 0
    assert r"\toprule" in (tmp_path / "new" / "t.tex").read_text()


def test_rounding_never_shows_some_as_none_or_nearly_all_as_all():
    values = (0, 1, 0.0004, 0.9997, -0.25, -1e-9)
    assert [percent(value) for value in values] == ["0.0", "100.0", "0.04", "99.97", "−25.0", "0.0"]
