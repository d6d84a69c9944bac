import json
from dataclasses import replace
from pathlib import Path

import pytest

from punsuite.errors import InputError
from punsuite.files.puzzles import load_puzzles
from punsuite.record_format import puzzles_from_records, write_puzzles

HOP = {"hop_id": 1, "hop_type": "recognition", "question": "What?", "answers": ["bee"], "recognises": "text"}
RECORD = {
    "subject_id": "m1_p1",
    "image": "images/a.png",
    "prompt": "Solve it.",
    "answers": [{"value": "belief", "aliases": ["beliefs"]}],
    "test_queries": [HOP, {"hop_id": "2", "hop_type": "Multi-hop", "answers": ["belief"], "depends_on": ["1"]}],
    "multihop_reasoning": ["One.", "Two."],
    "skills": [4, "image recognition", "spr", "knots"],
    "options": {"B": "belief", "A": "relief"},
    "caption": "A bee and a leaf.",
    "difficulty": 2,
    "source": {"page": 3},
}


def read(*records, base=Path("/set")):
    return puzzles_from_records(records, base, "my set")


def test_fields_are_normalised_and_unknown_ones_kept():
    (puzzle,) = read(RECORD)
    assert (puzzle.skills, puzzle.options) == (("PW", "IR", "SPR", "knots"), ("relief", "belief"))
    assert (puzzle.difficulty, puzzle.extra, puzzle.hops[0].category) == ("2", {"source": {"page": 3}}, "text")
    assert [(hop.hop_id, hop.hop_type, hop.depends_on) for hop in puzzle.hops] == [
        (1, "recognition", None),
        (2, "multihop", (1,)),
    ]


def test_a_variant_inherits_wherever_it_stands():
    second, first = read({"subject_id": "m1_p2", "prompt": "Again."}, RECORD)
    assert second == replace(first, id="m1_p2", prompt="Again.")


@pytest.mark.parametrize(("folder", "image"), [(".", "images/a.png"), ("copy", "../images/a.png")])
def test_puzzles_survive_being_stored(tmp_path, folder, image):
    (first,) = read(RECORD, base=tmp_path)
    puzzles = (first, replace(first, id="m1_p2", prompt=None, caption=None, hops=()))
    path = tmp_path / folder / "puzzles.jsonl"
    write_puzzles(path, puzzles)
    assert load_puzzles(path).puzzles == puzzles
    stored = json.loads(path.read_text().splitlines()[0])
    assert (stored["format_version"], stored["image"]) == (1, image)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 2}, "format version 2 .* upgrade punsuite"),
        ({"subject_id": " "}, "no `subject_id`"),
        ({"answers": []}, "no answer"),
        ({"answers": [{"text": "x"}]}, "no `value`"),
        ({"prompt": ["a"]}, "`prompt` must be text"),
        ({"options": {"A": "x", "C": "y"}}, "must be A, B, C"),
        ({"options": ["x", "", "y"]}, "shift the letters"),
        ({"test_queries": [HOP, HOP]}, "two hops have the hop_id 1"),
        ({"test_queries": [{**HOP, "hop_type": "magic"}]}, "hop 1: `hop_type` is 'magic'"),
        ({"test_queries": ["x"]}, "must be an object"),
    ],
)
def test_a_fault_names_its_record(change, message):
    with pytest.raises(InputError, match=f"my set, record 1.*{message}"):
        read({**RECORD, **change})


def test_all_faults_are_listed_at_once():
    with pytest.raises(InputError, match=r"(?s)2 faults.*record 1 \(a\).*record 3 \(b\)"):
        read({"subject_id": "a"}, RECORD, {"subject_id": "b"})
