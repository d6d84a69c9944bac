"""Many chat requests at once, each reply journalled as it arrives."""

from __future__ import annotations

import asyncio
import contextlib
import logging
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from typing import Any

from punsuite.chat.dialect import Dialect
from punsuite.chat.endpoint import Endpoint
from punsuite.chat.pictures import DataUrls, UnreadableImageError
from punsuite.chat.progress import Tally
from punsuite.chat.request import Generation, Keys, Message, Messages, Request, pictures_of
from punsuite.chat.room import MOST_ROOM, USUAL_ROOM, Room, is_empty, ran_out_thinking
from punsuite.chat.secrets import holds_secret, public, secrets_in
from punsuite.chat.transport import Limits, Transport
from punsuite.chat.values import mapping, names, number, whole_number
from punsuite.chat.wire import wire_messages
from punsuite.journal import Journal
from punsuite.reply import Reply, facts_of

log = logging.getLogger(__name__)

_OPENAI_REASONER = re.compile(r"(^|/)(o\d|gpt-[5-9])\b")
_MOST_READY = 32
_OVER_BUDGET = Reply(None, error="not asked, as the token budget is spent")


class Budget:
    """Sees each reply that was paid for, and can stop further requests. This one never does."""

    # Whether the first request goes alone, to show what one costs.
    needs_a_first_cost = False

    def charge(self, reply: Reply) -> None:
        pass

    def is_spent(self) -> bool:
        return False


