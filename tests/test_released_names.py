"""A program written against release 5fe1c98 still finds its names, arguments, flags and tasks."""

import functools
import importlib
import inspect
import re
from pathlib import Path

import pytest

RELEASED = Path(__file__).parent / "released"


def rows(name):
    lines = (RELEASED / name).read_text().splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


def has_arguments(function, arguments):
    in_order, _, by_keyword = arguments.partition("*")
    names = [name for name in inspect.signature(function).parameters if name not in ("self", "cls")]
    first = re.findall(r"\w+", in_order)
    return names[: len(first)] == first and set(re.findall(r"\w+", by_keyword)) <= set(names)


def test_every_name_imports_and_takes_its_arguments():
    changed = []
    for module, *entries in rows("names.txt"):
        for entry in entries:
            name, _, arguments = entry.partition("(")
            found = functools.reduce(getattr, name.split("."), importlib.import_module(module))
            if arguments and not has_arguments(found, arguments):
                changed.append(f"{module}.{entry}")
    assert changed == []


@pytest.mark.parametrize("row", rows("commands.txt"), ids=lambda row: row[0])
def test_every_flag_and_task_is_offered(cli, row):
    command, *words = row
    status, out, _ = cli(*command.split(":"))
    assert status == 0 and set(words) - set(re.findall(r"[\w-]+", out)) == set()
