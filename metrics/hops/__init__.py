"""Hop metrics: which required steps an explanation states, in what order, and whether its answer rests on them."""

from punsuite.metrics.hops.chain import OUTCOME_METRICS, ChainScore, score_chain
from punsuite.metrics.hops.explanations import read_explanation
from punsuite.metrics.hops.findings import Explanation, Finding, HopFinding, Matcher, Probe
from punsuite.metrics.hops.matchers import MATCHER_SETTINGS, MATCHERS, make_matcher

__all__ = [
    "MATCHERS",
    "MATCHER_SETTINGS",
    "OUTCOME_METRICS",
    "ChainScore",
    "Explanation",
    "Finding",
    "HopFinding",
    "Matcher",
    "Probe",
    "make_matcher",
    "read_explanation",
    "score_chain",
]
