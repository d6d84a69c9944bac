"""Run folders and a puzzle file as release 5fe1c98 wrote them. Only the path of one run's data was changed."""

import json
import shutil
from pathlib import Path

import pytest

from punsuite.data_builders.sources import open_set
from punsuite.record_format import puzzle_record
from punsuite.run_folder import read_samples, read_summary

RELEASED = Path(__file__).parent / "released"
RUNS = RELEASED / "runs"
FOLDERS = ["mock/vpun_multihop", "mock/vpun_perhop", "saved/vpun_answer"]


def records(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


@pytest.mark.parametrize("name", FOLDERS)
def test_a_run_opens_whole(name):
    folder = RUNS / name
    assert json.loads((folder / "summary.json").read_text()).items() <= read_summary(folder).to_record().items()
    assert [sample.to_record() for sample in read_samples(folder)] == records(folder / "samples.jsonl")


def test_a_puzzle_file_opens_whole():
    path = RELEASED / "puzzles.jsonl"
    assert [puzzle_record(puzzle, RELEASED) for puzzle in open_set(str(path), images=False).puzzles] == records(path)


def test_runs_make_a_table(cli):
    status, out, _ = cli("leaderboard", RUNS, "--format", "json")
    assert status == 0 and sorted(f"{row['model']}/{row['task']}" for row in json.loads(out)) == FOLDERS


@pytest.mark.parametrize("name", FOLDERS)
def test_a_run_is_scored_again_in_place_and_nothing_is_lost(cli, tmp_path, name):
    folder = shutil.copytree(RUNS / name, tmp_path / name)
    data = shutil.copy(RELEASED / "puzzles.jsonl", tmp_path)
    summary = folder / "summary.json"
    summary.write_text(summary.read_text().replace("/moved/puzzles.jsonl", data))
    before = list(read_samples(folder)), read_summary(folder)

    status, _, err = cli("score", folder, "--hop_matcher", "rules", "--output_path", tmp_path)
    assert status == (0 if before[1].complete else 1), err
    for old, new in zip(before[0], read_samples(folder), strict=True):
        same = ("id", "digest", "prompt", "response", "reasoning", "error", "usage", "answer", "status")
        assert [getattr(new, key) for key in same] == [getattr(old, key) for key in same]
        assert new.details.get("saved") == old.details.get("saved")
        overlap = {key: value for key, value in old.scores.items() if key.startswith(("accuracy", "bleu", "rouge"))}
        assert {key: new.scores[key] for key in overlap} == pytest.approx(overlap, abs=1e-11)
    assert read_summary(folder).run == before[1].run and "prompt_origin" not in read_summary(folder).data
    [kept] = (folder / "replaced").glob("samples*")
    assert kept.read_bytes() == (RUNS / name / "samples.jsonl").read_bytes()


def test_released_names_still_import():
    from punsuite.files.rows import FileRecord, Row
    from punsuite.parsing.candidate import Candidate
    from punsuite.parsing.finding import Finding
    from punsuite.parsing.layout import is_phrase

    assert (Row, Finding) == (FileRecord, Candidate) and is_phrase("man overboard", 4)
