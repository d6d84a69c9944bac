"""What the scorers that compare a reply with reference texts have in common: which texts are compared."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from statistics import fmean
from typing import ClassVar, NamedTuple

from punsuite.metrics.maths import normalise_notation
from punsuite.metrics.text import closest
from punsuite.parsing import split_steps
from punsuite.records import Hop
from punsuite.tasks.item import Item
from punsuite.tasks.scorers import Attempt, Score, Scorer

NO_REFERENCES = "the data has no reference explanations (`multihop_reasoning`)"


class Comparison(NamedTuple):
    """`suffixes` end the names of the metrics that it counts towards."""

    suffixes: tuple[str, ...]
    candidate: str
    references: tuple[str, ...]


def _suffixes(hop: Hop) -> tuple[str, ...]:
    part = hop.extra.get("recognises") if hop.hop_type == "recognition" else None
    return (f"_{hop.hop_type}", f"_{part}") if part in ("text", "object") else (f"_{hop.hop_type}",)


@lru_cache(maxsize=256)
def _sentences(reference: str) -> str:
    """Read as a reply is, so that a reply which repeats the reference equals it."""
    return "\n".join(split_steps(reference))


def _comparisons(attempt: Attempt) -> Iterator[Comparison]:
    puzzle, asked = attempt.item.puzzle, attempt.item.hop
    normalise = normalise_notation if attempt.item.fields.get("notation") == "maths" else str.strip

    def usable(references: Iterable[str]) -> tuple[str, ...]:
        return tuple(text for text in map(normalise, references) if text.strip())

    if asked:
        # BLEU minds case and full stops, which would decide its score on an answer of a word or two.
        answer, *accepted = (text.lower().rstrip(" .") for text in (attempt.parsed.answer or "", *asked.accepted))
        yield Comparison(("", *_suffixes(asked)), normalise(answer), usable(accepted))
        return
    yield Comparison(("",), normalise(attempt.explanation), usable(map(_sentences, puzzle.references)))
    steps = list(dict.fromkeys(map(normalise, attempt.parsed.steps)))
    for hop in puzzle.hops:
        if sentence := usable([hop.reasoning]):
            yield Comparison(_suffixes(hop), closest(steps, sentence[0], puzzle.language), sentence)


class ReferenceScorer(Scorer):
    """Subclasses give `metrics` and `measure`."""

    metrics: ClassVar[tuple[str, ...]]
    # The metrics that are also reported for each hop type.
    hop_metrics: ClassVar[tuple[str, ...]]

    def measure(self, candidates: Sequence[str], references: Sequence[Sequence[str]]) -> list[dict[str, float]]:
        """`metrics` for each candidate, at their best over its references. Other keys become details.

        No text is blank.
        """
        raise NotImplementedError

    def measure_in(
        self, language: str, candidates: Sequence[str], references: Sequence[Sequence[str]]
    ) -> list[dict[str, float]]:
        """`measure` for texts in one language. Override it where the language matters."""
        return self.measure(candidates, references)

    def absent(self, items: Sequence[Item]) -> Mapping[str, str]:
        if any(item.hop or any(map(_sentences, item.puzzle.references)) for item in items):
            return {}
        return dict.fromkeys(self.metrics, NO_REFERENCES)

    def grade_all(self, attempts: Sequence[Attempt]) -> list[Score]:
        plans = [[each for each in _comparisons(attempt) if each.references] for attempt in attempts]
        codes = [attempt.item.puzzle.language for attempt in attempts]
        measured: dict[tuple[object, ...], dict[str, float]] = {}
        for code in dict.fromkeys(codes):
            wanted = (each for plan, its in zip(plans, codes, strict=True) if its == code for each in plan)
            if distinct := list(dict.fromkeys(each[1:] for each in wanted if each.candidate.strip())):
                rows = self.measure_in(code, [pair[0] for pair in distinct], [pair[1] for pair in distinct])
                measured |= {(code, *pair): row for pair, row in zip(distinct, rows, strict=True)}
        nothing = dict.fromkeys(self.metrics, 0.0)
        return [
            self._means([(each.suffixes, measured.get((code, *each[1:]), nothing)) for each in plan])
            for plan, code in zip(plans, codes, strict=True)
        ]

    def _means(self, rows: Sequence[tuple[tuple[str, ...], dict[str, float]]]) -> Score:
        values: dict[str, list[float]] = {}
        details = {}
        for suffixes, row in rows:
            if "" in suffixes:
                details = {key: row[key] for key in row if key not in self.metrics}
            for suffix in suffixes:
                for name in self.hop_metrics if suffix else self.metrics:
                    values.setdefault(name + suffix, []).append(row[name])
        return Score({name: fmean(found) for name, found in values.items()}, details=details)
