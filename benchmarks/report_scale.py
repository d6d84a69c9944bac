"""Time and peak memory of `punsuite leaderboard` and `punsuite report`, at some models and at ten times as many.

python benchmarks/report_scale.py [--models 50] [--tasks vpun_answer,vpun_multihop] [--prompts p1]

The models are simulated, and scored by the real tasks on 600 built-in puns. The baseline only parses their samples.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

PARSE_ONLY = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("samples.jsonl"):
    for line in path.open("rb"):
        json.loads(line)
"""


def simulate(args, folder):
    """The --models go under runs/few. The rest, under runs/more, have the same replies under other names."""
    from punsuite.tasks.options import Options, split_list
    from tests.leaderboard.simulated import Simulation, edit_summary

    options = Options(data=args.data, limit=args.puns, prompts=split_list(args.prompts))
    for task in split_list(args.tasks):
        simulation = Simulation(task, options)
        print(f"{task}: {simulation.heading.n} items on {simulation.heading.data['subjects']} puns", flush=True)
        for index in range(args.models):
            ability = 0.7 * (index * 0.618 % 1) ** 2
            run = simulation.write(folder / "runs" / "few", f"model-{index}", ability, f"family-{index % 7}")
            for copy in range(1, args.growth):
                name = f"model-{index}-{copy}"
                edit_summary(shutil.copytree(run, folder / "runs" / "more" / name / task), model=name)


def measure(*arguments):
    """Seconds on the clock, seconds of CPU, and peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{arguments} failed")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes


def report(args, folder):
    page = folder / "report.html"
    # The first report draws the built-in pictures, which a live run would have done.
    measure("-m", "punsuite", "report", folder / "runs" / "few" / "model-0", "--output_path", page)
    print("\n| Models | Command | Seconds | CPU seconds | CPU ÷ parsing | Peak MB |\n|--:|---|--:|--:|--:|--:|")
    totals = []
    larger = {args.models * args.growth: folder / "runs"} if args.growth > 1 else {}
    for models, runs in {args.models: folder / "runs" / "few", **larger}.items():
        results = {
            "parsing alone": measure("-c", PARSE_ONLY, runs),
            "leaderboard": measure("-m", "punsuite", "leaderboard", runs),
            "report": measure("-m", "punsuite", "report", runs, "--output_path", page),
        }
        for name, (seconds, cpu, megabytes) in results.items():
            ratio = cpu / results["parsing alone"][1]
            print(f"| {models} | {name} | {seconds:.1f} | {cpu:.1f} | {ratio:.1f} | {megabytes:.0f} |", flush=True)
        totals.append(results["leaderboard"][1] + results["report"][1])
    print(f"\n{args.growth} times the models took {totals[-1] / totals[0]:.1f} times the CPU.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--models", type=int, default=50)
    parser.add_argument("--growth", type=int, default=10)
    parser.add_argument("--puns", type=int, default=600)
    parser.add_argument("--tasks", default="vpun_answer,vpun_multihop")
    parser.add_argument("--prompts", default="p1", help="wordings to ask; '' for all")
    parser.add_argument("--data", help="another set than the built-in one")
    parser.add_argument("--folder", type=Path, help="keep the runs here, and reuse them")
    parser.add_argument("--only_simulate", action="store_true", help="write the runs in --folder, and stop")
    args = parser.parse_args()
    if args.only_simulate:
        return simulate(args, args.folder)
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.folder or Path(scratch)
        if not (folder / "runs").exists():
            # In a process of its own, since a child's peak memory starts at its parent's.
            subprocess.run([sys.executable, *sys.argv, "--only_simulate", "--folder", folder], check=True)
        return report(args, folder)


if __name__ == "__main__":
    main()
