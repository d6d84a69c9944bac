"""List the tasks and the settings of the metrics.

Stock lmms-eval finds the tasks by itself. Where it does not, pass their folder:

  lmms-eval --include_path "$(punsuite tasks --path)" --tasks vpun_answer ...
"""

from __future__ import annotations

import argparse

from punsuite.cli.output import aligned
from punsuite.tasks.catalogue import TASK_FOLDER, task_files
from punsuite.tasks.scorers import scorer_class, scorer_names
from punsuite.tasks.spec import read_config


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--path", action="store_true", help="print only the folder, for lmms-eval's --include_path")


def run(args: argparse.Namespace) -> int:
    if args.path:
        print(TASK_FOLDER)
        return 0
    tasks = [["task", "what it asks", "--task_args"]]
    for name, path in task_files().items():
        config = read_config(path)
        block = config.get("punsuite") or {"description": f"Group: {', '.join(config['task'])}"}
        tasks.append(
            [name, block.get("description", ""), ",".join(f"{k}={v}" for k, v in block.get("args", {}).items())]
        )
    settings = {key: text for name in scorer_names() for key, text in scorer_class(name).settings.items()}
    print(aligned(tasks), aligned([("--metric_args", "meaning"), *sorted(settings.items())]), sep="\n\n")
    return 0
