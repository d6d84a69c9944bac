"""Time the first build of the built-in set in an empty cache, and the loading of its labels afterwards.

    python benchmarks/builtin_build.py

The baseline is resvg alone, drawing the same pictures in one process.
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time

from punsuite.data_builders.builtin.specs import shipped_puns
from punsuite.data_builders.scenes.pen import Pen
from punsuite.data_builders.scenes.render import rasterise
from punsuite.data_builders.scenes.svg import to_svg

LOAD = """
import time
start = time.perf_counter()
from punsuite.data_builders.builtin import builtin_set
builtin_set(images={images})
print(time.perf_counter() - start)
"""


def load(cache: str, *, images: bool) -> str:
    before = os.times()
    command = [sys.executable, "-c", LOAD.format(images=images)]
    wall = float(subprocess.check_output(command, env={**os.environ, "PUNSUITE_CACHE": cache}))
    return f"{wall:.2f} s ({sum(os.times()[2:4]) - sum(before[2:4]):.2f} s of CPU)"


def main() -> None:
    with tempfile.TemporaryDirectory() as cache:
        print("first build: ", load(cache, images=True))
        print("labels later:", load(cache, images=False))
    drawings = [to_svg(pun.scene, Pen()) for pun in shipped_puns("puns")]
    start = time.process_time()
    for svg in drawings:
        rasterise(svg, Pen())
    print(f"resvg alone:  {time.process_time() - start:.2f} s of CPU for {len(drawings)} pictures")


if __name__ == "__main__":
    main()
