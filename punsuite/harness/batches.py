"""`--export_requests`: a run's requests as the files of a provider's batch job."""

from __future__ import annotations

import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from tqdm import tqdm

from punsuite.chat.secrets import holds_secret
from punsuite.errors import InputError
from punsuite.harness.backends.server import ServedModel
from punsuite.harness.model_choice import ModelChoice
from punsuite.harness.models import start_model
from punsuite.harness.requests import Question
from punsuite.harness.runner import describe_run
from punsuite.harness.settings import warn_if_greedy, with_gen_kwargs
from punsuite.results import FORMAT_VERSION
from punsuite.run_folder import PLAN_SUFFIX, slug
from punsuite.storage import to_json, write_atomic
from punsuite.tasks.conversation import check_inputs
from punsuite.tasks.plan import Plan

log = logging.getLogger(__name__)

# What OpenAI allows in one file.
MOST_REQUESTS = 50_000
MOST_MEGABYTES = 200


def export_requests(
    choice: ModelChoice, plans: Sequence[Plan], path: Path, megabytes: float = MOST_MEGABYTES
) -> dict[Path, list[Path]]:
    """Write each plan's requests, and return their files under the plan file that `punsuite score` reads.

    Tasks share their ids, so each has files of its own.
    """
    model = start_model(choice, None) if choice.backend == "vpun_api" else None
    if not isinstance(model, ServedModel):
        raise InputError("--export_requests is for a server's model: give --model vpun_api --model_args model=NAME")
    for plan in plans:
        if plan.spec.dialogue or plan.options.follow_up:
            cause = plan.spec.name if plan.spec.dialogue else "--follow_up"
            raise InputError(f"{cause} asks again after reading a reply, which a batch cannot do; run it live")
    written = {}
    for plan in plans:
        first = path if len(plans) == 1 else path.with_stem(f"{path.stem}.{slug(plan.spec.name)}")
        files = []
        for number, part in enumerate(_parts(_lines(choice, model, plan), megabytes), 1):
            files.append(first if number == 1 else first.with_stem(f"{first.stem}.part{number}"))
            write_atomic(files[-1], b"".join(part))
        if (stale := first.with_stem(f"{first.stem}.part{len(files) + 1}")).exists():
            log.warning("%s and any later parts are of an earlier export; do not submit them", stale)
        written[_write_plan(choice, model, plan, first.with_suffix(PLAN_SUFFIX))] = files
    return written


def _lines(choice: ModelChoice, model: ServedModel, plan: Plan) -> Iterator[bytes]:
    generation = with_gen_kwargs(plan.spec.generation, choice.gen_kwargs)
    warn_if_greedy(generation, choice.gen_kwargs, plan.repeats)
    if generation["until"]:
        raise InputError(f"{plan.spec.name} has stop strings, which only a live run applies")
    requests = model.requests(plan, [Question(plan, item) for item in plan.items], generation, choice.seed)
    if model.client.refuses_sampling_settings and generation["temperature"] != 1:
        log.warning(
            "%s may refuse temperature=%g, and a batch cannot ask again; add omit=temperature to --model_args",
            *(model.model_name, generation["temperature"]),
        )
    items = tqdm(plan.items, desc=plan.spec.name, unit="request", disable=None)
    for item, body in zip(items, model.client.bodies(requests), strict=True):
        if any(holds_secret(name, value) for name, value in body.items() if name != "messages"):
            raise InputError("extra_body holds a secret, which would be saved in the requests' file; leave it out")
        line = {"custom_id": item.id, "method": "POST", "url": "/v1/chat/completions", "body": body}
        yield json.dumps(line).encode() + b"\n"


def _parts(lines: Iterable[bytes], megabytes: float) -> Iterator[list[bytes]]:
    part: list[bytes] = []
    size, most = 0, megabytes * 1e6
    for line in lines:
        if not len(line) <= most:
            raise InputError(f"one request takes {len(line) / 1e6:.2f} MB; raise --export_max_mb from {megabytes:g}")
        if len(part) == MOST_REQUESTS or size + len(line) > most:
            yield part
            part, size = [], 0
        part.append(line)
        size += len(line)
    yield part


def _write_plan(choice: ModelChoice, model: ServedModel, plan: Plan, path: Path) -> Path:
    """What a live run's summary would know, and the results will not say."""
    heading, images = plan.heading(), check_inputs(plan, plan.items)
    run = describe_run(choice, plan, model, {})
    record = {
        "format_version": FORMAT_VERSION,
        "model": choice.given_name,
        "task": heading.task,
        "signature": heading.signature,
        "data": {**heading.data, **({"images": images} if images else {})},
        "model_info": choice.info,
        "run": {**run, "batch_token_limit": run["generation"]["max_new_tokens"] + model.settings["thinking_tokens"]},
    }
    write_atomic(path, to_json(record, indent=2) + "\n")
    return path
