import json

import pytest

from punsuite.errors import InputError
from punsuite.files.puzzles import load_puzzles, with_columns
from punsuite.reply import Reply
from punsuite.run_folder import read_samples, read_summary
from punsuite.tasks.options import Options
from punsuite.tasks.plan import make_plan

IDIOMS = """idx,id,idiom,answer,image,Region
7,x,spill the beans,wrong,https://example.org/a/beans%201.png?size=2,north
8,x,break the ice,wrong,https://example.org/a/ice.png,south
"""
FLAGS = ("--answer_column", "Idiom", "--puzzle_id_column", "idx")


@pytest.fixture
def table(tmp_path):
    def write(text=IDIOMS, name="set.csv"):
        (tmp_path / name).write_text(text)
        return str(tmp_path / name)

    return write


def test_named_columns_win_over_the_usual_names(table):
    loaded = load_puzzles(with_columns(table(), answer_column="Idiom", puzzle_id_column="idx"))
    assert [(puzzle.id, puzzle.accepted) for puzzle in loaded.puzzles][1] == ("8", ("break the ice",))
    assert loaded.puzzles[0].extra["table_answer"] == "wrong" and load_puzzles(loaded.source) == loaded


def test_a_run_remembers_the_columns(table, tmp_path, cli):
    replies = table("id,response\n7,Spill the beans\n8,thin ice\n", "replies.csv")
    output = ("--output_path", tmp_path / "runs")
    assert cli("score", replies, "--task", "vpun_answer", "--data", table(), *FLAGS, *output)[0] == 0
    first = read_summary(next((tmp_path / "runs").rglob("summary.json")).parent)
    assert cli("score", tmp_path / "runs", "--output_path", tmp_path / "again")[0] == 0
    again = read_summary(next((tmp_path / "again").rglob("summary.json")).parent)
    assert (again.signature, again.metrics["accuracy"]["value"]) == (first.signature, 0.5)
    assert "north" in cli("leaderboard", tmp_path / "again", "--by", "region")[1]


def test_stock_lmms_eval_takes_the_columns_from_variables(table, monkeypatch):
    for name, value in {"DATA": table(), "ANSWER_COLUMN": "idiom", "PUZZLE_ID_COLUMN": "idx"}.items():
        monkeypatch.setenv(f"PUNSUITE_{name}", value)
    assert make_plan("vpun_answer", Options.from_environment()).items[0].accepted == ("spill the beans",)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("SET", "--answer_column", "phrase"), "no column `phrase` for --answer_column; it has idx, idiom"),
        (("SET",), "name it with --answer_column"),
        (("SET", "--answer_column", "idiom"), "name the ids with --puzzle_id_column"),
        (("--answer_column", "idiom"), "none is given"),
    ],
)
def test_a_column_that_is_not_found_is_explained(arguments, message, table, cli):
    path = table("idx,idiom\n1,break the ice\n")
    status, _, err = cli("data", "validate", *(path if word == "SET" else word for word in arguments))
    assert status == 2 and message in err


def test_urls_stop_only_what_needs_the_pictures(table, tmp_path, cli):
    assert cli("data", "validate", table(), *FLAGS, "--no_images")[0] == 0
    status, out, _ = cli("data", "validate", table(), *FLAGS)
    assert status == 2 and "7: the image is a URL; download it" in out
    status, _, err = cli("run", "--tasks", "vpun_answer", "--data", table(), *FLAGS, "--output_path", tmp_path / "runs")
    assert status == 2 and "is a URL" in err


def test_replies_can_name_their_puzzle_by_its_url(table, tmp_path, cli):
    replies = table("image,response\nhttps://example.org/a/ice.png,break the ice\n", "replies.csv")
    cli("score", replies, "--task", "vpun_answer", "--data", table(), *FLAGS, "--name", "m", "--output_path", tmp_path)
    assert [sample.status for sample in read_samples(tmp_path / "m" / "vpun_answer")] == ["missing", "ok"]


@pytest.mark.parametrize("column", ["image", "image_url"])
def test_without_ids_urls_name_the_puzzles(column, table):
    path = table(f"{column},answer\nhttps://example.org/a/beans%201.png?size=2,x\nhttps://example.org/ice.png,y\n")
    assert [(puzzle.id, puzzle.image) for puzzle in load_puzzles(path).puzzles] == [("beans 1", None), ("ice", None)]


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("a.csv", "id,answer,A,B,C,D\n1,B,cat,dog,nan,nan\n", ("cat", "dog")),
        ("a.csv", "id,answer,options\n1,dog,cat|dog|nan\n", ("cat", "dog")),
        ("a.csv", "id,answer,options\n1,dog,\"['cat', 'dog', nan]\"\n", ("cat", "dog")),
        ("a.csv", "id,answer,options,aliases,prompt,caption\n1,dog,nan,nan,nan,nan\n", ()),
        ("a.jsonl", '{"id": 1, "answer": "dog", "options": ["cat", "dog", NaN]}\n', ("cat", "dog")),
        ("a.jsonl", '{"id": 1, "answer": "dog", "A": "cat", "B": "dog", "C": NaN}\n', ("cat", "dog")),
        ("a.csv", "id,answer,A,B\n1,nan,grandad,nan\n", ("grandad", "nan")),
        ("a.csv", "id,answer,A,B\n1,A,Infinity,NaN\n", ("Infinity", "NaN")),
    ],
)
def test_nan_is_an_empty_cell_unless_it_is_the_answer(name, text, options, table):
    [puzzle] = load_puzzles(table(text, name)).puzzles
    assert (puzzle.options, puzzle.prompt, puzzle.caption) == (options, None, None)
    assert "nan" not in puzzle.accepted[1:]


@pytest.mark.parametrize("row", ["A,B,C\n1,C,cat,nan,dog", "options\n1,C,cat|nan|dog"])
def test_nan_between_options_does_not_shift_their_letters(row, table):
    with pytest.raises(InputError, match="options"):
        load_puzzles(table(f"id,answer,{row}\n"))


def test_short_fields_become_tags(table):
    records = [
        {"id": number, "answer": "x", "serial": number, "hard": number > 3, "moods": ["dry", "odd"], "stage": "draft"}
        | {"notes": "long " * 20 * (number == 9), "source": "web"}
        for number in range(40)
    ]
    plan = make_plan("vpun_answer", Options(data=table("\n".join(map(json.dumps, records)), "set.jsonl")))
    samples = plan.score({item.id: Reply("x") for item in plan.items})
    assert samples[0].tags == {"prompt": "p1", "serial": "0", "hard": "false", "moods": ["dry", "odd"], "source": "web"}
    assert set(plan.summarise(samples, "model").breakdowns) == {"prompt", "hard", "moods", "source"}
