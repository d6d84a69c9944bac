"""From a board to the report's file and its plots' files."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from tqdm import tqdm

from punsuite.leaderboard.plots import PLOT_FORMATS
from punsuite.leaderboard.ranking import Board
from punsuite.leaderboard.report import failures, sections, tradeoffs
from punsuite.leaderboard.report.cases import CaseBook
from punsuite.leaderboard.report.evidence import Evidence, gather
from punsuite.leaderboard.report.page import Section, render_page
from punsuite.leaderboard.report.pictures import Library
from punsuite.run_folder import slug
from punsuite.storage import write_atomic

TITLE = "Visual puns: results and failures"

SECTIONS = (
    sections.leaderboard,
    tradeoffs.cost,
    tradeoffs.reliability,
    sections.outcomes,
    sections.hop_types,
    sections.skills,
    sections.families_and_styles,
    sections.rouge,
    sections.judge,
    sections.answer_against_multihop,
    sections.wording,
    sections.lexical_against_reasoning,
    sections.ladder,
    sections.twins,
    sections.robustness,
    failures.diagnosis,
    failures.patterns,
)


def write_report(
    board: Board,
    output_path: Path,
    *,
    title: str = TITLE,
    data: str | None = None,
    cases: bool = True,
    plots_path: Path | None = None,
    plot_formats: Sequence[str] = PLOT_FORMATS,
) -> list[Path]:
    """Returns the plots' files. `data` says where the puzzles are, if they have moved since the runs."""
    with closing(Library(data if cases else None)) as library:
        book = CaseBook(library)
        evidence = gather(board, book if cases else None)
        shown = [section for build in SECTIONS if (section := build(evidence)).exhibits]
        files = _draw_plots(shown, plots_path, plot_formats)
        blocks = book.blocks()
    page = render_page(
        title, shown, subtitle=_subtitle(board), notes=[*_notes(evidence), *library.notes], blocks=blocks
    )
    write_atomic(output_path, page)
    return files


def _draw_plots(shown: Sequence[Section], folder: Path | None, formats: Sequence[str]) -> list[Path]:
    from punsuite.leaderboard.drawing import draw

    files = []
    plots = [(exhibit, exhibit.plot) for section in shown for exhibit in section.exhibits if exhibit.plot]
    for exhibit, plot in tqdm(plots, "plots", leave=False, disable=None):
        # On the page, the shaded table is the heat map.
        embedded = ["svg"] if plot.kind != "heat" else []
        wanted = list(dict.fromkeys([*embedded, *(formats if folder else ())]))
        drawn = draw(plot, wanted) if wanted else {}
        exhibit.svg = drawn["svg"] if embedded else None
        for name in formats if folder else ():
            files.append(Path(folder or "") / f"{slug(plot.name)}.{name}")
            write_atomic(files[-1], drawn[name])
    return files


def _subtitle(board: Board) -> str:
    counts = {"model": len({row.summary.model for row in board.rows}), "task": len(board.tasks), "run": len(board.rows)}
    return ", ".join(f"{count} {noun}{'s' * (count != 1)}" for noun, count in counts.items())


def _notes(evidence: Evidence) -> list[str]:
    rows = evidence.board.rows
    notes = []
    if bare := sum(not row.run.has_samples for row in rows):
        notes.append(f"Runs without samples ({bare} of {len(rows)}) are left out of the cases and failure patterns.")
    if apart := sum(not row.comparable for row in rows):
        notes.append(f"Runs with another signature or none ({apart} of {len(rows)}) are left out of the analyses.")
    return notes
