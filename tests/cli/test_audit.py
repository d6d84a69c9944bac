import json

import pytest

from tests.support.mock_server import MockServer

SOUND = 'MAN is above BOARD. Put together, "man", "over" and "board" give "man overboard".\nAnswer: man overboard'
REVERSED = "I see the words MAN and BOARD. BOARD is above MAN.\nAnswer: man overboard"
ALL_PRESENT = dict.fromkeys("1234", "present")


@pytest.fixture
def audit(cli, tmp_path):
    def call(rows, *flags):
        path = tmp_path / "labels.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return cli("audit", path, *flags)

    return call


def counts(output):
    return {name: (figure["count"], figure["n"]) for name, figure in json.loads(output)["figures"].items()}


def test_it_counts_agreement_false_credit_and_misses(audit):
    rows = [
        {"id": "m00002_p1", "response": SOUND, "labels": ALL_PRESENT},
        {"id": "m00002", "response": REVERSED, "labels": {"1": "missing", "2": "unclear", "3": "contradicted"}},
        {"id": "m00002", "response": REVERSED, "labels": ALL_PRESENT},
        {"id": "m00002:h3", "response": "above", "right": True},
        {"id": "m00002:h3", "response": "above", "right": False},
        {"id": "m00002:h3", "response": "below", "right": False},
    ]
    status, output, _ = audit(rows, "--hop_matcher", "rules", "--json")
    assert status == 0
    assert counts(output) == {
        "hop_agreement": (7, 10),
        "hop_agreement_imperfect": (1, 2),
        "hop_false_credit": (1, 2),
        "hop_misses": (2, 8),
        "contradictions_found": (1, 1),
        "sound_replies_marked_down": (1, 2),
        "probe_agreement": (2, 3),
        "probe_false_credit": (1, 2),
        "probe_misses": (0, 1),
    }
    assert json.loads(output)["confusion"]["hop"]["present"] == {"present": 6, "missing": 1, "contradicted": 1}
    text = audit(rows, "--hop_matcher", "rules", "--errors")[1]
    assert "7 of 10" in text and "line 2, hop 1: labelled missing, called present" in text


def test_a_grader_of_ones_own_is_named_by_its_path(audit, tmp_path, monkeypatch):
    (tmp_path / "my_grader.py").write_text(
        "from punsuite.metrics.hops import HopFinding\n"
        "class Generous:\n"
        "    def __init__(self, args):\n"
        "        self.identity = {'matcher': 'generous'}\n"
        "    def match(self, explanations):\n"
        "        return [[HopFinding('present', (0,)) for _ in each.puzzle.hops] for each in explanations]\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    _, output, _ = audit([{"id": "m00002", "response": REVERSED}], "--hop_matcher", "my_grader.Generous", "--json")
    assert json.loads(output)["grader"] == {"matcher": "generous"}
    assert counts(output) == {"invented_reasons_passed": (1, 1)}
    status, _, error = audit([{"id": "m00002", "response": ""}], "--hop_matcher", "my_grader.Absent")
    assert status == 2 and "my_grader.Absent" in error


def test_a_judge_grades_probes_and_its_failures_are_in_no_figure(audit):
    rows = [{"id": "m00002:h3", "response": text, "right": True} for text in ("Higher up the page", "Aloft, I say")]
    with MockServer(lambda call: "Verdict: yes" if "Higher" in call.text else "Hm.") as server:
        judge = ("--judge_model", "m", "--judge_base_url", server.url, "--metric_args", "judge_cache=none")
        status, output, _ = audit(rows, "--hop_matcher", "judge", "--json", *judge)
    assert (status, json.loads(output)["unscored"], counts(output)["probe_misses"]) == (1, 1, (0, 1))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"id": "nothing", "response": "x", "labels": ALL_PRESENT}, "--data"),
        ({"id": "m00002", "response": "x", "labels": {"9": "present"}}, "which has 1, 2, 3, 4"),
        ({"id": "m00002", "response": "x", "labels": {"1": "yes"}}, "one of present"),
        ({"id": "m00002", "response": "x", "label": ALL_PRESENT}, "`labels` must"),
        ({"id": "m00002", "labels": ALL_PRESENT}, "no `response`"),
        ({"id": "m00002:h1", "response": "x", "right": "maybe"}, "true or false"),
        ({"id": "m00002:h1", "response": "x"}, "a probe needs `right`"),
        ({"hop": "above", "response": "x", "present": True}, "`puzzle_answer`"),
    ],
)
def test_a_bad_label_is_named(audit, row, message):
    status, _, error = audit([row], "--hop_matcher", "rules")
    assert status == 2 and "labels.jsonl, line 1" in error and message in error
