import json

import pytest

from punsuite.results import Sample, Summary
from punsuite.run_folder import write_run

HEADER = "id,logic,correctness,readability\n"
RATINGS = HEADER + "a,High,Correct,medium\nb,low ,incorrect,HIGH\nc,,,\nd,0.5,1,0\n"


@pytest.fixture
def write(tmp_path):
    def to_file(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return to_file


@pytest.fixture
def blind(write):
    """Two models' replies, each rated by two raters."""
    logic = {("m1", "r1"): (1, 0, 1), ("m1", "r2"): (1, 0, 0), ("m2", "r1"): (0, 0, 0.5), ("m2", "r2"): (0, 0)}
    records = [
        {"id": id_, "model": model, "rater": rater, "logic": value, "correctness": True, "readability": "low"}
        for (model, rater), values in logic.items()
        for id_, value in zip("abc", values, strict=False)
    ]
    return write("blind.jsonl", "".join(json.dumps(record) + "\n" for record in records))


@pytest.fixture
def run(tmp_path):
    scores = {"c": (1.0, 0.9), "a": (1.0, 0.7), "b": (0.0, 0.2), "z": (0.0, 0.6)}
    samples = [Sample(id_, id_, "ok", scores={"accuracy": a, "rougeL": b}) for id_, (a, b) in scores.items()]
    return write_run(tmp_path / "runs", Summary("m1", "vpun_explain", "s", 4, 1.0, {"ok": 4}, {}), samples)


@pytest.fixture
def as_json(cli):
    def call(*args):
        status, out, err = cli(*args, "--json")
        assert status == 0, err
        return json.loads(out)

    return call


def brief(rows):
    return [(row["name"], row["n"], round(row["score"], 4)) for row in rows]


def test_the_mathvista_ratings(as_json, shared_data):
    expected = {"gpt4": 0.6995, "claude": 0.6469, "gemini": 0.4932, "llava": 0.3156}
    files = [shared_data / "mathvista-reasoning" / f"human_evaluation_{name}.csv" for name in expected]
    assert brief(as_json("rubric", *files)) == [(f"human_evaluation_{n}", 96, score) for n, score in expected.items()]


@pytest.mark.parametrize(
    "text",
    [
        RATINGS,
        RATINGS + "a,1,Yes.,0.5\n",
        RATINGS.replace(",", ";").replace("0.5", "0,5"),
        RATINGS.replace(HEADER, "Question No.,Logical Correctness (L/M/H),Factual correctness,Readability (L/M/H)\n"),
        "".join(line.partition(",")[2] + "\n" for line in RATINGS.splitlines()),
    ],
)
def test_ratings_as_people_type_them(as_json, write, text):
    assert brief(as_json("rubric", write("mine.csv", text))) == [("mine", 3, 0.55)]


def test_weights_and_the_table(cli, as_json, write):
    path = write("mine.csv", RATINGS)
    assert brief(as_json("rubric", path, "--weights", "0,2,0")) == [("mine", 3, 0.6667)]
    assert "| mine | 3 | 1       | 0.5500 |" in cli("rubric", path)[1]
    for weights in ("1,1", "1,-1,1", "0,0,0", "nan,1,1", "a,b,c"):
        assert cli("rubric", path, "--weights", weights)[0] == 2


def test_raters_are_averaged_within_each_reply(as_json, blind):
    assert brief(as_json("rubric", blind)) == [("m1", 3, 0.55), ("m2", 3, 0.3833)]


def test_files_with_the_same_name_stay_apart(as_json, write):
    files = write("x/r.csv", RATINGS), write("y/r.csv", HEADER + "a,0,0,0\n")
    assert brief(as_json("rubric", *files)) == [(str(files[0]), 3, 0.55), (str(files[1]), 1, 0)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RATINGS + "e,hihg,1,1\n", "line 6: logic is 'hihg'"),
        (RATINGS + "e,1,medium,1\n", "line 6: correctness is 'medium'"),
        (RATINGS + "e,3,1,1\n", "line 6: logic is '3'"),
        (RATINGS + "e,1,1,\n", "leave all three blank"),
        (RATINGS + ",1,1,1\n", "have no id"),
        (RATINGS + "a,0,0,0\n", "line 6 rates 'a' again"),
        ("id,logic 1,logic 2,correctness,readability\na,1,0,1,1\n", "could be logic"),
        ("id,logic,correctness,readability,format_version\na,1,1,1,2\n", "format version 2"),
        ("id,logic\na,1\n", "needs filled columns"),
        (HEADER + "a,,,\n", "has no ratings"),
    ],
)
def test_bad_ratings_are_named_not_dropped(cli, write, text, message):
    status, out, err = cli("rubric", write("bad.csv", text))
    assert (status, out) == (2, "")
    assert message in err


