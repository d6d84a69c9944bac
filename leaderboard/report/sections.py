"""The report's sections of scores. Each function gives a section, which has no exhibits where there is no data."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from punsuite.leaderboard.board_tables import board_tables, metric_heading
from punsuite.leaderboard.breakdowns import (
    STEP_NAMES,
    Grid,
    family_grid,
    family_of,
    figure_of,
    metric_grid,
    style_grids,
    tag_grid,
)
from punsuite.leaderboard.comparability import selection
from punsuite.leaderboard.lineups import lineups, marked
from punsuite.leaderboard.naming import lower_is_better
from punsuite.leaderboard.pairing import paired
from punsuite.leaderboard.plots import Kind, Plot
from punsuite.leaderboard.ranking import Entry, TaskBoard
from punsuite.leaderboard.report.evidence import Evidence
from punsuite.leaderboard.report.page import Exhibit, Section
from punsuite.leaderboard.report.tallies import LEXICAL
from punsuite.leaderboard.table import ABSENT, Cell, Figure, Table, figure_cell, has_interval, p_cell
from punsuite.metrics.diagnosis import COMBINING
from punsuite.metrics.hops import OUTCOME_METRICS
from punsuite.metrics.significance import holm, paired_p_value
from punsuite.metrics.statistics import DIFFERENCE, mean_interval
from punsuite.tasks.interventions import STAGES

_BINS = 10


def exhibits(name: str, kind: Kind, grid: Grid | None, axis: str = "") -> list[Exhibit]:
    if grid is None or not grid.figures:
        return []
    heat = kind == "heat"
    return [Exhibit(grid.table(shaded=heat), Plot(name, kind, grid, axis or grid.metric), folded=not heat)]


def _named_metrics(task: TaskBoard | None, columns: Mapping[str, str], title: str) -> Grid | None:
    """`columns` maps each heading to its metric."""
    if task is None:
        return None
    figures = {
        row.marked_label: found
        for row in task.comparable
        if (found := {heading: row.summary.metrics[m] for heading, m in columns.items() if m in row.summary.metrics})
    }
    present = [heading for heading in columns if any(heading in found for found in figures.values())]
    lower = [heading for heading in present if lower_is_better(columns[heading], task.reference)]
    grid = Grid(f"{task.task}: {title}", task.metric, figures, present, notes=task.flag_notes, lowest_first=lower)
    return grid if figures else None


def with_columns(
    table: Table, header: Sequence[str], cells: Iterable[Sequence[Cell]], lower: Sequence[str] = ()
) -> Table:
    """`lower` has the headings of the new columns in which lower is better."""
    rows = [[*row, *more] for row, more in zip(table.rows, cells, strict=True)]
    return replace(table, header=[*table.header, *header], rows=rows, lowest_first=[*table.lowest_first, *lower])


def leaderboard(evidence: Evidence) -> Section:
    ranked = [task for task in evidence.board.tasks if task.ranked]
    shown = [Exhibit(table) for table in board_tables(evidence.board)]
    for index, task in enumerate(ranked):
        exhibit = shown[index + (len(ranked) > 1)]
        exhibit.folded = index > 0
        if index == 0:
            figures = {row.marked_label: {task.metric: row.summary.metrics[task.metric]} for row in task.ranked}
            grid = Grid(f"{task.task}: {metric_heading(task)}", task.metric, figures, [task.metric])
            exhibit.plot = Plot(f"leaderboard-{task.task}", "dots", grid, task.metric)
    return Section("leaderboard", "Leaderboard", "Click a column's heading to sort by it.", shown)


def outcomes(evidence: Evidence) -> Section:
    lead = "Each reply's answer, then its reasoning. A right answer on incomplete or wrong reasoning may be a guess."
    section = Section("outcomes", "The five outcomes", lead)
    for task in evidence.board.tasks:
        grid = _named_metrics(task, OUTCOME_METRICS, "outcomes")
        section.exhibits += exhibits(f"outcomes-{task.task}", "stack", grid, "replies")
    return section


def hop_types(evidence: Evidence) -> Section:
    lead = (
        "Where each hop is asked alone, the share answered rightly; in a full explanation, the share stated. "
        "Text and object are the two parts of recognition."
    )
    section = Section("hop-types", "Accuracy by hop type", lead)
    for task in evidence.board.tasks:
        probed = any("hop_type" in row.summary.breakdowns for row in task.comparable)
        grid = metric_grid(task, "accuracy_", f"{task.task}: accuracy by hop type") if probed else None
        section.exhibits += exhibits(f"hop-types-{task.task}", "heat", grid or tag_grid(task, "hop_type"))
    return section


def skills(evidence: Evidence) -> Section:
    lead = "A puzzle counts towards each of its skills and devices."
    section = Section("skills", "Accuracy by skill, device and difficulty", lead)
    for tag in ("skill", "device", "difficulty"):
        tasks = evidence.plain_tasks or evidence.board.tasks
        tagged = [task for task in tasks if any(tag in row.summary.breakdowns for row in task.comparable)]
        for index, task in enumerate(tagged):
            found = exhibits(f"{tag}-{task.task}", "heat", tag_grid(task, tag))
            section.exhibits += [replace(exhibit, folded=index > 0) for exhibit in found]
    return section


def families_and_styles(evidence: Evidence) -> Section:
    section = Section("families", "Model families and prompt styles", "Ranked runs only.")
    for task in evidence.plain_tasks[:1]:
        if {family_of(row) for row in task.ranked} - {"unknown"}:
            section.exhibits += exhibits(f"families-{task.task}", "dots", family_grid(task))
    for index, grid in enumerate(style_grids(replace(evidence.board, tasks=evidence.plain_tasks))):
        if len(grid.columns) > 1:
            section.exhibits += exhibits(f"styles-{index + 1}", "heat", grid)
    return section


def rouge(evidence: Evidence) -> Section:
    lead = "Overlap of word pairs with each reference hop. It rewards wording, right or not. Recognition includes text."
    section = Section("rouge", "ROUGE-2 by hop category", lead)
    for task in evidence.board.tasks:
        grid = metric_grid(task, "rouge2_", f"{task.task}: ROUGE-2 by hop category")
        section.exhibits += exhibits(f"rouge2-{task.task}", "heat", grid, "ROUGE-2")
    return section


def judge(evidence: Evidence) -> Section:
    section = Section("judge", "Judge scores", "The share of each model's judged replies at each score, from 0 to 1.")
    for task in evidence.board.tasks:
        tallies = {row: evidence.tallies[row].judge for row in task.comparable if row in evidence.tallies}
        for metric in sorted({name for found in tallies.values() for name in found}):
            counts = {row.marked_label: found[metric] for row, found in tallies.items() if metric in found}
            grid = _histogram(f"{task.task}: {metric}", metric, counts)
            section.exhibits += exhibits(f"{metric}-{task.task}", "histograms", grid)
    return section


def _histogram(title: str, metric: str, counts: Mapping[str, Counter[float]]) -> Grid:
    scores = sorted({0.0, 1.0}.union(*counts.values()))
    if len(scores) <= _BINS + 1:
        bins = {score: f"{score:.3g}" for score in scores}
        columns = list(bins.values())
    else:
        columns = [f"{step / _BINS:g}–{(step + 1) / _BINS:g}" for step in range(_BINS)]
        bins = {score: columns[min(_BINS - 1, max(0, int(score * _BINS + 1e-9)))] for score in scores}
    figures: dict[str, dict[str, Figure]] = {}
    for label, found in counts.items():
        binned = Counter(bins[score] for score in found.elements())
        figures[label] = {column: {"value": binned[column] / found.total()} for column in columns}
    return Grid(title, metric, figures, columns)


def _paired_accuracy(evidence: Evidence, names: Mapping[str, str], plot: str) -> list[Exhibit]:
    """Accuracy on two tasks, given by heading, and the second's paired difference from the first."""
    first, second = (evidence.task(name) for name in names.values())
    if not first or not second or not _same_puzzles(first, second):
        return []
    lines = lineups(row for row in (*first.comparable, *second.comparable) if "accuracy" in row.summary.metrics)
    figures, tests = {}, []
    for label, line in lines.items():
        both, test = _paired_figures(evidence, line[first.task], line[second.task]) if len(line) == 2 else ([], None)
        if not both:
            continue
        figures[marked(label, line.values())] = dict(zip(names, both, strict=True))
        tests.append(test)
    grid = Grid(f"Accuracy: {' against '.join(names.values())}", "accuracy", figures, list(names))
    grid.notes.append("Where both runs have samples, figures are over their shared items. p is Holm's, across models.")
    adjusted = iter(holm([test[1] for test in tests if test]))
    more = [[figure_cell(t[0], signed=True), p_cell(next(adjusted))] if t else [Cell(ABSENT)] * 2 for t in tests]
    found = exhibits(plot, "dots", grid)
    return [replace(e, table=with_columns(e.table, ["Difference", "p"], more, ["p"]), folded=False) for e in found]


