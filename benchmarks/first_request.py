"""Time from starting the command to its first request: `punsuite run` against stock `lmms-eval`.

Both ask one built-in pun of a loopback mock. Run from the repository root: python -m benchmarks.first_request
"""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.mock_server import MockServer

CONTENDERS = {
    "lmms-eval --model openai": (["lmms-eval"], "openai", "model_version"),
    "punsuite run --model vpun_api": (["punsuite", "run"], "vpun_api", "model"),
}


def seconds_to_first_request(program: list[str], backend: str, name_key: str) -> float:
    with MockServer() as server, tempfile.TemporaryDirectory() as folder:
        command = [
            *(str(Path(sys.executable).with_name(program[0])), *program[1:]),
            *("--model", backend, "--model_args", f"{name_key}=mock,base_url={server.url}"),
            *("--tasks", "vpun_answer", "--limit", "1", "--output_path", folder),
        ]
        started = time.monotonic()
        subprocess.run(command, env={**os.environ, "OPENAI_API_KEY": "none"}, capture_output=True, check=True)
        return server.calls[0].time - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="timed rounds, after one that fills the caches")
    rounds = parser.parse_args().rounds
    timings = [[seconds_to_first_request(*how) for how in CONTENDERS.values()] for _ in range(rounds + 1)][1:]
    stock, ours = (statistics.median(column) for column in zip(*timings, strict=True))
    for name, seconds in zip(CONTENDERS, (stock, ours), strict=True):
        print(f"{name:32}{seconds:6.2f} s")
    print(f"ratio {ours / stock:.2f}")


if __name__ == "__main__":
    main()
