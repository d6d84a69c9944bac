"""One request's way to a server and back: time-outs, retries, the rate limit, and which errors end a run."""

from __future__ import annotations

import asyncio
import contextlib
import io
import json
import logging
import random
import re
import time
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from punsuite.chat.endpoint import Endpoint
from punsuite.chat.request import Generation
from punsuite.chat.wire import Dialect, complaint_in, read_reply
from punsuite.errors import PunsuiteError
from punsuite.reply import Reply

log = logging.getLogger(__name__)

_LONGEST_BACKOFF = 60.0
_LONGEST_RETRY_AFTER = 900.0
_CONNECT_SECONDS = 15.0
_TRANSIENT = (408, 409, 425, 429)
_NO_SUCH_MODEL = re.compile(
    r"model_not_found|(unknown|invalid|no such|not a valid|incorrect) model|pinned to"
    r"|model\b.{0,120}(not found|not exist|not a valid)",
    re.I,
)
_BAD_KEY = re.compile(r"api[ _-]?key.{0,20}(invalid|not valid)|(invalid|incorrect|valid) api[ _-]?key", re.I)
_NO_CREDIT = re.compile("insufficient_quota|billing_hard_limit|credit balance", re.I)
_MODERATED = re.compile("moderation|flagged|content.?(policy|filter)", re.I)


class ServerError(PunsuiteError):
    """No request to this server can succeed: the address, the key or the model's name is wrong."""


@dataclass(frozen=True)
class Limits:
    num_concurrent: int
    timeout: float
    max_retries: int
    retry_delay: float
    requests_per_minute: float | None
    max_failures: int


@dataclass(frozen=True)
class _Attempt:
    reply: Reply
    transient: bool = False
    retry_after: float | None = None


