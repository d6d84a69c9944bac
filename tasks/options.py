"""What a user may change about a task: its data, its template and its scorers."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field

from punsuite.errors import InputError
from punsuite.files.puzzles import with_columns


def split_list(text: str | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(part.strip() for part in (text or "").split(",") if part.strip()))


def split_pairs(text: str | None, flag: str) -> dict[str, str]:
    """lmms-eval's `key=value,key=value`. A JSON value may hold commas."""
    parts, depth = [""], 0
    for char in text or "":
        depth += (char in "[{") - (char in "]}")
        if char == "," and depth <= 0:
            parts.append("")
        else:
            parts[-1] += char
    pairs = {}
    for part in filter(str.strip, parts):
        key, equals, value = part.partition("=")
        if not equals or not key.strip():
            raise InputError(f"{flag} takes key=value pairs separated by commas, but one part has no key or no '='")
        pairs[key.strip()] = value.strip()
    return pairs


@dataclass(frozen=True)
class Options:
    """`limit` and `offset` count subjects. `task_args` overrides the `args` of the task's YAML.

    `metrics` names opt-in scorers, and `metric_args` holds scorers' settings. `price` is in dollars for a million
    input and output tokens. `repeats` is the number of replies to each question.
    """

    data: str | None = None
    subset: str | None = None
    prompts: tuple[str, ...] = ()
    limit: float | None = None
    offset: int = 0
    template: str | None = None
    system_instruction: str | None = None
    task_args: Mapping[str, str] = field(default_factory=dict)
    include_path: str | None = None
    metrics: tuple[str, ...] = ()
    metric_args: Mapping[str, str] = field(default_factory=dict)
    price: tuple[float, float] | None = None
    repeats: int | None = None
    follow_up: bool = False

    @classmethod
    def from_environment(cls) -> Options:
        """The settings of a stock `lmms-eval` run, which has no flags for them."""
        variable = os.environ.get
        return cls(
            data=with_columns(
                variable("PUNSUITE_DATA") or None,
                answer_column=variable("PUNSUITE_ANSWER_COLUMN"),
                puzzle_id_column=variable("PUNSUITE_PUZZLE_ID_COLUMN"),
            ),
            subset=variable("PUNSUITE_SUBSET") or None,
            prompts=split_list(variable("PUNSUITE_PROMPTS")),
            template=variable("PUNSUITE_TEMPLATE") or None,
            task_args=split_pairs(variable("PUNSUITE_TASK_ARGS"), "PUNSUITE_TASK_ARGS"),
            metrics=split_list(variable("PUNSUITE_METRICS")),
            metric_args=split_pairs(variable("PUNSUITE_METRIC_ARGS"), "PUNSUITE_METRIC_ARGS"),
        )