class ChatClient:
    """A client for one model on an OpenAI-compatible server. docs/api-models.md explains the arguments.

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
        max_thinking_tokens: int | None = None,
        seed: int | None = None,
        image_detail: str | None = None,
        extra_body: Mapping[str, Any] | str | None = None,
        headers: Mapping[str, Any] | str | None = None,
        omit: Sequence[str] | str | None = None,
        revision: str | None = None,
        journal: str | os.PathLike[str] | None = None,
    ) -> None:
        self.model = str(model)
        headers = mapping("headers", headers, '{"X-Api-Key": "$MY_KEY"}')
        self._endpoint = Endpoint(base_url, api_key, api_key_env, headers)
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
        thinks = reasoner or reasoning_effort not in (None, "none")
        self._room = _room(self.model, thinking_tokens, max_thinking_tokens, usual=USUAL_ROOM if thinks else 0)
        named = {"reasoning_effort": reasoning_effort, "seed": None if seed is None else whole_number("seed", seed)}
        fixed = {name: value for name, value in named.items() if value is not None}
        fixed |= mapping("extra_body", extra_body, '{"top_k": 20}')
        self._endpoint.hide(secrets_in("extra_body", fixed))
        self._detail = {"detail": image_detail} if image_detail else {}
        dialect = Dialect(fixed, "max_completion_tokens" if reasoner else "max_tokens", names("omit", omit))
        self.refuses_sampling_settings = reasoner and "temperature" not in (*dialect.omitted, *fixed)
        open_headers = {name: value for name, value in headers.items() if not holds_secret(name, value)}
        self._shapes_replies = {
            "model": self.model,
            "revision": revision,
            "parameters": fixed,
            "thinking_tokens": self._room.first,
            "image_detail": image_detail,
            # Only where they are given, so that the keys in older journals still fit.
            **({"headers": open_headers} if open_headers else {}),
            **({"omit": list(dialect.omitted)} if dialect.omitted else {}),
        }
        self._transport = Transport(self._endpoint, self.model, dialect, self._limits)
        self._last_replies: list[Reply] = []
        self.journal = Journal(journal, origin=f"{self.model} at {self.base_url}")

    @property
    def settings(self) -> dict[str, Any]:
        """The settings in effect, with no secret, and what the last replies showed of them."""
        return {
            "base_url": self.base_url,
            **{name: public(name, value) for name, value in self._shapes_replies.items()},
            "max_thinking_tokens": self._room.most,
            **asdict(self._limits),
            **facts_of(self._last_replies),
        }

    def require_key(self) -> None:
        """Raise now the `InputError` that the first request would, if the server is known to need a key."""
        self._endpoint.require_key()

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
        self._check(requests)
        with self.journal, Tally(len(requests), progress) as tally:
            _run(self._answer(requests, tally, budget or Budget()))
        self._last_replies = tally.replies
        if starved := sum(map(ran_out_thinking, tally.replies)):
            log.warning("%d replies ran out of tokens before any answer. Raise thinking_tokens.", starved)
        if empty := sum(map(is_empty, tally.replies)):
            log.warning("%d replies are empty, apart from any thinking, and count as no answer.", empty)
        return tally.replies

    def journalled(self, requests: Sequence[Request]) -> list[Reply | None]:
        """The reply that the journal has for each request, if any. Nothing is sent or written."""
        if self.journal.path is None or not self.journal.path.exists():
            return [None] * len(requests)
        keys = self._keys()
        with self.journal:
            return [self._known(keys.next(request, request.turns())) for request in requests]

    def bodies(self, requests: Sequence[Request]) -> Iterator[dict[str, Any]]:
        """What `answer` would first send for each request. Nothing is sent."""
        self._check(requests)
        with DataUrls() as urls:
            for request in requests:
                turns = request.turns()
                found = {picture.digest: urls.start(picture).result() for picture in pictures_of(turns)}
                parameters = self._transport.dialect.parameters(request, self._room.first)
                yield {"model": self.model, "messages": self._messages(turns, found), **parameters}

    def _check(self, requests: Sequence[Request]) -> None:
        for request in requests:
            self._transport.dialect.check(request.generation.options)

    def _keys(self) -> Keys:
        return Keys([self._endpoint.identity, self._shapes_replies])

    def _known(self, key: str) -> Reply | None:
        return self.journal.get(key) or self.journal.get(self._capped(key))

    def _capped(self, key: str) -> str:
        """The key of a reply that had too little room, which a run with a higher cap must not find."""
        return f"{key}+{self._room.most}"

    def _messages(self, turns: Sequence[Message], urls: Mapping[str, str]) -> list[dict[str, Any]]:
        return wire_messages(turns, lambda picture: {"url": urls[picture.digest], **self._detail})

    async def _answer(self, requests: Sequence[Request], tally: Tally, budget: Budget) -> None:
        # The queue holds requests that are made ready while others are in flight. Each holds its pictures in memory.
        queue: asyncio.Queue[Any] = asyncio.Queue(min(self._limits.num_concurrent, _MOST_READY))
        workers = min(self._limits.num_concurrent, len(requests))
        may_all_start = asyncio.Event()
        if not budget.needs_a_first_cost:
            may_all_start.set()

        async def work(is_first: bool) -> None:
            if not is_first:
                await may_all_start.wait()
            while (job := await queue.get()) is not None:
                await self._do(job, tally, budget)
                may_all_start.set()
            may_all_start.set()

        with DataUrls() as urls:
            async with self._transport.connected():
                tasks = [asyncio.create_task(self._feed(requests, queue, urls, tally, workers))]
                tasks += [asyncio.create_task(work(is_first=number == 0)) for number in range(workers)]
                try:
                    await asyncio.gather(*tasks)
                finally:
                    for task in tasks:
                        task.cancel()
                    await asyncio.gather(*tasks, return_exceptions=True)

    async def _feed(
        self, requests: Sequence[Request], queue: asyncio.Queue[Any], urls: DataUrls, tally: Tally, workers: int
    ) -> None:
        keys = self._keys()
        for index, request in enumerate(requests):
            try:
                turns = await asyncio.to_thread(request.turns)
            except UnreadableImageError as error:
                tally.add(index, Reply(None, error=str(error)))
                continue
            key = keys.next(request, turns)
            if (known := self._known(key)) is not None:
                tally.add(index, known, reused=True)
            else:
                encoding = {picture.digest: urls.start(picture) for picture in pictures_of(turns)}
                await queue.put((index, key, request, turns, encoding))
        for _ in range(workers):
            await queue.put(None)

    async def _do(self, job: Any, tally: Tally, budget: Budget) -> None:
        index, key, request, turns, encoding = job
        try:
            urls = {name: await asyncio.wrap_future(future) for name, future in encoding.items()}
        except UnreadableImageError as error:
            tally.add(index, Reply(None, error=str(error)))
            return
        messages = self._messages(turns, urls)

        async def once(room: int) -> Reply:
            reply = _OVER_BUDGET if budget.is_spent() else await self._transport.ask(messages, request, room)
            budget.charge(reply)
            return reply

        # Stop strings are applied here: a server would also stop on them inside the model's reasoning.
        reply = request.generation.cut(await self._room.reply(once, request.generation.max_tokens))
        starved = self._room.is_starved(reply, request.generation.max_tokens)
        self.journal.put(self._capped(key) if starved else key, reply)
        tally.add(index, reply)


def _room(model: str, given: int | None, most: int | None, *, usual: int) -> Room:
    """Room that the user gives grows only if they give a cap too."""
    first = usual if given is None else whole_number("thinking_tokens", given)
    if most is None:
        return Room(model, first, MOST_ROOM if given is None else first, fixed=given is not None)
    most = whole_number("max_thinking_tokens", most, least=0 if given is None else first)
    return Room(model, min(first, most), most, fixed=given is not None)


def _run(work: Any) -> None:
    """Run a coroutine on a thread of its own, so that it works inside a notebook and stops on Ctrl-C."""
    with contextlib.closing(asyncio.new_event_loop()) as loop, ThreadPoolExecutor(1) as thread:
        task = loop.create_task(work)
        try:
            thread.submit(loop.run_until_complete, task).result()
        finally:
            loop.call_soon_threadsafe(task.cancel)