def test_two_files_are_joined_by_id(cli, as_json, write):
    files = write("one.csv", RATINGS), write("two.csv", HEADER + "d,1,1,0\nc,1,1,1\nb,0,0,1\na,1,1,0.5\n")
    logic, correctness, _, total = as_json("agreement", *files)
    assert (logic["n"], logic["only_first"], logic["only_second"]) == (3, 0, 1)
    assert (logic["kappa"], logic["confusion"]) == (0.5, [[1, 0, 0], [0, 0, 1], [0, 0, 1]])
    assert (correctness["kappa"], total["first"], total["spearman"]) == (1, "rubric", 1)
    assert "| A: logic \\ B: logic | 0 | 0.5 | 1 |" in cli("agreement", *files)[1]


def test_two_raters_in_one_file_are_joined_by_model_too(as_json, blind):
    logic = as_json("agreement", blind)[0]
    assert (logic["n"], logic["observed"], logic["only_first"]) == (5, 0.8, 1)
    assert as_json("agreement", blind, "--raters", "r2,r1", "--model", "m2")[0]["only_second"] == 1


def test_people_against_a_metric(as_json, blind, run):
    [found] = as_json("agreement", blind, run.parent.parent, "--raters", "r1", "--columns", "logic,accuracy")
    assert (found["n"], found["kappa"], found["only_first"], found["only_second"]) == (3, 1, 0, 1)


def test_two_metrics_of_one_run(as_json, run):
    [found] = as_json("agreement", run, "--columns", "accuracy,rougel", "--threshold", "0.5")
    assert (found["second"], found["confusion"], found["kappa"]) == ("rougeL", [[1, 1], [0, 2]], 0.5)
    assert [row["first"] for row in as_json("agreement", run, run / "samples.jsonl")] == ["accuracy", "rougeL"]


def test_any_labels(as_json, write):
    files = (
        write("one.csv", "id,Verdict\n1,Present\n2,missing\n"),
        write("two.tsv", "id\tverdict\n2\tmissing\n1\tpresent\n"),
    )
    [found] = as_json("agreement", *files)
    assert (found["labels"], found["kappa"]) == (["missing", "present"], 1)


def test_sides_that_cannot_be_joined(cli, write, blind, run):
    plain = write("plain.csv", RATINGS)
    for arguments, message in [
        ([plain], "--columns A,B or two raters"),
        ([plain, blind], "several raters (r1, r2)"),
        ([plain, blind, "--raters", "r1"], "choose one model with --model"),
        ([blind, "--raters", "r1,r9"], "no rater 'r9'"),
        ([plain, run], "choose with --columns"),
        ([run, "--columns", "accuracy,bleu"], "no column 'bleu'; choose from accuracy, rougeL"),
        ([plain, write("other.csv", HEADER + "x,1,1,1\n")], "no id that both"),
        ([plain, write("no-id.csv", "logic,correctness,readability\n1,1,1\n")], "has no `id`"),
    ]:
        status, _, err = cli("agreement", *arguments)
        assert (status, message in err) == (2, True), err
