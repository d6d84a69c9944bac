"""Choosing a matcher by name."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from punsuite.errors import InputError
from punsuite.metrics.hops import nli
from punsuite.metrics.hops.findings import Matcher
from punsuite.metrics.hops.judged import JudgeMatcher
from punsuite.metrics.hops.rules import RulesMatcher
from punsuite.metrics.judge import JUDGE_SETTINGS
from punsuite.metrics.pretrained import DEVICE_SETTING

_MAKERS: dict[str, Callable[[Mapping[str, str]], Matcher]] = {
    "rules": lambda args: RulesMatcher(),
    "nli": nli.NliMatcher,
    "judge": JudgeMatcher,
}
MATCHERS = tuple(_MAKERS)

MATCHER_SETTINGS = {
    "hop_matcher": f"what decides whether a reply states a hop: {', '.join(MATCHERS)} (default: rules)",
    nli.SETTING: f"the model of the nli matcher (default: {nli.DEFAULT_MODEL})",
    **DEVICE_SETTING,
    **JUDGE_SETTINGS,
}


def make_matcher(args: Mapping[str, str]) -> Matcher:
    """The matcher that `args["hop_matcher"]` names. No model loads until it is used."""
    name = args.get("hop_matcher") or "rules"
    if name not in _MAKERS:
        raise InputError(f"unknown hop_matcher '{name}'; choose from {', '.join(MATCHERS)}")
    return _MAKERS[name](args)
