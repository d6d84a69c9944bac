"""A task's definition: the `punsuite` block of its YAML file."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints

import yaml

from punsuite.errors import InputError
from punsuite.tasks.options import split_list


@dataclass(frozen=True)
class TaskSpec:
    """The keys of the `punsuite` block are described in docs/extending.md. `config` is the whole YAML."""

    name: str
    config: Mapping[str, Any]
    folder: Path | None
    template: str
    description: str = ""
    style: str = ""
    dataset: str | None = None
    items: str = "punsuite.tasks.items.each_puzzle"
    shows_image: bool = True
    dialogue: str | None = None
    args: Mapping[str, Any] = field(default_factory=dict)
    prompts: Literal["all", "first", "none"] = "all"
    expect: Literal["phrase", "choice", "yes_no", "number"] = "phrase"
    reply: Literal["answer", "prose", "json"] = "answer"
    scorers: tuple[str, ...] = ("answer",)
    headline: str = "accuracy"
    higher_is_better: bool = True
    contrasts: Mapping[str, list[str]] = field(default_factory=dict)
    non_puns: bool = False

    @property
    def version(self) -> str:
        return str((self.config.get("metadata") or {}).get("version", 0))

    @property
    def generation(self) -> dict[str, Any]:
        """Greedy, and without the stop at a blank line that lmms-eval would add."""
        return {"until": [], "do_sample": False, "temperature": 0.0, **(self.config.get("generation_kwargs") or {})}

    @classmethod
    def from_config(cls, config: Mapping[str, Any], folder: Path | None) -> TaskSpec:
        """`folder` is where the YAML file lies; its template is looked for there first."""
        name, block = config.get("task"), config.get("punsuite")
        if not isinstance(name, str) or not isinstance(block, Mapping) or "template" not in block:
            raise InputError(f"task {name} is not a punsuite task: it needs a `punsuite:` block with a `template`")
        known = {spec.name for spec in fields(cls)} - {"name", "config", "folder"}
        if unknown := sorted(set(block) - known):
            raise InputError(
                f"task {name}: unknown key '{unknown[0]}' under `punsuite:`; use {', '.join(sorted(known))}"
            )
        for key, value in block.items():
            _check_value(name, key, value)
        scorers = block.get("scorers", cls.scorers)
        scorers = split_list(scorers) if isinstance(scorers, str) else tuple(scorers)
        return cls(name, config, folder, **{**block, "scorers": scorers})

    def function(self, path: str) -> Callable[..., Any]:
        """The item builder or dialogue that a dotted `path` names."""
        module, _, name = path.rpartition(".")
        try:
            return getattr(importlib.import_module(module), name)
        except (ImportError, AttributeError, ValueError) as error:
            raise InputError(f"task {self.name}: cannot import {path} ({error})") from error


def _check_value(task: str, key: str, value: Any) -> None:
    hint = _HINTS[key]
    if get_origin(hint) is Literal and value not in get_args(hint):
        raise InputError(f"task {task}: `{key}` must be one of {', '.join(get_args(hint))}, not {value!r}")
    kinds, wanted = _SHAPES.get(get_origin(hint) or hint, (object, ""))
    if not isinstance(value, kinds):
        raise InputError(f"task {task}: `{key}` must be {wanted}, not {value!r}")


_HINTS = get_type_hints(TaskSpec)
_SHAPES: dict[Any, tuple[Any, str]] = {
    str: (str, "text"),
    bool: (bool, "true or false"),
    tuple: ((list, tuple, str), "a list"),
    Mapping: (Mapping, "keys with values"),
}


class _Loader(yaml.SafeLoader):
    """Leaves lmms-eval's `!function` values as text, so that reading a task imports nothing."""


_Loader.add_constructor("!function", lambda loader, node: node.value)


def read_config(path: Path, parents: tuple[Path, ...] = ()) -> dict[str, Any]:
    """A task or group file, with `include:` resolved as lmms-eval does it."""
    if path.resolve() in parents:
        raise InputError(f"{path} includes itself")
    try:
        config = yaml.load(path.read_bytes(), _Loader)
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"cannot read the task file {path}: {error}") from error
    if not isinstance(config, dict):
        raise InputError(f"{path} is not a task file: it should hold keys such as `task:`")
    included = config.pop("include", [])
    for name in [included] if isinstance(included, str) else included:
        config = {**read_config(path.parent / name, (*parents, path.resolve())), **config}
    return config
