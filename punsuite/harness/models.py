"""Starting the back end that a `ModelChoice` names. `vpun_api` starts without torch and lmms-eval."""

from __future__ import annotations

import difflib
import logging
import os
import sys
from pathlib import Path
from typing import Any

from punsuite.errors import InputError, PunsuiteError
from punsuite.harness.backends.responder import Responder
from punsuite.harness.backends.server import ServedModel
from punsuite.harness.backends.stock import StockModel
from punsuite.harness.model_choice import ModelChoice
from punsuite.prices import Pricing
from punsuite.run_folder import slug
from punsuite.tasks.plan import Plan

log = logging.getLogger(__name__)

Model = Responder | StockModel


def start_model(choice: ModelChoice, output: Path | None) -> Model:
    """Ours keep a journal under `output`, and load no weights until they must."""
    check_backend(choice.backend)
    flags = {"batch_size": choice.batch_size, "device": choice.device}
    args = {**{key: value for key, value in flags.items() if value}, **choice.args}
    try:
        kind = _model_class(choice.backend)
        if issubclass(kind, Responder):
            name = choice.given_name or getattr(kind, "default_name", choice.backend)
            return kind(**{"journal": output / slug(name) / "journal.jsonl" if output else "none", **args})
        log.warning("%s keeps no journal, so an interrupted task starts over; vpun_hf and vpun_api do", choice.backend)
        return StockModel(kind(**args), choice.backend)
    except PunsuiteError:
        raise
    except Exception as error:
        raise explained(InputError, f"the back end {choice.backend} could not start", error) from error


def pricing_of(choice: ModelChoice, model: Model | None, plan: Plan) -> Pricing:
    price = choice.price or plan.options.price
    if isinstance(model, ServedModel):
        return Pricing(model.model_name, model.client.base_url, price)
    return Pricing(str(choice.args.get("model_version") or choice.args.get("model") or ""), price=price)


def check_backend(name: str) -> None:
    if name not in ("vpun_api", "vpun_hf") and name not in (known := _registry().list_model_names()):
        close = difflib.get_close_matches(name, known, 1)
        raise InputError(
            f"unknown model '{name}'.{f' Did you mean {close[0]}?' if close else ''} --model names an lmms-eval back "
            f"end; for a checkpoint use `--model vpun_hf --model_args pretrained={name}`, and for a server "
            f"`--model vpun_api --model_args model={name},base_url=URL`."
        )


def explained(kind: type[PunsuiteError], what: str, error: Exception) -> Exception:
    if os.environ.get("PUNSUITE_DEBUG"):
        raise error
    return kind(f"{what}: {type(error).__name__}: {error} (PUNSUITE_DEBUG=1 shows the traceback)")


def _model_class(backend: str) -> Any:
    """Ours are found without lmms-eval's registry, which takes seconds to import."""
    if backend == "vpun_hf":
        from punsuite.harness.backends.hf import HfModel

        return HfModel
    return ServedModel if backend == "vpun_api" else _registry().get_model_class(backend)


def _registry() -> Any:
    from lmms_eval.models import MODEL_REGISTRY_V2
    from loguru import logger

    # lmms-eval logs to stdout, where our tables go.
    logger.remove()
    logger.add(
        lambda line: print(line, end="", file=sys.stderr),
        level=os.environ.get("VERBOSITY", "WARNING"),
        format="{message}",
    )
    return MODEL_REGISTRY_V2