def _same_puzzles(first: TaskBoard, second: TaskBoard) -> bool:
    one, other = first.reference, second.reference
    if second.task == "vpun_fresh":
        other = replace(other, data={**other.data, "name": one.data.get("name")})
        return one.data.get("source") == "builtin" and selection(one) == selection(other)
    return selection(one) == selection(other)


def _paired_figures(evidence: Evidence, one: Entry, other: Entry) -> tuple[list[Figure], tuple[Figure, float] | None]:
    if one in evidence.tallies and other in evidence.tallies:
        first, second = paired(evidence.tallies[one].accuracy, evidence.tallies[other].accuracy)
        # The set may have been edited between the two runs.
        if first.golds != second.golds:
            return [], None
        if first.ids:
            change = (second.values - first.values).tolist()
            difference = mean_interval(change, first.subjects, bounds=DIFFERENCE)._asdict()
            both = [figure_of(side.values.tolist(), side.subjects) for side in (first, second)]
            return both, (difference, paired_p_value(change, first.subjects))
    return [row.summary.metrics["accuracy"] for row in (one, other)], None


def answer_against_multihop(evidence: Evidence) -> Section:
    names = {"answer only": "vpun_answer", "multi-hop": "vpun_multihop"}
    shown = _paired_accuracy(evidence, names, "answer-against-multihop")
    return Section("multihop", "Answer-only against multi-hop", "Does asking for the hops help the answer?", shown)


