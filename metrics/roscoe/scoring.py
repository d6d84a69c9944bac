"""Score many chains at once, one family of scores after another."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from statistics import fmean

import numpy as np

from punsuite.errors import InputError
from punsuite.metrics.pretrained import DEVICE_SETTING, Nli, Pretrained, load, require_model
from punsuite.metrics.roscoe import alignment, models
from punsuite.metrics.roscoe.catalogue import DEFAULT_MODELS, FAMILIES, SCORES, Chain, model_setting

logger = logging.getLogger(__name__)

SETTINGS = {
    "roscoe_families": f"any of {'+'.join(FAMILIES)}, or all (default: sentence, and those whose model is named)",
    **{model_setting(family): f"default: {name}" for family, name in DEFAULT_MODELS.items()},
    "roscoe_grammar_class": "the index of the grammar model's class for grammatical sentences",
    **DEVICE_SETTING,
}

# Consistency and repetition compare every step with every other.
MOST_STEPS = 100
# Token vectors are held for this many chains at a time.
_TOKEN_CHUNK = 256


class Roscoe:
    """`families` are among `FAMILIES`, and `models` replaces some of `DEFAULT_MODELS`. Models load on first use."""

    def __init__(
        self,
        families: Iterable[str] = ("sentence",),
        models: Mapping[str, str] | None = None,
        *,
        grammar_class: int | None = None,
        device: str | None = None,
    ) -> None:
        chosen, models = set(families), models or {}
        if (unknown := sorted((chosen | set(models)) - set(FAMILIES))) or not chosen:
            raise InputError(f"unknown ROSCOE family '{'+'.join(unknown)}'; choose from {', '.join(FAMILIES)}")
        self.families = tuple(family for family in FAMILIES if family in chosen)
        # Faithfulness-Token has a sentence-level term.
        needed = chosen | {"sentence"} if "token" in chosen else chosen
        self.models = {family: models.get(family, DEFAULT_MODELS[family]) for family in FAMILIES if family in needed}
        self.grammar_class = grammar_class
        self.device = device

    @classmethod
    def from_settings(cls, args: Mapping[str, str]) -> Roscoe:
        """`args` has keys of `SETTINGS`."""
        models = {family: args[model_setting(family)] for family in FAMILIES if args.get(model_setting(family))}
        named = args.get("roscoe_families", "").replace("+", " ").split()
        grammar_class = args.get("roscoe_grammar_class", "")
        if grammar_class and not grammar_class.isdecimal():
            raise InputError(f"roscoe_grammar_class must be a class index such as 0 or 1, not '{grammar_class}'")
        return cls(
            FAMILIES if named == ["all"] else named or ["sentence", *models],
            models,
            grammar_class=int(grammar_class) if grammar_class else None,
            device=args.get("device"),
        )

    def check_models(self) -> None:
        for family, name in self.models.items():
            require_model(name, model_setting(family), f", or leave '{family}' out of roscoe_families")

    def supported(self, chain: Chain) -> list[str]:
        """The scores of the chosen families for which the chain has the source and references."""
        return [name for name, needs in SCORES.items() if needs.family in self.families and needs.met_by(chain)]

    def score(self, chains: Sequence[Chain]) -> list[dict[str, float]]:
        """The supported scores of each chain, from 0 to 1. A chain with no steps has none."""
        for chain in chains:
            if any(isinstance(part, str) for part in (*chain, *chain.references)):
                raise InputError("ROSCOE takes steps, a source and each reference as lists of sentences, not as text")
        real = {index: chain for index, chain in enumerate(chains) if any(step.strip() for step in chain.steps)}
        found: list[dict[str, float]] = [{} for _ in chains]
        for family in self.families if real else ():
            for index, scores in zip(real, getattr(self, f"_{family}")(list(real.values())), strict=True):
                # Rounding in float32 can pass either end by about 1e-7.
                found[index].update({name: min(max(float(value), 0.0), 1.0) for name, value in scores.items()})
        return found

    def score_replies(self, chains: Sequence[Chain]) -> list[dict[str, float]]:
        """`score` under the names that runs report, made safe to average.

        A reply with no steps gets 0. Left out, it would raise the mean of a model that explains only easy puzzles.
        """
        if cut := sum(len(chain.steps) > MOST_STEPS for chain in chains):
            logger.warning("ROSCOE reads only the first %d steps of %d longer replies", MOST_STEPS, cut)
        scored = self.score([chain._replace(steps=chain.steps[:MOST_STEPS]) for chain in chains])
        return [
            {f"roscoe_{name}": found[name] if found else 0.0 for name in self.supported(chain)}
            | {"roscoe_has_steps": float(bool(found))}
            for chain, found in zip(chains, scored, strict=True)
        ]

    def _load(self, family: str, kind: str) -> Pretrained:
        return load(self.models[family], kind, model_setting(family), self.device)

    def _sentence(self, chains: Sequence[Chain]) -> Iterator[dict[str, float]]:
        parts = [part for chain in chains for part in (chain.steps, chain.source, *chain.references) if part]
        encoder = models.sentence_encoder(self.models["sentence"], self.device)
        vectors = encoder.vectors(text for part in parts for text in (*part, ". ".join(part)))

        def embedded(part: Sequence[str]) -> alignment.Embedded:
            return alignment.Embedded(np.stack([vectors[text] for text in part]), vectors[". ".join(part)])

        for chain in chains:
            source = embedded(chain.source) if chain.source else None
            references = [embedded(reference) for reference in chain.references if reference]
            yield alignment.sentence_scores(embedded(chain.steps), source, references)

    def _token(self, chains: Sequence[Chain]) -> Iterator[dict[str, float]]:
        encoder = self._load("token", "AutoModel")
        for start in range(0, len(chains), _TOKEN_CHUNK):
            chunk = chains[start : start + _TOKEN_CHUNK]
            tokens = models.token_vectors(encoder, [part for chain in chunk for part in (chain.steps, chain.source)])
            sentences = self._sentence([chain._replace(references=()) for chain in chunk])
            for steps, source, coarse in zip(tokens[::2], tokens[1::2], sentences, strict=True):
                scores = {"repetition_word": alignment.token_repetition(steps)}
                if source:
                    scores["faithfulness_ww"] = alignment.token_faithfulness(steps, source, coarse["faithfulness"])
                yield scores

    def _nli(self, chains: Sequence[Chain]) -> Iterator[dict[str, float]]:
        pairs = list(dict.fromkeys(pair for c in chains for pair in product((*c.source, *c.steps), c.steps)))
        found = Nli(self.models["nli"], model_setting("nli"), self.device).probabilities(pairs)
        contradiction = {pair: scores.contradiction for pair, scores in zip(pairs, found, strict=True)}
        for chain in chains:
            sides = {"discourse_representation": chain.source, "coherence_step_vs_step": chain.steps}
            yield {
                name: 1 - max(contradiction[pair] for pair in product(premises, chain.steps))
                for name, premises in sides.items()
                if premises
            }

    def _perplexity(self, chains: Sequence[Chain]) -> Iterator[dict[str, float]]:
        texts = (text for chain in chains for text in (*chain.steps, " ".join(chain.steps)))
        found = models.perplexities(self._load("perplexity", "AutoModelForCausalLM"), texts)
        for chain in chains:
            steps = [found[step] for step in chain.steps]
            yield {
                "perplexity_chain": 1 / found[" ".join(chain.steps)].value,
                "perplexity_step": sum(step.tokens for step in steps) / sum(step.tokens * step.value for step in steps),
                "perplexity_step_max": 1 / max(step.value for step in steps),
            }

    def _grammar(self, chains: Sequence[Chain]) -> Iterator[dict[str, float]]:
        classifier = self._load("grammar", "AutoModelForSequenceClassification")
        good = models.acceptable_class(classifier, self.models["grammar"], self.grammar_class)
        texts = [step for chain in chains for step in chain.steps]
        found = dict(zip(texts, classifier.logits("ROSCOE grammar", texts).softmax(-1)[:, good].tolist(), strict=True))
        for chain in chains:
            steps = [found[step] for step in chain.steps]
            yield {"grammar_step": fmean(steps), "grammar_step_max": min(steps)}
