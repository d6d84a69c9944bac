"""A table of plain text, and how Markdown, LaTeX, HTML and CSV each write it. All escaping happens here."""

from __future__ import annotations

import csv
import io
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from punsuite.leaderboard.escaping import html_text, latex_text, markdown_text, spreadsheet_cell

ABSENT = "–"

_SCREEN_ROWS = 20
# What fits a page of LaTeX's article class, in rows and characters.
_PAGE_ROWS = 40
_PAGE_WIDTH = 112
_WRAPPED = 44
# Shrinks a wide table if the document loads graphicx, and else centres it across the margins.
_FIT = (
    r"\providecommand{\fittable}[1]{\sbox0{#1}\ifdim\wd0>\linewidth\ifdefined\resizebox"
    r"\resizebox{\linewidth}{!}{\usebox0}\else\centerline{\usebox0}\fi\else\usebox0\fi}"
)

Figure = Mapping[str, Any]


@dataclass(frozen=True)
class Cell:
    """`detail` follows the text in smaller type. `number` is what the column sorts by, and `shade` is from 0 to 1.

    `link` is a place in the same HTML page.
    """

    text: str
    detail: str = ""
    number: float | None = None
    shade: float | None = None
    link: str = ""


@dataclass
class Table:
    """The first `keys` columns name a row, and repeat where a wide table is split.

    `lowest_first` has the headings of the columns whose best figure is their lowest.
    """

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    notes: list[str] = field(default_factory=list)
    keys: int = 1
    lowest_first: Collection[str] = ()

    def numeric(self, column: int) -> bool:
        cells = [row[column] for row in self.rows]
        return any(cell.number is not None for cell in cells) or all(cell.text == ABSENT for cell in cells)


def percent(value: float, *, signed: bool = False) -> str:
    """One decimal, but more where that would show some as none or nearly all as all."""
    digits = next((n for n in (1, 2, 3) if round(abs(100 * value), n) not in (0, 100)), 1)
    text = f"{abs(100 * value):.{digits}f}"
    return text if float(text) == 0 else ("−" if value < 0 else "+" * signed) + text


def has_interval(figure: Figure | None) -> bool:
    return figure is not None and figure.get("low") is not None and figure.get("high") is not None


def figure_cell(figure: Figure | None, *, signed: bool = False) -> Cell:
    if figure is None:
        return Cell(ABSENT)
    detail = f"[{percent(figure['low'])}, {percent(figure['high'])}]" if has_interval(figure) else ""
    return Cell(percent(figure["value"], signed=signed), detail, figure["value"])


def rate_cell(value: float | None) -> Cell:
    return Cell(ABSENT) if value is None else Cell(percent(value), number=value)


def count_cell(value: int | None) -> Cell:
    return Cell(ABSENT) if value is None else Cell(str(value), number=value)


def p_cell(p_value: float) -> Cell:
    return Cell(f"{p_value:.3f}" if p_value >= 0.001 else "<0.001", number=p_value)


def to_markdown(tables: Iterable[Table]) -> str:
    return "\n".join(map(_markdown_table, tables))


def _markdown_table(table: Table) -> str:
    def text(cell: Cell) -> str:
        # Numbers and details are our own text, in which neither "<0.001" nor "[1.0, 2.0]" is markup.
        return f"{markdown_text(cell.text) if cell.number is None else cell.text} {cell.detail}".strip()

    lines = [[markdown_text(name) for name in table.header], *([text(cell) for cell in row] for row in table.rows)]
    widths = [min(60, max(3, *map(len, column))) for column in zip(*lines, strict=True)]
    right = [table.numeric(column) for column in range(len(widths))]
    lines.insert(1, ["-" * (width - 1) + ":-"[not flush] for width, flush in zip(widths, right, strict=True)])
    padded = [
        [
            cell.rjust(width) if flush else cell.ljust(width)
            for cell, width, flush in zip(line, widths, right, strict=True)
        ]
        for line in lines
    ]
    body = "".join(f"| {' | '.join(line)} |\n" for line in padded)
    notes = "".join(f"\n{markdown_text(note)}\n" for note in table.notes)
    return f"### {markdown_text(table.title)}\n\n{body}{notes}"


