"""Sections into one HTML page that needs no other file."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import resources
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from punsuite import __version__
from punsuite.leaderboard.escaping import printable
from punsuite.leaderboard.plots import Plot
from punsuite.leaderboard.table import Table, html_table


class Block(NamedTuple):
    """The content of a script element. Neither encoding has a `<`, so nothing in it can end the element."""

    name: str
    encoding: str
    text: str


@dataclass
class Exhibit:
    """A table, with its plot if it has one. A `folded` table opens on a click."""

    table: Table
    plot: Plot | None = None
    folded: bool = False
    svg: bytes | None = None


@dataclass
class Section:
    name: str
    title: str
    lead: str
    exhibits: list[Exhibit] = field(default_factory=list)


def tables_page(title: str, tables: Sequence[Table]) -> str:
    return render_page(title, [Section("tables", "", "", [Exhibit(table) for table in tables])])


def render_page(
    title: str,
    sections: Sequence[Section],
    *,
    subtitle: str = "",
    notes: Sequence[str] = (),
    blocks: Sequence[Block] = (),
) -> str:
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True, finalize=_encodable)
    environment.filters["table"] = lambda table: Markup(html_table(table))
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    scripts = ["sort.js", *(["address.js", "case.js", "cases.js"] if blocks else [])]
    return environment.from_string(_asset("page.html.jinja")).render(
        title=title,
        subtitle=subtitle,
        notes=notes,
        sections=sections,
        blocks=[block._replace(text=Markup(block.text)) for block in blocks],
        style=Markup(_asset("page.css")),
        script=Markup("\n".join(map(_asset, scripts))),
        version=__version__,
    )


def _encodable(value: object) -> object:
    return printable(value) if type(value) is str else value


def _asset(name: str) -> str:
    return (resources.files("punsuite.leaderboard.report") / "assets" / name).read_text(encoding="utf-8")
