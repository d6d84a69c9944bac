"""What the scorers that compare a reply with reference texts have in common: which texts are compared."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import ClassVar, NamedTuple

from punsuite.metrics.text import closest
from punsuite.parsing import split_steps
from punsuite.records import Hop
from punsuite.tasks.item import Item
from punsuite.tasks.scorers import Attempt, Scorer

NO_REFERENCES = "the data has no reference explanations (`multihop_reasoning`)"


class Comparison(NamedTuple):
    """`suffixes` end the names of the metrics that it counts towards."""

    suffixes: tuple[str, ...]
    candidate: str
    references: tuple[str, ...]


def _suffixes(hop: Hop) -> tuple[str, ...]:
    return tuple(f"_{name}" for name in dict.fromkeys((hop.hop_type, hop.category)))


class ReferenceScorer(Scorer):
    """Subclasses give `metrics` and `measure`, and may override `normalise`."""

    metrics: ClassVar[tuple[str, ...]]
    # The metrics that are also reported for each hop type.
    hop_metrics: ClassVar[tuple[str, ...]]

    def normalise(self, text: str) -> str:
        """Applied to both sides before they are compared. Lines are sentences: keep the line breaks."""
        return text

    def measure(self, candidates: Sequence[str], references: Sequence[Sequence[str]]) -> list[dict[str, float]]:
        """`metrics` for each candidate, at their best over its references. Other keys become details.

        No text is blank.
        """
        raise NotImplementedError

    def absent(self, items: Sequence[Item]) -> Mapping[str, str]:
        if any(item.hop or item.puzzle.references for item in items):
            return {}
        return dict.fromkeys(self.metrics, NO_REFERENCES)

    def score(self, attempts: Sequence[Attempt]) -> None:
        plans = [[each for each in self._comparisons(attempt) if each.references] for attempt in attempts]
        distinct = list(dict.fromkeys(each[1:] for plan in plans for each in plan if each.candidate.strip()))
        rows = self.measure([pair[0] for pair in distinct], [pair[1] for pair in distinct]) if distinct else []
        measured = dict(zip(distinct, rows, strict=True))
        nothing = dict.fromkeys(self.metrics, 0.0)
        for attempt, plan in zip(attempts, plans, strict=True):
            values: dict[str, list[float]] = {}
            for each in plan:
                row = measured.get(each[1:], nothing)
                if "" in each.suffixes:
                    attempt.sample.details.update({key: row[key] for key in row if key not in self.metrics})
                for suffix in each.suffixes:
                    for name in self.hop_metrics if suffix else self.metrics:
                        values.setdefault(name + suffix, []).append(row[name])
            attempt.sample.scores.update({name: fmean(found) for name, found in values.items()})

    def _comparisons(self, attempt: Attempt) -> Iterator[Comparison]:
        puzzle, asked = attempt.item.puzzle, attempt.item.hop
        if asked:
            # BLEU minds case and full stops, which would decide its score on an answer of a word or two.
            answer, *accepted = (text.lower().strip(" .") for text in (attempt.parsed.answer or "", *asked.accepted))
            yield Comparison(("", *_suffixes(asked)), self.normalise(answer), self._usable(accepted))
            return
        references = ["\n".join(split_steps(text)) for text in puzzle.references]
        yield Comparison(("",), self.normalise(attempt.explanation), self._usable(references))
        steps = [self.normalise(step) for step in attempt.parsed.steps] if puzzle.hops else []
        for hop in puzzle.hops:
            if sentence := self._usable([hop.reasoning]):
                yield Comparison(_suffixes(hop), closest(steps, sentence[0]), sentence)

    def _usable(self, references: Sequence[str]) -> tuple[str, ...]:
        return tuple(text for text in map(self.normalise, references) if text.strip())
