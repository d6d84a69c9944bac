"""Time whole `punsuite run` commands against a loopback server with a fixed latency, and take their peak memory.

    python -m benchmarks.api_throughput --images FOLDER

The folder's images are cycled into files that all differ, so no cache can help. The time runs from the first request's
arrival to the last reply. The ideal is the latency times the requests, over the number in flight.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
import time
import zlib
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from tests.support.mock_server import MockServer

ROOT = Path(__file__).resolve().parent.parent


class Load(NamedTuple):
    backend: str
    requests: int
    latency: float
    at_once: int


LOADS = {
    "usual": Load("vpun_api", 432, 0.2, 32),
    "stock": Load("openai", 432, 0.2, 32),
    "wide": Load("vpun_api", 2560, 2.0, 256),
    "long": Load("vpun_api", 4320, 0.2, 32),
}


def distinct_copy(data: bytes, number: int) -> bytes:
    mark = str(number).encode()
    if not data.startswith(b"\x89PNG"):
        return data + mark
    chunk = b"puNs" + mark
    return data[:-12] + len(mark).to_bytes(4, "big") + chunk + zlib.crc32(chunk).to_bytes(4, "big") + data[-12:]


def write_set(images: Path, folder: Path, count: int) -> None:
    originals = sorted(path for path in images.rglob("*") if path.suffix.lower() in (".png", ".jpg", ".jpeg", ".webp"))
    if not originals:
        sys.exit(f"{images} has no images")
    rows = ["image,answer"]
    for number, path in zip(range(count), cycle(originals), strict=False):
        (folder / f"{number:05}{path.suffix}").write_bytes(distinct_copy(path.read_bytes(), number))
        rows.append(f"{number:05}{path.suffix},phrase {number}")
    (folder / "answers.csv").write_text("\n".join(rows))


def measure(load: Load, images: Path, program: tuple[str, ...] = ("-m", "punsuite")) -> float:
    """Prints the figures, and returns the whole command's seconds."""
    arrivals: list[float] = []
    server = MockServer(lambda call: arrivals.append(call.time) or "ok", latency=load.latency, keep_calls=False)
    with server, tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as log:
        write_set(images, Path(folder), load.requests)
        model_args = f"model=mock,base_url={server.url},api_key=none,num_concurrent={load.at_once}"
        command = [sys.executable, *program, "run", "--model", load.backend, "--model_args", model_args]
        command += ["--tasks", "vpun_answer", "--data", f"{folder}/answers.csv", "--output_path", f"{folder}/runs"]
        started = time.monotonic()
        process = subprocess.Popen(command, stdout=log, stderr=log, env={**os.environ, "NO_PROXY": "127.0.0.1"})
        _, status, usage = os.wait4(process.pid, 0)
        whole = time.monotonic() - started
        if status or server.count != load.requests:
            log.seek(0)
            sys.exit(f"{load.backend} sent {server.count} of {load.requests} requests\n{log.read()[-2000:]}")
    seconds, ideal = max(arrivals) + load.latency - min(arrivals), load.requests * load.latency / load.at_once
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(
        f"{load.backend:9}{load.requests:5} requests of {load.latency} s, {load.at_once:3} at once: {seconds:6.2f} s, "
        f"{seconds / ideal:5.2f} x the ideal {ideal:.1f} s; whole command {whole:.1f} s, peak memory {peak:.0f} MB",
        flush=True,
    )
    return whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--images", type=Path, default=ROOT / "tests/cases/own-set", help="a folder of puzzle images")
    parser.add_argument("--skip", action="append", default=[], choices=LOADS)
    args = parser.parse_args()
    for name, load in LOADS.items():
        if name not in args.skip:
            measure(load, args.images)


if __name__ == "__main__":
    main()
