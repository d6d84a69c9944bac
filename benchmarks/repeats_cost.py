"""Time `--repeats 5` against one draw, for `vpun_answer` on a local model.

    python -m benchmarks.repeats_cost --limit 8

Both sample at temperature 1, with no journal. Loading is not timed. Each encodes every picture itself, and
they take turns over the puzzles, so a change in the machine's load falls on both.
"""

from __future__ import annotations

import argparse
import time

from punsuite.harness.asking import ask
from punsuite.harness.backends.hf import HfModel
from punsuite.harness.settings import with_gen_kwargs
from punsuite.tasks.options import Options
from punsuite.tasks.plan import make_plan

PUZZLES_IN_A_TURN = 4


def timed(model: HfModel, repeats: int, offset: int, count: int) -> tuple[float, float, int]:
    """The seconds that the draws took, on the clock and of the processor, and the tokens that they wrote."""
    plan = make_plan("vpun_answer", Options(prompts=("p1",), offset=offset, limit=count, repeats=repeats), images=True)
    started, used = time.perf_counter(), time.process_time()
    replies = ask(model, plan, with_gen_kwargs(plan.spec.generation, {"temperature": 1}), seed=1234)
    tokens = sum(int(reply.usage["output_tokens"]) for reply in replies.values())
    return time.perf_counter() - started, time.process_time() - used, tokens


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pretrained", default="HuggingFaceTB/SmolVLM-256M-Instruct")
    parser.add_argument("--limit", type=int, default=8, help="puzzles")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--share_prefix", default="true", help="false uses `generate` in place of our decoder")
    args = parser.parse_args()
    # One model would keep the pictures' encodings, and hand them from the first contender to the second.
    models = {k: HfModel(args.pretrained, journal="none", share_prefix=args.share_prefix) for k in (1, args.repeats)}
    for model in models.values():
        timed(model, 1, args.limit, 1)
    turns = [
        [timed(model, k, offset, min(PUZZLES_IN_A_TURN, args.limit - offset)) for k, model in models.items()]
        for offset in range(0, args.limit, PUZZLES_IN_A_TURN)
    ]
    totals = [[sum(column) for column in zip(*contender, strict=True)] for contender in zip(*turns, strict=True)]
    for repeats, (seconds, processor, tokens) in zip(models, totals, strict=True):
        print(f"--repeats {repeats}: {seconds:6.1f} s, {processor:6.1f} s of processor time, {tokens} tokens written")
    print(f"ratio {totals[1][0] / totals[0][0]:.2f}, and {totals[1][1] / totals[0][1]:.2f} in processor time")


if __name__ == "__main__":
    main()
