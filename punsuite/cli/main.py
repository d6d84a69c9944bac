"""Dispatch to a subcommand, and turn users' mistakes into messages and exit statuses."""

from __future__ import annotations

import argparse
import importlib
import io
import logging
import os
import sys
from collections.abc import Sequence

from punsuite import __version__
from punsuite.errors import PunsuiteError

# Each is a module here with `add_arguments(parser)` and `run(args) -> int`. Only the chosen one is imported.
COMMANDS = {
    "run": "evaluate one model",
    "sweep": "evaluate the models of a YAML file, and rank them",
    "score": "score saved replies",
    "baselines": "turn a benchmark's published replies into run folders",
    "leaderboard": "rank run folders in a table",
    "compare": "test the paired difference between runs",
    "diagnose": "find the step where each model fails, from paired runs",
    "report": "write a self-contained HTML report",
    "export": "write runs in RebusBench's layout",
    "rubric": "weigh ratings of logic, correctness and readability",
    "agreement": "measure how far two raters or scorers agree",
    "audit": "check a grader against labelled replies",
    "retrieve": "rank answers for each image with a CLIP-like model",
    "data": "import, export, build, draft, validate or show puzzle sets",
    "annotate": "label images, rate replies or solve puzzles in a browser",
    "tasks": "list the tasks, or print their folder for --include_path",
}


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _with_underscores(sys.argv[1:] if argv is None else argv)
    _log_to_stderr()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal's code page lacks must not cost the table.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        parser = _parser(arguments[0] if arguments else "")
        args = parser.parse_args(arguments)
        return importlib.import_module(f"punsuite.cli.{args.command}").run(args)
    except PunsuiteError as error:
        print(f"punsuite: error: {error}", file=sys.stderr)
        return error.exit_status
    except KeyboardInterrupt:
        print("\npunsuite: interrupted; run the same command to go on", file=sys.stderr)
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        if os.environ.get("PUNSUITE_DEBUG"):
            raise
        print(f"punsuite: error: {error}", file=sys.stderr)
        wrong_path = (FileNotFoundError, FileExistsError, IsADirectoryError, NotADirectoryError, PermissionError)
        return 2 if isinstance(error, wrong_path) else 1


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="punsuite",
        description="Measure whether vision-language models can solve and explain visual puns.",
        epilog="Exit status: 0 complete, 1 items unscored or failed while running, 2 bad usage or input.",
    )
    parser.add_argument("--version", action="version", version=f"punsuite {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, formatter_class=argparse.RawDescriptionHelpFormatter)
        if name == chosen:
            module = importlib.import_module(f"punsuite.cli.{name}")
            command.description = module.__doc__
            module.add_arguments(command)
    return parser


def _with_underscores(arguments: Sequence[str]) -> list[str]:
    """Flags are declared in lmms-eval's spelling (`--output_path`); hyphens work too."""
    spelled: list[str] = []
    for index, argument in enumerate(arguments):
        if argument == "--":
            return [*spelled, *arguments[index:]]
        flag, equals, value = argument.partition("=")
        spelled.append(f"--{flag[2:].replace('-', '_')}{equals}{value}" if flag.startswith("--") else argument)
    return spelled


class _Stderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from tqdm import tqdm

        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        tqdm.write(f"{prefix}{record.getMessage()}", file=sys.stderr)


def _log_to_stderr() -> None:
    logger = logging.getLogger("punsuite")
    logger.handlers = [_Stderr()]
    logger.setLevel(logging.INFO)
    logger.propagate = False
