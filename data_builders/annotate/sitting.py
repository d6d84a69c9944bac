"""Moving through a desk's items and saving their forms, apart from any widget."""

from __future__ import annotations

import uuid
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from punsuite.data_builders.annotate.desk import Desk, Form
from punsuite.data_builders.annotate.merging import caught_up, changed_places, merged
from punsuite.errors import InputError
from punsuite.storage import digest

# Where to go from an index, given which items are finished.
Move = Callable[[int, list[bool]], int]

_MOST_VIEWS = 1000


@dataclass
class View:
    """One showing of an item, its form as last saved, and the item that has since taken its place.

    `known` is that form as the file had it then.
    """

    index: int
    form: Form
    left_for: int | None = None
    known: Form | None = None


class Sitting:
    """Each form that is sent out gets a ticket, which comes back with every edit.

    So a late keystroke never lands on the next item, and a tab saves only the fields that were edited in it.
    """

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self._views: OrderedDict[str, View] = OrderedDict()

    def show(self, index: int) -> str:
        return self._ticket(View(index, self.desk.form(index)))

    def view(self, ticket: str) -> View:
        if ticket not in self._views:
            raise InputError("this page is from an earlier start of the tool; reload it, which keeps what you typed")
        return self._views[ticket]

    def save(self, ticket: str, form: Form, *, insist: bool = False) -> None:
        """Raises `ClashError` where someone else has changed the same field. With `insist`, this form wins."""
        view = self.view(ticket)
        if form == view.form:
            return
        known, stored = view.known or view.form, self.desk.form(view.index)
        if insist:
            self.desk.save(view.index, stored | {name: form[name] for name in form if form[name] != view.form[name]})
        else:
            self.desk.save(view.index, merged(view.form, form, known, stored))
        view.form, view.known = form, caught_up(known, view.form, form, self.desk.form(view.index))

    def changed_elsewhere(self, ticket: str) -> list[str]:
        """The fields for which the file has something newer than the tab shows."""
        view = self.view(ticket)
        places = changed_places(view.known or view.form, self.desk.form(view.index))
        return list(dict.fromkeys(place[0] for place in places))

    def memo(self, ticket: str) -> dict[str, Any]:
        """What a browser must keep for `resume` to work, even after a restart."""
        view = self.view(ticket)
        return {
            "ticket": ticket,
            "item": self._name(view.index),
            "index": view.index,
            "form": view.form,
            "known": view.known,
        }

    def resume(self, memo: dict[str, Any]) -> str | None:
        """A new ticket for a view, or None if its item is gone."""
        if view := self._views.get(memo["ticket"]):
            return self._ticket(replace(view, left_for=None))
        likeliest_first = sorted(range(len(self.desk)), key=lambda index: abs(index - memo["index"]))
        index = next((index for index in likeliest_first if self._name(index) == memo["item"]), None)
        return None if index is None else self._ticket(View(index, memo["form"], known=memo["known"]))

    def _name(self, index: int) -> str:
        return digest(self.desk.card(index).key)

    def _ticket(self, view: View) -> str:
        ticket = uuid.uuid4().hex
        self._views[ticket] = view
        if len(self._views) > _MOST_VIEWS:
            self._views.popitem(last=False)
        return ticket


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
