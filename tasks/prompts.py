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
JOKE_QUESTION = "What is the joke in this picture?"
LETTERS = string.ascii_uppercase

_ENVIRONMENT = jinja2.Environment(undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)


class Template:
    """The task's own template, or the user's `override` file. Ours are put in the language of each puzzle."""

    def __init__(self, spec: TaskSpec, override: str | None = None) -> None:
        own = [folder / spec.template for folder in (spec.folder, TEMPLATE_FOLDER) if folder]
        self.path = Path(override) if override else next((path for path in own if path.is_file()), own[0])
        try:
            self.source = self.path.read_text(encoding="utf-8-sig")
            self._templates = {(ENGLISH, True): _ENVIRONMENT.from_string(self.source)}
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
            template = self._in_language(item.puzzle.language, has_answer=bool(item.accepted))
            return without_surrogates(template.render(variables).strip())
        except (jinja2.TemplateError, TypeError, ValueError, ArithmeticError, LookupError) as error:
            raise InputError(
                f"template {self.path}, item {item.id}: {error}. It can use {', '.join(sorted(variables))}."
            ) from error

    def _in_language(self, code: str, *, has_answer: bool) -> jinja2.Template:
        """Where a picture has no short answer, ours do not ask for one."""
        if (code, has_answer) not in self._templates:
            source = self.source
            if self.path.resolve().parent == TEMPLATE_FOLDER:
                request = language(ENGLISH).instructions["end_with_answer"]
                source = language(code).translate(source if has_answer else source.replace(request, ""))
            self._templates[code, has_answer] = _ENVIRONMENT.from_string(source)
        return self._templates[code, has_answer]


def _variables(item: Item) -> dict[str, Any]:
    """Neither the answer nor the image's file name is among them: either would give the puzzle away."""
    puzzle = item.puzzle
    key, english = ("question", DEFAULT_QUESTION) if puzzle.answers else ("joke_question", JOKE_QUESTION)
    default_question = language(puzzle.language).instructions.get(key, english)
    return {
        **puzzle.extra,
        "question": item.hop.question if item.hop else puzzle.prompt or default_question,
        "caption": puzzle.caption,
        "skills": [SKILLS.get(skill, skill) for skill in puzzle.skills],
        "options": dict(zip(LETTERS, item.options, strict=False)),
        "round": 1,
        **item.fields,
    }
