"""Published figures, which stand in a benchmark's table as cited rows. They are never ranked."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Any

import yaml

from punsuite.results import Summary


@dataclass(frozen=True)
class Citation:
    """One model's published `figures`, by our names for the metrics. `method` says how its authors got them."""

    model: str
    figures: Mapping[str, float]
    source: str
    method: str

    @property
    def label(self) -> str:
        return f"{self.model} (published)"

    @property
    def note(self) -> str:
        return f"Cited rows are from {self.source}, and are not ranked. {self.method}"


@cache
def _studies() -> dict[str, Any]:
    return yaml.safe_load((resources.files("punsuite.leaderboard") / "citations.yaml").read_text(encoding="utf-8"))


def published_figures(task: str) -> dict[str, dict[str, float]]:
    """By model, then by metric."""
    return _studies().get(task, {}).get("models", {})


def citations_for(summary: Summary) -> list[Citation]:
    """None for a run of the benchmark's task on some other set."""
    study = _studies().get(summary.task)
    if study is None or study["set"] != summary.data.get("name"):
        return []
    return [Citation(model, figures, study["source"], study["method"]) for model, figures in study["models"].items()]