def wording(evidence: Evidence) -> Section:
    lead = "The same pictures under each wording of the question. Flips are the pictures solved under only some."
    section = Section("wording", "Sensitivity to prompt wording", lead)
    for task in evidence.plain_tasks:
        if not any(len(row.summary.breakdowns.get("prompt", ())) > 1 for row in task.comparable):
            continue
        if grid := tag_grid(task, "prompt"):
            more = [_sensitivity(evidence, row, figures) for row, figures in grid.sources.items()]
            [exhibit] = exhibits(f"wording-{task.task}", "dots", grid)
            table = with_columns(exhibit.table, ["Range", "Flips"], more, ["Range", "Flips"])
            first = not section.exhibits
            section.exhibits.append(Exhibit(table, exhibit.plot if first else None, folded=not first))
    return section


def _sensitivity(evidence: Evidence, row: Entry, figures: Mapping[str, Figure]) -> list[Cell]:
    values = [figure["value"] for figure in figures.values()]
    flips = evidence.tallies[row].flips if row in evidence.tallies else {}
    flipped = figure_of(list(flips.values()), list(flips)) if flips else None
    return [figure_cell({"value": max(values) - min(values)}), figure_cell(flipped)]


def lexical_against_reasoning(evidence: Evidence) -> Section:
    lead = (
        "Does overlap with the reference's words follow the reasoning? r is ROUGE-L's correlation with the hop score."
    )
    section = Section("lexical", "Lexical against reasoning metrics", lead)
    for task in evidence.board.tasks:
        names = {name for row in task.comparable for name in row.summary.metrics}
        lexical = [name for name in LEXICAL if name in names]
        reasoning: list[str] = [name for name in ("hop_score", "punchline_follows") if name in names]
        reasoning += sorted(name for name in names if name.startswith(("judge", "roscoe_reasoning_alignment")))
        if not lexical or not reasoning:
            continue
        columns = [lexical[0], reasoning[0], *lexical[1:], *reasoning[1:]]
        grid = _named_metrics(task, {name: name for name in columns}, f"{columns[0]} against {columns[1]}")
        tallied = {row.marked_label: evidence.tallies[row].correlation for row in task.rows if row in evidence.tallies}
        for exhibit in exhibits(f"lexical-{task.task}", "scatter", grid):
            found = (tallied.get(row[0].text) for row in exhibit.table.rows)
            more = [[Cell(ABSENT) if r is None else Cell(f"{r:.2f}", number=r)] for r in found]
            section.exhibits.append(replace(exhibit, table=with_columns(exhibit.table, ["r, over items"], more)))
    return section


