"""ROSCOE for `evaluate.load`, which copies this file and reads only one import to a line."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import datasets
import evaluate

from punsuite.errors import InputError
from punsuite.metrics.roscoe import SETTINGS, Chain, Roscoe
from punsuite.parsing import parse_reply, split_steps

_INPUTS = """
predictions: explanations, each a raw reply, which is read as a run reads it, or a list of steps.
references: for a text, one reference text or a list of them; for steps, one list of steps or a list of such lists.
    Give "" where there is none.
sources: optional; for each prediction, its source as a text or a list of sentences.
roscoe_families, roscoe_sentence_model, ...: the settings of `--metrics roscoe`.

Returns the mean of each score, and `per_item`.
"""

Text = str | Sequence[str]


def _sentences(text: Text | None) -> list[str]:
    return list(split_steps(text) if isinstance(text, str) else text or ())


def _chains(prediction: Text | None, references: Any) -> list[list[str]]:
    if references is None or isinstance(references, str):
        return [_sentences(references)]
    one_chain = isinstance(prediction, list | tuple) and all(isinstance(step, str) for step in references)
    return [_sentences(reference) for reference in ([references] if one_chain else references)]


class VpunRoscoe(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        steps = datasets.Sequence(datasets.Value("string"))
        return evaluate.MetricInfo(
            description="ROSCOE's scores of step-by-step reasoning, as its reference implementation computes them.",
            citation="Golovneva et al., 2022. arXiv:2212.07919.",
            inputs_description=_INPUTS,
            features=datasets.Features({"predictions": steps, "references": datasets.Sequence(steps)}),
        )

    def add_batch(self, *, predictions: Sequence[Text], references: Sequence[Any]) -> None:
        """Bring every input to one shape. Offered several, evaluate would turn a list into its repr."""
        if isinstance(predictions, str) or isinstance(references, str) or len(predictions) != len(references):
            raise InputError("predictions and references must be lists of the same length")
        chains = [_chains(*pair) for pair in zip(predictions, references, strict=True)]
        steps = [list(parse_reply(text).steps if isinstance(text, str) else text or ()) for text in predictions]
        super().add_batch(predictions=steps, references=chains)

    def add(self, *, prediction: Text, reference: Any) -> None:
        """Add one explanation."""
        self.add_batch(predictions=[prediction], references=[reference])

    def _compute(
        self, predictions: Sequence[Text], references: Sequence[Any], sources: Any = None, **settings: Any
    ) -> dict[str, Any]:
        if unknown := sorted(settings.keys() - SETTINGS.keys()):
            raise InputError(f"unknown setting '{unknown[0]}'; choose from sources, {', '.join(SETTINGS)}")
        sources = [None] * len(predictions) if sources is None else sources
        if isinstance(sources, str) or len(sources) != len(predictions):
            raise InputError(f"sources must be a list with one entry for each of the {len(predictions)} predictions")
        roscoe = Roscoe.from_settings({key: str(value) for key, value in settings.items() if value is not None})
        rows = roscoe.score_replies(list(map(Chain, predictions, map(_sentences, sources), references)))
        names = dict.fromkeys(name for row in rows for name in row)
        return {**{name: fmean(row[name] for row in rows if name in row) for name in names}, "per_item": rows}
