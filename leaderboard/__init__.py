"""Run folders in; tables, comparisons, plots and the report out."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from punsuite.leaderboard.runs import Paths

__all__ = ["markdown_leaderboard"]


def markdown_leaderboard(paths: Paths) -> str:
    """What `punsuite leaderboard PATHS` prints."""
    from punsuite.leaderboard.board_tables import board_tables
    from punsuite.leaderboard.ranking import build_board
    from punsuite.leaderboard.table import to_markdown

    return to_markdown(board_tables(build_board(paths)))
