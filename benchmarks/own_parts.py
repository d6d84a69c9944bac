"""What our own HTTP transport and PNG reader save: whole runs with each one swapped for the usual library.

    python -m benchmarks.own_parts --images FOLDER

A part is worth keeping if it saves 20% of a run's time. benchmarks/hf_perhop.py does the same for our decoder.
"""

from __future__ import annotations

import argparse
import contextlib
import sys
import time
from collections.abc import AsyncIterator
from itertools import product
from pathlib import Path
from typing import Any

from punsuite.chat import png, transport
from punsuite.chat.wire import read_reply
from punsuite.cli.main import main as punsuite


def use_pillow() -> None:
    """With no verdict from our reader, Pillow decodes each picture that has an alpha channel."""
    png.is_opaque = lambda data: None


def use_the_openai_sdk() -> None:
    """Only the HTTP exchange is swapped. The waits and retries that a run needs are ours either way."""
    import openai

    @contextlib.asynccontextmanager
    async def connected(self: Any) -> AsyncIterator[None]:
        self._failures_in_a_row, self._given_up = 0, None
        async with openai.AsyncOpenAI(base_url=self._endpoint.base_url, api_key="none", max_retries=0) as self.sdk:
            yield

    async def post(self: Any, messages: Any, parameters: Any, timeout: float) -> Any:
        started = time.monotonic()
        create = self.sdk.chat.completions.with_raw_response.create
        response = await create(model=self._model, messages=messages, timeout=timeout, **parameters)
        return transport._Attempt(read_reply(response.text, time.monotonic() - started))

    transport.Transport.connected, transport.Transport._post = connected, post


SWAPS = {"Pillow": use_pillow, "the openai SDK": use_the_openai_sdk}


def main() -> None:
    if sys.argv[1:2] == ["--swap"]:
        SWAPS[sys.argv[2]]()
        sys.exit(punsuite(sys.argv[3:]))
    from benchmarks.api_throughput import LOADS, measure

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--images", type=Path, required=True, help="a folder of puzzle images")
    parser.add_argument("--load", choices=["usual", "wide"], default="usual", help="32 at once, or 256")
    parser.add_argument("--rounds", type=int, default=3, help="the fastest counts, as other load only adds time")
    args = parser.parse_args()
    programs = {"ours": ("-m", "punsuite")} | {name: ("-m", "benchmarks.own_parts", "--swap", name) for name in SWAPS}
    seconds: dict[str, list[float]] = {name: [] for name in programs}
    for _, name in product(range(args.rounds), programs):
        print(f"{name:15}", end="")
        seconds[name].append(measure(LOADS[args.load], args.images, programs[name]))
    ours = min(seconds.pop("ours"))
    for name, found in seconds.items():
        print(f"{ours:.1f} s against {min(found):.1f} s with {name}: our part saves {1 - ours / min(found):.0%}")


if __name__ == "__main__":
    main()
