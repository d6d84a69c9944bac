"""Time `punsuite score`: its start against `lmms-eval --tasks list`, its rate, and its growth with the input.

    python benchmarks/score_speed.py

Each command runs in a process of its own. Times are its CPU seconds, which other load on the machine changes least.
"""

from __future__ import annotations

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from punsuite.files.tables import recover_rows
from punsuite.tasks.options import Options
from punsuite.tasks.plan import make_plan
from punsuite.tasks.references import reference_reply

BIN = Path(sys.executable).parent
REPLY = 'The word {n} is above the word BOARD, so it is "over" it.\nThat reads as one phrase.\nAnswer: {n} overboard'
# Each makes a damaged or absurd file of n units.
AWKWARD: dict[str, Callable[[int], str]] = {
    "cut-off lines.jsonl": lambda n: '{"id": "a", "response": "cut\n{"id": "b", "response": "whole"}\n' * n,
    "open braces.json": lambda n: '{"id": "a", "response": ' + '{"a":' * 10 * n,
    "false starts.json": lambda n: '{"' * 2 * n,
    "open quotes.csv": lambda n: "id,response\n" + 'a,"cut\nb,whole\n' * n,
    "one long cell.csv": lambda n: 'id,response\na,"' + 'word ""' * 10 * n + '"\n',
}


def measure(*command: object) -> tuple[float, float]:
    """The CPU seconds and peak megabytes of a command."""
    process = subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {' '.join(map(str, command))}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def score(replies: Path, task: str, *flags: object) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as output:
        return measure(BIN / "punsuite", "score", replies, "--task", task, "--output_path", output, *flags)


def write_table(path: Path, rows: list[dict[str, str]]) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        if path.suffix == ".csv":
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        else:
            file.writelines(json.dumps(row) + "\n" for row in rows)
    return path


def score_made_up(folder: Path, count: int, suffix: str) -> tuple[float, float]:
    ids = [f"m{n:06}" for n in range(count)]
    data = write_table(
        folder / f"set{suffix}", [{"id": n, "image": f"{n}.png", "answer": f"{n} overboard"} for n in ids]
    )
    replies = write_table(folder / f"replies{suffix}", [{"id": n, "response": REPLY.format(n=n)} for n in ids])
    return score(replies, "vpun_answer", "--data", data)


def start_up(folder: Path) -> None:
    baseline = measure(BIN / "lmms-eval", "--tasks", "list")[0]
    print(f"lmms-eval --tasks list: {baseline:.2f} s")
    first = write_table(folder / "one.jsonl", [{"id": make_plan("vpun_answer").items[0].id, "response": "a pun"}])
    commands = {
        "a set of one": partial(score_made_up, folder, 1, ".jsonl"),
        "one built-in pun": partial(score, first, "vpun_answer", "--limit", 1, "--prompts", "p1"),
    }
    for name, command in commands.items():
        seconds = min(command()[0] for _ in range(3))
        print(f"score, {name}: {seconds:.2f} s, {seconds / baseline:.3f} of that")


def built_in(folder: Path) -> None:
    for task in ("vpun_answer", "vpun_multihop"):
        plan = make_plan(task, Options())
        rows = [{"id": item.id, "response": reference_reply(item, plan.spec.reply)} for item in plan.items]
        seconds = score(write_table(folder / "built-in.jsonl", rows), task, "--hop_matcher", "rules")[0]
        print(f"{task}, built-in set: {len(rows)} replies, {seconds:.2f} s, {len(rows) / seconds:,.0f} a second")


def growth(folder: Path, size: int) -> None:
    for suffix in (".jsonl", ".csv"):
        (small, small_memory), (large, large_memory) = (score_made_up(folder, n, suffix) for n in (size, 10 * size))
        print(
            f"{suffix}: {size} replies {small:.2f} s, {small_memory:.0f} MB; ten times as many {large:.2f} s "
            f"({large / small:.1f} times, {10 * size / large:,.0f} a second), {large_memory:.0f} MB"
        )
    for name, make in AWKWARD.items():
        seconds = []
        for count in (5 * size, 50 * size):
            (folder / name).write_text(make(count))
            start = time.process_time()
            recover_rows(folder / name, columns=("id", "response"))
            seconds.append(time.process_time() - start)
        print(
            f"reading {name}: {seconds[0]:.3f} s; ten times the size takes {seconds[1] / seconds[0]:.1f} times as long"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--size", type=int, default=2000, help="the usual number of replies")
    parser.add_argument("--only", choices=("start_up", "built_in", "growth"))
    args = parser.parse_args()
    parts = {"start_up": start_up, "built_in": built_in, "growth": partial(growth, size=args.size)}
    with tempfile.TemporaryDirectory() as folder:
        for name, part in parts.items():
            if args.only in (None, name):
                part(Path(folder))


if __name__ == "__main__":
    main()
