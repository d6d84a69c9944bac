"""Time the learned grader against the model that wrote the replies, and measure the memory that grading adds.

    python benchmarks/grading_speed.py --limit 16

The model answers each task through `vpun_hf`, and its replies are graded. Loading is timed apart, for both.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from punsuite.chat import Generation, Request
from punsuite.harness.backends.hf import HfModel
from punsuite.reply import Reply
from punsuite.tasks.conversation import messages
from punsuite.tasks.options import Options
from punsuite.tasks.plan import make_plan

LABELS = Path(__file__).parent.parent / "tests" / "cases" / "explanations.jsonl"
_PEAK = "from punsuite.cli.main import main; main({}); print(open('/proc/self/status').read())"


def peak_megabytes(matcher: str) -> float:
    """Of a process of its own that grades the sample explanations, torch's import included."""
    code = _PEAK.format(json.dumps(["audit", str(LABELS), "--hop_matcher", matcher]))
    with tempfile.TemporaryDirectory() as folder:
        output = subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True, check=True)
    return int(output.stdout.partition("VmHWM:")[2].split()[0]) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pretrained", default="HuggingFaceTB/SmolVLM-256M-Instruct")
    parser.add_argument("--tasks", default="vpun_explain,vpun_stepwise,vpun_multihop,vpun_perhop")
    parser.add_argument("--limit", type=int, default=16, help="puzzles")
    args = parser.parse_args()

    print(f"peak memory: {peak_megabytes('learned'):.0f} MB, and {peak_megabytes('rules'):.0f} MB with the rules")
    options = Options(subset="mini", prompts=("p1",), limit=args.limit)
    model, warm = HfModel(args.pretrained, journal="none"), make_plan("vpun_explain", options)
    model.answer([Request([{"role": "user", "content": "Hello"}], Generation(2))], None)
    start = time.perf_counter()
    warm.score({warm.items[0].id: Reply("There is a word.\nAnswer: word")})
    print(f"loading the grader: {time.perf_counter() - start:.1f} s")

    rows = []
    for task in args.tasks.split(","):
        plan = make_plan(task, options, images=True)
        generation = Generation(plan.spec.generation["max_new_tokens"])
        start = time.perf_counter()
        replies = model.answer([Request(messages(plan, item), generation) for item in plan.items], None)
        written = time.perf_counter()
        plan.score({item.id: reply for item, reply in zip(plan.items, replies, strict=True)})
        rows.append((f"{task}, {len(replies)} replies", written - start, time.perf_counter() - written))
    rows.append(("all", sum(row[1] for row in rows), sum(row[2] for row in rows)))
    for name, writing, grading in rows:
        print(f"{name}: written in {writing:.1f} s, graded in {grading:.2f} s, {grading / writing:.1%}")


if __name__ == "__main__":
    main()
