"""Choosing a matcher by name."""

from __future__ import annotations

from collections.abc import Mapping

from punsuite.errors import InputError
from punsuite.metrics.hops.findings import Matcher
from punsuite.metrics.hops.rules import RulesMatcher

MATCHERS = ("rules",)


def make_matcher(args: Mapping[str, str]) -> Matcher:
    """The matcher that `args["hop_matcher"]` names. No model loads until it is used."""
    name = args.get("hop_matcher") or "rules"
    if name == "rules":
        return RulesMatcher()
    raise InputError(f"unknown hop_matcher '{name}'; choose from {', '.join(MATCHERS)}")
