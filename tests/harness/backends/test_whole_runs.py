"""`punsuite run` in processes of its own: interrupted, on two ranks, and against a real server."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
import zlib
from pathlib import Path

import pytest

from punsuite.chat import ChatClient, ServerError
from tests.support.mock_server import HANG, MockServer

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")


def arguments(model, model_args, output, *more):
    return ["run", "--model", model, "--model_args", model_args, "--output_path", str(output), *map(str, more)]


def scored(output):
    (samples,) = output.rglob("samples.jsonl")
    rows = [json.loads(line) for line in samples.read_text().splitlines()]
    summary = json.loads(samples.with_name("summary.json").read_text())
    return [(row["id"], row["response"], row["status"], row["scores"]) for row in rows], summary["metrics"]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def reply_to(call):
    return ["yes", "no", "above", "stand"][zlib.crc32(json.dumps(call.body).encode()) % 4]


@pytest.mark.parametrize("interruption", [signal.SIGKILL, signal.SIGINT])
def test_a_rerun_repeats_only_what_was_in_flight(interruption, cli, tmp_path):
    answered, at_once, all_hanging = 9, 3, threading.Event()

    def hang_halfway(call):
        if call.number == answered + at_once - 1:
            all_hanging.set()
        return reply_to(call) if call.number < answered else HANG

    with MockServer(hang_halfway) as server:

        def run_into(name):
            model_args = f"model=mock,base_url={server.url},num_concurrent={at_once}"
            return arguments("vpun_api", model_args, tmp_path / name, "--tasks", "vpun_perhop", "--limit", 6)

        command = [sys.executable, "-m", "punsuite", *run_into("broken")]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=hear_ctrl_c) as process:
            try:
                assert all_hanging.wait(180)
                process.send_signal(interruption)
                assert "Traceback" not in process.communicate(timeout=60)[1]
            finally:
                process.kill()
        assert process.returncode != 0

        server.script, before = reply_to, server.count
        assert cli(*run_into("broken"))[0] == 0
        repeated = server.count - before
        assert cli(*run_into("whole"))[0] == 0
    samples, _ = scored(tmp_path / "whole")
    assert repeated == len(samples) - answered
    assert scored(tmp_path / "broken") == scored(tmp_path / "whole")


def hear_ctrl_c():
    """A job that a shell started in the background inherits a deafness to it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_two_ranks_give_the_samples_of_one(tiny, cli, tmp_path):
    def run_into(name):
        task = ("--tasks", "vpun_answer", "--limit", 5, "--prompts", "p1", "--gen_kwargs", "max_new_tokens=8")
        return arguments("vpun_hf", f"pretrained={tiny('llava')},device=cpu", tmp_path / name, *task)

    launcher = ["-m", "torch.distributed.run", "--nproc_per_node=2", "--master_addr=127.0.0.1"]
    command = [sys.executable, *launcher, f"--master_port={free_port()}", "-m", "punsuite", *run_into("two")]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr[-3000:]
    assert cli(*run_into("one"))[0] == 0
    samples, _ = scored(tmp_path / "two")
    assert scored(tmp_path / "two") == scored(tmp_path / "one")
    (journal,) = (tmp_path / "two").rglob("journal.jsonl")
    assert len(samples) == len(journal.read_text().splitlines()) == 5
    assert len({sample[1] for sample in samples}) > 1


@pytest.mark.model
def test_a_real_server_replies_as_the_model_does_here(cli, own_set, tmp_path):
    from transformers import AutoModelForImageTextToText, AutoProcessor

    name, folder, port = "HuggingFaceTB/SmolVLM-256M-Instruct", tmp_path / "smolvlm", free_port()
    # The server has no switch for image splitting, which would take a CPU half a minute an image.
    AutoProcessor.from_pretrained(name, do_image_splitting=False).save_pretrained(folder)
    AutoModelForImageTextToText.from_pretrained(name).save_pretrained(folder)
    serve = [
        Path(sys.executable).with_name("transformers"),
        "serve",
        folder,
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
    ]
    url, task = f"http://127.0.0.1:{port}/v1", ("--tasks", "vpun_answer", "--data", own_set, "--prompts", "p1")
    task += ("--limit", 2, "--gen_kwargs", "max_new_tokens=8")
    environment = {**os.environ, "HF_HUB_OFFLINE": "1"}
    with subprocess.Popen([*serve, "--device", "cpu", "--dtype", "float32"], env=environment) as server:
        try:
            wait_for(port, server)
            assert cli(*arguments("vpun_api", f"model={folder},base_url={url}", tmp_path / "api", *task))[0] == 0
            with pytest.raises(ServerError, match="model's name"):
                ChatClient("another", url).complete_all([[{"role": "user", "content": "Hello"}]])
        finally:
            server.kill()
    assert cli(*arguments("vpun_hf", f"pretrained={name},device=cpu", tmp_path / "hf", *task))[0] == 0
    served, local = ([sample[1].strip() for sample in scored(tmp_path / way)[0]] for way in ("api", "hf"))
    assert served == local and all(served)


def wait_for(port, server):
    for _ in range(1200):
        assert server.poll() is None, "the server stopped"
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.2)
    pytest.fail("the server did not start")
