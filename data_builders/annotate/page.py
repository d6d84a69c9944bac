"""The frame that the three pages share: picture, form, status and navigation."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from typing import Any

import gradio as gr

from punsuite.data_builders.annotate import markup
from punsuite.data_builders.annotate.desk import Desk, Form
from punsuite.data_builders.annotate.merging import ClashError
from punsuite.data_builders.annotate.sitting import Move, Sitting, back, forward, next_unfinished, stay
from punsuite.errors import InputError
from punsuite.storage import digest

Updates = dict[Any, Any]

# One event at a time and in order, so that an older form never lands after a newer one.
_IN_TURN: dict[str, Any] = {
    "concurrency_id": "desk",
    "concurrency_limit": 1,
    "show_progress": "hidden",
    "api_visibility": "private",
}

# Calls into page.js. An event's inputs are the count of edits, the ticket, the "go to" box and then the fields.
_COUNT_EDITS = "(_, ...others) => [punsuite.edits(), ...others]"
_KEEP = "(...values) => { punsuite.sending(values) }"
# The receipt for an edit may come after the page has moved on to the next item.
_RECEIVE = """(text, ticket, heading, status) => {
  const receipt = JSON.parse(text);
  if (receipt.ticket !== (ticket ?? "")) return [heading, status];
  punsuite.received(receipt);
  return [receipt.heading ?? heading, receipt.status];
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
        self._on(triggers, lambda values: self._step(values, move, change), self._outputs())

    def _lay_out(self) -> None:
        self.ticket = gr.Textbox(visible="hidden")
        self.receipt = gr.Textbox(visible="hidden")
        self._edits = gr.Number(visible="hidden")
        self.save = gr.Button(elem_id="save")
        with gr.Row(elem_id="bar"):
            self.heading = gr.HTML(padding=False, scale=1, min_width=280)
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
                with gr.Column(elem_id="state"):
                    gr.HTML(markup.LINK, padding=False)
                    self.status = gr.HTML(padding=False)
                    with gr.Row(elem_id="clash"):
                        self._mine = gr.Button("Keep mine", size="sm", min_width=100)
                        self._theirs = gr.Button("Take theirs", size="sm", min_width=100)
                self.below = gr.HTML(padding=False)
            with gr.Column(scale=self.form_width, elem_id="form"):
                self.beside = gr.HTML(padding=False, visible=bool(self.texts_beside))
                self.add_form()

    def _connect(self) -> None:
        desk = digest([str(self.desk.path.absolute()), self.title, self.desk.card(0).worker])
        recover = f"async () => [await punsuite.recover('{desk}')]"
        self.blocks.load(self._open, self.receipt, self._outputs(), js=recover, **_IN_TURN)
        lists = [field.input for field in self.fields.values() if isinstance(field, gr.Dropdown)]
        if lists:
            gr.on(lists, None, js="() => { punsuite.edited() }")
        self.save.click(None, list(self.fields.values()), js=_KEEP, trigger_mode="multiple")
        self._on([self.save.click], self._edit, [self.receipt], trigger_mode="multiple")
        shown = [self.heading, self.status]
        self.receipt.change(None, [self.receipt, self.ticket, *shown], shown, js=_RECEIVE, trigger_mode="multiple")
        self.act([self.previous.click], back)
        self.act([self.next.click], forward)
        self.act([self.unfinished.click], next_unfinished)
        self._on([self.jump.submit], self._go_to, self._outputs())
        self._on([self._mine.click], lambda values: self._step(values, stay, insist=True), self._outputs())
        self._on([self._theirs.click], self._take_theirs, self._outputs())
        self.connect_form()

    def _on(
        self, triggers: Sequence[Any], handle: Callable[[Updates], Updates], outputs: list[Any], **how: Any
    ) -> None:
        inputs = [self._edits, self.ticket, self.jump, *self.fields.values()]

        def call(*values: Any) -> Updates:
            return handle(dict(zip(inputs, values, strict=True))) or gr.skip()

        gr.on(triggers, call, inputs, outputs, js=_COUNT_EDITS, **how, **_IN_TURN)

    def _outputs(self) -> list[Any]:
        shown = [self.ticket, self.receipt, self.picture, self.below, self.beside, self.jump]
        return [*shown, *self.fields.values(), *self.panels]

    def _open(self, kept: str = "") -> Updates:
        """`kept` is what the browser still held of a form that was not saved."""
        try:
            if not kept:
                return self._show(next_unfinished(-1, self.desk.finished()))
            return self._resume(**json.loads(kept))
        except (InputError, OSError) as error:
            return {self.receipt: json.dumps({"ticket": "", "status": markup.status("", failure=str(error))})}

    def _resume(self, memo: dict[str, Any], values: list[Any]) -> Updates:
        ticket = self.sitting.resume(memo)
        if ticket is None or len(values) != len(self.fields):
            typed = "; ".join(value for value in values if value and isinstance(value, str))
            note = f"This was not saved, and its item is no longer here: {typed}"
            return self._show(next_unfinished(-1, self.desk.finished()), note)
        view = self.sitting.view(ticket)
        form = self.read_form(dict(zip(self.fields.values(), values, strict=True)), view.form)
        try:
            self.sitting.save(ticket, form)
        except (InputError, OSError) as error:
            return self._filled(ticket, form) | self._receipt(ticket, opens=True, error=error)
        return self._show(view.index, "What you typed before the page was reloaded is saved now.")

    def _edit(self, values: Updates) -> Updates:
        return self._step(values, None)

    def _go_to(self, values: Updates) -> Updates:
        wanted = values[self.jump].strip()[:9]
        number = min(max(int(wanted), 1), len(self.desk)) if wanted.isdecimal() else None
        return self._step(values, lambda index, _: number - 1 if number else index)

    def _take_theirs(self, values: Updates) -> Updates:
        return self._step(values, stay, lambda _: self.sitting.view(values[self.ticket]).form)

    def _step(
        self, values: Updates, move: Move | None, change: Callable[[Form], Form] | None = None, insist: bool = False
    ) -> Updates:
        """A failure leaves the form on the screen, so that nothing typed is lost."""
        ticket, edits = values[self.ticket], values[self._edits]
        try:
            view = self.sitting.view(ticket)
            if view.left_for is not None:
                # This was sent before the next form arrived, as by a double click, and is out of date.
                return {}
            form = self.read_form(values, view.form)
            self.sitting.save(ticket, change(form) if change else form, insist=insist)
            if move is None:
                return self._receipt(ticket, edits=edits)
            index = move(view.index, self.desk.finished())
            updates = self._show(index)
            view.left_for = index
            return updates
        except (InputError, OSError) as error:
            return self._receipt(ticket, edits=edits, error=error)

    def _show(self, index: int, note: str = "") -> Updates:
        ticket = self.sitting.show(index)
        return self._filled(ticket, self.sitting.view(ticket).form) | self._receipt(ticket, opens=True, note=note)

    def _filled(self, ticket: str, form: Form) -> Updates:
        card = self.desk.card(self.sitting.view(ticket).index)
        return {
            self.ticket: ticket,
            self.jump: "",
            self.picture: markup.picture(card),
            self.beside: markup.texts(card.texts[: self.texts_beside]),
            self.below: markup.texts(card.texts[self.texts_beside :]),
            **self.fill_form(form),
        }

    def _receipt(
        self, ticket: str, *, opens: bool = False, edits: int = 0, note: str = "", error: Exception | None = None
    ) -> Updates:
        """What page.js is told of a view: whether its first `edits` are saved, and, if it `opens` now, what it is."""
        receipt: dict[str, Any] = {"ticket": ticket, "edits": edits, "saved": error is None}
        receipt["clash"] = isinstance(error, ClashError)
        if opens or not error:
            index, finished = self.sitting.view(ticket).index, self.desk.finished()
            receipt["memo"] = self.sitting.memo(ticket)
            receipt["heading"] = markup.heading(self.title, index, finished, self.desk.card(index).worker)
        if error:
            receipt["status"] = markup.status("", failure=f"Not saved: {error}")
        else:
            saved = f"Saved in {self.desk.path.name}" if finished[index] else "Kept as unfinished" if edits else ""
            receipt["status"] = markup.status(saved, [note, *self._newer(ticket), *self.desk.notes(index)])
        return {self.receipt: json.dumps(receipt)}

    def _newer(self, ticket: str) -> list[str]:
        names = ", ".join(name.replace("_", " ") for name in self.sitting.changed_elsewhere(ticket))
        return [f"Changed elsewhere, and kept so: {names}. This tab shows the older text."] if names else []
