"""Accuracy on one closed question about a hop, overall and by hop type."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from punsuite.metrics.answers import accuracy, exact_match, token_f1
from punsuite.metrics.hops import MATCHER_SETTINGS, Probe, make_matcher
from punsuite.metrics.hops.explanations import read_probe
from punsuite.metrics.hops.matchers import FAILED, NOT_ENGLISH, can_read, can_read_hops
from punsuite.metrics.hops.rules import RulesMatcher
from punsuite.metrics.probes import right_by_rules
from punsuite.normalise import mentions, number_key, words
from punsuite.records import HOP_TYPES, Hop
from punsuite.reply import ParsedReply
from punsuite.tasks.item import Item
from punsuite.tasks.scorers import Attempt, Score, Scorer

_LABEL = re.compile(r"^\W*(?:the |final )?answer(?: is|:)", re.IGNORECASE)


class ProbeScorer(Scorer):
    version = 3
    settings = MATCHER_SETTINGS
    gives = ("accuracy",)

    def __init__(self, args: Mapping[str, str]) -> None:
        super().__init__(args)
        self.matcher = make_matcher(args)
        self._check = getattr(self.matcher, "check", None)

    def identity(self) -> Mapping[str, object]:
        return self.matcher.identity if self._check else RulesMatcher.identity

    def absent(self, items: Sequence[Item]) -> Mapping[str, str]:
        present = {item.hop.hop_type for item in items if item.hop}
        return {f"accuracy_{kind}": f"these puzzles have no {kind} hop" for kind in HOP_TYPES if kind not in present}

    def grade_all(self, attempts: Sequence[Attempt]) -> list[Score]:
        probes = {place: _probe(each, each.item.hop) for place, each in enumerate(attempts) if each.item.hop}
        doubtful = {place: probe for place, probe in probes.items() if self._needs_reading(probe, attempts[place])}
        readable = {place: probe for place, probe in doubtful.items() if can_read(self.matcher, [probe.text])}
        checked = dict(zip(readable, self._check(list(readable.values())), strict=True)) if self._check else {}
        scores = [Score() for _ in attempts]
        for place, probe in probes.items():
            right = checked[place] if place in checked else right_by_rules(probe)
            if right is None:
                scores[place] = Score(unscored={"accuracy": FAILED})
            elif not right and place in doubtful and place not in readable:
                scores[place] = Score(unscored={"accuracy": NOT_ENGLISH})
            else:
                scores[place] = _score(probe, right)
        return scores

    def _needs_reading(self, probe: Probe, attempt: Attempt) -> bool:
        """The rules decide bare numbers, and hops that the grader cannot read."""
        if attempt.parsed.status not in ("ok", "no_answer") or not probe.text:
            return False
        said = _LABEL.sub("", probe.text)
        is_just_the_answer = accuracy(said, probe.accepted, probe.puzzle.language)
        is_bare_number = number_key(said) and number_key(probe.accepted[0])
        if is_just_the_answer or is_bare_number or not can_read_hops(self.matcher, probe.puzzle):
            return False
        if probe.hop.hop_type != "multihop":
            return True
        # A pun has no synonym, and a word or two more make another phrase: "rocket science" is not "rocket". The
        # grader only says whether a longer reply that names the pun commits to it.
        is_named = any(mentions(said, form) and len(words(said)) > len(words(form)) + 2 for form in probe.accepted)
        return is_named and not right_by_rules(probe)


def _probe(attempt: Attempt, hop: Hop) -> Probe:
    """The item accepts more than its hop does: the pun's aliases, and a yes or no as the parser gives it."""
    item, sample = attempt.item, attempt.sample
    probe = read_probe(item.puzzle, hop, sample.response or "", attempt.parsed, sample.prompt or "")
    return replace(probe, accepted=item.accepted)


def _score(probe: Probe, right: bool) -> Score:
    hop, answer = probe.hop, probe.answer
    values = {"exact_match": exact_match(answer, probe.accepted), "token_f1": token_f1(answer, probe.accepted)}
    values |= dict.fromkeys(("accuracy", f"accuracy_{hop.hop_type}"), float(right))
    if hop.hop_type == "recognition" and hop.extra.get("recognises") in ("text", "object"):
        values[f"accuracy_{hop.extra['recognises']}"] = float(right)
    # The grader found an answer where the parser found none.
    return Score(values, reading=ParsedReply(probe.text, "ok", "grader") if right and answer is None else None)
