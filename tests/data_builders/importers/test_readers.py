import json
import shutil
from dataclasses import replace

import pytest

from punsuite.data_builders.importers import BENCHMARKS, benchmark_set, re_bus, read_benchmark, visualpun
from punsuite.data_builders.importers.benchmark import answers_from
from punsuite.data_builders.sources import open_set
from punsuite.errors import InputError
from tests.support.benchmark_sources import make_source, write_image

PUBLISHED = {"puzzled": 432, "rebusbench": 1164, "rebus": 333, "columbus": 1008, "mathvista": 100}
PUBLISHED |= {"re_bus": 743 - 3, "re_bus_redrawn": 611 - 1, "visualpun": 1000, "punmemecn": 1959}


def read(name, source):
    return read_benchmark(name, str(source))


def edit_json(path, change):
    records = json.loads(path.read_text())
    change(records)
    path.write_text(json.dumps(records, indent=1))


@pytest.mark.parametrize(
    ("label", "values"),
    [
        ("Split pea/ Pea split ", ["Split pea", "Pea split"]),
        ("One/Two/One", ["One", "Two"]),
        ("Carpet (car pet)", ["Carpet"]),
        ("Carpet/Rug (car/pet)", ["Carpet", "Rug"]),
        ("Open 24/7", ["Open 24/7"]),
        ("(in brackets)", ["(in brackets)"]),
        ("High 5/High five", ["High 5", "High five"]),
    ],
)
def test_alternatives_are_split_and_notes_set_aside(label, values):
    answers, kept = answers_from(label)
    assert [answer.value for answer in answers] == values
    assert kept.get("source_answer", label) == label


def test_puzzled_joins_captions_by_image_and_names_skills(tmp_path):
    puzzle = read("puzzled", make_source("puzzled", tmp_path)).puzzles["2"]
    assert puzzle.accepted == ("Split pea", "Pea split")
    assert (puzzle.skills, puzzle.caption) == (("FS", "TR"), "Black letters on card number 2.")


def test_rebusbench_skips_empty_rows_and_finds_an_image_under_another_suffix(tmp_path):
    root = make_source("rebusbench", tmp_path)
    (root / "data" / "puzzle_3.png").rename(root / "data" / "Puzzle_3.JPG")
    reading = read("rebusbench", root)
    assert (list(reading.puzzles), reading.problems) == (list("123456"), [])
    assert reading.puzzles["3"].image.is_file()
    assert reading.puzzles["3"].extra["answer_note"] == "car pet"


def test_rebus_keeps_zeros_aliases_and_attribution(tmp_path):
    puzzles = read("rebus", make_source("rebus", tmp_path)).puzzles
    assert puzzles["0002"].accepted == ("BOGOTA", "SANTA FE DE BOGOTA")
    assert [puzzle.difficulty for puzzle in puzzles.values()] == ["easy", "hard", None, "medium"]
    assert [puzzle.extra.get("attribution") for puzzle in puzzles.values()] == [None, "An ox, CC BY 2.0", None, None]


def test_a_columbus_name_is_never_read_as_a_prompt_variant(tmp_path):
    puzzles = read("columbus", make_source("columbus", tmp_path)).puzzles.values()
    assert all(puzzle.subject == puzzle.id for puzzle in puzzles)
    assert [puzzle.extra["form"] for puzzle in puzzles] == ["icon", "text", "text", "text"]


def test_mathvista_takes_only_peoples_explanations(tmp_path):
    puzzles = read("mathvista", make_source("mathvista", tmp_path)).puzzles
    assert list(puzzles) == ["3", "8", "9", "12", "81", "90"]
    assert len(puzzles["3"].references) == 4
    assert not any("A model" in text for text in puzzles["3"].references)
    assert (puzzles["9"].extra["precision"], puzzles["9"].extra["category"]) == (1, "TQA")


def test_mathvista_records_are_not_run(tmp_path):
    root = make_source("mathvista", tmp_path)
    (root / "Dataset-100" / "0.txt").write_text(f"{{'pid': open({str(tmp_path / 'ran')!r}, 'w')}}")
    (root / "Dataset-100" / "1.txt").unlink()
    reading = read("mathvista", root)
    assert not (tmp_path / "ran").exists()
    assert [problem.split(":")[0] for problem in reading.problems] == ["Dataset-100/0.txt", "Dataset-100/1.txt"]
    assert len(reading.puzzles) == 4