class Transport:
    def __init__(self, endpoint: Endpoint, model: str, dialect: Dialect, limits: Limits) -> None:
        self._endpoint, self._model, self._dialect, self._limits = endpoint, model, dialect, limits
        self._reached = False
        self._answered = False
        self._next_start = 0.0
        self._paused_until = 0.0
        self._reported: set[str] = set()
        self._jitter = random.Random()

    @contextlib.asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        import aiohttp

        self._failures_in_a_row = 0
        self._given_up: Reply | None = None
        self._proxy = self._endpoint.proxy()
        timeout = aiohttp.ClientTimeout(total=self._limits.timeout, sock_connect=_CONNECT_SECONDS)
        connector = aiohttp.TCPConnector(limit=0)
        async with aiohttp.ClientSession(connector=connector, timeout=timeout) as self._session:
            yield

    async def ask(self, messages: list[dict[str, Any]], generation: Generation) -> Reply:
        retries = 0
        while self._given_up is None:
            await self._wait_for_turn()
            parameters = self._dialect.parameters(generation)
            attempt = await self._post(messages, parameters)
            if not attempt.reply.error:
                self._answered, self._failures_in_a_row = True, 0
                return attempt.reply
            if self._dialect.parameters(generation) != parameters:
                continue
            if not attempt.transient:
                return attempt.reply
            if retries >= self._limits.max_retries:
                return self._exhausted(attempt.reply, retries + 1)
            await self._back_off(attempt, retries)
            retries += 1
        return self._given_up

    def _exhausted(self, reply: Reply, tries: int) -> Reply:
        self._failures_in_a_row += 1
        if self._failures_in_a_row >= self._limits.max_failures and self._given_up is None:
            cause = f"{self._failures_in_a_row} requests in a row failed (max_failures); the last: {reply.error}"
            log.warning("Giving up on %s, as %s", self._endpoint.base_url, cause)
            self._given_up = Reply(None, error=f"given up, as {cause}")
        return replace(reply, error=f"{reply.error} (tries: {tries})")

    async def _wait_for_turn(self) -> None:
        while (wait := max(self._paused_until, self._next_start) - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        if self._limits.requests_per_minute:
            self._next_start = time.monotonic() + 60 / self._limits.requests_per_minute

    async def _back_off(self, attempt: _Attempt, retries: int) -> None:
        if (kind := str(attempt.reply.error).partition(":")[0]) not in self._reported:
            self._reported.add(kind)
            asked = f" in {attempt.retry_after:.0f} s" if attempt.retry_after else ""
            log.warning("Retrying%s after %s", asked, attempt.reply.error)
        if attempt.retry_after is not None:
            # The limit is the account's, so every request waits, not this one alone.
            self._paused_until = max(self._paused_until, time.monotonic() + attempt.retry_after)
        delay = min(self._limits.retry_delay * 2 ** min(retries, 20), _LONGEST_BACKOFF)
        await asyncio.sleep(delay * self._jitter.uniform(0.5, 1))

    async def _post(self, messages: list[dict[str, Any]], parameters: Mapping[str, Any]) -> _Attempt:
        import aiohttp

        body = io.BytesIO(json.dumps({"model": self._model, "messages": messages, **parameters}).encode())
        started = time.monotonic()
        try:
            async with self._session.post(
                self._endpoint.url, data=body, headers=self._endpoint.headers, proxy=self._proxy, allow_redirects=False
            ) as response:
                self._reached = True
                text = (await response.read()).decode(errors="replace")
        except (aiohttp.ClientError, asyncio.TimeoutError, OSError) as error:
            return self._broken(error)
        if response.status == 200:
            reply = read_reply(self._endpoint.redact(text, spare_words=True), time.monotonic() - started)
            return _Attempt(reply, transient=True)
        return self._rejected(response.status, self._endpoint.redact(text), response.headers, parameters)

    def _broken(self, error: Exception) -> _Attempt:
        import aiohttp

        cause = self._endpoint.redact(str(error)) or type(error).__name__
        unreachable = (
            aiohttp.ClientConnectorError,
            aiohttp.ConnectionTimeoutError,
            aiohttp.ClientHttpProxyError,
            aiohttp.InvalidURL,
        )
        if isinstance(error, unreachable) and not self._reached:
            raise ServerError(
                f"Cannot reach {self._endpoint.base_url}: {cause}. Check base_url, and that the server is up."
            ) from None
        if isinstance(error, asyncio.TimeoutError):
            return _Attempt(Reply(None, error=f"timed out: no reply within {self._limits.timeout:g} s"), True)
        return _Attempt(Reply(None, error=f"the connection failed: {cause}"), True)

    def _rejected(self, status: int, body: str, headers: Mapping[str, str], sent: Mapping[str, Any]) -> _Attempt:
        error = f"HTTP {status}: {complaint_in(body)}"
        retry_after = _retry_after(headers)
        remedy = self._remedy(status, body)
        if retry_after is not None and retry_after > _LONGEST_RETRY_AFTER:
            remedy = f"It asks for a wait of {retry_after / 60:.0f} minutes. Run the same command again then."
        if remedy:
            raise ServerError(f"{self._endpoint.base_url} refused model {self._model!r} ({error}). {remedy}")
        if status in (400, 422):
            self._dialect.learn(sent, complaint_in(body))
        return _Attempt(Reply(None, error=error), status in _TRANSIENT or status >= 500, retry_after)

    def _remedy(self, status: int, body: str) -> str | None:
        """What the user must change, when the error is not about this one request."""
        source = self._endpoint.key_source
        denied = status == 403 and not self._answered and not _MODERATED.search(body)
        if status in (401, 407) or denied or (status == 400 and _BAD_KEY.search(body)):
            return f"Check the key in {source}." if self._endpoint.has_key else f"Put the key in {source}."
        if status == 402 or _NO_CREDIT.search(body):
            return "The account is out of credit."
        if self._answered:
            return None
        if status != 429 and _NO_SUCH_MODEL.search(body):
            return "Check the model's name."
        if status in (404, 405) or 300 <= status < 400:
            return "Check the model's name, and base_url, which usually ends in /v1."
        return None


def _retry_after(headers: Mapping[str, str]) -> float | None:
    from email.utils import parsedate_to_datetime

    for name, scale in (("Retry-After-Ms", 0.001), ("Retry-After", 1.0)):
        if re.fullmatch(r"\d+(\.\d+)?", value := headers.get(name, "").strip()):
            return float(value) * scale
    try:
        return max(0.0, parsedate_to_datetime(headers.get("Retry-After", "")).timestamp() - time.time())
    except ValueError:
        return None
