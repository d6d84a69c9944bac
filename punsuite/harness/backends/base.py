"""Our back ends as lmms-eval models: its requests in, whole replies out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NoReturn

import torch
from lmms_eval.api.instance import GenerationResult, Instance, TokenCounts
from lmms_eval.api.model import lmms
from lmms_eval.caching.response_cache import ResponseCache
from lmms_eval.utils import simple_parse_args_string

from punsuite.chat.request import Request
from punsuite.chat.secrets import secrets_in
from punsuite.errors import InputError
from punsuite.harness import ranks
from punsuite.harness.backends.responder import Responder, argument_names, journal_path, reject_unknown, request
from punsuite.harness.patches import patch
from punsuite.harness.settings import generation_from
from punsuite.reply import Reply, ReplyText

__all__ = ["Backend", "argument_names", "generation_from", "journal_path", "reject_unknown"]

# Local servers are given keys such as "EMPTY", which are no secret.
_LONGEST_PLACEHOLDER = 8


class Backend(Responder, lmms):
    is_simple = False
    # Other benchmarks give these settings for the sake of particular back ends.
    _passed_over: tuple[str, ...] = ("image_aspect_ratio", "visual_cot", "max_agentic_steps", "skip_special_tokens")

    def __init__(self) -> None:
        lmms.__init__(self)
        patch(ResponseCache, "execute", _journal_in_place_of_cache)

    @classmethod
    def create_from_arg_string(cls, arg_string: str, additional_config: Mapping[str, Any] | None = None) -> Backend:
        flags = {name: value for name, value in (additional_config or {}).items() if value is not None}
        # lmms-eval passes 1 when the user gave no --batch_size.
        if str(flags.get("batch_size")) == "1":
            del flags["batch_size"]
        try:
            arguments = simple_parse_args_string(arg_string)
        except ValueError:
            raise InputError("--model_args takes name=value pairs with commas between them.") from None
        for name, value in arguments.items():
            _refuse_secret(name.strip(), value)
        return cls(**{**flags, **{name.strip(): value for name, value in arguments.items()}})

    def generate_until(self, requests: list[Instance]) -> list[GenerationResult]:
        # Padding evens out the ranks for sharded models. Ours are independent, and its replies are never read.
        real = [at for at, instance in enumerate(requests) if not instance.metadata.get("__padding_only__")]
        made, copies = [], Counter[int]()
        for instance in (requests[at] for at in real):
            # For --repeats, other tasks' requests come several times over.
            copies[id(instance)] += 1
            made.append(self._read(instance, instance.metadata.get("draw", copies[id(instance)])))
        replies = dict(zip(real, self._answer_by_image(made), strict=True))
        return [_result(replies.get(at, Reply(""))) for at in range(len(requests))]

    def loglikelihood(self, requests: list[Instance]) -> NoReturn:
        raise InputError("This back end generates text. It cannot run a task that is scored by log-likelihood.")

    def generate_until_multi_round(self, requests: list[Instance]) -> NoReturn:
        raise InputError("This back end cannot run a generate_until_multi_round task.")

    def clean(self) -> None:
        """lmms-eval calls this after each evaluation. The model stays usable for the next."""

    def close(self) -> None:
        """Give back the memory that the model holds."""

    def _join_ranks(self, *, cpu: bool) -> bool:
        """Join the other processes, if a launcher started several."""
        if ranks.rank_count() == 1:
            return False
        from accelerate import Accelerator, InitProcessGroupKwargs

        group = InitProcessGroupKwargs(backend="gloo" if cpu else "nccl", timeout=ranks.PATIENCE)
        self.accelerator = Accelerator(cpu=cpu, kwargs_handlers=[group])
        self.device = self.accelerator.device
        self._rank, self._world_size = self.accelerator.process_index, self.accelerator.num_processes
        return True

    def _read(self, instance: Instance, draw: int) -> Request:
        _, to_messages, settings, doc_id, task, split = instance.args
        docs = self.task_dict[task][split]
        # Another benchmark's images are loaded only while its request is under way.
        messages = to_messages.with_files() if hasattr(to_messages, "with_files") else lambda: to_messages(docs[doc_id])
        is_our_task = "draw" in instance.metadata
        generation = generation_from(
            settings if is_our_task else _as_chat_models_read(settings or {}, self._passed_over)
        )
        # The evaluator has seeded torch with --seed.
        return request(messages, generation, f"{task}/{doc_id}", torch.initial_seed(), draw)


def _refuse_secret(name: str, value: Any) -> None:
    if any(name != "api_key" or len(secret) > _LONGEST_PLACEHOLDER for secret in secrets_in(name, value)):
        raise InputError(
            f"lmms-eval prints --model_args and saves it with the results, so the secret in {name} would leak. Put a "
            "key in OPENAI_API_KEY, or name another variable with api_key_env=NAME; put an address with a password in "
            "OPENAI_BASE_URL; or use `punsuite run`, which saves no secret."
        )


def _as_chat_models_read(settings: Mapping[str, Any], passed_over: tuple[str, ...]) -> dict[str, Any]:
    """lmms-eval gives most tasks a stop at the first blank line, and its own chat back ends ignore that."""
    ignored = (*passed_over, *(["until"] if settings.get("until") == ["\n\n"] else []))
    return {name: value for name, value in settings.items() if name not in ignored}


def _journal_in_place_of_cache(stock: Any, self: Any, lm: Any, reqtype: str, requests: list[Instance]) -> Any:
    """`--use_cache` would store a failure, forget that a reply was cut off, and overlook a changed image."""
    if not isinstance(lm, Backend):
        return stock(self, lm, reqtype, requests)
    if lm.journal.path is None:
        lm.journal.path = Path(self._cache_root or Path(self.db_path).parent) / "punsuite-journal.jsonl"
    return getattr(lm, reqtype)(requests)


def _result(reply: Reply) -> GenerationResult:
    counts = {name: int(n) for name, n in reply.usage.items() if name.endswith("_tokens")}
    return GenerationResult(ReplyText.of(reply), TokenCounts(**counts) if counts else None)
