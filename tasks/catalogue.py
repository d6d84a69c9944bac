"""Finding tasks by name: ours, and those in a user's `--include_path`."""

from __future__ import annotations

import difflib
import fnmatch
from collections.abc import Iterable
from pathlib import Path

from punsuite.errors import InputError
from punsuite.tasks.spec import TaskSpec, read_config

TASK_FOLDER = Path(__file__).resolve().parent / "yaml"


def task_files(include_path: str | None = None) -> dict[str, Path]:
    """Every task and group by name. Each of ours is in a file of its own name, so listing them reads nothing."""
    files = {path.stem: path for path in sorted(TASK_FOLDER.glob("*.yaml"))}
    if include_path is None:
        return files
    if not Path(include_path).is_dir():
        raise InputError(f"--include_path {include_path} is not a folder")
    for path in sorted(Path(include_path).rglob("*.yaml")):
        config = read_config(path)
        name = config.get("group") if isinstance(config.get("task"), list) else config.get("task")
        if isinstance(name, str):
            files.setdefault(name, path)
    return files


def find_tasks(names: Iterable[str], include_path: str | None = None) -> list[TaskSpec]:
    """The tasks that `names` stand for, each once. A name is a task, a group, a pattern or a YAML file."""
    files = task_files(include_path)
    found: dict[str, TaskSpec] = {}
    seen: set[Path] = set()

    def add(name: str) -> None:
        for path in _matching(name, files):
            if path in seen:
                continue
            seen.add(path)
            config = read_config(path)
            if isinstance(config.get("task"), list):
                for member in config["task"]:
                    add(str(member))
            else:
                spec = TaskSpec.from_config(config, path.absolute().parent)
                found.setdefault(spec.name, spec)

    for name in names:
        add(name)
    return list(found.values())


def find_task(name: str, include_path: str | None = None) -> TaskSpec:
    specs = find_tasks([name], include_path)
    if len(specs) != 1:
        raise InputError(f"'{name}' stands for several tasks; name one of {', '.join(spec.name for spec in specs)}")
    return specs[0]


def _matching(name: str, files: dict[str, Path]) -> list[Path]:
    if name.endswith((".yaml", ".yml")):
        return [Path(name)]
    if matches := fnmatch.filter(files, name):
        return [files[match] for match in matches]
    close = difflib.get_close_matches(name, files, 1, 0.5)
    hint = f" Did you mean '{close[0]}'?" if close else ""
    raise InputError(f"unknown task '{name}'.{hint} `punsuite tasks` lists them.")
