"""What our back ends share: lmms-eval's requests in, whole replies out."""

from __future__ import annotations

import abc
import difflib
import inspect
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import torch
from lmms_eval.api.instance import GenerationResult, Instance, TokenCounts
from lmms_eval.api.model import lmms
from lmms_eval.utils import simple_parse_args_string

from punsuite.chat.request import Generation, Request
from punsuite.chat.values import number, whole_number
from punsuite.errors import InputError
from punsuite.harness.backends.use_cache import route_to_journal
from punsuite.journal import Journal
from punsuite.reply import Reply, ReplyText

_DEFAULT_MAX_TOKENS = 1024
_LIMIT_NAMES = ("max_new_tokens", "max_gen_toks", "max_tokens")
# A rank that finds its share in the journal waits for the others, far longer than torch's default allows.
_RANK_PATIENCE = timedelta(days=2)


class Backend(lmms):
    is_simple = False
    model_name: str
    journal: Journal

    def __init__(self) -> None:
        super().__init__()
        route_to_journal(Backend)

    @property
    @abc.abstractmethod
    def settings(self) -> dict[str, Any]:
        """The settings in effect, with no secret."""

    @abc.abstractmethod
    def answer(self, requests: Sequence[Request], progress: str | None) -> list[Reply]:
        """A reply to each request, in order."""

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
        return cls(**{**flags, **{name.strip(): value for name, value in arguments.items()}})

    def generate_until(self, requests: list[Instance]) -> list[GenerationResult]:
        # Padding evens out the ranks for sharded models. Ours are independent, and its replies are never read.
        real = [at for at, instance in enumerate(requests) if not instance.metadata.get("__padding_only__")]
        made = {at: self._request(requests[at]) for at in real}
        order = sorted(real, key=lambda at: _image_files(made[at]))
        progress = self.model_name if self.rank == 0 and len(order) > 1 else None
        replies = dict(zip(order, self.answer([made[at] for at in order], progress), strict=True))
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
        if int(os.environ.get("WORLD_SIZE", "1")) <= 1:
            return False
        from accelerate import Accelerator, InitProcessGroupKwargs

        group = InitProcessGroupKwargs(backend="gloo" if cpu else "nccl", timeout=_RANK_PATIENCE)
        self.accelerator = Accelerator(cpu=cpu, kwargs_handlers=[group])
        self.device = self.accelerator.device
        self._rank, self._world_size = self.accelerator.process_index, self.accelerator.num_processes
        return True

    def _request(self, instance: Instance) -> Request:
        _, to_messages, settings, doc_id, task, split = instance.args
        docs, generation = self.task_dict[task][split], generation_from(settings or {})
        # The evaluator has seeded torch with --seed. Another seed asks for other samples.
        label = f"{task}/{doc_id}/{torch.initial_seed()}"
        if hasattr(to_messages, "with_files"):
            return Request(to_messages.with_files(docs[doc_id]), generation, label)
        return Request(partial(_messages, to_messages, docs, doc_id), generation, label)


def generation_from(settings: Mapping[str, Any]) -> Generation:
    """Read a task's `generation_kwargs`. As in lmms-eval's own back ends, a temperature above 0 means sampling."""
    limit = next((settings[name] for name in _LIMIT_NAMES if settings.get(name)), _DEFAULT_MAX_TOKENS)
    given = settings.get("temperature")
    temperature = float(bool(settings.get("do_sample"))) if given is None else number("temperature", given)
    until = settings.get("until") or ()
    names = ("repetition_penalty", "num_beams", *(("top_p", "top_k") if temperature else ()))
    options = {name: settings[name] for name in names if settings.get(name) is not None}
    if options.get("num_beams") == 1:
        del options["num_beams"]
    stop = (until,) if isinstance(until, str) else tuple(filter(None, until))
    return Generation(whole_number("max_new_tokens", limit, least=1), temperature, stop, options)


def journal_path(given: str | os.PathLike[str] | None) -> Path | None:
    """A rerun with `journal=false` (or `none`) asks everything again."""
    chosen = os.environ.get("PUNSUITE_JOURNAL") if given is None else given
    if str(chosen).lower() == "true":
        raise InputError("journal takes the path of a file, such as journal=runs/journal.jsonl.")
    return None if str(chosen).lower() in ("", "none", "false") else Path(str(chosen))


def argument_names(*functions: Callable[..., Any]) -> list[str]:
    parameters = [p for function in functions for p in inspect.signature(function).parameters.values()]
    return sorted({p.name for p in parameters if p.name != "self" and p.kind is not p.VAR_KEYWORD})


def reject_unknown(backend: str, given: Iterable[str], valid: Sequence[str]) -> None:
    for name in given:
        if name not in valid:
            hint = "".join(f" Did you mean {close}?" for close in difflib.get_close_matches(name, valid, n=1))
            raise InputError(f"{backend} has no argument {name!r}.{hint} Its arguments: {', '.join(valid)}.")


def _messages(to_messages: Callable[[Any], Any], docs: Any, doc_id: int) -> Any:
    return to_messages(docs[doc_id])


def _image_files(request: Request) -> list[str]:
    """A sort key that brings together the requests about one image, where that is known without loading it."""
    if callable(request.messages):
        return []
    contents = [message["content"] for message in request.messages if not isinstance(message["content"], str)]
    return [str(part.get("url")) for content in contents for part in content if part["type"] == "image"]


def _result(reply: Reply) -> GenerationResult:
    counts = {name: int(n) for name, n in reply.usage.items() if name.endswith("_tokens")}
    return GenerationResult(ReplyText.of(reply), TokenCounts(**counts) if counts else None)
