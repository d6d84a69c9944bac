"""A scorer gives one family of metrics.

A task's YAML, or `--metrics`, names a scorer by its module here, or by the dotted path of a user's module. The module
defines one subclass of `Scorer`.
"""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from punsuite.errors import InputError
from punsuite.metrics.answers import accuracy
from punsuite.reply import ParsedReply
from punsuite.results import Sample
from punsuite.tasks.item import Item


@dataclass(frozen=True)
class Attempt:
    """An item, the reply to it, and the sample that will hold its scores. `earlier` has a dialogue's other rounds."""

    item: Item
    parsed: ParsedReply
    sample: Sample
    earlier: tuple[ParsedReply, ...] = ()

    @property
    def correct(self) -> bool:
        """The verdict of the scorer that gave `accuracy`, or of the plain rule where none has."""
        plain = accuracy(self.parsed.answer, self.item.accepted, self.item.puzzle.language)
        return self.sample.scores.get("accuracy", plain) == 1

    @property
    def explanation(self) -> str:
        return "\n".join(self.parsed.steps)


@dataclass(frozen=True)
class Score:
    """What one scorer found in one reply.

    `values` run from 0 to 1, and a metric that does not apply is left out. `unscored` gives the reason for each that
    applies but could not be computed. `details`, `hops` and `outcome` are the evidence. `reading` is the reply as this
    scorer read it, where it knows better than the parser.
    """

    values: Mapping[str, float] = field(default_factory=dict)
    unscored: Mapping[str, str] = field(default_factory=dict)
    details: Mapping[str, Any] = field(default_factory=dict)
    hops: list[dict[str, Any]] | None = None
    outcome: str | None = None
    reading: ParsedReply | None = None

    def store(self, sample: Sample) -> None:
        sample.scores.update(self.values)
        sample.unscored.update(self.unscored)
        sample.details.update(self.details)
        if self.hops is not None:
            sample.hops, sample.outcome = self.hops, self.outcome
        if self.reading:
            sample.answer, sample.status, sample.rule = self.reading.answer, self.reading.status, self.reading.rule


class Scorer:
    """Define `grade`, or `grade_all` to work in batches. Construction checks the settings and is cheap.

    class Brevity(Scorer):
        lower_is_better = ("wordy",)

        def grade(self, attempt):
            return Score({"wordy": float(len(attempt.parsed.steps) > 5)})
    """

    # Raise it when the same reply would score differently.
    version: ClassVar[int] = 1
    # The `--metric_args` keys that it reads, each with a line of help.
    settings: ClassVar[Mapping[str, str]] = {}
    # The keys of `Item.fields` that it reads, so that a task without them is refused before a model is asked.
    fields: ClassVar[tuple[str, ...]] = ()
    # Other scorers' metrics that it reads from `attempt.sample.scores`, and those of its own that others may need.
    needs: ClassVar[tuple[str, ...]] = ()
    gives: ClassVar[tuple[str, ...]] = ()
    # Whether it compares answers, and so is not given the puzzles that have only an explanation.
    needs_answer: ClassVar[bool] = False
    # The starts of the names of those of its metrics that count against a model.
    lower_is_better: ClassVar[tuple[str, ...]] = ()

    def __init__(self, args: Mapping[str, str]) -> None:
        self.args = args

    def identity(self) -> Mapping[str, object]:
        """Whatever beside `version` changes its scores (models, prompts, weights), for the signature. No secrets."""
        return {}

    def absent(self, items: Sequence[Item]) -> Mapping[str, str]:
        """The metrics that these items cannot support, each with the reason."""
        return {}

    def needs_no_follow_up(self, attempt: Attempt) -> bool:
        """Whether a reply in which the parser finds no answer still says what this scorer asks."""
        return False

    def grade(self, attempt: Attempt) -> Score:
        """The score of one reply. Failed and missing replies are not passed in."""
        raise NotImplementedError

    def grade_all(self, attempts: Sequence[Attempt]) -> list[Score]:
        """A score for each attempt. None may depend on the other attempts: each rank of a run sees only a part."""
        return [self.grade(attempt) for attempt in attempts]

    def score(self, attempts: Sequence[Attempt]) -> None:
        """Store the scores in the attempts' samples. A scorer may instead override this, and write them itself."""
        for attempt, score in zip(attempts, self.grade_all(attempts), strict=True):
            score.store(attempt.sample)


def apply_scorers(scorers: Sequence[Scorer], attempts: Sequence[Attempt]) -> None:
    """The one path from parsed replies to scores. Scorers run as listed, but each after those that it needs."""
    attempts, waiting = [attempt for attempt in attempts if attempt.sample.scored], list(scorers)
    while attempts and waiting:
        given = {metric for attempt in attempts for metric in attempt.sample.scores}
        to_come = {metric for scorer in waiting for metric in scorer.gives}
        wanted = {metric for scorer in waiting for metric in scorer.needs}
        ready = [scorer for scorer in waiting if given.issuperset(scorer.needs) and to_come.isdisjoint(scorer.needs)]
        needed = [scorer for scorer in ready if wanted.intersection(scorer.gives)]
        scorer = (needed or ready or waiting)[0]
        waiting.remove(scorer)
        scorer.score([attempt for attempt in attempts if attempt.item.accepted or not scorer.needs_answer])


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
