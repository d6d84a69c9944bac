"""Samples and summaries: what a run stores."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from punsuite.errors import InputError
from punsuite.reply import STATUSES, UNSCORED, Status

FORMAT_VERSION = 1

OUTCOMES = (
    "correct + correct",
    "correct + incomplete",
    "correct + incorrect",
    "incorrect + partially correct",
    "incorrect + incorrect",
)

# Metrics whose names start with one of these count against a model, also where a summary does not say so.
LOWER_IS_BETTER = (
    "guess_rate",
    "drop_",
    "draw_spread",
    "follow_up_rate",
    "hop_contradicted",
    "right_despite_steps",
    "outcome_incorrect",
    "outcome_correct_in",
)

_Stored = TypeVar("_Stored", "Sample", "Summary")


def _from_record(kind: type[_Stored], record: Mapping[str, Any]) -> _Stored:
    version = record.get("format_version", FORMAT_VERSION)
    if version != FORMAT_VERSION:
        raise InputError(f"format version {version!r} is not one that this release reads; upgrade punsuite")
    return kind(**{spec.name: record[spec.name] for spec in fields(kind) if spec.name in record})


def draw_id(question_id: str, draw: int) -> str:
    return f"{question_id}#{draw}"


def without_draw(name: str, draw: int | None) -> str:
    return name.removesuffix(draw_id("", draw)) if draw else name


@dataclass
class Sample:
    """One item's reply and scores.

    A metric is missing from `scores` where it does not apply. Where it applies but could not be computed (a judge
    failed), `unscored` gives the reason. `tags` holds what results are broken down by, each a string or a list of
    them. `digest` identifies the item's labels, and `details` holds scorers' evidence. With `--repeats`, `draw`
    counts the replies to one question from 1. `token_limit` is the limit that the reply had, with any room to think.
    """

    id: str
    subject: str
    status: Status
    response: str | None = None
    answer: str | None = None
    gold: str | None = None
    scores: dict[str, float] = field(default_factory=dict)
    unscored: dict[str, str] = field(default_factory=dict)
    hops: list[dict[str, Any]] | None = None
    outcome: str | None = None
    rule: str | None = None
    finish_reason: str | None = None
    error: str | None = None
    reasoning: str | None = None
    usage: dict[str, float] = field(default_factory=dict)
    prompt: str | None = None
    tags: dict[str, Any] = field(default_factory=dict)
    details: dict[str, Any] = field(default_factory=dict)
    digest: str = ""
    draw: int | None = None
    token_limit: int | None = None

    @property
    def question_id(self) -> str:
        return without_draw(self.id, self.draw)

    @property
    def scored(self) -> bool:
        return self.status not in UNSCORED

    def to_record(self) -> dict[str, Any]:
        always = ("response", "answer", "scores")
        stored = {name: value for name, value in vars(self).items() if name in always or value not in (None, {})}
        return {**stored, "format_version": FORMAT_VERSION}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Sample:
        return _from_record(cls, record)


@dataclass
class Summary:
    """One model on one task.

    Each of `metrics` is `{value, low, high, n}`. `absent` says why a metric is not there, and `unscored` counts the
    items on which its scorer failed. `breakdowns` has the headline metric for each value of each tag. `data` has the
    set's `name` and `source`, the `subjects` count, the selection (`limit`, `offset`, `subset`, `prompts`) and, after
    a live run, a digest of the `images`. `model_info` has `family` and `size` where known. `run` has versions, seeds
    and settings. `usage` has the total `input_tokens`, `output_tokens` and `cost`, each None where it is not known.
    `reliability` has the bins of stated confidence, as `{low, high, confidence, accuracy, n}`.
    """

    model: str
    task: str
    signature: str
    n: int
    coverage: float
    statuses: dict[str, int]
    metrics: dict[str, dict[str, float]]
    headline: str = "accuracy"
    higher_is_better: bool = True
    style: str = ""
    absent: dict[str, str] = field(default_factory=dict)
    unscored: dict[str, int] = field(default_factory=dict)
    breakdowns: dict[str, dict[str, dict[str, float]]] = field(default_factory=dict)
    data: dict[str, Any] = field(default_factory=dict)
    model_info: dict[str, Any] = field(default_factory=dict)
    run: dict[str, Any] = field(default_factory=dict)
    lower_is_better: list[str] = field(default_factory=list)
    usage: dict[str, float | None] = field(default_factory=dict)
    reliability: list[dict[str, float]] = field(default_factory=list)

    @property
    def complete(self) -> bool:
        """Every item has a reply, and no scorer failed on one."""
        return self.coverage == 1 and not self.unscored

    def to_record(self) -> dict[str, Any]:
        counts = {status: self.statuses.get(status, 0) for status in STATUSES}
        return {"format_version": FORMAT_VERSION, **vars(self), "statuses": counts}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Summary:
        return _from_record(cls, record)
