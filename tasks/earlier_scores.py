"""A scorer that fails this time, as a judge may, must not cost the scores that it gave the same replies before."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from punsuite.errors import InputError
from punsuite.results import Sample, Summary
from punsuite.run_folder import read_samples, read_summary
from punsuite.tasks.summary import Heading, summarise

log = logging.getLogger(__name__)


def keep_earlier_scores(heading: Heading, summary: Summary, samples: Sequence[Sample], folders: Iterable[Path]) -> None:
    """Fill the gaps in `samples` from the runs in `folders` that have the same signature, and update `summary`."""
    gaps = {sample.id: sample for sample in samples if sample.unscored}
    mended = 0
    for folder in dict.fromkeys(folders) if gaps else ():
        with suppress(InputError, OSError):
            if read_summary(folder).signature == summary.signature:
                mended += sum(_mend(gaps[old.id], old) for old in read_samples(folder) if old.id in gaps)
    if mended:
        log.warning("%d replies could not be fully scored this time, and keep the scores of the earlier run", mended)
        whole = summarise(heading, samples, summary.model)
        summary.metrics, summary.breakdowns = whole.metrics, whole.breakdowns
        summary.absent, summary.unscored = whole.absent, whole.unscored


def _mend(sample: Sample, old: Sample) -> bool:
    same_reply = (old.digest, old.response, old.answer) == (sample.digest, sample.response, sample.answer)
    if not same_reply or sample.unscored.keys().isdisjoint(old.scores):
        return False
    sample.scores = {**old.scores, **sample.scores}
    sample.unscored = {name: reason for name, reason in sample.unscored.items() if name not in sample.scores}
    for name, evidence in old.details.items():
        found = sample.details.setdefault(name, evidence)
        if isinstance(found, dict) and isinstance(evidence, dict):
            sample.details[name] = {**evidence, **found}
    if sample.hops is None:
        sample.hops, sample.outcome = old.hops, old.outcome
    return True
