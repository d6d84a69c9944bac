"""Scorers add one family of metrics to samples.

A task's YAML, or `--metrics`, names a scorer by its module here, or by the dotted path of a user's module. The module
defines one subclass of `Scorer`.
"""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from punsuite.errors import InputError
from punsuite.reply import ParsedReply
from punsuite.results import Sample
from punsuite.tasks.item import Item


@dataclass(frozen=True)
class Attempt:
    """An item, the reply to it, and the sample that scorers fill in. `earlier` has a dialogue's other rounds."""

    item: Item
    parsed: ParsedReply
    sample: Sample
    earlier: tuple[ParsedReply, ...] = ()

    @property
    def correct(self) -> bool:
        """The verdict of the task's answer scorer, which runs first."""
        return self.sample.scores.get("accuracy") == 1

    @property
    def explanation(self) -> str:
        return "\n".join(self.parsed.steps)


class Scorer:
    """Construction checks the settings and is cheap: models load in `score`."""

    # Raise it when the same reply would score differently.
    version: ClassVar[int] = 1
    # The `--metric_args` keys that it reads, each with a line of help.
    settings: ClassVar[Mapping[str, str]] = {}
    # The keys of `Item.fields` that it reads, so that a task without them is refused before a model is asked.
    fields: ClassVar[tuple[str, ...]] = ()

    def __init__(self, args: Mapping[str, str]) -> None:
        self.args = args

    def identity(self) -> Mapping[str, object]:
        """Whatever beside `version` changes its scores (models, prompts, weights), for the signature. No secrets."""
        return {}

    def absent(self, items: Sequence[Item]) -> Mapping[str, str]:
        """The metrics that these items cannot support, each with the reason."""
        return {}

    def score(self, attempts: Sequence[Attempt]) -> None:
        """Add to each sample's `scores`, or to its `unscored`. Failed and missing replies are not passed in.

        An item's scores must not depend on the other attempts: ranks and slices of a run each see only a part.
        """
        raise NotImplementedError


def scorer_names() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_"))


def scorer_class(name: str) -> type[Scorer]:
    path = f"{__name__}.{name}" if name in scorer_names() else name
    try:
        module = importlib.import_module(path)
    except (ImportError, ValueError, TypeError) as error:
        raise InputError(f"unknown metric '{name}' ({error}); choose from {', '.join(scorer_names())}") from error
    classes = [value for value in vars(module).values() if isinstance(value, type) and value.__module__ == path]
    scorers = [value for value in classes if issubclass(value, Scorer)]
    if len(scorers) != 1:
        raise InputError(
            f"metric '{name}' must be a module with exactly one Scorer subclass; ours are {', '.join(scorer_names())}"
        )
    return scorers[0]
