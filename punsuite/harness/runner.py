"""One model over several plans: plan, back end, score, write."""

from __future__ import annotations

import logging
import platform
import time
from collections.abc import Mapping, Sequence
from datetime import datetime, timezone
from importlib import metadata
from itertools import chain
from pathlib import Path
from typing import Any

from punsuite import __version__
from punsuite.chat.secrets import public
from punsuite.errors import InputError, PunsuiteError
from punsuite.harness.asking import ask, my_share, one_at_a_time
from punsuite.harness.backends.server import ServedModel
from punsuite.harness.backends.stock import StockModel
from punsuite.harness.budget import CostLimit
from punsuite.harness.model_choice import ModelChoice
from punsuite.harness.models import Model, check_backend, explained, pricing_of, start_model
from punsuite.harness.ranks import gather, is_main_rank, rank, rank_count
from punsuite.harness.settings import sent_settings, warn_if_greedy, with_gen_kwargs
from punsuite.reply import Reply, facts_of
from punsuite.results import Summary
from punsuite.run_folder import folder_for, slug, write_run
from punsuite.storage import write_jsonl
from punsuite.tasks.conversation import check_inputs
from punsuite.tasks.draws import all_alike
from punsuite.tasks.earlier_scores import keep_earlier_scores
from punsuite.tasks.plan import Plan

__all__ = ["check_backend", "describe_run", "evaluate", "is_main_rank", "settings_of"]

log = logging.getLogger(__name__)

_PACKAGES = ("lmms-eval", "transformers", "torch")


def evaluate(choice: ModelChoice, plans: Sequence[Plan], output: Path, limit: CostLimit | None = None) -> list[Summary]:
    """Evaluate a model, and store each task's run as it ends. Ranks other than the first return nothing."""
    generations = [with_gen_kwargs(plan.spec.generation, choice.gen_kwargs) for plan in plans]
    if plans and is_main_rank():
        warn_if_greedy(generations[0], choice.gen_kwargs, plans[0].repeats)
    model = start_model(choice, output)
    name = choice.given_name or model.model_name
    summaries = []
    for number, (plan, generation) in enumerate(zip(plans, generations, strict=True), 1):
        if limit:
            _keep_within(limit, choice, model, plan)
        if is_main_rank():
            log.info("[%d/%d] %s on %s: %d items", number, len(plans), name, plan.spec.name, len(plan.items))
        if summary := _evaluate_task(model, name, choice, plan, generation, output):
            summaries.append(summary)
        if limit and any(gather(limit.has_refused)):
            limit.has_refused = True
            spent = sum(gather(limit.spent))
            log.warning("--max_cost %g stopped the run at $%.4f; run it again to go on", limit.dollars, spent)
            break
    return summaries


def _keep_within(limit: CostLimit, choice: ModelChoice, model: Model, plan: Plan) -> None:
    """Our local models cost nothing. The others could not be stopped, nor go on later."""
    if isinstance(model, StockModel):
        raise InputError(f"--max_cost cannot stop the back end {choice.backend}; use vpun_api")
    if isinstance(model, ServedModel):
        limit.use_prices(pricing_of(choice, model, plan))
        model.budget = limit
    if plan.options.metric_args.get("judge_base_url"):
        log.warning("--max_cost does not count the judge's requests; --dry_run estimates them")


def _evaluate_task(
    model: Model, name: str, choice: ModelChoice, plan: Plan, generation: Mapping[str, Any], output: Path
) -> Summary | None:
    started, images, folder = time.monotonic(), check_inputs(plan, plan.items), output / slug(name)
    replies: dict[str, Reply] = {}
    try:
        with one_at_a_time(folder, [plan.heading().signature.partition("|parser:")[0], generation, choice.seed]):
            replies = ask(model, plan, generation, choice.seed)
        scored = plan.score(replies, my_share(plan))
    except BaseException as error:
        _save_unscored(replies, folder / f"{slug(plan.spec.name)}.unscored.jsonl")
        if isinstance(error, PunsuiteError) or not isinstance(error, Exception):
            raise
        raise explained(PunsuiteError, f"{name} failed on {plan.spec.name}", error) from error
    by_id = {sample.id: sample for sample in chain(*gather(scored))}
    facts = facts_of(chain(*gather(list(replies.values()))))
    if not is_main_rank():
        return None
    samples = [by_id[item.id] for item in plan.items]
    if generation["temperature"] and plan.repeats > 1 and all_alike(samples):
        log.warning(
            "every draw of each question is the same: the model is very sure, or the server ignores the temperature "
            "(`transformers serve` does, unless told to sample; see docs/tasks.md)"
        )
    summary = plan.summarise(samples, name)
    keep_earlier_scores(plan.heading(), summary, samples, [folder_for(output, summary)])
    pricing_of(choice, model, plan).charge(summary, samples)
    summary.data |= {"images": images} if images else {}
    summary.model_info = choice.info
    summary.run = {
        **describe_run(choice, plan, model, facts),
        "ranks": rank_count(),
        "finished": datetime.now(timezone.utc).isoformat(timespec="seconds"),
        "seconds": round(time.monotonic() - started, 1),
    }
    log.info("wrote %s", write_run(output, summary, samples))
    return summary


def settings_of(choice: ModelChoice, plan: Plan) -> dict[str, Any]:
    """What the user chose that, beside the signature, decides the replies."""
    generation = with_gen_kwargs(plan.spec.generation, choice.gen_kwargs)
    return {**choice.recorded(), "generation": public("generation", generation)}


def describe_run(choice: ModelChoice, plan: Plan, model: Model, facts: Mapping[str, Any]) -> dict[str, Any]:
    """A summary's `run`. `facts` are what the replies showed, such as the parameters that the server refused."""
    chosen, in_effect = settings_of(choice, plan), {**model.settings, **facts}
    return {
        **chosen,
        "settings": sent_settings(chosen["generation"], choice.seed, {**choice.args, **in_effect}),
        "served_model": facts.get("served_model"),
        "backend_settings": in_effect,
        "versions": _versions(),
    }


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
