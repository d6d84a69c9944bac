"""What a user may change about a task: its data, its template and its scorers."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field

from punsuite.errors import InputError


def split_list(text: str | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(part.strip() for part in (text or "").split(",") if part.strip()))


def split_pairs(text: str | None, flag: str) -> dict[str, str]:
    """lmms-eval's `key=value,key=value`."""
    pairs = {}
    for part in split_list(text):
        key, equals, value = part.partition("=")
        if not equals or not key.strip():
            raise InputError(f"{flag} takes key=value pairs separated by commas, but one part has no key or no '='")
        pairs[key.strip()] = value.strip()
    return pairs


@dataclass(frozen=True)
class Options:
    """`limit` and `offset` count subjects. `metrics` names opt-in scorers, and `metric_args` holds their settings."""

    data: str | None = None
    subset: str | None = None
    prompts: tuple[str, ...] = ()
    limit: float | None = None
    offset: int = 0
    template: str | None = None
    metrics: tuple[str, ...] = ()
    metric_args: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def from_environment(cls) -> Options:
        """The settings of a stock `lmms-eval` run, which has no flags for them."""
        variable = os.environ.get
        return cls(
            data=variable("PUNSUITE_DATA") or None,
            subset=variable("PUNSUITE_SUBSET") or None,
            prompts=split_list(variable("PUNSUITE_PROMPTS")),
            template=variable("PUNSUITE_TEMPLATE") or None,
            metrics=split_list(variable("PUNSUITE_METRICS")),
            metric_args=split_pairs(variable("PUNSUITE_METRIC_ARGS"), "PUNSUITE_METRIC_ARGS"),
        )
