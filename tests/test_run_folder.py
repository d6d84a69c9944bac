import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from punsuite.errors import InputError
from punsuite.results import Sample, Summary
from punsuite.run_folder import read_samples, read_summary, write_run


def store(output, response="yes", model="org/model", signature="one", source="builtin", n=1, **data):
    summary = Summary(model, "vpun_answer", signature, n, 1.0, {"ok": n}, {}, data={"source": source, **data})
    return write_run(output, summary, [Sample("a", "a", "ok", response)])


def test_any_reply_comes_back_as_it_was(tmp_path):
    reply = "line\u2028break \ud83d \x00 谐音梗\r\n"
    assert [sample.response for sample in read_samples(store(tmp_path, reply))] == [reply]


def test_other_models_and_sets_never_share_a_folder_or_leave_the_output(tmp_path):
    folders = [store(tmp_path), store(tmp_path, model="org__model"), store(tmp_path, source="mine")]
    folders.append(store(tmp_path, model="../.."))
    assert len(set(folders)) == 4 and all(tmp_path in folder.resolve().parents for folder in folders)


def test_a_rerun_keeps_what_it_would_lose(tmp_path):
    folder = store(tmp_path)
    assert store(tmp_path) == folder and not (folder / "replaced").exists()
    store(tmp_path, "no")
    assert '"yes"' in next((folder / "replaced").glob("samples*")).read_text()
    assert len(list(tmp_path.rglob("summary.json"))) == 1


def test_a_newer_format_is_refused(tmp_path):
    path = store(tmp_path) / "summary.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), "format_version": 99}))
    with pytest.raises(InputError, match="summary.json.*upgrade"):
        read_summary(path.parent)


@pytest.mark.parametrize(
    "change", [{"task_args": {"shots": "4"}}, {"template": "mine.jinja"}, {"system_instruction": "Hi"}, {"offset": 5}]
)
def test_runs_that_differ_in_what_was_asked_stand_side_by_side(tmp_path, change):
    first, second = store(tmp_path), store(tmp_path, signature="two", **change)
    assert first != second and store(tmp_path, signature="two", **change) == second and store(tmp_path) == first


def test_a_trial_gives_way_to_the_whole_run_but_never_displaces_it(tmp_path):
    folder = store(tmp_path, signature="few", n=2, limit=2)
    assert store(tmp_path, signature="all", n=9) == folder
    assert store(tmp_path, signature="few", n=2, limit=2) != folder and read_summary(folder).n == 9


@pytest.mark.parametrize("steps", range(7))
def test_a_kill_at_any_step_leaves_one_whole_run(tmp_path, steps):
    # Once lmms-eval has run, a path's lock is one object for good, which a forked child may not use.
    written = store(tmp_path / "before", "old", signature="old").relative_to(tmp_path / "before")
    output = (tmp_path / "before").rename(tmp_path / "runs")
    folder = output / written
    if (child := os.fork()) == 0:
        replace, left = Path.replace, iter(range(steps))
        Path.replace = lambda *paths: os._exit(0) if next(left, None) is None else replace(*paths)
        try:
            store(output, "new", signature="new")
        finally:
            os._exit(0)
    os.waitpid(child, 0)
    assert read_summary(folder).signature == next(read_samples(folder)).response == ("old" if steps < 5 else "new")
    store(output, "third", signature="third")
    assert json.loads((folder / "summary.json").read_text())["signature"] == "third"
    assert not list(folder.glob(".next*"))


def test_runs_that_are_written_at_once_each_get_a_folder(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        folders = pool.map(lambda text: store(tmp_path, text, signature=text, system_instruction=text), "abcdefgh")
    assert [next(read_samples(folder)).response for folder in folders] == list("abcdefgh")


def test_more_draws_replace_fewer_but_not_the_single_run(tmp_path):
    single, few = store(tmp_path), store(tmp_path, signature="2", repeats=2)
    assert single != few == store(tmp_path, signature="5", repeats=5) != store(tmp_path, signature="f", follow_up=True)


@pytest.mark.parametrize("depth", [500, 100_000])
@pytest.mark.parametrize(("name", "key"), [("summary.json", "run"), ("samples.jsonl", "details")])
def test_deep_nesting_is_refused_with_a_message(cli, tmp_path, name, key, depth):
    path = store(tmp_path) / name
    record = json.dumps({**json.loads(path.read_text()), key: {"x": "DEEP"}})
    path.write_text(record.replace('"DEEP"', "[" * depth + "]" * depth))
    with pytest.raises(InputError, match=f"{name}.*nests more than 100 levels"):
        read_summary(path.parent), list(read_samples(path.parent))
    assert cli("score", tmp_path, "--output_path", tmp_path / "again")[0] == 2