def _conditions(task: TaskBoard | None, contrast: str, title: str, contrast_title: str) -> list[Exhibit]:
    """Accuracy under each condition, and the paired contrasts between them."""
    if task is None:
        return []
    shown = exhibits(task.task, "dots", metric_grid(task, "accuracy_", f"{task.task}: {title}"))
    contrasts = metric_grid(task, contrast, f"{task.task}: {contrast_title}")
    return shown + ([Exhibit(contrasts.table())] if contrasts else [])


def ladder(evidence: Evidence) -> Section:
    lead = (
        "The true hops are given one step at a time. What a step's hints gain is what the model lost at that step. "
        "What it still misses with every hint, it loses in combining them."
    )
    task = evidence.task("vpun_ladder")
    shown = _conditions(task, "gain_", "accuracy with the hints up to each step", "puns lost at each step")
    if task and len(shown) > 1:
        shown[-1] = Exhibit(_losses(task, shown[-1].table.title))
    return Section("ladder", "The ladder", lead, shown)


def _losses(task: TaskBoard, title: str) -> Table:
    steps = [stage for stage in STAGES if stage != "none"]
    figures: dict[str, dict[str, Figure]] = {}
    for row in task.comparable:
        metrics = row.summary.metrics
        if hinted := metrics.get(f"accuracy_{steps[-1]}"):
            gains = {step: metrics[f"gain_{step}"] for step in steps if f"gain_{step}" in metrics}
            figures[row.marked_label] = {**gains, COMBINING: _complement(hinted)}
    grid = Grid(title, "gain", figures, [*steps, COMBINING], names=STEP_NAMES, lowest_first=[*steps, COMBINING])

    def largest(losses: Mapping[str, Figure]) -> Cell:
        most = max(figure["value"] for figure in losses.values())
        tied = [grid.name(step) for step, figure in losses.items() if math.isclose(figure["value"], most)]
        return Cell(", ".join(tied) if most > 0 else ABSENT)

    return with_columns(grid.table(), ["Largest loss"], [[largest(losses)] for losses in figures.values()])


def _complement(figure: Figure) -> Figure:
    bounds = {"low": 1 - figure["high"], "high": 1 - figure["low"]} if has_interval(figure) else {}
    return {"value": 1 - figure["value"], **bounds}


def twins(evidence: Evidence) -> Section:
    lead = (
        "A twin is changed so that its pun breaks. guess_rate is the share of all twins that still get the old answer."
    )
    grid = _named_metrics(evidence.task("vpun_twins"), {"guess_rate": "guess_rate"}, "guess_rate ↓")
    return Section("twins", "Twins", lead, exhibits("vpun_twins", "dots", grid, "guess_rate"))


def robustness(evidence: Evidence) -> Section:
    task = evidence.task("vpun_perturbed")
    shown = _conditions(task, "drop_", "accuracy under each change", "drop from the original")
    shown += _paired_accuracy(evidence, {"original": "vpun_answer", "redrawn": "vpun_fresh"}, "vpun_fresh")
    shown += _paired_accuracy(evidence, {"with picture": "vpun_answer", "without": "vpun_noimage"}, "vpun_noimage")
    return Section("robustness", "Robustness", "The same puns with the picture changed, redrawn or taken away.", shown)
