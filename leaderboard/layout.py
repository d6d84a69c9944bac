"""The former name of `board_tables`, for scripts that import it."""

from punsuite.leaderboard.board_tables import *  # noqa: F403
