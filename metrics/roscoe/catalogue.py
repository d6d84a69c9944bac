"""ROSCOE's scores, and the inputs and model that each needs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


class Chain(NamedTuple):
    """Steps to score, the sentences of their source, and any number of reference chains."""

    steps: Sequence[str]
    source: Sequence[str] = ()
    references: Sequence[Sequence[str]] = ()


class Needs(NamedTuple):
    family: str
    source: bool = False
    reference: bool = False

    def met_by(self, chain: Chain) -> bool:
        return (not self.source or bool(chain.source)) and (not self.reference or any(chain.references))


# The reference implementation's.
DEFAULT_MODELS = {
    "sentence": "sentence-transformers/all-mpnet-base-v2",
    "token": "microsoft/mpnet-base",
    "nli": "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
    "perplexity": "openai-community/gpt2-large",
    "grammar": "cointegrated/roberta-large-cola-krishna2020",
}
FAMILIES = tuple(DEFAULT_MODELS)

SCORES = {
    "faithfulness": Needs("sentence", source=True),
    "informativeness_step": Needs("sentence", source=True),
    "informativeness_chain": Needs("sentence", source=True),
    "repetition_step": Needs("sentence"),
    "reasoning_alignment": Needs("sentence", reference=True),
    "redundancy": Needs("sentence", reference=True),
    "missing_step": Needs("sentence", reference=True),
    "semantic_coverage_chain": Needs("sentence", reference=True),
    "semantic_coverage_step": Needs("sentence", source=True, reference=True),
    "external_hallucination": Needs("sentence", source=True, reference=True),
    "common_sense_error": Needs("sentence", source=True, reference=True),
    "faithfulness_ww": Needs("token", source=True),
    "repetition_word": Needs("token"),
    "discourse_representation": Needs("nli", source=True),
    "coherence_step_vs_step": Needs("nli"),
    "perplexity_chain": Needs("perplexity"),
    "perplexity_step": Needs("perplexity"),
    "perplexity_step_max": Needs("perplexity"),
    "grammar_step": Needs("grammar"),
    "grammar_step_max": Needs("grammar"),
}


def model_setting(family: str) -> str:
    return f"roscoe_{family}_model"
