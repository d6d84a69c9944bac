"""The judge's Jinja prompts, one file for each question."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from punsuite.errors import InputError
from punsuite.metrics.judge.verdicts import QUESTIONS
from punsuite.records import Hop, Puzzle
from punsuite.storage import to_json, without_surrogates

LONGEST_REPLY = 12_000

_OURS = Path(__file__).with_name("prompts")
_NAMES = (*QUESTIONS, "puzzle", "reminder")
# A chat template would take <|im_end|>, </s> or [INST] in a reply as the end of our turn.
_CONTROL_TOKEN = re.compile(r"<(?=[^\s<>]+>)|\[(?=/?INST\])")


class Case(NamedTuple):
    """A `reply` to judge. `hop` is the step asked about, and `accepted` replaces the puzzle's answers."""

    puzzle: Puzzle
    reply: str
    hop: Hop | None = None
    accepted: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    sees_picture: bool = False


def quoted(text: str) -> str:
    """`text` as a one-line JSON string, which nothing inside it can close. A long text loses its middle."""
    if len(text) > LONGEST_REPLY:
        text = f"{text[: LONGEST_REPLY // 2]} [...] {text[-LONGEST_REPLY // 2 :]}"
    return _CONTROL_TOKEN.sub(lambda found: f"\\u{ord(found[0]):04x}", to_json(without_surrogates(text)))


class Prompts:
    """A file in `folder` takes the place of ours with the same name."""

    def __init__(self, folder: str | None = None) -> None:
        import jinja2

        self._paths = {name: _OURS / f"{name}.jinja" for name in _NAMES} | _replacements(folder)
        self.sources = {name: _source(path) for name, path in self._paths.items()}
        self._environment = jinja2.Environment(
            loader=jinja2.DictLoader({f"{name}.jinja": source for name, source in self.sources.items()}),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            keep_trailing_newline=True,
        )
        self._environment.filters["quoted"] = quoted
        for name, path in self._paths.items():
            try:
                self._environment.get_template(f"{name}.jinja")
            except jinja2.TemplateSyntaxError as error:
                raise InputError(f"{path}, line {error.lineno}: {error.message}") from error

    def render(self, name: str, case: Case, **more: str) -> str:
        fields = {**case._asdict(), "reply": quoted(case.reply), "accepted": case.accepted or case.puzzle.accepted}
        try:
            text = self._environment.get_template(f"{name}.jinja").render(fields, **more)
        except Exception as error:
            raise InputError(f"{self._paths[name]}: {error}; a prompt can use {', '.join(fields)}") from error
        return without_surrogates(text.strip())


def _replacements(folder: str | None) -> dict[str, Path]:
    if not folder:
        return {}
    found = {path.stem: path for path in Path(folder).expanduser().glob("*.jinja")}
    if not found or found.keys() - set(_NAMES):
        raise InputError(
            f"judge_prompts={folder} must be a folder whose Jinja files are among "
            f"{', '.join(f'{name}.jinja' for name in _NAMES)}; ours are in {_OURS}"
        )
    return found


def _source(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from error
