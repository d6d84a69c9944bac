"""Many chat requests at once, each reply journalled as it arrives."""

from __future__ import annotations

import asyncio
import contextlib
import json
import logging
import os
import re
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from typing import Any

from punsuite.chat.endpoint import Endpoint
from punsuite.chat.pictures import DataUrls, UnreadableImageError
from punsuite.chat.progress import Tally
from punsuite.chat.request import Generation, Keys, Messages, Request, Turn, pictures_of
from punsuite.chat.transport import Limits, Transport
from punsuite.chat.values import number, whole_number
from punsuite.chat.wire import Dialect, wire_messages
from punsuite.errors import InputError
from punsuite.journal import Journal
from punsuite.reply import Reply

log = logging.getLogger(__name__)

_OPENAI_REASONER = re.compile(r"(^|/)(o\d|gpt-[5-9])\b")
_THINKING_TOKENS = 8192
_OVER_BUDGET = Reply(None, error="not asked, as the token budget is spent")


class Budget:
    """Sees each reply that was paid for, and can stop further requests. This one never does."""

    def charge(self, reply: Reply) -> None:
        pass

    def is_spent(self) -> bool:
        return False


class ChatClient:
    """A client for one model on an OpenAI-compatible server. docs/scale.md explains the arguments.

    A request that fails gives a `Reply` with an `error`. A wrong key, model or address raises `ServerError`.
    """

    def __init__(
        self,
        model: str,
        base_url: str | None = None,
        *,
        api_key: str | None = None,
        api_key_env: str = "OPENAI_API_KEY",
        num_concurrent: int = 16,
        timeout: float = 300,
        max_retries: int = 5,
        retry_delay: float = 1,
        requests_per_minute: float | None = None,
        max_failures: int = 100,
        reasoning_effort: str | None = None,
        thinking_tokens: int | None = None,
        seed: int | None = None,
        image_detail: str | None = None,
        extra_body: Mapping[str, Any] | str | None = None,
        revision: str | None = None,
        journal: str | os.PathLike[str] | None = None,
    ) -> None:
        self.model = str(model)
        self._endpoint = Endpoint(base_url, api_key, api_key_env)
        self.base_url = self._endpoint.base_url
        self._limits = Limits(
            whole_number("num_concurrent", num_concurrent, least=1),
            number("timeout", timeout, least=0.001),
            whole_number("max_retries", max_retries),
            number("retry_delay", retry_delay),
            number("requests_per_minute", requests_per_minute) if requests_per_minute else None,
            whole_number("max_failures", max_failures, least=1),
        )
        reasoner = bool(_OPENAI_REASONER.search(self.model))
        if thinking_tokens is None:
            thinking_tokens = _THINKING_TOKENS if reasoner or reasoning_effort not in (None, "none") else 0
        thinking_tokens = whole_number("thinking_tokens", thinking_tokens)
        named = {"reasoning_effort": reasoning_effort, "seed": None if seed is None else whole_number("seed", seed)}
        fixed = {**{name: value for name, value in named.items() if value is not None}, **_mapping(extra_body)}
        self._detail = {"detail": image_detail} if image_detail else {}
        self._shapes_replies = {
            "model": self.model,
            "revision": revision,
            "parameters": fixed,
            "thinking_tokens": thinking_tokens,
            "image_detail": image_detail,
        }
        self._dialect = Dialect(fixed, completion_tokens=reasoner, thinking_tokens=thinking_tokens)
        self._transport = Transport(self._endpoint, self.model, self._dialect, self._limits)
        self.journal = Journal(journal, origin=f"{self.model} at {self.base_url}")

    @property
    def settings(self) -> dict[str, Any]:
        """The settings in effect, with no secret."""
        settings = {"base_url": self.base_url, **self._shapes_replies, **asdict(self._limits)}
        settings["rejected_parameters"] = list(self._dialect.dropped)
        return json.loads(self._endpoint.redact(json.dumps(settings)))

    def complete_all(
        self,
        conversations: Sequence[Messages],
        *,
        max_tokens: int = 1024,
        temperature: float = 0.0,
        progress: str | None = None,
        **options: Any,
    ) -> list[Reply]:
        """A reply to each list of messages, in order. `options` go in the body; `progress` labels a bar."""
        generation = Generation(max_tokens, temperature, options=options)
        return self.answer([Request(messages, generation) for messages in conversations], progress=progress)

    def answer(
        self, requests: Sequence[Request], *, progress: str | None = None, budget: Budget | None = None
    ) -> list[Reply]:
        """Like `complete_all`, with settings for each request. Put requests about one image next to each other."""
        with self.journal, Tally(len(requests), progress) as tally:
            _run(self._answer(requests, tally, budget or Budget()))
        if starved := sum(reply.finish_reason == "length" and not reply.text for reply in tally.replies):
            log.warning("%d replies ran out of tokens before any text. Raise thinking_tokens.", starved)
        return tally.replies

    async def _answer(self, requests: Sequence[Request], tally: Tally, budget: Budget) -> None:
        # The queue holds one round of requests, made ready while the round before is in flight.
        queue: asyncio.Queue[Any] = asyncio.Queue(self._limits.num_concurrent)
        workers = min(self._limits.num_concurrent, len(requests))
        with DataUrls() as urls:
            async with self._transport.connected():
                tasks = [asyncio.create_task(self._feed(requests, queue, urls, tally, workers))]
                tasks += [asyncio.create_task(self._work(queue, tally, budget)) for _ in range(workers)]
                try:
                    await asyncio.gather(*tasks)
                finally:
                    for task in tasks:
                        task.cancel()
                    await asyncio.gather(*tasks, return_exceptions=True)

    async def _feed(
        self, requests: Sequence[Request], queue: asyncio.Queue[Any], urls: DataUrls, tally: Tally, workers: int
    ) -> None:
        keys = Keys([self._endpoint.identity, self._shapes_replies])
        for index, request in enumerate(requests):
            try:
                turns = await asyncio.to_thread(request.turns)
            except UnreadableImageError as error:
                tally.add(index, Reply(None, error=str(error)))
                continue
            key = keys.next(request, turns)
            if (known := self.journal.get(key)) is not None:
                tally.add(index, known, reused=True)
            else:
                encoding = {picture.digest: urls.start(picture) for picture in pictures_of(turns)}
                await queue.put((index, key, request.generation, turns, encoding))
        for _ in range(workers):
            await queue.put(None)

    async def _work(self, queue: asyncio.Queue[Any], tally: Tally, budget: Budget) -> None:
        while (job := await queue.get()) is not None:
            index, key, generation, turns, encoding = job
            reply = _OVER_BUDGET if budget.is_spent() else await self._ask(turns, encoding, generation)
            budget.charge(reply)
            self.journal.put(key, reply)
            tally.add(index, reply)

    async def _ask(self, turns: Sequence[Turn], encoding: Mapping[str, Any], generation: Generation) -> Reply:
        try:
            urls = {name: await asyncio.wrap_future(future) for name, future in encoding.items()}
        except UnreadableImageError as error:
            return Reply(None, error=str(error))
        messages = wire_messages(turns, lambda picture: {"url": urls[picture.digest], **self._detail})
        # Stop strings are applied here: a server would also stop on them inside the model's reasoning.
        return generation.cut(await self._transport.ask(messages, generation))


def _run(work: Any) -> None:
    """Run a coroutine on a thread of its own, so that it works inside a notebook and stops on Ctrl-C."""
    with contextlib.closing(asyncio.new_event_loop()) as loop, ThreadPoolExecutor(1) as thread:
        task = loop.create_task(work)
        try:
            thread.submit(loop.run_until_complete, task).result()
        finally:
            loop.call_soon_threadsafe(task.cancel)


def _mapping(extra_body: Mapping[str, Any] | str | None) -> Mapping[str, Any]:
    if isinstance(extra_body, str):
        with contextlib.suppress(ValueError):
            extra_body = json.loads(extra_body.strip("'"))
    if extra_body is None or isinstance(extra_body, Mapping):
        return extra_body or {}
    raise InputError('extra_body must be a JSON object, such as {"top_k": 20}.')
