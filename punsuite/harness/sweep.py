"""Many models over the same plans. One model's failure does not stop the others, and finished work is not redone."""

from __future__ import annotations

import gc
import logging
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from punsuite.errors import InputError, PunsuiteError
from punsuite.harness.budget import CostLimit
from punsuite.harness.model_choice import ModelChoice
from punsuite.harness.models import check_backend
from punsuite.harness.runner import evaluate, is_main_rank, settings_of
from punsuite.prices import Pricing
from punsuite.results import Sample, Summary
from punsuite.run_folder import SUMMARY, read_samples, read_summary, slug, write_run
from punsuite.storage import digest
from punsuite.tasks.conversation import check_inputs
from punsuite.tasks.plan import Plan

log = logging.getLogger(__name__)

_ORIGIN = re.compile(r'"origin": "[^"]* at ([^"]*)"')


@dataclass
class Work:
    """A model and its plans that have no finished run yet."""

    choice: ModelChoice
    pending: list[Plan] = field(default_factory=list)
    finished: list[Summary] = field(default_factory=list)
    # Finished runs that were stored at another price than the user now gives, with their samples at the new one.
    repriced: list[tuple[Summary, list[Sample]]] = field(default_factory=list)


def find_work(models: Sequence[ModelChoice], plans: Sequence[Plan], output: Path) -> list[Work]:
    identities = [(plan.heading().signature, check_inputs(plan, plan.items)) for plan in plans]
    works = []
    for choice in models:
        work, stored = Work(_with_own_journal(choice, output)), _stored(choice, output)
        for plan, identity in zip(plans, identities, strict=True):
            settings = settings_of(work.choice, plan).items()
            done = [
                (folder, summary)
                for folder, summary in stored.items()
                if (summary.signature, summary.data.get("images")) == identity
                and all(_recorded(summary).get(key) == value for key, value in settings)
            ]
            if done:
                _add_finished(work, *done[0], choice.price or plan.options.price)
            else:
                work.pending.append(plan)
        works.append(work)
    return works


def _add_finished(work: Work, folder: Path, summary: Summary, price: tuple[float, float] | None) -> None:
    work.finished.append(summary)
    if price:
        samples, stored_usage = list(read_samples(folder)), summary.usage
        Pricing(price=price).charge(summary, samples)
        if summary.usage != stored_usage:
            work.repriced.append((summary, samples))


def _recorded(summary: Summary) -> dict[str, Any]:
    """The first release recorded the address that it used, but not whether a variable gave it."""
    run = summary.run
    used = None if run.get("model_args", {}).get("base_url") else run.get("backend_settings", {}).get("base_url")
    return {"server": used, **run}


def _with_own_journal(choice: ModelChoice, output: Path) -> ModelChoice:
    """A journal takes this machine's ports for one server. But a sweep's file does not show that a variable changed."""
    server = choice.server_from_environment
    if choice.backend != "vpun_api" or not server or "journal" in choice.args:
        return choice
    usual = output / slug(choice.given_name or choice.backend) / "journal.jsonl"
    if not usual.is_file():
        return choice
    with usual.open(encoding="utf-8", errors="replace") as lines:
        first_server = next(filter(None, map(_ORIGIN.search, lines)), None)
    if first_server is None or re.match(rf"{re.escape(first_server[1])}($|[/?])", server):
        return choice
    return replace(choice, args={**choice.args, "journal": str(usual.with_stem(f"journal-{digest(server, 8)}"))})


def _stored(choice: ModelChoice, output: Path) -> dict[Path, Summary]:
    """A checkpoint on disk may have been overwritten since. Its journal notices that, so leave it to the journal."""
    if choice.given_name is None or choice.is_local_checkpoint:
        return {}
    summaries = {}
    for path in (output / slug(choice.given_name)).glob(f"*/{SUMMARY}"):
        try:
            summaries[path.parent] = read_summary(path.parent)
        except InputError as error:
            log.warning("%s", error)
    return {
        folder: each
        for folder, each in summaries.items()
        if each.complete and (each.model, each.model_info) == (choice.given_name, choice.info)
    }


def run_sweep(
    works: Sequence[Work], output: Path, limit: CostLimit | None = None
) -> tuple[list[Summary], dict[str, str]]:
    """The summaries, and the cause for each model that failed."""
    summaries = [summary for work in works for summary in work.finished]
    if is_main_rank():
        for summary, samples in (run for work in works for run in work.repriced):
            write_run(output, summary, samples)
    works = [work for work in works if work.pending]
    for backend in dict.fromkeys(work.choice.backend for work in works):
        check_backend(backend)
    failures = {}
    for work in works:
        name = work.choice.given_name or work.choice.backend
        try:
            summaries += evaluate(work.choice, work.pending, output, limit)
        except (PunsuiteError, SystemExit) as error:
            failures[name] = str(error)
            log.warning("%s failed; going on with the other models: %s", name, error)
        _free_memory()
        if limit and limit.has_refused:
            break
    return summaries, failures


def _free_memory() -> None:
    gc.collect()
    if torch := sys.modules.get("torch"):
        torch.cuda.empty_cache()
