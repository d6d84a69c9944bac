"""Import, export, build, draft, validate or show puzzle sets."""

from __future__ import annotations

import argparse
import importlib
from types import ModuleType

_ACTIONS = {
    "import": "convert a published benchmark to puzzles.jsonl",
    "export": "write the built-in set as puzzles.jsonl with its images",
    "build": "draw the built-in puns, or puns of your own",
    "draft": "have a model draft captions, hops and explanations for a set",
    "validate": "check a set for duplicates, missing images, broken hops and leaks",
    "show": "draw contact sheets of a set",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    for name, summary in _ACTIONS.items():
        module = _module(name)
        module.add_arguments(
            actions.add_parser(name, help=summary, description=module.__doc__, formatter_class=parser.formatter_class)
        )


def run(args: argparse.Namespace) -> int:
    return _module(args.action).run(args)


def _module(action: str) -> ModuleType:
    return importlib.import_module(f"punsuite.cli.data_{action}")
