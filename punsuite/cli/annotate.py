"""Label images, rate replies or solve puzzles in a browser. Each edit is saved at once, and work resumes.

  punsuite annotate label my-images                  # writes my-images/puzzles.jsonl, for --data
  punsuite annotate rate runs --rater r1             # writes ratings.jsonl, for rubric and agreement
  punsuite annotate solve --subset mini              # writes human.jsonl, for score

The page is served to this machine only. It needs Gradio: in a clone, pip install '.[annotate]'
"""

from __future__ import annotations

import argparse
import shlex
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from punsuite.cli.columns import add_column_arguments, data_source, with_named_columns
from punsuite.cli.saved_runs import SavedRun, find_saved_runs
from punsuite.data_builders.annotate.desk import Card, Desk
from punsuite.data_builders.annotate.label_file import start_file
from punsuite.data_builders.annotate.labelling import LabelDesk
from punsuite.data_builders.annotate.rating import RateDesk, RatedReply
from punsuite.data_builders.annotate.server import require_gradio, serve
from punsuite.data_builders.annotate.solving import PosedPuzzle, SolveDesk
from punsuite.data_builders.sources import BUILTIN, open_set
from punsuite.errors import InputError
from punsuite.files.puzzles import load_puzzles, split_columns
from punsuite.files.tables import split_sheet, tables_in
from punsuite.leaderboard import lmms_output
from punsuite.records import PuzzleSet
from punsuite.results import Sample
from punsuite.run_folder import SAMPLES, read_samples, slug
from punsuite.storage import digest
from punsuite.tasks.item import Item
from punsuite.tasks.options import Options
from punsuite.tasks.plan import Plan, make_plan
from punsuite.tasks.rescore import options_of_run


def add_arguments(parser: argparse.ArgumentParser) -> None:
    modes = parser.add_subparsers(dest="mode", required=True, metavar="MODE")
    label = _add_mode(modes, "label", "give images answers, aliases, skills and hops", "FOLDER/puzzles.jsonl")
    label.add_argument("folder", type=Path, metavar="FOLDER", help="searched for images, with its subfolders")
    label.add_argument("--data", metavar="PATH", help="a set in any format to start from, if the output is new")

    rate = _add_mode(modes, "rate", "rate replies on the rubric, blind to the model", "ratings.jsonl")
    rate.add_argument("runs", nargs="+", type=Path, metavar="RUNS", help="run folders, or a folder of them")
    rate.add_argument("--rater", default="r1", metavar="NAME", help="raters can share a file (default: r1)")
    rate.add_argument("--task", "--tasks", help="among several tasks, the one to rate")
    rate.add_argument("--data", metavar="PATH", help="the puzzle set, if it has moved since the run")
    rate.add_argument(
        "--limit", type=int, metavar="N", help="a sample of N replies of each model, alike for all raters"
    )

    solve = _add_mode(modes, "solve", "answer the puzzles yourself, as a human baseline", "NAME.jsonl")
    solve.add_argument("--name", default="human", help="your name on the leaderboard (default: human)")
    solve.add_argument("--task", "--tasks", default="vpun_answer", help="default: vpun_answer")
    solve.add_argument("--data", metavar="PATH", help="your own puzzle set (default: $PUNSUITE_DATA, or the built-in)")
    solve.add_argument("--subset", metavar="NAME", help="a named part of the set, such as mini")
    solve.add_argument("--limit", type=int, metavar="PUZZLES", help="only this many puzzles")


def _add_mode(modes: argparse._SubParsersAction, name: str, summary: str, output: str) -> argparse.ArgumentParser:
    mode: argparse.ArgumentParser = modes.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
    mode.add_argument("--output_path", type=Path, metavar="FILE", help=f"where the work is kept (default: {output})")
    mode.add_argument("--port", type=int, help="default: the first free one from 7860")
    mode.add_argument("--open", action="store_true", help="open the page in your browser")
    add_column_arguments(mode)
    return mode


def run(args: argparse.Namespace) -> int:
    require_gradio()
    if args.port is not None and not 0 < args.port < 65536:
        raise InputError("--port must be from 1 to 65535")
    desk, next_command = open_desk(args)
    app, address = serve(desk, args.port)
    print(f"Open {address} ({_progress(desk)}). Ctrl+C stops the tool.", flush=True)
    if args.open:
        webbrowser.open(address)
    with suppress(KeyboardInterrupt):
        threading.Event().wait()
    app.close(verbose=False)
    print(f"\n{_progress(desk)}, in {desk.path}. Next:\n  punsuite {shlex.join(next_command)}")
    return 0


def open_desk(args: argparse.Namespace) -> tuple[Desk, list[str]]:
    """The work that `args` ask for, and the command that uses its file."""
    if getattr(args, "limit", None) is not None and args.limit < 1:
        raise InputError("--limit must be at least 1")
    return {"label": _label, "rate": _rate, "solve": _solve}[args.mode](args)


def _progress(desk: Desk) -> str:
    return f"{sum(desk.finished())} of {len(desk)} done"


