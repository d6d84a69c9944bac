"""ROSCOE's scores of the reply's steps, with the puzzle's caption as the source."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence

from punsuite.errors import InputError
from punsuite.metrics.pretrained import DEVICE_SETTING
from punsuite.metrics.roscoe import DEFAULT_MODELS, FAMILIES, SCORES, Chain, Roscoe
from punsuite.metrics.roscoe.catalogue import model_setting
from punsuite.parsing import split_steps
from punsuite.records import Puzzle
from punsuite.tasks.item import Item
from punsuite.tasks.scorers import Attempt, Scorer
from punsuite.tasks.scorers._reference import NO_REFERENCES

logger = logging.getLogger(__name__)

# Consistency and repetition compare every step with every other.
MOST_STEPS = 100


def chain_of(puzzle: Puzzle, steps: Sequence[str] = ()) -> Chain:
    return Chain(steps[:MOST_STEPS], split_steps(puzzle.caption or ""), [split_steps(r) for r in puzzle.references])


class RoscoeScorer(Scorer):
    settings = {
        "roscoe_families": f"any of {'+'.join(FAMILIES)}, or all (default: sentence, and those whose model is named)",
        **{model_setting(family): f"default: {name}" for family, name in DEFAULT_MODELS.items()},
        "roscoe_grammar_class": "the index of the grammar model's class for grammatical sentences",
        **DEVICE_SETTING,
    }

    def __init__(self, args: Mapping[str, str]) -> None:
        super().__init__(args)
        models = {family: args[model_setting(family)] for family in FAMILIES if args.get(model_setting(family))}
        named = args.get("roscoe_families", "").replace("+", " ").split()
        grammar_class = args.get("roscoe_grammar_class", "")
        if grammar_class and not grammar_class.isdecimal():
            raise InputError(f"roscoe_grammar_class must be a class index such as 0 or 1, not '{grammar_class}'")
        self.roscoe = Roscoe(
            FAMILIES if named == ["all"] else named or ["sentence", *models],
            models,
            grammar_class=int(grammar_class) if grammar_class else None,
            device=args.get("device"),
        )
        self.roscoe.check_models()

    def identity(self) -> Mapping[str, object]:
        roscoe = self.roscoe
        return {"form": "coded", "families": roscoe.families, **roscoe.models, "grammar_class": roscoe.grammar_class}

    def absent(self, items: Sequence[Item]) -> Mapping[str, str]:
        chains = [chain_of(item.puzzle) for item in items]
        no_source = "the data has no `caption`, which is ROSCOE's source"
        has_source = any(chain.source for chain in chains)
        return {
            f"roscoe_{name}": no_source if needs.source and not has_source else NO_REFERENCES
            for name, needs in SCORES.items()
            if needs.family in self.roscoe.families and not any(map(needs.met_by, chains))
        }

    def score(self, attempts: Sequence[Attempt]) -> None:
        chains = [chain_of(attempt.item.puzzle, attempt.parsed.steps) for attempt in attempts]
        for attempt, chain, found in zip(attempts, chains, self.roscoe.score(chains), strict=True):
            # Left out, as the reference leaves them, replies with no steps would raise the mean of a model that
            # explains only the easy puzzles.
            scores = found or dict.fromkeys(self.roscoe.supported(chain), 0.0)
            attempt.sample.scores.update({f"roscoe_{name}": value for name, value in scores.items()})
            attempt.sample.scores["roscoe_has_steps"] = float(bool(found))
        if cut := sum(len(attempt.parsed.steps) > MOST_STEPS for attempt in attempts):
            logger.warning("ROSCOE read only the first %d steps of %d longer replies", MOST_STEPS, cut)
