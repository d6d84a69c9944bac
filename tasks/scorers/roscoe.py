"""ROSCOE's scores of the reply's steps, with the puzzle's caption as the source."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from punsuite.metrics.roscoe import SCORES, SETTINGS, Chain, Roscoe
from punsuite.parsing import split_steps
from punsuite.records import Puzzle
from punsuite.tasks.item import Item
from punsuite.tasks.scorers import Attempt, Score, Scorer
from punsuite.tasks.scorers._reference import NO_REFERENCES


def _chain(puzzle: Puzzle, steps: Sequence[str] = ()) -> Chain:
    return Chain(steps, split_steps(puzzle.caption or ""), [split_steps(text) for text in puzzle.references])


class RoscoeScorer(Scorer):
    settings = SETTINGS

    def __init__(self, args: Mapping[str, str]) -> None:
        super().__init__(args)
        self.roscoe = Roscoe.from_settings(args)
        self.roscoe.check_models()

    def identity(self) -> Mapping[str, object]:
        roscoe = self.roscoe
        return {"form": "coded", "families": roscoe.families, **roscoe.models, "grammar_class": roscoe.grammar_class}

    def absent(self, items: Sequence[Item]) -> Mapping[str, str]:
        chains = [_chain(item.puzzle) for item in items]
        no_source = "the data has no `caption`, which is ROSCOE's source"
        has_source = any(chain.source for chain in chains)
        return {
            f"roscoe_{name}": no_source if needs.source and not has_source else NO_REFERENCES
            for name, needs in SCORES.items()
            if needs.family in self.roscoe.families and not any(map(needs.met_by, chains))
        }

    def grade_all(self, attempts: Sequence[Attempt]) -> list[Score]:
        chains = [_chain(attempt.item.puzzle, attempt.parsed.steps) for attempt in attempts]
        return [Score(values) for values in self.roscoe.score_replies(chains)]
