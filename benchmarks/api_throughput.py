"""Time `vpun_api` and lmms-eval's `openai` on the same requests, against a loopback server with a fixed latency.

    python benchmarks/api_throughput.py --images FOLDER

The folder's images are cycled into files that all differ, so no cache can help. Each back end runs in a
process of its own, and only its `generate_until` is timed. `vpun_api` keeps its journal.
"""

from __future__ import annotations

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
import zlib
from itertools import cycle
from pathlib import Path
from typing import Any

from punsuite.images import load_image

ROOT = Path(__file__).resolve().parent.parent
REQUESTS, LATENCY, AT_ONCE = 432, 0.2, 32


class Question:
    """A task's `doc_to_messages`, as our tasks give it."""

    def with_files(self, doc: dict[str, Any]) -> list[dict[str, Any]]:
        parts = [{"type": "image", "url": doc["image"]}, {"type": "text", "text": "Which phrase does this show?"}]
        return [{"role": "user", "content": parts}]

    def __call__(self, doc: dict[str, Any]) -> list[dict[str, Any]]:
        return self.with_files({"image": load_image(doc["image"])})


def distinct_copy(data: bytes, number: int) -> bytes:
    mark = str(number).encode()
    if not data.startswith(b"\x89PNG"):
        return data + mark
    chunk = b"puNs" + mark
    return data[:-12] + len(mark).to_bytes(4, "big") + chunk + zlib.crc32(chunk).to_bytes(4, "big") + data[-12:]


def write_copies(images: Path, folder: Path, count: int) -> None:
    originals = sorted(path for path in images.rglob("*") if path.suffix.lower() in (".png", ".jpg", ".jpeg", ".webp"))
    if not originals:
        sys.exit(f"{images} has no images")
    for number, path in zip(range(count), cycle(originals), strict=False):
        (folder / f"{number:05}{path.suffix}").write_bytes(distinct_copy(path.read_bytes(), number))


def measure(backend: str, url: str, folder: Path, count: int) -> dict[str, float]:
    from lmms_eval.api.instance import Instance
    from lmms_eval.models import get_model
    from loguru import logger

    logger.remove()
    with tempfile.TemporaryDirectory() as scratch:
        own = {"journal": f"{scratch}/journal.jsonl"} if backend == "vpun_api" else {}
        model = get_model(backend)(model="mock", base_url=url, api_key="none", num_concurrent=AT_ONCE, **own)
        model.task_dict = {"puns": {"test": [{"image": str(path)} for path in sorted(folder.iterdir())[:count]]}}
        requests = [
            Instance(
                "generate_until",
                ("", Question(), {"max_new_tokens": 32}, number, "puns", "test"),
                0,
                {"task": "puns", "doc_id": number, "repeats": 1},
            )
            for number in range(count)
        ]
        started, cpu = time.perf_counter(), time.process_time()
        replies = model.generate_until(requests)
        seconds, cpu = time.perf_counter() - started, time.process_time() - cpu
    if [reply.text for reply in replies] != ["ok"] * count:
        sys.exit(f"{backend} did not return every reply")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return {"seconds": seconds, "cpu": cpu, "peak": peak}


def report(backend: str, server: Any, folder: Path, count: int) -> dict[str, float]:
    before = server.count
    command = [sys.executable, __file__, "--measure", backend, server.url, str(folder), str(count)]
    done = subprocess.run(command, capture_output=True, text=True, env={**os.environ, "NO_PROXY": "127.0.0.1"})
    if done.returncode or server.count - before != count:
        sys.exit(f"{backend} sent {server.count - before} of {count} requests\n{done.stderr[-2000:]}")
    found = json.loads(done.stdout.splitlines()[-1])
    ideal = count * LATENCY / AT_ONCE
    print(
        f"{backend:9} {count:5} requests  {found['seconds']:6.2f} s  {found['seconds'] / ideal:5.2f} x ideal "
        f"({ideal:.1f} s)  CPU {1000 * found['cpu'] / count:5.1f} ms a request  peak memory {found['peak']:.0f} MB",
        flush=True,
    )
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--images", type=Path, default=ROOT / "tests/cases/own-set", help="a folder of puzzle images")
    parser.add_argument("--skip", action="append", default=[], choices=["stock", "memory"])
    parser.add_argument("--measure", nargs=4, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.measure:
        backend, url, folder, count = args.measure
        print(json.dumps(measure(backend, url, Path(folder), int(count))))
        return

    sys.path.insert(0, str(ROOT))
    from tests.support.mock_server import MockServer

    with tempfile.TemporaryDirectory() as scratch, MockServer(latency=LATENCY, keep_calls=False) as server:
        folder = Path(scratch)
        write_copies(args.images, folder, REQUESTS * (1 if "memory" in args.skip else 10))
        ours = report("vpun_api", server, folder, REQUESTS)
        if "stock" not in args.skip:
            stock = report("openai", server, folder, REQUESTS)
            print(f"vpun_api is {stock['seconds'] / ours['seconds']:.1f} times as fast as openai")
        if "memory" not in args.skip:
            more = report("vpun_api", server, folder, REQUESTS * 10)
            print(f"ten times the requests take {more['peak'] / ours['peak']:.2f} times the memory")


if __name__ == "__main__":
    main()
