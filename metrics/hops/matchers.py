"""Choosing a matcher by name, and what each can read."""

from __future__ import annotations

import importlib
import logging
from collections.abc import Callable, Iterable, Mapping
from functools import cache

from punsuite.errors import InputError
from punsuite.languages import ENGLISH
from punsuite.languages.guessing import guess_language
from punsuite.metrics.hops import nli
from punsuite.metrics.hops.findings import Matcher
from punsuite.metrics.hops.judged import JudgeMatcher
from punsuite.metrics.hops.rules import RulesMatcher
from punsuite.metrics.judge import JUDGE_SETTINGS
from punsuite.metrics.pretrained import DEVICE_SETTING
from punsuite.records import Puzzle

log = logging.getLogger(__name__)

FAILED = "the grader failed, or its verdict was unreadable"
NOT_ENGLISH = "the reply is not in English, which is all that this grader reads; use --hop_matcher judge"


def _learned(args: Mapping[str, str]) -> Matcher:
    # Imported here because it leans on the probe rules, which import this package.
    from punsuite.metrics.hops.learned import LearnedMatcher

    try:
        return LearnedMatcher(args)
    except InputError as error:
        _warn_once(str(error))
        return RulesMatcher()


@cache
def _warn_once(cause: str) -> None:
    log.warning("grading hops and probes by rules, which err more and give another signature: %s", cause)


_MAKERS: dict[str, Callable[[Mapping[str, str]], Matcher]] = {
    "learned": _learned,
    "rules": lambda args: RulesMatcher(),
    "nli": nli.NliMatcher,
    "judge": JudgeMatcher,
}
MATCHERS = tuple(_MAKERS)

MATCHER_SETTINGS = {
    "hop_matcher": f"what grades hops and probes: {', '.join(MATCHERS)}, or your own module.Class (default: learned)",
    "hop_base_model": "a folder with a copy of the learned grader's base model, where the hub cannot be reached",
    nli.SETTING: f"the model of the nli matcher (default: {nli.DEFAULT_MODEL})",
    **DEVICE_SETTING,
    **JUDGE_SETTINGS,
}


def make_matcher(args: Mapping[str, str]) -> Matcher:
    """The matcher that `args["hop_matcher"]` names. No model loads until it is used.

    A dotted path names a user's class, which is called with `args`; see `Matcher`.
    """
    name = args.get("hop_matcher") or "learned"
    if name in _MAKERS:
        return _MAKERS[name](args)
    remedy = f"choose from {', '.join(MATCHERS)}, or give module.Class for a class on PYTHONPATH"
    module, _, attribute = name.replace(":", ".").rpartition(".")
    if not module:
        raise InputError(f"unknown hop_matcher '{name}'; {remedy}")
    try:
        kind = getattr(importlib.import_module(module), attribute)
    except (ImportError, AttributeError, TypeError) as error:
        raise InputError(f"unknown hop_matcher '{name}' ({error}); {remedy}") from error
    if not hasattr(kind, "match"):
        raise InputError(f"hop_matcher '{name}' has no method `match(explanations)`; see docs/graders.md")
    return kind(args)


def reads_sentence_by_sentence(matcher: Matcher) -> bool:
    return isinstance(matcher, RulesMatcher | nli.NliMatcher)


def _is_english_only(matcher: Matcher) -> bool:
    return reads_sentence_by_sentence(matcher) or getattr(matcher, "english_only", False)


def can_read(matcher: Matcher, texts: Iterable[str]) -> bool:
    """Whether the texts, taken together, are in a language that the matcher knows."""
    return not _is_english_only(matcher) or guess_language(" ".join(texts)) == ENGLISH


def can_read_hops(matcher: Matcher, puzzle: Puzzle) -> bool:
    if puzzle.language != ENGLISH and _is_english_only(matcher):
        return False
    return bool(puzzle.hops) and can_read(matcher, (f"{hop.question} {hop.reasoning}" for hop in puzzle.hops))