@pytest.mark.parametrize(
    ("label", "forms"),
    [
        ("Hilltop|Top of the hill", ["Hilltop", "Top of the hill"]),
        ("Nine/Five", ["Nine/Five"]),
        ("Carpet (car pet) [car + pet]", ["Carpet"]),
        ("Halfway.(C)", ["Halfway"]),
        ("Knight (Night) and day!", ["Knight and day", "Night and day"]),
        ("Day by day (or daily)", ["Day by day", "daily"]),
        ("Snow fall, or drop of snow", ["Snow fall", "drop of snow"]),
        ("This way, or the highway", ["This way, or the highway"]),
        ("Now or never", ["Now or never"]),
    ],
)
def test_re_bus_labels_lose_their_notes(label, forms):
    assert re_bus.accepted_forms(label) == forms


@pytest.mark.parametrize(
    ("entry", "forms"),
    [
        ("give (someone) the slip", ["give someone the slip", "give the slip"]),
        ("go to bat (for someone)?", ["go to bat for someone", "go to bat"]),
        ("mind your step (feet)", ["mind your step", "mind your feet"]),
        ("hit the hay/sack", ["hit the hay", "hit the sack"]),
        ("aim (too) low", ["aim too low", "aim low"]),
        ("easy come, easy go", ["easy come, easy go"]),
    ],
)
def test_visualpun_entries_give_each_form(entry, forms):
    assert [" ".join(form.split()) for form in visualpun.accepted_forms(entry)] == forms


def test_re_bus_leaves_out_hidden_rows_and_names_the_features(tmp_path):
    reading = read("re_bus", make_source("re_bus", tmp_path))
    assert (list(reading.puzzles), reading.problems) == (["t_1", "card3", "card4", "card5"], [])
    assert [puzzle.extra["feature"] for puzzle in reading.puzzles.values()] == [
        ["size"],
        ["none"],
        ["colour"],
        ["none"],
    ]
    assert reading.puzzles["card3"].extra["attribution"] == "https://www.example.org/rebus/"


def test_visualpun_counts_from_one_and_drops_a_caption_that_quotes_its_idiom(tmp_path, monkeypatch):
    # Our own captions, which are for the real pictures, would replace the source's.
    monkeypatch.setattr("punsuite.data_builders.importers.hops.FOLDER", tmp_path)
    puzzles = read("visualpun", make_source("visualpun", tmp_path)).puzzles
    assert (puzzles["1"].answer, puzzles["1"].image.name) == ("Hold the fort", "1.jpg")
    assert (puzzles["1"].caption, puzzles["4"].caption) == ("A guard on a wall.", None)


def test_visualpun_refuses_lists_that_would_shift_the_idioms(tmp_path):
    root = make_source("visualpun", tmp_path)
    edit_json(root / "Idioms" / "Idioms.json", lambda entries: entries.pop(0))
    with pytest.raises(InputError, match="has 3 entries and Idioms/Description.json has 4"):
        read("visualpun", root)


def test_punmemecn_puts_each_pun_before_its_look_alikes(tmp_path):
    puzzles = list(read("punmemecn", make_source("punmemecn", tmp_path)).puzzles.values())
    assert [puzzle.image.name for puzzle in puzzles[:2]] == ["CN00001.png", "CN00001.similar_image.png"]
    assert [puzzle.is_pun for puzzle in puzzles] == [True, False, False] * 2
    assert [puzzle.accepted for puzzle in puzzles] == [("压力很大",), *[()] * 5]


def test_every_unusable_record_is_named(tmp_path, caplog):
    root = make_source("puzzled", tmp_path)

    def damage(records):
        records[0]["answer"] = " / "
        records[1]["skills"] = [11]
        records[2]["image"] = "../../elsewhere.png"
        del records[3]["answer"]
        records.append(records[4])

    edit_json(root / "dataset" / "answers.json", damage)
    reading = read("puzzled", root)
    assert list(reading.puzzles) == ["5", "6"]
    causes = ["holds no answer", "0 to 10", "plain file name", "no 'answer'", "earlier record"]
    for problem, cause in zip(reading.problems, causes, strict=True):
        assert problem.startswith("dataset/answers.json") and cause in problem


def test_columbus_refuses_a_key_that_contradicts_the_options(tmp_path):
    root = make_source("columbus", tmp_path)
    edit_json(root / "benchmark.json", lambda records: records[0].update(correct={"A": "over the moon"}))
    assert "option A is 'once in a blue moon'" in read("columbus", root).problems[0]


