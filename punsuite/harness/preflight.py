"""Everything that can be checked before a model is loaded, and before lmms-eval's slow imports."""

from __future__ import annotations

import logging
import os
from collections.abc import Sequence
from pathlib import Path

from punsuite.errors import InputError, UnsupportedDataError
from punsuite.tasks.catalogue import find_tasks
from punsuite.tasks.conversation import check_inputs
from punsuite.tasks.options import Options
from punsuite.tasks.plan import Plan, make_plan

log = logging.getLogger(__name__)


def prepare(tasks: Sequence[str], options: Options) -> list[Plan]:
    """Plans with checked prompts and images. A group's member that the data cannot support is skipped, and said so."""
    specs = find_tasks(tasks, options.include_path)
    if unused := sorted(set(options.task_args) - {key for spec in specs for key in spec.args}):
        flag = "--num_fewshot" if unused[0] == "shots" else f"--task_args {unused[0]}"
        raise InputError(f"none of these tasks takes {flag}; `punsuite tasks` lists each task's settings")
    plans = []
    for spec in specs:
        try:
            plan = make_plan(spec, options, images=True)
        except UnsupportedDataError as error:
            if spec.name in tasks:
                raise
            log.warning("%s; skipping it", error)
            continue
        check_inputs(plan, plan.items)
        plans.append(plan)
    if not plans:
        raise InputError("there is no task to run on this data; `punsuite tasks` lists them")
    return plans


def check_output(output: Path) -> None:
    existing = next(path for path in (output.absolute(), *output.absolute().parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise InputError(f"--output_path {output}: {existing} is not a folder that can be written to")
