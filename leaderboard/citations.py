"""Published figures, which stand in a benchmark's table as cited rows. They are never ranked."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

import yaml

from punsuite.errors import InputError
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
    listed = _punmemecn_figures(str(summary.data.get("source"))) if study["set"] == "punmemecn" else {}
    models = listed or study["models"]
    return [Citation(model, figures, study["source"], study["method"]) for model, figures in models.items()]


def _punmemecn_figures(source: str) -> dict[str, dict[str, float]]:
    """Every model in the source's results file, if the run's copy is still there. It has no licence to ship it."""
    from punsuite.data_builders.importers import BENCHMARKS
    from punsuite.data_builders.importers.locate import PUBLISHED_REPLIES, download_folder, local_root

    benchmark, place = BENCHMARKS["punmemecn"], source.partition(":")[2]
    names = {"pun_recall": "TPR", "non_pun_recall": "TNR", "detection_f1": "F1"}
    try:
        root = local_root(benchmark, Path(place), images=False) if place else download_folder(benchmark)
        results = json.loads((root / PUBLISHED_REPLIES[benchmark.name][0]).read_bytes())
        zero_shot = {model: prompts["cn"]["only_image(zero_shot)"] for model, prompts in results.items()}
        return {model: {ours: float(found[name]) for ours, name in names.items()} for model, found in zero_shot.items()}
    except (InputError, OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}