def test_numbers_may_have_been_saved_with_a_point(tmp_path):
    puzzled, table = make_source("puzzled", tmp_path), make_source("mathvista", tmp_path) / "annotations_100.tsv"
    edit_json(puzzled / "dataset" / "answers.json", lambda records: records[0].update(skills=[9.0, 0.0]))
    table.write_bytes(table.read_bytes().replace(b"\n0\t", b"\n0.0\t"))
    assert read("puzzled", puzzled).puzzles["1"].skills == ("TR", "AN")
    assert len(read("mathvista", table).puzzles["3"].references) == 4


def test_a_missing_column_is_named(tmp_path):
    table = make_source("rebus", tmp_path) / "data.csv"
    table.write_text(table.read_text().replace("Solution", "Result"))
    with pytest.raises(InputError, match="no column 'Solution'"):
        read("rebus", table)


@pytest.mark.parametrize("given", ["", "..", "dataset", "dataset/answers.json"])
def test_a_clone_is_found_from_nearby(tmp_path, given):
    root = make_source("puzzled", tmp_path)
    found = benchmark_set("puzzled", str(root / given), images=True)
    assert found.puzzles[0].image == root / "dataset" / "image" / "1.png"
    assert open_set(found.source) == found


def test_the_variable_stands_in_for_a_source(tmp_path, monkeypatch):
    monkeypatch.setenv("PUNSUITE_REBUS", str(make_source("rebus", tmp_path)))
    assert benchmark_set("rebus", None, images=False).source == f"rebus:{tmp_path / 'rebus'}"
    monkeypatch.setenv("PUNSUITE_REBUS", str(tmp_path / "gone"))
    with pytest.raises(InputError, match=r"from PUNSUITE_REBUS\) does not exist"):
        benchmark_set("rebus", None, images=False)


def test_another_benchmarks_clone_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a copy of COLUMBUS"):
        benchmark_set("columbus", str(make_source("rebus", tmp_path)), images=False)


def test_two_clones_are_not_chosen_between(tmp_path):
    for folder in ("old", "new"):
        make_source("rebus", tmp_path / folder)
    with pytest.raises(InputError, match="more than once"):
        read("rebus", tmp_path)


def test_other_data_is_not_scored_silently(tmp_path, own_set, cli):
    (tmp_path / "replies.jsonl").write_text('{"id": "m00001_p1", "response": "x"}\n')
    arguments = ("--task", "vpun_rebusbench", "--data", own_set, "--output_path", tmp_path / "runs")
    assert "not an import of RebusBench" in cli("score", tmp_path / "replies.jsonl", *arguments)[2]


def test_line_endings_do_not_change_the_digest_but_labels_do(tmp_path):
    root = make_source("rebus", tmp_path)
    pinned = replace(BENCHMARKS["rebus"], digest=BENCHMARKS["rebus"].labels_digest(root))
    table = root / "data.csv"
    table.write_bytes(table.read_bytes().replace(b"\r\n", b"\n"))
    assert pinned.is_pinned(root)
    table.write_bytes(table.read_bytes().replace(b"OXFORD", b"OXBOW"))
    assert not pinned.is_pinned(root)


@pytest.mark.parametrize("name", PUBLISHED)
def test_every_published_label_is_read_from_a_sample_and_a_whole_clone(name, shared_data, tmp_path, cli):
    sample = read(name, shared_data)
    assert (len(sample.puzzles), sample.problems) == (PUBLISHED[name], [])
    assert BENCHMARKS[name].is_pinned(sample.root)

    clone = tmp_path / "clone" / f"{name}-main"
    ignored = shutil.ignore_patterns("*.png", "*.jpg", "*.gif", "replies")
    shutil.copytree(sample.root, clone, ignore=ignored, copy_function=shutil.copyfile)
    for folder in [clone, *filter(lambda path: path.is_dir(), clone.rglob("*"))]:
        folder.chmod(0o755)
    write_image(clone / "assets" / "teaser.png")
    for puzzle in sample.puzzles.values():
        shutil.copyfile(clone / "assets" / "teaser.png", clone / puzzle.image.relative_to(sample.root))
    status, out, err = cli("data", "import", name, clone, "--output_path", tmp_path / "out")
    assert (status, err) == (0, "")
    assert f"{PUBLISHED[name]} records, {PUBLISHED[name]} with images" in out
    imported = benchmark_set(name, str(tmp_path / "out"), images=True).puzzles
    assert [replace(p, image=p.image.name) for p in imported] == [
        replace(p, image=p.image.name) for p in sample.puzzles.values()
    ]
