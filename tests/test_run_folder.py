import json

import pytest

from punsuite.errors import InputError
from punsuite.results import Sample, Summary
from punsuite.run_folder import read_samples, read_summary, write_run


def store(output, response="yes", model="org/model", signature="one", source="builtin"):
    summary = Summary(model, "vpun_answer", signature, 1, 1.0, {"ok": 1}, {}, data={"source": source})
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
