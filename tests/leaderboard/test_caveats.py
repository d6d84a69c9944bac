"""What sets a run apart is said wherever its figures are shown."""

import csv
import io
import json

import pytest

from punsuite.leaderboard.caveats import settings_of
from punsuite.run_folder import read_summary
from tests.leaderboard.simulated import hits, write_scores

USUAL = {"max_new_tokens": 64, "temperature": 0.0, "image_splitting": False}


def with_settings(folder, model, task="vpun_answer", **changes):
    return write_scores(folder, model, hits(50), task=task, run={"settings": {**USUAL, **changes}})


def everywhere(cli, folder):
    """The text of each table that shows runs."""
    for name in ("md", "latex", "html"):
        for command in (
            ["leaderboard"],
            ["leaderboard", "--by", "skill"],
            ["leaderboard", "--by", "style"],
            ["compare"],
        ):
            yield cli(*command, folder, "--format", name)[1].replace("\\_", "_")
    yield cli("leaderboard", folder, "--by", "family")[1]


@pytest.mark.parametrize(
    ("name", "value", "written"),
    [
        ("max_new_tokens", 8, "max_new_tokens=8"),
        ("temperature", 1.5, "temperature=1.5"),
        ("image_splitting", True, "image_splitting=true"),
        ("reasoning_effort", "high", "reasoning_effort=high"),
    ],
)
def test_settings_that_differ_are_named_in_every_format(cli, tmp_path, name, value, written):
    for model in ("a", "b"):
        with_settings(tmp_path, model)
    with_settings(tmp_path, "odd", **{name: value})
    assert all(written in text for text in everywhere(cli, tmp_path))
    assert f"odd ({written})" in cli("leaderboard", tmp_path)[1] and "a (" not in cli("leaderboard", tmp_path)[1]
    rows = {row["model"]: row for row in json.loads(cli("leaderboard", tmp_path, "--format", "json")[1])}
    assert rows["odd"]["differing_settings"] == {name: value} and rows["odd"]["settings"][name] == value
    assert rows["a"]["differing_settings"] == {name: USUAL.get(name)}
    for command in (["leaderboard"], ["leaderboard", "--by", "skill"], ["compare"]):
        last = list(csv.DictReader(io.StringIO(cli(*command, tmp_path, "--format", "csv")[1])))[-1]
        assert written in last["differing_settings"]


def test_the_overview_marks_a_run_with_other_settings(cli, tmp_path):
    for model in ("a", "b", "c"):
        with_settings(tmp_path, model)
        with_settings(tmp_path, model, "vpun_explain", max_new_tokens=8 if model == "c" else 512)
    overview = cli("leaderboard", tmp_path)[1].split("###")[1]
    assert overview.count("†") == 2 and "† max_new_tokens=8: c on vpun_explain." in overview


def test_equal_settings_in_other_spellings_are_no_difference(cli, tmp_path):
    generation = {"until": [], "do_sample": False, "temperature": 0.0, "max_new_tokens": 64}
    backend = {"device": "cpu", "image_splitting": False, "max_pixels": None, "batch_size": 16}
    released = write_scores(tmp_path, "released", hits(50), run={"generation": generation, "backend_settings": backend})
    assert settings_of(read_summary(released)) == USUAL
    write_scores(tmp_path, "served", hits(50), run={"settings": {"max_tokens": 64, "temperature": 0, "seed": 7}})
    write_scores(tmp_path, "saved", hits(50))
    assert not any("settings" in text for text in everywhere(cli, tmp_path))


def test_a_mostly_truncated_run_is_flagged(cli, tmp_path):
    write_scores(tmp_path, "half", hits(10), statuses={"ok": 50, "truncated": 50})
    write_scores(tmp_path, "cut", hits(10), statuses={"ok": 40, "truncated": 60})
    for text in everywhere(cli, tmp_path):
        assert "mostly truncated" in text and "half (mostly" not in text
    rows = json.loads(cli("leaderboard", tmp_path, "--format", "json")[1])
    assert {row["model"]: row["mostly_truncated"] for row in rows} == {"cut": True, "half": False}


@pytest.mark.parametrize(("origin", "words"), [("file", "own prompt"), ("unknown", "an unknown prompt")])
def test_replies_to_another_prompt_say_so(cli, tmp_path, origin, words):
    for model in ("a", "b"):
        write_scores(tmp_path, model, hits(10), signature="data:d1|prompt:x", data={"prompt_origin": origin})
    assert all(words in text for text in everywhere(cli, tmp_path))
    assert json.loads(cli("leaderboard", tmp_path, "--format", "json")[1])[0]["prompt_origin"] == origin
    write_scores(tmp_path, "live", hits(10))
    assert words in cli("leaderboard", tmp_path)[1].split("Not ranked")[1]


def test_a_task_on_other_data_is_marked_and_sets_are_named(cli, tmp_path):
    builtin, mine = {"name": "builtin", "subset": "mini", "subjects": 100}, {"name": "my-puns", "subjects": 4}
    for model in ("a", "b"):
        write_scores(tmp_path, model, hits(50), data=builtin)
    write_scores(tmp_path, "a", hits(4, of=4), task="vpun_explain", signature="data:d2|prompt:p1", data=mine)
    write_scores(tmp_path, "c", hits(4, of=4), signature="data:d2|prompt:p1", data=mine)
    _, overview, *_, apart = cli("leaderboard", tmp_path)[1].replace("\\", "").split("###")
    assert "vpun_explain on my-puns, 4 puzzles" in overview and "vpun_answer on builtin (subset mini)" in overview
    assert "data is [my-puns, 4 items], not [builtin (subset mini), 100 items]" in apart and "d2" not in apart


def test_published_figures_are_cited_unranked_and_can_be_turned_off(cli, tmp_path):
    write_scores(tmp_path / "rebus", "mine", hits(20), task="vpun_rebus", data={"name": "rebus"})
    out = cli("leaderboard", tmp_path)[1]
    rows = [[cell.strip() for cell in line.split("|")[1:4]] for line in out.splitlines() if line.startswith("|")][2:]
    assert rows[:2] == [["cited", "GPT-4o (published)", "41.7"], ["cited", "GPT-4V (published)", "24.0"]]
    assert rows[2][:2] == ["1", "mine"] and len(rows) == 17 and "Gritsevskiy et al., 2024" in out
    assert "published" not in cli("leaderboard", tmp_path, "--no_references")[1]
    assert len(json.loads(cli("leaderboard", tmp_path, "--format", "json")[1])) == 1
    cited = json.loads(cli("leaderboard", tmp_path, "--format", "json", "--references")[1])[1]
    assert (cited["rank"], cited["metrics"]["accuracy"]["value"]) == (None, 0.417) and "REBUS" in cited["citation"]
    write_scores(tmp_path / "own", "mine", hits(20), task="vpun_rebus", data={"name": "my rebuses"})
    assert "published" not in cli("leaderboard", tmp_path / "own")[1]
