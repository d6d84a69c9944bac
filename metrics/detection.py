"""Telling puns from look-alikes. A pun is the positive class, and a reply with no verdict is an error."""

from __future__ import annotations

from collections.abc import Mapping

RECALLS = ("pun_recall", "non_pun_recall")
F1 = "detection_f1"


def f1_terms(scores: Mapping[str, float]) -> list[float]:
    """One sample's terms. The mean of all samples' terms is F1, so it gets its interval as any mean does.

    F1 is 2 TP / (2 TP + errors): a pun that was found counts twice as 1, an error once as 0, and a look-alike that
    was rejected not at all.
    """
    if scores.get("pun_recall") == 1:
        return [1.0, 1.0]
    return [0.0] if 0 in map(scores.get, RECALLS) else []
