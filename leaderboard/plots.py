"""What a plot shows. `drawing` turns it into a file."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from punsuite.leaderboard.breakdowns import Grid

Kind = Literal["dots", "stack", "heat", "scatter", "histograms", "cost", "reliability"]

PLOT_FORMATS = ("png", "svg", "pdf")
# More lines than this cannot be read in a plot. The table beside it has them all.
MOST_LINES: Mapping[Kind, int] = {
    "dots": 50,
    "stack": 50,
    "heat": 50,
    "scatter": 1000,
    "cost": 1000,
    "histograms": 12,
    "reliability": 7,
}


@dataclass(frozen=True)
class Plot:
    """`name` is its file's stem. `axis` says what the figures are; a scatter plots the first two columns."""

    name: str
    kind: Kind
    grid: Grid
    axis: str

    @property
    def caption(self) -> str:
        most, lines = MOST_LINES[self.kind], len(self.grid.figures)
        return self.grid.title + (f" (the first {most} of {lines} models)" if lines > most else "")