def to_latex(tables: Iterable[Table]) -> str:
    """Floats that need only booktabs. A table too wide or too long for a page continues in another."""
    parts = [r"% Needs \usepackage{booktabs}. With graphicx too, wide tables shrink to the line." + "\n"]
    for table in tables:
        pieces = [
            (columns, start) for columns in _column_groups(table) for start in range(0, len(table.rows), _PAGE_ROWS)
        ]
        for index, (columns, start) in enumerate(pieces):
            caption = f"{table.title} (continued)." if index else " ".join([f"{table.title}.", *table.notes])
            parts.append(_latex_float(table, columns, table.rows[start : start + _PAGE_ROWS], caption))
            # LaTeX holds only so many floats that wait for a place.
            if len(parts) % 16 == 0:
                parts.append("\\clearpage\n")
    return "\n".join(parts)


def _width(table: Table, column: int) -> int:
    cells = (len(row[column].text) + round(0.8 * len(row[column].detail)) for row in table.rows)
    return max(len(table.header[column]), *cells)


def _column_groups(table: Table) -> list[list[int]]:
    widths = [min(_WRAPPED, _width(table, column)) + 2 for column in range(len(table.header))]
    groups = [list(range(table.keys))]
    for column in range(table.keys, len(widths)):
        if len(groups[-1]) > table.keys and sum(widths[i] for i in [*groups[-1], column]) > _PAGE_WIDTH:
            groups.append(list(range(table.keys)))
        groups[-1].append(column)
    return groups


def _latex_float(table: Table, columns: Sequence[int], rows: Sequence[Sequence[Cell]], caption: str) -> str:
    def text(cell: Cell) -> str:
        return latex_text(cell.text) + (rf" {{\scriptsize {latex_text(cell.detail)}}}" if cell.detail else "")

    def alignment(column: int) -> str:
        if table.numeric(column):
            return "r"
        return r"p{20em}" if _width(table, column) > _WRAPPED else "l"

    lines = [
        r"\begin{table}[htbp]",
        r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
        rf"\caption{{{latex_text(caption)}}}\smallskip",
        _FIT,
        r"\fittable{%",
        rf"\begin{{tabular}}{{{''.join(map(alignment, columns))}}}",
        r"\toprule",
        " & ".join(latex_text(table.header[column]) for column in columns) + r" \\",
        r"\midrule",
        *(" & ".join(text(row[column]) for column in columns) + r" \\" for row in rows),
        r"\bottomrule",
        r"\end{tabular}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def html_table(table: Table) -> str:
    kinds = [' class="number"' if table.numeric(column) else "" for column in range(len(table.header))]
    orders = [' data-best="lowest"' if name in table.lowest_first else "" for name in table.header]
    header = "".join(
        f'<th scope="col"{kind}{order}><button type="button">{html_text(name)}</button></th>'
        for name, kind, order in zip(table.header, kinds, orders, strict=True)
    )
    rows = "\n".join(f"<tr>{''.join(map(_html_cell, row, kinds))}</tr>" for row in table.rows)
    wide = " wide" if table.rows and sum(bool(cell.detail) for cell in table.rows[0]) > 5 else ""
    scrolled = [f"{len(table.rows)} rows; the table scrolls."] if len(table.rows) > _SCREEN_ROWS else []
    notes = "".join(f'<p class="note">{html_text(note)}</p>' for note in [*scrolled, *table.notes])
    return (
        f'<h3>{html_text(table.title)}</h3>\n<div class="scroll"><table class="sortable{wide}">'
        f"<thead><tr>{header}</tr></thead>\n<tbody>\n{rows}\n</tbody></table></div>{notes}\n"
    )


def _html_cell(cell: Cell, kind: str) -> str:
    number = "" if cell.number is None else f' data-number="{cell.number:.6g}"'
    shade = "" if cell.shade is None else f' style="--shade:{cell.shade:.2f}"'
    detail = f" <small>{html_text(cell.detail)}</small>" if cell.detail else ""
    # Left bare, a right-to-left name would drag the punctuation and figures beside it along.
    text = html_text(cell.text) if cell.text.isascii() or kind else f"<bdi>{html_text(cell.text)}</bdi>"
    text = f'<a href="{html_text(cell.link)}">{text}</a>' if cell.link else text
    return f"<td{kind}{number}{shade}>{text}{detail}</td>"


def to_csv(records: Sequence[Mapping[str, object]]) -> str:
    """One column for every key in any record. What a record lacks is an empty cell."""
    columns = list(dict.fromkeys(key for record in records for key in record))
    out = io.StringIO()
    writer = csv.writer(out)
    lines: list[Sequence[object]] = [columns, *([record.get(column) for column in columns] for record in records)]
    for values in lines:
        writer.writerow(spreadsheet_cell(value) if isinstance(value, str) else value for value in values)
    return out.getvalue()
