"""Category recognition: the labels that a reply names, against the puzzle's."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from punsuite.normalise import mentions
from punsuite.tasks.scorers import Attempt, Scorer


def named_labels(answer: str, offered: Mapping[str, str]) -> set[str]:
    """A label counts by its name or description. Short codes such as AN are words too, so they need capitals."""
    parts = {part.strip(" .").casefold() for part in re.split(r"[,;/\n]", answer)}
    return {
        label
        for label, description in offered.items()
        if label.casefold() in parts
        or (re.search(rf"\b{re.escape(label)}\b", answer) if label.isupper() else mentions(answer, label))
        or (description and mentions(answer, description))
    }


class LabelScorer(Scorer):
    def score(self, attempts: Sequence[Attempt]) -> None:
        for attempt in attempts:
            fields = attempt.item.fields
            named, right = named_labels(attempt.parsed.answer or "", fields["labels"]), set(fields["right_labels"])
            attempt.sample.details["labels"] = sorted(named)
            attempt.sample.scores["accuracy"] = float(named == right)
            attempt.sample.scores["label_f1"] = 2 * len(named & right) / (len(named) + len(right))
