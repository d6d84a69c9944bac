"""Drawing a plot. Only this module imports matplotlib, and it leaves pyplot and its settings alone."""

from __future__ import annotations

import io
import logging
import math
import warnings
from collections.abc import Mapping, Sequence
from itertools import cycle, islice
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure as Canvas

from punsuite.leaderboard.escaping import one_line
from punsuite.leaderboard.plots import MOST_LINES, Plot
from punsuite.leaderboard.table import Figure, has_interval, percent

logger = logging.getLogger(__name__)

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#555555")
_MARKERS = "osD^vP"
_NAMED_POINTS = 16
_STACK = ("#1b6ca8", "#7fb8de", "#b9a3d0", "#f2c078", "#c8553d")
_STYLE = {
    "font.size": 9,
    "text.parse_math": False,
    "text.usetex": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#999999",
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "punsuite",
    "pdf.fonttype": 42,
}
# With no dates, the same runs give the same files.
_METADATA: Mapping[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}

Lines = Mapping[str, Mapping[str, Figure]]


def draw(plot: Plot, formats: Sequence[str]) -> dict[str, bytes]:
    """The plot's file in each format."""
    grid = plot.grid
    lines = {
        line: {grid.name(column): figure for column, figure in found.items()}
        for line, found in islice(grid.figures.items(), MOST_LINES[plot.kind])
    }
    files = {}
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        canvas = _PAINTERS[plot.kind](lines, list(map(grid.name, grid.columns)), plot.axis)
        for name in formats:
            canvas.savefig(out := io.BytesIO(), format=name, dpi=200, bbox_inches="tight", metadata=_METADATA[name])
            files[name] = out.getvalue()
    if set(formats) - {"svg"} and any("Glyph" in str(warning.message) for warning in caught):
        logger.warning("%s: the plot's font lacks some characters of a name; only its SVG shows them", plot.name)
    return files


def _label(text: str, most: int = 44) -> str:
    """Cut in the middle, since names of one family differ at the end."""
    text = one_line(text)
    return text if len(text) <= most else f"{text[: most // 2 - 1]}…{text[-most // 2 :]}"


def _percentages(lines: Lines, column: str, key: str = "value") -> np.ndarray:
    figures = (found.get(column) for found in lines.values())
    return np.array([100 * f[key] if f and (key == "value" or has_interval(f)) else math.nan for f in figures])


def _line_axes(lines: Lines, height: float, width: float = 6.0) -> Any:
    axes = Canvas(figsize=(width, height * (len(lines) + 0.4))).add_axes((0, 0, 1, 1))
    axes.set_yticks(range(len(lines)), [_label(name) for name in lines])
    axes.set_ylim(len(lines) - 0.3, -0.7)
    axes.tick_params(axis="y", length=0, pad=7)
    axes.spines["left"].set_visible(False)
    return axes


def _legend(axes: Any, handles: Sequence[Any], names: Sequence[str], across: int) -> None:
    labels = [_label(name) for name in names]
    axes.legend(handles, labels, loc="lower left", bbox_to_anchor=(0, 1), ncols=across, borderaxespad=0.2)


def _dots(lines: Lines, columns: Sequence[str], axis: str) -> Canvas:
    tall = 1.4 if len(lines) <= 12 else 1
    axes = _line_axes(lines, tall * (0.13 + 0.055 * len(columns)))
    handles = []
    for index, (column, colour, marker) in enumerate(zip(columns, cycle(_COLOURS), cycle(_MARKERS))):
        places = np.arange(len(lines)) + 0.7 * (index - (len(columns) - 1) / 2) / len(columns)
        axes.hlines(places, _percentages(lines, column, "low"), _percentages(lines, column, "high"), colour, lw=1.1)
        dots = axes.scatter(_percentages(lines, column), places, s=18, c=colour, marker=marker, zorder=3, clip_on=False)
        handles.append(dots)
    if len(columns) > 1:
        axes.hlines(np.arange(len(lines) - 1) + 0.5, 0, 1, "#eeeeee", lw=0.6, transform=axes.get_yaxis_transform())
        _legend(axes, handles, columns, 5)
    least, most = axes.dataLim.intervalx
    if least < 0:
        axes.axvline(0, color="#555555", lw=0.8)
    else:
        axes.set_xlim(0, max(most, min(100, 1.05 * most), 1))
    axes.grid(axis="x")
    axes.set_xlabel(f"{_label(axis, 70)} (%), with 95% interval")
    return axes.figure


def _stack(lines: Lines, columns: Sequence[str], axis: str) -> Canvas:
    axes = _line_axes(lines, 0.3 if len(lines) <= 12 else 0.2)
    left, handles = np.zeros(len(lines)), []
    for column, colour in zip(columns, cycle(_STACK)):
        widths = np.nan_to_num(_percentages(lines, column))
        handles.append(axes.barh(range(len(lines)), widths, 0.75, left, color=colour))
        left = left + widths
    _legend(axes, handles, columns, 3)
    axes.set(xlim=(0, 100), xlabel=f"{axis} (%)")
    return axes.figure