def _label(args: argparse.Namespace) -> tuple[Desk, list[str]]:
    path = args.output_path or args.folder / "puzzles.jsonl"
    if args.folder.is_dir() and not path.exists():
        if args.data and path.suffix == ".jsonl":
            start_file(path, _set_to_label(str(with_named_columns(args.data, args))).puzzles)
        elif not args.output_path and (tables := tables_in(args.folder)):
            raise InputError(
                f"{tables[0]} may hold labels, which a new puzzles.jsonl would hide; start from it with "
                f"--data {tables[0]}, or afresh with --output_path {path}"
            )
    return LabelDesk(args.folder, path), ["run", "--data", str(path), "--output_path", "runs"]


def _set_to_label(source: str) -> PuzzleSet:
    is_users_own = split_sheet(split_columns(source)[0])[0].expanduser().exists()
    return load_puzzles(source, unlabelled=True) if is_users_own and source != BUILTIN else open_set(source)


def _rate(args: argparse.Namespace) -> tuple[Desk, list[str]]:
    runs = find_saved_runs(args.runs, args.task)
    for each in runs:
        if not each.task or not all(path.name == SAMPLES or lmms_output.is_log(path) for path in each.paths):
            raise InputError(f"{each.paths[-1]} is not a run folder; `punsuite score` makes one from saved replies")
    tasks = sorted({str(each.task) for each in runs})
    if not (runs := [each for each in runs if each.task == (args.task or tasks[0])]) or (
        len(tasks) > 1 and not args.task
    ):
        raise InputError(f"these are runs of {', '.join(tasks)}; choose one with --task")
    if len({each.name for each in runs}) < len(runs):
        raise InputError("one model has runs on several data sets; name the run folders of one set")
    data = with_named_columns(args.data, args)
    replies = [reply for each in runs for reply in list(_replies(each, data))[: args.limit]]
    if not replies:
        raise InputError("the runs have no replies to rate")
    path = args.output_path or Path("ratings.jsonl")
    return RateDesk(replies, path, _name(args.rater, "--rater")), ["rubric", str(path)]


def _samples(run: SavedRun) -> list[Sample]:
    """In an order that depends on ids alone, first draws first, so that `--limit` takes the same puzzles of any run."""
    files = (read_samples(path.parent) if path.name == SAMPLES else lmms_output.read_log(path) for path in run.paths)
    by_id = {sample.id: sample for samples in files for sample in samples if sample.scored}
    return sorted(by_id.values(), key=lambda sample: (sample.draw or 1, digest(sample.question_id)))


def _replies(run: SavedRun, data: str | None) -> Iterator[RatedReply]:
    plan = make_plan(str(run.task), options_of_run(run.data, Options(data=data)), images=True)
    items = {item.id: item for item in plan.items}
    for sample in _samples(run):
        item = items.get(sample.id)
        if item is None or not (item.options or sample.gold in (item.accepted or (None,))):
            raise InputError(
                f"{sample.id} in {run.paths[0]} is not that puzzle of {plan.puzzles.source}; "
                "give the run's own set with --data, or score the run again"
            )
        response = sample.response or ""
        texts = {
            "Reply": response.strip() or "(empty)",
            "Right answer": " / ".join(item.accepted) if sample.gold in item.accepted else sample.gold,
            "Reference explanation": item.hop.reasoning if item.hop else "".join(item.puzzle.references[:1]),
            "Question": sample.prompt,
            "Picture": "" if plan.spec.shows_image else "The model was not shown it.",
        }
        card = Card(item.image, tuple((name, text) for name, text in texts.items() if text), item.perturbation)
        yield RatedReply(run.name, plan.spec.name, sample.id, response, card)


def _solve(args: argparse.Namespace) -> tuple[Desk, list[str]]:
    name, data = _name(args.name, "--name"), data_source(args.data, args)
    plan = make_plan(args.task, Options(data=data, subset=args.subset, limit=args.limit), images=True)
    if plan.spec.dialogue or any(item.shots for item in plan.items):
        raise InputError(f"{plan.spec.name} has several turns, which the page cannot show; choose another --task")
    groups: dict[object, list[Item]] = {}
    for item in plan.items:
        is_wording = item.id == item.puzzle.id
        asked = (item.puzzle.subject, item.image, item.accepted, item.options)
        groups.setdefault(asked if is_wording else item.id, []).append(item)
    questions = [
        PosedPuzzle(
            tuple(item.id for item in items),
            _as_the_model_saw(plan, items[0]),
            f"p{digest([plan.spec.name, plan.puzzles.name, items[0].options])}",
        )
        for items in groups.values()
    ]
    path = args.output_path or Path(f"{slug(name)}.jsonl")
    given = {"--task": args.task, "--data": data, "--subset": args.subset, "--limit": args.limit}
    flags = [str(part) for pair in given.items() if pair[1] for part in pair]
    return SolveDesk(questions, path, name), ["score", str(path), *flags, "--output_path", "runs"]


def _as_the_model_saw(plan: Plan, item: Item) -> Card:
    image = item.image if plan.spec.shows_image else None
    return Card(image, (("Question", plan.template.render(item)),), item.perturbation)


def _name(text: str, flag: str) -> str:
    if not text.strip():
        raise InputError(f"{flag} cannot be empty")
    return text.strip()
