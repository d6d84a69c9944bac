"""Rendering a task's Jinja template for an item."""

from __future__ import annotations

import string
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2

from punsuite.errors import InputError
from punsuite.languages import ENGLISH, language
from punsuite.records import SKILLS
from punsuite.storage import without_surrogates
from punsuite.tasks.item import Item
from punsuite.tasks.spec import TaskSpec

TEMPLATE_FOLDER = Path(__file__).resolve().parent / "templates"
DEFAULT_QUESTION = "This picture is a visual pun. Which word or phrase does it stand for?"
LETTERS = string.ascii_uppercase

_ENVIRONMENT = jinja2.Environment(undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)


class Template:
    """The task's own template, or the user's `override` file. Ours are put in the language of each puzzle."""

    def __init__(self, spec: TaskSpec, override: str | None = None) -> None:
        own = [folder / spec.template for folder in (spec.folder, TEMPLATE_FOLDER) if folder]
        self.path = Path(override) if override else next((path for path in own if path.is_file()), own[0])
        try:
            self.source = self.path.read_text(encoding="utf-8-sig")
            self._templates = {ENGLISH: _ENVIRONMENT.from_string(self.source)}
        except (OSError, UnicodeError) as error:
            raise InputError(f"cannot read the template {self.path} as UTF-8 text: {error}") from error
        except jinja2.TemplateSyntaxError as error:
            raise InputError(
                f"template {self.path}, line {error.lineno}: {error.message}. "
                "Put literal double braces between {% raw %} and {% endraw %}."
            ) from error

    def render(self, item: Item, fields: Mapping[str, Any] | None = None) -> str:
        variables = {**_variables(item), **(fields or {})}
        try:
            return without_surrogates(self._in_language(item.puzzle.language).render(variables).strip())
        except (jinja2.TemplateError, TypeError, ValueError, ArithmeticError, LookupError) as error:
            raise InputError(
                f"template {self.path}, item {item.id}: {error}. It can use {', '.join(sorted(variables))}."
            ) from error

    def _in_language(self, code: str) -> jinja2.Template:
        if code not in self._templates:
            is_ours = self.path.resolve().parent == TEMPLATE_FOLDER
            source = language(code).translate(self.source) if is_ours else self.source
            self._templates[code] = _ENVIRONMENT.from_string(source)
        return self._templates[code]


def _variables(item: Item) -> dict[str, Any]:
    """Neither the answer nor the image's file name is among them: either would give the puzzle away."""
    puzzle = item.puzzle
    default_question = language(puzzle.language).instructions.get("question", DEFAULT_QUESTION)
    return {
        **puzzle.extra,
        "question": item.hop.question if item.hop else puzzle.prompt or default_question,
        "caption": puzzle.caption,
        "skills": [SKILLS.get(skill, skill) for skill in puzzle.skills],
        "options": dict(zip(LETTERS, item.options, strict=False)),
        "round": 1,
        **item.fields,
    }
