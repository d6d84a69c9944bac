"""The frame that the three pages share: picture, form, status and navigation."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from typing import Any

import gradio as gr

from punsuite.data_builders.annotate import markup
from punsuite.data_builders.annotate.desk import Desk, Form
from punsuite.data_builders.annotate.sitting import Move, Sitting, back, forward, next_unfinished
from punsuite.errors import InputError

Updates = dict[Any, Any]

# One event at a time and in order, so that an older form never lands after a newer one.
_IN_TURN: dict[str, Any] = {
    "concurrency_id": "desk",
    "concurrency_limit": 1,
    "show_progress": "hidden",
    "api_visibility": "private",
}

# The browser may get the receipt for an edit after it has moved on to the next item.
_IF_CURRENT = """(receipt, ticket, heading, status) => {
  const [saved, newHeading, newStatus] = JSON.parse(receipt);
  return saved === ticket ? [newHeading ?? heading, newStatus ?? status] : [heading, status];
}"""


class Page:
    """A subclass lays out its widgets in `add_form`, and lists those that people edit in `fields`."""

    title = ""
    form_width = 1
    # How many of the card's texts go beside the picture. The others go under it.
    texts_beside = 0

    def __init__(self, desk: Desk) -> None:
        self.desk, self.sitting = desk, Sitting(desk)
        self.fields: dict[str, Any] = {}
        self.panels: list[Any] = []
        with gr.Blocks(title=f"punsuite: {self.title}", analytics_enabled=False) as self.blocks:
            self._lay_out()
            self._connect()

    def add_form(self) -> None:
        raise NotImplementedError

    def connect_form(self) -> None:
        """Give the form's own buttons their actions."""

    def read_form(self, values: Updates, shown: Form) -> Form:
        return {name: values[field] for name, field in self.fields.items()}

    def fill_form(self, form: Form) -> Updates:
        return {field: form[name] for name, field in self.fields.items()}

    def act(self, triggers: Sequence[Any], move: Move, change: Callable[[Form], Form] | None = None) -> None:
        """On any of `triggers`, save the form after its `change`, and then show the item that `move` picks."""
        gr.on(triggers, lambda values: self._step(values, move, change), self._inputs(), self._outputs(), **_IN_TURN)

    def _lay_out(self) -> None:
        self.ticket = gr.Textbox(visible="hidden")
        self.receipt = gr.Textbox(visible="hidden")
        self.save = gr.Button(elem_id="save")
        with gr.Row(elem_id="bar"):
            self.heading = gr.HTML(padding=False, scale=1, min_width=420)
            button: dict[str, Any] = {"size": "md", "scale": 0, "min_width": 116}
            self.previous = gr.Button("Previous", **button)
            self.next = gr.Button("Next", variant="primary", elem_id="next", **button)
            self.unfinished = gr.Button("Next to do", **button)
            self.jump = gr.Textbox(
                label="Go to number", placeholder="Go to no.", container=False, max_lines=1, scale=0, min_width=100
            )
        with gr.Row():
            with gr.Column(scale=1, elem_id="shown"):
                self.picture = gr.HTML(padding=False)
                self.status = gr.HTML(padding=False)
                self.below = gr.HTML(padding=False)
            with gr.Column(scale=self.form_width):
                self.beside = gr.HTML(padding=False, visible=bool(self.texts_beside))
                self.add_form()

    def _connect(self) -> None:
        self.blocks.load(self._open, None, self._outputs(), **_IN_TURN)
        edits = [self.save.click, *(field.input for field in self.fields.values() if isinstance(field, gr.Dropdown))]
        gr.on(edits, self._edit, self._inputs(), self.receipt, trigger_mode="multiple", **_IN_TURN)
        shown = [self.heading, self.status]
        self.receipt.change(None, [self.receipt, self.ticket, *shown], shown, js=_IF_CURRENT, trigger_mode="multiple")
        self.act([self.previous.click], back)
        self.act([self.next.click], forward)
        self.act([self.unfinished.click], next_unfinished)
        self.jump.submit(self._go_to, self._inputs() | {self.jump}, self._outputs(), **_IN_TURN)
        self.connect_form()

    def _inputs(self) -> set[Any]:
        return {self.ticket, *self.fields.values()}

    def _outputs(self) -> list[Any]:
        shown = [self.ticket, self.heading, self.picture, self.below, self.beside, self.status, self.jump]
        return [*shown, *self.fields.values(), *self.panels]

    def _open(self) -> Updates:
        try:
            return self._show(next_unfinished(-1, self.desk.finished()))
        except (InputError, OSError) as error:
            return {self.status: markup.status("", failure=str(error))}

    def _edit(self, values: Updates) -> str:
        updates = self._step(values, None)
        return json.dumps([values[self.ticket], updates.get(self.heading), updates.get(self.status)])

    def _go_to(self, values: Updates) -> Updates:
        wanted = values[self.jump].strip()[:9]
        number = min(max(int(wanted), 1), len(self.desk)) if wanted.isdecimal() else None
        return self._step(values, lambda index, _: number - 1 if number else index)

    def _step(self, values: Updates, move: Move | None, change: Callable[[Form], Form] | None = None) -> Updates:
        """A failure leaves the form on the screen, so that nothing typed is lost."""
        try:
            view = self.sitting.view(values[self.ticket])
            if view.left_for is None:
                form = self.read_form(values, view.form)
                self.sitting.save(values[self.ticket], change(form) if change else form)
                if move is None:
                    return self._progress(view.index)
                view.left_for = move(view.index, self.desk.finished())
            # Otherwise this was sent before the next form arrived, as by a double click, and is out of date.
            return self._show(view.left_for) if move else {}
        except (InputError, OSError) as error:
            return {self.status: markup.status("", failure=f"Not saved: {error}")}

    def _progress(self, index: int) -> Updates:
        finished = self.desk.finished()
        saved = f"Saved in {self.desk.path.name}" if finished[index] else ""
        return {
            self.heading: markup.heading(self.title, index, finished),
            self.status: markup.status(saved, self.desk.notes(index)),
        }

    def _show(self, index: int) -> Updates:
        card, ticket = self.desk.card(index), self.sitting.show(index)
        return {
            self.ticket: ticket,
            self.jump: "",
            self.picture: markup.picture(card),
            self.beside: markup.texts(card.texts[: self.texts_beside]),
            self.below: markup.texts(card.texts[self.texts_beside :]),
            **self._progress(index),
            **self.fill_form(self.sitting.view(ticket).form),
        }
