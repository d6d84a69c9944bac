"""ROSCOE (Golovneva et al., 2022) as its reference implementation computes it, which is not always as published."""

from punsuite.metrics.roscoe.catalogue import DEFAULT_MODELS, FAMILIES, SCORES, Chain
from punsuite.metrics.roscoe.scoring import SETTINGS, Roscoe

__all__ = ["DEFAULT_MODELS", "FAMILIES", "SCORES", "SETTINGS", "Chain", "Roscoe"]
