"""`punsuite run`, stock lmms-eval and several ranks give the same samples, and the first release's journals resume."""

import io
import json
import shutil
import socket
import subprocess
import sys
import zlib

import pytest
from PIL import Image

from punsuite.run_folder import read_samples
from tests.conftest import ROOT
from tests.support.mock_server import MockServer, completion

RELEASED = ROOT / "tests" / "released"
TASKS = ("vpun_multihop", "vpun_perhop", "vpun_refine")
SAMPLED = ("--repeats", "2", "--gen_kwargs", "temperature=0.9", "--seed", "3")


def reply_to(call):
    """It depends on all that is sent, the seed and the picture included."""
    number = zlib.crc32(json.dumps({**call.body, "messages": call.text}, sort_keys=True).encode())
    number += sum(Image.open(io.BytesIO(image)).width for image in call.images)
    replies = ["MAN is above BOARD.\n\nAnswer: man overboard", "Answer: above", f"guess {number}"]
    return completion(replies[number % 3], "length" if number % 7 == 0 else "stop")


def comparable(record):
    return {**record, "usage": {name: n for name, n in record["usage"].items() if name != "latency"}}


def start(*words, ranks=1, **how):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    launcher = ("-m", "torch.distributed.run", f"--nproc_per_node={ranks}", "--master_addr=127.0.0.1")
    command = [sys.executable, *((*launcher, f"--master_port={port}") if ranks > 1 else ()), "-m", *map(str, words)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **how)
    assert done.returncode == 0, done.stderr[-3000:]


def stored(output):
    return {task: [comparable(each.to_record()) for each in read_samples(output / "mock" / task)] for task in TASKS}


def logged(output):
    logs = {task: next(output.rglob(f"*_samples_{task}.jsonl")).read_text().splitlines() for task in TASKS}
    return {task: [comparable(json.loads(line)["punsuite"]) for line in lines] for task, lines in logs.items()}


def by_id(runs):
    return {task: {record["id"]: record for record in records} for task, records in runs.items()}


@pytest.mark.skipif(sys.platform == "win32", reason="needs torch.distributed")
def test_punsuite_run_stock_lmms_eval_and_two_ranks_give_equal_samples(cli, own_set, tmp_path, monkeypatch):
    monkeypatch.setenv("PUNSUITE_DATA", str(own_set))
    with MockServer(reply_to) as server:
        flags = ("--model", "vpun_api", "--model_args", f"model=mock,base_url={server.url}", *SAMPLED)
        flags += ("--tasks", ",".join(TASKS), "--output_path")
        assert cli("run", *flags, tmp_path / "one")[0] == 0
        requests = server.count
        start("punsuite", "run", *flags, tmp_path / "two", ranks=2)
        assert server.count == 2 * requests
        start("lmms_eval", *flags, tmp_path / "stock", "--log_samples")
    one = stored(tmp_path / "one")
    assert len({record["response"] for records in one.values() for record in records}) > 10
    assert stored(tmp_path / "two") == one
    assert by_id(logged(tmp_path / "stock")) == by_id(one)

    assert cli("score", tmp_path / "stock", "--output_path", tmp_path / "rescored")[0] == 0
    assert stored(tmp_path / "rescored") == one
    rows = [json.loads(cli("leaderboard", tmp_path / way, "--format", "json")[1]) for way in ("one", "stock")]
    ours, theirs = ({row["task"]: row["metrics"] for row in each} for each in rows)
    assert ours == theirs and "pass_at_k" in ours["vpun_multihop"]
    table = json.loads(next((tmp_path / "stock").rglob("*_results.json")).read_text())["results"]
    for task, metrics in ours.items():
        values = {name: figure["value"] for name, figure in metrics.items()}
        assert {name: table[task][f"{name},none"] for name in metrics} == pytest.approx(values)
    assert table["vpun_multihop"]["accuracy_stderr_clustered,none"] > 0


def test_the_first_releases_journal_resumes_with_no_new_request(cli, own_set, tmp_path):
    (tmp_path / "mock").mkdir()
    shutil.copy(RELEASED / "run-journal.jsonl", tmp_path / "mock" / "journal.jsonl")
    with MockServer() as server:
        command = ("run", "--model", "vpun_api", "--model_args", f"model=mock,base_url={server.url}")
        command += ("--data", own_set, "--output_path", tmp_path, "--tasks")
        assert cli(*command, "vpun_answer,vpun_perhop,vpun_refine,vpun_noimage")[0] == 0
        sampled = ("--gen_kwargs", "temperature=0.7,top_p=0.9,max_new_tokens=99", "--seed", 5)
        assert cli(*command, "vpun_explain", *sampled)[0] == 0
    expected = json.loads((RELEASED / "run-responses.json").read_text())
    found = {task: {each.id: each.response for each in read_samples(tmp_path / "mock" / task)} for task in expected}
    assert (server.count, found) == (0, expected)