def _heat(lines: Lines, columns: Sequence[str], axis: str) -> Canvas:
    values = np.array([_percentages(lines, column) for column in columns]).T
    axes = _line_axes(lines, 0.24, max(2.0, 0.55 * len(columns)))
    top = max(10.0, float(np.nanmax(values)))
    edges = np.arange(len(columns) + 1) - 0.5, np.arange(len(lines) + 1) - 0.5
    axes.pcolormesh(*edges, values, cmap="Blues", vmin=0, vmax=top, edgecolors="white", lw=0.5)
    for (row, column), value in np.ndenumerate(values):
        text = "–" if math.isnan(value) else percent(value / 100)
        colour = "white" if value > 0.6 * top else "black"
        axes.text(column, row, text, ha="center", va="center", size=8, color=colour, in_layout=False)
    axes.set_xticks(range(len(columns)), [_label(name) for name in columns], rotation=35, ha="right")
    axes.spines["bottom"].set_visible(False)
    axes.set_xlabel(f"{_label(axis, 70)} (%)")
    return axes.figure


def _scatter(lines: Lines, columns: Sequence[str], axis: str) -> Canvas:
    axes = Canvas(figsize=(5.5, 3.6)).add_axes((0, 0, 1, 1))
    across, up = (_percentages(lines, column) for column in columns[:2])
    axes.hlines(up, *(_percentages(lines, columns[0], key) for key in ("low", "high")), "#c4ccd4", lw=1)
    axes.vlines(across, *(_percentages(lines, columns[1], key) for key in ("low", "high")), "#c4ccd4", lw=1)
    _points(axes, lines, across, up)
    axes.set(xlabel=f"{columns[0]} (%)", ylabel=f"{columns[1]} (%)")
    return axes.figure


def _points(axes: Any, lines: Lines, across: np.ndarray, up: np.ndarray) -> None:
    if len(lines) > _NAMED_POINTS:
        axes.scatter(across, up, s=22, c=_COLOURS[0], zorder=3)
    else:
        styles = zip(across, up, cycle(_COLOURS), cycle(_MARKERS))
        handles = [axes.scatter(x, y, s=30, c=colour, marker=marker, zorder=3) for x, y, colour, marker in styles]
        axes.legend(handles, [_label(name) for name in lines], loc="upper left", bbox_to_anchor=(1, 1))
    axes.grid()


def _cost(lines: Lines, columns: Sequence[str], axis: str) -> Canvas:
    axes = Canvas(figsize=(5.5, 3.6)).add_axes((0, 0, 1, 1))
    across = np.array([found[columns[0]]["value"] for found in lines.values()])
    axes.vlines(across, *(_percentages(lines, columns[1], key) for key in ("low", "high")), "#c4ccd4", lw=1)
    _points(axes, lines, across, _percentages(lines, columns[1]))
    if 0 < 20 * across.min() < across.max():
        axes.set_xscale("log")
        # The usual labels of a logarithmic axis are formulas, which these plots do not parse.
        axes.xaxis.set_major_formatter("{x:,g}")
        axes.minorticks_off()
    else:
        axes.set_xlim(0, 1.1 * across.max() or 1)
    axes.set(xlabel=axis, ylabel=f"{columns[1]} (%), with 95% interval")
    return axes.figure


def _reliability(lines: Lines, columns: Sequence[str], axis: str) -> Canvas:
    axes = Canvas(figsize=(3.8, 3.8)).add_axes((0, 0, 1, 1))
    axes.plot([0, 100], [0, 100], color="#999999", lw=0.8, ls="--")
    handles = []
    for bins, colour, marker in zip(lines.values(), cycle(_COLOURS), cycle(_MARKERS)):
        stated, right, counts = (
            np.array([each[key] for each in bins.values()]) for key in ("confidence", "value", "n")
        )
        axes.plot(100 * stated, 100 * right, color=colour, lw=1)
        areas = 12 + 200 * counts / counts.sum()
        axes.scatter(100 * stated, 100 * right, s=areas, c=colour, marker=marker, alpha=0.8, zorder=3, clip_on=False)
        handles += axes.plot([], [], color=colour, marker=marker, lw=1)
    names = [_label(name) for name in lines]
    axes.legend(handles, names, loc="upper left", bbox_to_anchor=(1.04, 1), title="A larger mark is more answers")
    axes.grid()
    axes.set(xlim=(0, 100), ylim=(0, 100), xlabel="stated confidence (%)", ylabel="accuracy (%)")
    return axes.figure


def _histograms(lines: Lines, columns: Sequence[str], axis: str) -> Canvas:
    across = min(4, len(lines))
    down = math.ceil(len(lines) / across)
    canvas = Canvas(figsize=(2.1 * across + 0.4, 1.6 * down))
    spacing = {"hspace": 0.6, "wspace": 0.1, "bottom": 0.42 / (1.6 * down), "left": 0.55 / (2.1 * across + 0.4)}
    panels = canvas.subplots(down, across, sharey=True, squeeze=False, gridspec_kw=spacing).ravel()
    for panel, (name, found) in zip(panels, lines.items(), strict=False):
        shares = [100 * found[column]["value"] if column in found else 0 for column in columns]
        panel.bar(range(len(columns)), shares, color=_COLOURS[0])
        step = math.ceil(len(columns) / 5)
        panel.set_xticks(range(0, len(columns), step), [column.split("–")[0] for column in columns[::step]], size=8)
        panel.set_title(_label(name, 26), size=8.5)
    for panel in panels[len(lines) :]:
        panel.set_visible(False)
    canvas.supxlabel(_label(axis, 70), size=9, y=0)
    canvas.supylabel("replies (%)", size=9, x=0)
    return canvas


_PAINTERS = {
    "dots": _dots,
    "stack": _stack,
    "heat": _heat,
    "scatter": _scatter,
    "histograms": _histograms,
    "cost": _cost,
    "reliability": _reliability,
}
