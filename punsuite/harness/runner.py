"""One model over several plans: plan, back end, score, write."""

from __future__ import annotations

import logging
import platform
import time
from collections.abc import Mapping, Sequence
from datetime import datetime, timezone
from importlib import metadata
from pathlib import Path
from typing import Any

from punsuite import __version__
from punsuite.errors import PunsuiteError
from punsuite.harness.asking import ask, my_share
from punsuite.harness.model_choice import ModelChoice
from punsuite.harness.models import Model, check_backend, explained, start_model
from punsuite.harness.ranks import gather, is_main_rank, rank, rank_count
from punsuite.reply import Reply
from punsuite.results import Summary
from punsuite.run_folder import slug, write_run
from punsuite.storage import write_jsonl
from punsuite.tasks.conversation import check_inputs
from punsuite.tasks.plan import Plan

__all__ = ["check_backend", "evaluate", "is_main_rank", "settings_of"]

log = logging.getLogger(__name__)

_PACKAGES = ("lmms-eval", "transformers", "torch")


def evaluate(choice: ModelChoice, plans: Sequence[Plan], output: Path) -> list[Summary]:
    """Evaluate a model, and store each task's run as it ends. Ranks other than the first return nothing."""
    model = start_model(choice, output)
    name = choice.given_name or model.model_name
    summaries = []
    for number, plan in enumerate(plans, 1):
        if is_main_rank():
            log.info("[%d/%d] %s on %s: %d items", number, len(plans), name, plan.spec.name, len(plan.items))
        if summary := _evaluate_task(model, name, choice, plan, output):
            summaries.append(summary)
    return summaries


def _evaluate_task(model: Model, name: str, choice: ModelChoice, plan: Plan, output: Path) -> Summary | None:
    started, images, settings = time.monotonic(), check_inputs(plan, plan.items), settings_of(choice, plan)
    replies: dict[str, Reply] = {}
    try:
        replies = ask(model, plan, settings["generation"], choice.seed)
        scored = plan.score(replies, my_share(plan))
    except BaseException as error:
        _save_unscored(replies, output / slug(name) / f"{slug(plan.spec.name)}.unscored.jsonl")
        if isinstance(error, PunsuiteError) or not isinstance(error, Exception):
            raise
        raise explained(PunsuiteError, f"{name} failed on {plan.spec.name}", error) from error
    by_id = {sample.id: sample for share in gather(scored) for sample in share}
    if not is_main_rank():
        return None
    samples = [by_id[item.id] for item in plan.items]
    summary = plan.summarise(samples, name)
    summary.data |= {"images": images} if images else {}
    summary.model_info = choice.info
    summary.run = {
        **settings,
        "backend_settings": model.settings,
        "versions": _versions(),
        "ranks": rank_count(),
        "finished": datetime.now(timezone.utc).isoformat(timespec="seconds"),
        "seconds": round(time.monotonic() - started, 1),
    }
    log.info("wrote %s", write_run(output, summary, samples))
    return summary


def settings_of(choice: ModelChoice, plan: Plan) -> dict[str, Any]:
    """What, beside the signature, decides the replies."""
    sampling = {"temperature": 1.0} if choice.gen_kwargs.get("do_sample") else {}
    return {**choice.recorded(), "generation": {**plan.spec.generation, **sampling, **choice.gen_kwargs}}


def _save_unscored(replies: Mapping[str, Reply], path: Path) -> None:
    """Scoring failed after the model had replied. A stock back end has no journal, so keep the replies here."""
    if not replies:
        return
    path = path if is_main_rank() else path.with_suffix(f".rank{rank()}.jsonl")
    rows = (
        {"id": item, "response": reply.text, "finish_reason": reply.finish_reason, "error": reply.error}
        for item, reply in replies.items()
    )
    write_jsonl(path, rows)
    log.warning("scoring stopped; the replies are in %s, for `punsuite score`", path)


def _versions() -> dict[str, str]:
    return {"punsuite": __version__, "python": platform.python_version(), **{p: metadata.version(p) for p in _PACKAGES}}
