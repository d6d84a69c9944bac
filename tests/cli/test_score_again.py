"""What scoring saved replies records about their prompt, and what scoring them again must not lose."""

import json
import resource
import subprocess
import sys

import pytest

from punsuite.run_folder import read_samples, read_summary
from punsuite.tasks.options import Options
from punsuite.tasks.plan import make_plan
from tests.support.mock_server import MockServer, error

GOLD = {"1": "man overboard", "2": "None", "3": "top secret"}


@pytest.fixture
def plan(cases):
    return make_plan("vpun_answer", Options(data=str(cases / "saved-replies" / "set.csv")))


@pytest.fixture
def score(cli, plan, tmp_path):
    """Score the right answers, with these further fields, and return the run's folder."""

    def call(*flags, **fields):
        records = [{"id": name, "response": answer, **fields} for name, answer in GOLD.items()]
        (tmp_path / "m.json").write_text(json.dumps(records))
        where = ["--task", "vpun_answer", "--data", plan.options.data, "--output_path", tmp_path / "runs"]
        assert cli("score", tmp_path / "m.json", *where, *flags)[0] == 0
        return tmp_path / "runs/m/vpun_answer"

    return call


def origin(folder):
    summary = read_summary(folder)
    return summary.data.get("prompt_origin"), {each.prompt for each in read_samples(folder)}, summary.signature


@pytest.mark.parametrize(
    ("fields", "expected"), [({}, ("unknown", {None})), ({"prompt": "What is this?"}, ("file", {"What is this?"}))]
)
def test_a_prompt_that_was_not_ours_is_recorded_and_survives_rescoring(score, cli, plan, fields, expected):
    folder = score(**fields)
    before = origin(folder)
    assert before[:2] == expected and before[2] != plan.heading().signature
    assert cli("score", folder, "--output_path", folder.parents[1])[0] == 0
    assert origin(folder) == before


def test_other_prompts_have_other_signatures(score):
    assert origin(score(prompt="What is this?"))[2] != origin(score(prompt="Solve the rebus."))[2]


def test_our_prompt_is_known_by_its_text_or_on_the_users_word(score, plan):
    ours = plan.template.render(plan.items[0])
    assert origin(score(prompt=ours)) == origin(score("--our_prompt")) == (None, {ours}, plan.heading().signature)


def test_an_echo_of_the_files_prompt_is_not_the_reply(score):
    prompt = 'Solve it, as in: the answer is "belief".'
    assert {each.answer for each in read_samples(score(prompt=prompt, response=f"{prompt}\nNone"))} == {"None"}


@pytest.mark.parametrize("output", ["runs", "elsewhere"])
def test_a_failing_judge_costs_no_earlier_verdict(score, cli, tmp_path, output):
    script = ["Verdict: yes\nScore: 8"]
    with MockServer(lambda call: script[0]) as server:
        judge = ["--metrics", "judge", "--judge_model", "j", "--judge_base_url", server.url]
        judge += ["--metric_args", "judge_cache=none,judge_retry_delay=0"]
        folder = score(*judge, response="Something else")
        before = list(read_samples(folder)), read_summary(folder).metrics
        script[0], asked = error(500, "down"), server.count
        status, _, err = cli("score", folder, *judge, "--output_path", tmp_path / output)
        assert server.count > asked
    folder = tmp_path / output / "m/vpun_answer"
    assert before[1]["judge_accuracy"]["value"] == 1
    assert (list(read_samples(folder)), read_summary(folder).metrics) == before
    assert status == 0 and "keep the scores of the earlier run" in err


def test_a_full_disk_leaves_the_earlier_run_whole(score):
    folder = score()
    before = {path.name: path.read_bytes() for path in folder.iterdir()}
    done = subprocess.run(
        [sys.executable, "-B", "-m", "punsuite", "score", folder, "--output_path", folder.parents[1]],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (512, 512)),
        capture_output=True,
    )
    assert done.returncode == 1 and b"Traceback" not in done.stderr
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == before
