"""Scores split by a tag or a field of the items, by prompt style, or by model family or size."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from punsuite.errors import InputError
from punsuite.files.rows import column_key
from punsuite.leaderboard.board_tables import UNITS
from punsuite.leaderboard.comparability import describe_data, selection
from punsuite.leaderboard.lineups import lineups, marked
from punsuite.leaderboard.naming import group_order, lower_is_better
from punsuite.leaderboard.ranking import Board, Entry, TaskBoard
from punsuite.leaderboard.table import Cell, Figure, Table, figure_cell
from punsuite.metrics.statistics import DIFFERENCE, mean_interval
from punsuite.records import SKILLS
from punsuite.results import Sample

_SPELLINGS = {
    "prompt_style": "style",
    "model_family": "family",
    "model_size": "size",
    "skills": "skill",
    "devices": "device",
}
# Tables have one name for each step. Stored metrics and tags keep the names that scripts know.
STEP_NAMES = {
    "text": "text recognition",
    "object": "object recognition",
    "multihop": "combining",
    "none": "no hints",
    "shown": "recognition",
    "arrangement": "spatial",
    "wordplay": "linguistic",
}
STEP_TAGS = ("stage", "hop_type", "hop_category")


@dataclass
class Grid:
    """Figures by line (a model or a family) and column. `sources` has each run's part of them, for export.

    `names` has the heading of each column that is shown under another name than its own.
    """

    title: str
    metric: str
    figures: Mapping[str, Mapping[str, Figure]]
    columns: list[str]
    heading: str = "Model"
    notes: list[str] = field(default_factory=list)
    sources: dict[Entry, Mapping[str, Figure]] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)
    lowest_first: Collection[str] = ()

    def name(self, column: str) -> str:
        return self.names.get(column, column)

    def table(self, *, shaded: bool = False) -> Table:
        # Shades are relative to the table's best figure, or a table of weak models would be blank.
        top = max((figure["value"] for found in self.figures.values() for figure in found.values()), default=0)

        def cell(figure: Figure | None) -> Cell:
            shade = max(0, figure["value"]) / max(top, 0.1) if shaded and figure else None
            return replace(figure_cell(figure), shade=shade)

        rows = [[Cell(line), *(cell(found.get(name)) for name in self.columns)] for line, found in self.figures.items()]
        header = [self.heading, *map(self.name, self.columns)]
        return Table(self.title, header, rows, list(self.notes), lowest_first=list(map(self.name, self.lowest_first)))


def break_down(board: Board, by: str) -> list[Grid]:
    """Raises `InputError` if no run can be split that way."""
    by = canonical_name(by, board)
    if by == "style":
        grids = style_grids(board)
    else:
        of_models = by == "family" or any(row.summary.model_info.get(by) for row in board.rows)
        found = (family_grid(task, by) if of_models else tag_grid(task, by) for task in board.tasks)
        grids = [grid for grid in found if grid]
    if not grids:
        choices = ", ".join(["family", "style", *sorted(_choices(board) - {by, "family"})])
        raise InputError(f"no comparable run can be broken down by '{by}'; these runs offer {choices}")
    for grid in grids:
        grid.notes.insert(0, UNITS)
    return grids


def canonical_name(by: str, board: Board) -> str:
    plain = by.strip().lower().replace(" ", "_").replace("-", "_")
    if by in _tags(board) or by in ("family", "style"):
        return by
    choices = _choices(board)
    alike = [name for name in sorted(choices) if column_key(name) == column_key(by)]
    return by if by in choices else _SPELLINGS.get(plain) or next(iter(alike), plain)


def _tags(board: Board) -> set[str]:
    return {tag for row in board.rows for tag in row.summary.breakdowns}


def _choices(board: Board) -> set[str]:
    """A summary breaks down only the tags that have few values. The samples have them all."""
    samples = (sample for task in board.tasks for row in task.comparable[:1] for sample in row.samples())
    of_models = {name for row in board.rows for name in row.summary.model_info}
    return {*of_models, *_tags(board), *(tag for sample in samples for tag in sample.tags)}


def tag_grid(task: TaskBoard, tag: str) -> Grid | None:
    sources = {row: figures for row in task.comparable if (figures := _by_tag(row, tag))}
    if not sources:
        # A full explanation has every type of hop, so there the split is in the metrics.
        stated = tag in ("hop_type", "hop_category")
        return metric_grid(task, "hop_score_", f"{task.task}: hops stated, by hop type") if stated else None
    grid = _grid(f"{task.task}: {task.metric} by {tag.replace('_', ' ')}", task.metric, sources, task)
    grid.names = STEP_NAMES if tag in STEP_TAGS else {}
    grid.lowest_first = () if task.higher_is_better else grid.columns
    sizes = {
        name: max(found[name].get("n") or 0 for found in sources.values() if name in found) for name in grid.columns
    }
    meanings = {code: f"{code} ({meaning})" for code, meaning in SKILLS.items()} if tag == "skill" else {}
    named = [f"{meanings.get(name, grid.name(name))} {n}" for name, n in sizes.items() if n]
    grid.notes += [f"Items: {', '.join(named)}."] if named else []
    return grid


def metric_grid(task: TaskBoard, prefix: str, title: str) -> Grid | None:
    """The metrics whose names start with `prefix`, as columns."""
    found = {
        row: {
            name.removeprefix(prefix): figure
            for name, figure in row.summary.metrics.items()
            if name.startswith(prefix) and name != "accuracy_lenient"
        }
        for row in task.comparable
    }
    sources = {row: figures for row, figures in found.items() if figures}
    if not sources:
        return None
    grid = _grid(title, prefix.rstrip("_"), sources, task)
    grid.names = STEP_NAMES
    grid.lowest_first = [name for name in grid.columns if lower_is_better(prefix + name, task.reference)]
    return grid


def _grid(title: str, metric: str, sources: Mapping[Entry, Mapping[str, Figure]], task: TaskBoard) -> Grid:
    columns = sorted({name for figures in sources.values() for name in figures}, key=group_order)
    figures = {row.marked_label: dict(found) for row, found in sources.items()}
    return Grid(title, metric, figures, columns, notes=task.flag_notes, sources=dict(sources))


def _by_tag(row: Entry, tag: str) -> Mapping[str, Figure]:
    if row.metric == row.summary.headline and tag in row.summary.breakdowns:
        return row.summary.breakdowns[tag]
    groups: dict[str, list[Sample]] = {}
    for sample in row.samples():
        if row.metric in sample.scores and (value := sample.tags.get(tag)) is not None:
            for name in dict.fromkeys(map(str, value if isinstance(value, list) else [value])):
                groups.setdefault(name, []).append(sample)
    return {
        name: figure_of(
            [sample.scores[row.metric] for sample in group], [sample.subject for sample in group], row.metric
        )
        for name, group in groups.items()
    }


def figure_of(values: Sequence[float], subjects: Sequence[str], metric: str = "") -> Figure:
    bounds = DIFFERENCE if metric.startswith(("gain_", "drop_")) else None
    return {**mean_interval(values, subjects, bounds=bounds)._asdict(), "n": len(values)}


def family_of(row: Entry, trait: str = "family") -> str:
    return str(row.summary.model_info.get(trait) or "unknown")


def family_grid(task: TaskBoard, trait: str = "family") -> Grid | None:
    """Models grouped by their `family`, or by another `trait` of theirs, such as `size`."""
    families: dict[str, list[Entry]] = {}
    for row in task.ranked:
        families.setdefault(family_of(row, trait), []).append(row)
    if not families:
        return None
    figures: dict[str, dict[str, Figure]] = {}
    grid = Grid(f"{task.task}: {task.metric} by model {trait}", task.metric, figures, ["mean", "best"], trait.title())
    for family, rows in families.items():
        mean = _family_mean(rows)
        line = f"{family} ({len(rows)} model{'s' * (len(rows) > 1)})"
        figures[line] = {"mean": mean, "best": rows[0].summary.metrics[task.metric]}
        grid.sources.update({row: {family: mean} for row in rows})
    grid.notes.append("The mean is of the group's ranked models. Its interval is over subjects, not over models.")
    grid.notes += [f"Among them is {row.marked_label}." for row in task.ranked if row.flags] + task.flag_notes
    grid.lowest_first = () if task.higher_is_better else grid.columns
    return grid


def _family_mean(rows: Sequence[Entry]) -> Figure:
    first = rows[0]
    if len(rows) == 1:
        return first.summary.metrics[first.metric]
    value = sum(row.summary.metrics[row.metric]["value"] for row in rows) / len(rows)
    if not first.scores.ids or any(row.scores.ids != first.scores.ids for row in rows):
        return {"value": value}
    by_item = [sum(scores) / len(rows) for scores in zip(*(row.scores.values.tolist() for row in rows), strict=True)]
    return figure_of(by_item, first.scores.subjects, first.metric)


def same_data(tasks: Iterable[TaskBoard]) -> list[list[TaskBoard]]:
    """Tasks grouped by the puzzles that they were run on."""
    groups: dict[object, list[TaskBoard]] = {}
    for task in tasks:
        groups.setdefault(selection(task.reference), []).append(task)
    return list(groups.values())


def style_grids(board: Board) -> list[Grid]:
    return [grid for tasks in same_data(board.tasks) if (grid := _style_grid(tasks)).figures]


def _style_grid(tasks: Sequence[TaskBoard]) -> Grid:
    # Accuracy is what the styles share, whatever each task's headline is.
    chosen = next((task.metric for task in tasks if task.metric != task.reference.headline), "accuracy")
    styles = Counter(task.reference.style for task in tasks)
    figures: dict[str, dict[str, Figure]] = {}
    grid = Grid(f"{chosen} by prompt style: {describe_data(tasks[0].reference)}", chosen, figures, [])
    other_items = []
    lines = lineups(row for task in tasks for row in task.ranked if chosen in row.summary.metrics)
    for task in tasks:
        style = task.reference.style
        column = (style if styles[style] == 1 else f"{style} ({task.task})") if style else task.task
        rows = {marked(label, line.values()): line[task.task] for label, line in lines.items() if task.task in line}
        grid.columns += [column] if rows else []
        for label, row in rows.items():
            figures.setdefault(label, {})[column] = row.summary.metrics[chosen]
            grid.sources[row] = {column: row.summary.metrics[chosen]}
        if rows and task.reference.n != tasks[0].reference.n:
            other_items.append(f"{column} ({task.reference.n})")
    grid.notes += dict.fromkeys(note for task in tasks for note in task.flag_notes)
    grid.lowest_first = grid.columns if lower_is_better(chosen, tasks[0].reference) else ()
    if other_items:
        grid.notes.append(f"These styles ask other questions about the same puzzles: {', '.join(other_items)}.")
    return grid
