"""Moving through a desk's items and saving their forms, apart from any widget."""

from __future__ import annotations

import uuid
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass

from punsuite.data_builders.annotate.desk import Desk, Form
from punsuite.errors import InputError

# Where to go from an index, given which items are finished.
Move = Callable[[int, list[bool]], int]

_MOST_VIEWS = 1000


@dataclass
class View:
    """One showing of an item, its form as last saved, and the item that has since taken its place."""

    index: int
    form: Form
    left_for: int | None = None


class Sitting:
    """Each form that is sent out gets a ticket, which comes back with every edit.

    So a late keystroke never lands on the next item, and a forgotten tab overwrites nothing unless
    someone edits it.
    """

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self._views: OrderedDict[str, View] = OrderedDict()

    def show(self, index: int) -> str:
        ticket = uuid.uuid4().hex
        self._views[ticket] = View(index, self.desk.form(index))
        if len(self._views) > _MOST_VIEWS:
            self._views.popitem(last=False)
        return ticket

    def view(self, ticket: str) -> View:
        if ticket not in self._views:
            raise InputError("this page is from an earlier start of the tool; reload it")
        return self._views[ticket]

    def save(self, ticket: str, form: Form) -> None:
        view = self.view(ticket)
        if form != view.form:
            self.desk.save(view.index, form)
            view.form = form


def stay(index: int, finished: list[bool]) -> int:
    return index


def back(index: int, finished: list[bool]) -> int:
    return max(index - 1, 0)


def forward(index: int, finished: list[bool]) -> int:
    return min(index + 1, len(finished) - 1)


def next_unfinished(index: int, finished: list[bool]) -> int:
    """The search wraps around. With nothing left to do, it stays."""
    order = [*range(index + 1, len(finished)), *range(index + 1)]
    return next((at for at in order if not finished[at]), max(index, 0))
