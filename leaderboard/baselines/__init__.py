"""A benchmark's published replies as runs, through the same scoring as any saved replies."""

from __future__ import annotations

import copy
import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from punsuite.data_builders.importers import BENCHMARKS
from punsuite.data_builders.importers.locate import replies_root
from punsuite.errors import InputError
from punsuite.leaderboard.baselines import columbus, rebus
from punsuite.leaderboard.baselines.published import Published
from punsuite.leaderboard.comparability import with_prompt
from punsuite.results import Sample, Summary
from punsuite.tasks.options import Options
from punsuite.tasks.plan import Plan, make_plan
from punsuite.tasks.rescore import rescore

__all__ = ["READERS", "Baselines"]

logger = logging.getLogger(__name__)

READERS = {"rebus": rebus, "columbus": columbus}


@dataclass
class Baselines:
    """`source` is a clone or an archive of the benchmark `name`. `problems` gathers what could not be read."""

    name: str
    source: str | None = None
    problems: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.name not in READERS:
            what = "publishes no replies that we read" if self.name in BENCHMARKS else "is not a benchmark"
            raise InputError(f"'{self.name}' {what}; choose from {', '.join(READERS)}")

    def runs(self) -> Iterator[tuple[Published, Summary, list[Sample]]]:
        reader = READERS[self.name]
        plan = make_plan(reader.TASK, Options(data=self.source))
        place = plan.puzzles.source.partition(":")[2]
        root = replies_root(BENCHMARKS[self.name], Path(place) if place else None)
        for published in reader.read(root, plan.puzzles, self.problems):
            try:
                yield published, *_score(plan, published)
            except InputError as error:
                self.problems.append(f"{published.model}: {error}")


def _score(whole: Plan, published: Published) -> tuple[Summary, list[Sample]]:
    """Replies to a part of the set, such as people's, make a complete run of that part."""
    answered = {reply.id for reply in published.replies}
    plan = copy.copy(whole)
    plan.items = [item for item in whole.items if item.id in answered] or whole.items
    summary, samples = rescore(plan, published.replies, published.model, "last")
    summary.signature = with_prompt(summary.signature, published.protocol)
    summary.data["published"] = published.prompt
    summary.run["published_as"] = published.origin
    return summary, samples
