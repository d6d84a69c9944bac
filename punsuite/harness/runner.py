"""Driving lmms-eval's evaluator: one model, loaded once, over several plans."""

from __future__ import annotations

import difflib
import functools
import logging
import os
import platform
import sys
import time
from collections.abc import Sequence
from datetime import datetime, timezone
from importlib import metadata
from pathlib import Path
from typing import Any

from punsuite import __version__
from punsuite.errors import InputError, PunsuiteError
from punsuite.harness.model_choice import ModelChoice
from punsuite.harness.workarounds import import_lmms_eval
from punsuite.results import Sample, Summary
from punsuite.run_folder import slug, write_run
from punsuite.storage import write_jsonl
from punsuite.tasks.plan import Plan
from punsuite.tasks.summary import Heading, summarise

log = logging.getLogger(__name__)

_PACKAGES = ("lmms-eval", "transformers", "torch")


def is_main_rank() -> bool:
    return os.environ.get("RANK", "0") == "0"


def evaluate(choice: ModelChoice, plans: Sequence[Plan], output: Path) -> list[Summary]:
    """Evaluate a model, and store each task's run as it ends. Ranks other than the first return nothing."""
    check_backend(choice.backend)
    _quiet_lmms_eval()
    model = _load(choice, output)
    name = choice.given_name or getattr(model, "model_name", None) or choice.backend
    summaries = []
    for number, plan in enumerate(plans, 1):
        if is_main_rank():
            log.info("[%d/%d] %s on %s: %d items", number, len(plans), name, plan.spec.name, len(plan.items))
        if summary := _evaluate_task(model, name, choice, plan, output):
            summaries.append(summary)
    return summaries


def check_backend(name: str) -> None:
    """The first use of lmms-eval in a run."""
    import_lmms_eval()
    from lmms_eval.models import MODEL_REGISTRY_V2

    known = MODEL_REGISTRY_V2.list_model_names()
    if name not in known:
        close = difflib.get_close_matches(name, known, 1)
        raise InputError(
            f"unknown model '{name}'.{f' Did you mean {close[0]}?' if close else ''} --model names an lmms-eval back "
            f"end; for a checkpoint use `--model vpun_hf --model_args pretrained={name}`, and for a server "
            f"`--model vpun_api --model_args model={name},base_url=URL`."
        )


def _quiet_lmms_eval() -> None:
    from loguru import logger

    logger.remove()
    logger.add(
        lambda line: print(line, end="", file=sys.stderr),
        level=os.environ.get("VERBOSITY", "WARNING"),
        format="{message}",
    )


def _load(choice: ModelChoice, output: Path) -> Any:
    from lmms_eval.models import MODEL_REGISTRY_V2

    from punsuite.harness.rounds import batched_rounds

    flags = {"batch_size": choice.batch_size, "device": choice.device}
    args = {**{key: value for key, value in flags.items() if value}, **choice.args}
    try:
        kind = MODEL_REGISTRY_V2.get_model_class(choice.backend)
        if kind.__module__.startswith("punsuite."):
            name = choice.given_name or getattr(kind, "default_name", choice.backend)
            args.setdefault("journal", str(output / slug(name) / "journal.jsonl"))
        else:
            log.warning(
                "%s keeps no journal, so an interrupted task starts over; vpun_hf and vpun_api do", choice.backend
            )
        model = kind(**args)
    except PunsuiteError:
        raise
    except Exception as error:
        raise _explained(InputError, f"the back end {choice.backend} could not start", error) from error
    # The evaluator would delete the weights after the first task.
    model.clean = lambda: None
    model.generate_until_multi_round = functools.partial(batched_rounds, model)
    return model


def _evaluate_task(model: Any, name: str, choice: ModelChoice, plan: Plan, output: Path) -> Summary | None:
    from lmms_eval.evaluator import simple_evaluate
    from lmms_eval.tasks import TaskManager

    from punsuite.harness.task import PunTask

    task = PunTask(plan=plan, chat=not model.is_simple)
    task.config.generation_kwargs.update(settings_of(choice, plan)["generation"])
    started = time.monotonic()
    try:
        results = simple_evaluate(
            model=model,
            tasks=[task],
            task_manager=TaskManager(include_defaults=False),
            bootstrap_iters=0,
            random_seed=choice.seed,
            numpy_random_seed=choice.seed,
            torch_random_seed=choice.seed,
            process_docs_parallel=1,
        )
    except BaseException as error:
        _save_unscored(task.replies, output / slug(name) / f"{slug(plan.spec.name)}.unscored.jsonl")
        if isinstance(error, PunsuiteError) or not isinstance(error, Exception):
            raise
        raise _explained(PunsuiteError, f"{name} failed on {plan.spec.name}", error) from error
    if results is None:
        return None
    rows = sorted(results["samples"][plan.spec.name], key=lambda row: row["doc_id"])
    samples = [Sample.from_record(row["punsuite"]) for row in rows]
    summary = summarise(Heading(**task.heading), samples, name)
    summary.model_info = choice.info
    summary.run = {
        **settings_of(choice, plan),
        "backend_settings": getattr(model, "settings", {}),
        "versions": _versions(),
        "ranks": int(os.environ.get("WORLD_SIZE", 1)),
        "finished": datetime.now(timezone.utc).isoformat(timespec="seconds"),
        "seconds": round(time.monotonic() - started, 1),
    }
    log.info("wrote %s", write_run(output, summary, samples))
    return summary


def settings_of(choice: ModelChoice, plan: Plan) -> dict[str, Any]:
    """What, beside the signature, decides the replies."""
    sampling = {"temperature": 1.0} if choice.gen_kwargs.get("do_sample") else {}
    return {**choice.recorded(), "generation": {**plan.spec.generation, **sampling, **choice.gen_kwargs}}


def _save_unscored(replies: Any, path: Path) -> None:
    """Scoring failed after the model had replied. A stock back end has no journal, so keep the replies here."""
    if not replies:
        return
    path = path if is_main_rank() else path.with_suffix(f".rank{os.environ['RANK']}.jsonl")
    rows = (
        {"id": item, "response": reply.text, "finish_reason": reply.finish_reason, "error": reply.error}
        for item, reply in replies.items()
    )
    write_jsonl(path, rows)
    log.warning("scoring stopped; the replies are in %s, for `punsuite score`", path)


def _explained(kind: type[PunsuiteError], what: str, error: Exception) -> Exception:
    if os.environ.get("PUNSUITE_DEBUG"):
        raise error
    return kind(f"{what}: {type(error).__name__}: {error} (PUNSUITE_DEBUG=1 shows the traceback)")


def _versions() -> dict[str, str]:
    return {"punsuite": __version__, "python": platform.python_version(), **{p: metadata.version(p) for p in _PACKAGES}}
