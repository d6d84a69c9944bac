"""The widgets of the three pages."""

from __future__ import annotations

from functools import partial
from typing import Any

import gradio as gr

from punsuite.data_builders.annotate.desk import Form
from punsuite.data_builders.annotate.label_form import HOP_FIELDS, new_hop
from punsuite.data_builders.annotate.labelling import LabelDesk
from punsuite.data_builders.annotate.page import Page, Updates
from punsuite.data_builders.annotate.rating import LEVELS
from punsuite.data_builders.annotate.sitting import forward, next_unfinished, stay
from punsuite.data_builders.annotate.solving import GIVE_UP
from punsuite.records import SKILLS

_HOP_ROWS = 10
_HOP_TYPES = [
    ("Recognition", "recognition"),
    ("Reading text", "text"),
    ("Spatial", "spatial"),
    ("Linguistic", "linguistic"),
    ("Combining", "multihop"),
]
_GUIDANCE = {
    "logic": "High: every step is there and leads to its answer. Medium: one is missing or unsound. Low: most are.",
    "correctness": "Whether it reaches the right answer or, where there is none, the reference's point.",
    "readability": "High: clear at one reading. Medium: takes effort. Low: hard to follow.",
}


class LabelPage(Page):
    title = "Label"
    form_width = 2

    def __init__(self, desk: LabelDesk) -> None:
        self._rows = max(_HOP_ROWS, desk.most_hops)
        self._skills = {**SKILLS, **{skill: skill for skill in desk.skills if skill not in SKILLS}}
        self._buttons: list[tuple[Any, Any]] = []
        self._is_drafted = desk.is_drafted()
        super().__init__(desk)

    def add_form(self) -> None:
        fields = self.fields
        with gr.Row():
            fields["answer"] = gr.Textbox(label="Answer", max_lines=1, autofocus=True, elem_id="first", scale=2)
            fields["aliases"] = gr.Textbox(label="Aliases", placeholder="One a line", lines=2, scale=2)
            fields["options"] = gr.Textbox(label="Options", placeholder="For a choice, one a line", lines=2, scale=2)
        with gr.Row():
            fields["difficulty"] = gr.Textbox(label="Difficulty", max_lines=1, min_width=100)
            fields["language"] = gr.Textbox(label="Language", placeholder="es, zh, ...", max_lines=1, min_width=100)
            fields["no_pun"] = gr.Checkbox(label="No pun", info="For detection.", min_width=100)
            fields["reviewed"] = gr.Checkbox(
                label="Reviewed", info="The draft is right.", visible=self._is_drafted or "hidden", min_width=100
            )
        fields["skills"] = gr.CheckboxGroup([(name, code) for code, name in self._skills.items()], label="Skills")
        with gr.Row():
            fields["caption"] = gr.Textbox(label="Caption", placeholder="What is shown, without the answer", lines=2)
            fields["explanation"] = gr.Textbox(label="Explanation", placeholder="How it makes the pun", lines=2)
        for row in range(self._rows):
            self._add_hop_row(row)
        self._add = gr.Button("Add a hop", size="md")
        self.panels.append(self._add)

    def _add_hop_row(self, row: int) -> None:
        name = f"Hop {row + 1}"
        with gr.Group(visible=False) as panel:
            with gr.Row():
                kind = gr.Dropdown(_HOP_TYPES, label=f"{name} type", filterable=False, scale=1)
                question = gr.Textbox(label=f"{name} question", max_lines=1, scale=2)
            with gr.Row():
                answer = gr.Textbox(label=f"{name} answer", placeholder="above | over | on top", max_lines=1, scale=1)
                reasoning = gr.Textbox(label=f"{name} as a sentence", max_lines=1, scale=2)
            with gr.Row():
                up = gr.Button("Move up", size="sm", interactive=bool(row))
                remove = gr.Button("Remove", size="sm", elem_classes="once")
        self.fields |= dict(
            zip((f"{key}{row}" for key in HOP_FIELDS), (kind, question, answer, reasoning), strict=True)
        )
        self.panels.append(panel)
        self._buttons.append((up, remove))

    def connect_form(self) -> None:
        self.act([self.fields["answer"].submit], forward)
        self.act([self._add.click], stay, lambda form: {**form, "hops": [*form["hops"], new_hop(form["hops"])]})
        for row, (up, remove) in enumerate(self._buttons):
            self.act([up.click], stay, partial(_moved_up, row))
            self.act([remove.click], stay, partial(_removed, row))

    def read_form(self, values: Updates, shown: Form) -> Form:
        typed = super().read_form(values, shown)
        hops = [
            {"id": hop["id"], **{key: typed[f"{key}{row}"] for key in HOP_FIELDS}} if row < self._rows else hop
            for row, hop in enumerate(shown["hops"])
        ]
        return {name: hops if name == "hops" else typed[name] for name in shown}

    def fill_form(self, form: Form) -> Updates:
        hops = form["hops"]
        rows = [*hops, *[new_hop([])] * self._rows][: self._rows]
        flat = {f"{key}{row}": hop[key] for row, hop in enumerate(rows) for key in HOP_FIELDS}
        shown = {panel: gr.update(visible=row < len(hops)) for row, panel in enumerate(self.panels[:-1])}
        return {**super().fill_form(form | flat), **shown, self._add: gr.update(interactive=len(hops) < self._rows)}


def _moved_up(row: int, form: Form) -> Form:
    hops = list(form["hops"])
    hops[row - 1 : row + 1] = reversed(hops[row - 1 : row + 1])
    return {**form, "hops": hops}


def _removed(row: int, form: Form) -> Form:
    return {**form, "hops": [hop for at, hop in enumerate(form["hops"]) if at != row]}


class RatePage(Page):
    title = "Rate"
    texts_beside = 1

    def add_form(self) -> None:
        for name, levels in LEVELS.items():
            choices = [(word.capitalize(), word) for word in levels]
            self.fields[name] = gr.Radio(choices, label=name.capitalize(), info=_GUIDANCE[name], elem_id=name)
        self.fields["comment"] = gr.Textbox(label="Comment", placeholder="Optional")
        self._clear = gr.Button("Clear the ratings", size="sm")

    def connect_form(self) -> None:
        self.act([self._clear.click], stay, lambda form: {**form, **dict.fromkeys(LEVELS)})


class SolvePage(Page):
    title = "Solve"
    texts_beside = 1

    def add_form(self) -> None:
        self.fields["response"] = gr.Textbox(
            label="Your answer", info="Enter goes on to the next puzzle.", autofocus=True, elem_id="first"
        )
        self._give_up = gr.Button("I don't know", size="md", elem_id="give-up", elem_classes="once")

    def connect_form(self) -> None:
        self.act([self.fields["response"].submit], next_unfinished)
        self.act([self._give_up.click], next_unfinished, lambda form: {"response": GIVE_UP})
