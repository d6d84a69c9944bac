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

from punsuite.chat.dialect import LIMIT_NAMES, Dialect, blamed
from punsuite.chat.endpoint import Endpoint
from punsuite.chat.request import Request
from punsuite.chat.room import USUAL_ROOM
from punsuite.chat.wire import complaint_in, read_reply, reply_in_error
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
_NO_CREDIT = re.compile("billing_hard_limit|credit balance", re.I)
# To OpenAI this means that the credit is gone, and to Alibaba that this minute's tokens are.
_NO_QUOTA = re.compile("insufficient_quota", re.I)
# With the default delays, these further tries take the wait past a minute.
_QUOTA_RETRIES = 2
_MODERATED = re.compile("moderation|flagged|content.?(policy|filter)", re.I)
_INPUT_FLAGGED = re.compile(r"(input|prompt|image) (was|is|has been) flagged|\"content_filter\"", re.I)
_IMAGES = r"(images?(_url)?|vision|multi-?modal(ity)?|visual)( (input|content|message|data|request|part|model)s?)?"
_NO_IMAGES = re.compile(
    rf"{_IMAGES}\W* (is |are )?(not|only|un) ?(currently )?(supported|enabled|allowed|accepted)"
    rf"|(not|n't|cannot|no endpoints found that) (\w+ )?(support|accept|take|have)s? {_IMAGES}"
    rf"|not an? {_IMAGES}|no {_IMAGES} (support|capab)|required for {_IMAGES}|variant \W{_IMAGES}"
    r"|(not|n't|unable to) (process|handle|read|see) (images|image inputs?)\b|(take|accept|support)s no images"
    r"|text.only model|model (\w+ )?(is|only supports|supports only) text|mmproj",
    re.I,
)
_THIS_IMAGE = re.compile(r"format|mime|larger|size|pixels|animated|more than|multiple|role|system|assistant", re.I)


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
    complaint: str = ""  # one that may name a parameter
    out_of_quota: bool = False


class Transport:
    def __init__(self, endpoint: Endpoint, model: str, dialect: Dialect, limits: Limits) -> None:
        self._endpoint, self._model, self.dialect, self._limits = endpoint, model, dialect, limits
        self._first_limit_name = dialect.limit_name
        self._reached = False
        self._answers = 0
        self._takes_images = False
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
        # The default is not spelled out: to aiohttp before 3.9.2, ssl=True means not to check certificates.
        certificates = self._endpoint.certificates()
        connector = aiohttp.TCPConnector(limit=0, ssl=certificates) if certificates else aiohttp.TCPConnector(limit=0)
        async with aiohttp.ClientSession(connector=connector) as self._session:
            yield

    async def ask(self, messages: list[dict[str, Any]], request: Request, room: int) -> Reply:
        """`room` is added to the request's token limit."""
        self._endpoint.require_key()
        dialect, retries, answers_before = self.dialect, 0, self._answers
        timeout = self._limits.timeout * max(1, room / USUAL_ROOM)
        while self._given_up is None:
            await self._wait_for_turn()
            sent = dialect.parameters(request, room)
            attempt = await self._post(messages, sent, timeout)
            if not attempt.reply.error:
                self._takes_images |= any(isinstance(message["content"], list) for message in messages)
                return self._accepted(attempt.reply, dialect, sent)
            may_rename = dialect.limit_name == self._first_limit_name and not (answers_before or attempt.transient)
            if mended := dialect.mended(sent, attempt.complaint, may_rename=may_rename):
                dialect = mended
                continue
            if not attempt.transient:
                return self._refused(attempt, [name for name in sent if name not in LIMIT_NAMES])
            if retries >= self._limits.max_retries + _QUOTA_RETRIES * attempt.out_of_quota:
                if attempt.out_of_quota and self._answers == answers_before:
                    raise self._stop(str(attempt.reply.error), "The account is out of credit.")
                return self._exhausted(attempt.reply, retries + 1)
            await self._back_off(attempt, retries)
            retries += 1
        return self._given_up

    def _accepted(self, reply: Reply, dialect: Dialect, sent: Mapping[str, Any]) -> Reply:
        """The server has answered in this dialect, so later requests start from it."""
        self._answers += 1
        self._failures_in_a_row = 0
        new = [name for name in dialect.dropped if name not in self.dialect.dropped]
        for name in new:
            log.warning("The server rejects `%s`, so its own default applies.", name)
        self.dialect = replace(dialect, dropped=(*self.dialect.dropped, *new))
        limit = next((sent[name] for name in LIMIT_NAMES if isinstance(sent.get(name), int)), None)
        return replace(reply, token_limit=limit, rejected_parameters=dialect.dropped)

    def _refused(self, attempt: _Attempt, settings: list[str]) -> Reply:
        """A refused setting that is the user's own choice would fail every request."""
        if not self._answers and (names := blamed(settings, attempt.complaint)):
            raise self._stop(str(attempt.reply.error), f"Change the setting {names[0]}, or take it out.")
        return attempt.reply

    def _stop(self, error: str, remedy: str) -> ServerError:
        return ServerError(f"{self._endpoint.base_url} refused model {self._model!r} ({error}). {remedy}")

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

    async def _post(self, messages: list[dict[str, Any]], parameters: Mapping[str, Any], timeout: float) -> _Attempt:
        import aiohttp

        body = io.BytesIO(json.dumps({"model": self._model, "messages": messages, **parameters}).encode())
        started = time.monotonic()
        try:
            async with self._session.post(
                self._endpoint.url,
                data=body,
                headers=self._endpoint.headers,
                proxy=self._proxy,
                allow_redirects=False,
                timeout=aiohttp.ClientTimeout(total=timeout, sock_connect=_CONNECT_SECONDS),
            ) as response:
                self._reached = True
                text = (await response.read()).decode(errors="replace")
        except (aiohttp.ClientError, asyncio.TimeoutError, OSError) as error:
            return self._broken(error, timeout)
        if response.status == 200:
            reply = read_reply(self._endpoint.redact(text, spare_words=True), time.monotonic() - started)
            return _Attempt(reply, transient=True, complaint=reply.error or "")
        return self._rejected(response.status, self._endpoint.redact(text), _retry_after(response.headers), parameters)

    def _broken(self, error: Exception, timeout: float) -> _Attempt:
        import aiohttp

        cause = self._endpoint.redact(str(error)) or type(error).__name__
        unreachable = (
            aiohttp.ClientConnectorError,
            aiohttp.ServerTimeoutError,
            aiohttp.ClientHttpProxyError,
            aiohttp.InvalidURL,
        )
        if isinstance(error, unreachable) and not self._reached:
            remedy = "Check base_url, and that the server is up."
            if isinstance(error, aiohttp.ClientConnectorCertificateError):
                remedy = "If your network has its own certificates, name their file in REQUESTS_CA_BUNDLE."
            raise ServerError(f"Cannot reach {self._endpoint.base_url}: {cause}. {remedy}") from None
        if isinstance(error, asyncio.TimeoutError):
            return _Attempt(Reply(None, error=f"timed out: no reply within {timeout:g} s"), True)
        return _Attempt(Reply(None, error=f"the connection failed: {cause}"), True)

    def _rejected(self, status: int, body: str, retry_after: float | None, sent: Mapping[str, Any]) -> _Attempt:
        if status in (400, 422) and (reply := reply_in_error(body)):
            return _Attempt(reply)
        # Any other 403 may be about the account, and must not count against the model.
        if status == 403 and _INPUT_FLAGGED.search(body):
            return _Attempt(Reply("", "content_filter"))
        complaint = complaint_in(body)
        failure = Reply(None, error=f"HTTP {status}: {complaint}")
        # Gateways pass on a refused parameter as a 500.
        if status in (400, 422, 500) and blamed(sent, complaint):
            return _Attempt(failure, status == 500, retry_after, complaint)
        if remedy := self._remedy(status, body, retry_after):
            raise self._stop(str(failure.error), remedy)
        out_of_quota = status == 402 or bool(_NO_QUOTA.search(body))
        transient = out_of_quota or status in _TRANSIENT or status >= 500
        return _Attempt(failure, transient, retry_after, out_of_quota=out_of_quota)

    def _remedy(self, status: int, body: str, retry_after: float | None) -> str | None:
        """What the user must change, when the error is not about this one request."""
        source, complaint = self._endpoint.key_source, complaint_in(body)
        denied = status == 403 and not self._answers and not _MODERATED.search(body)
        if retry_after is not None and retry_after > _LONGEST_RETRY_AFTER:
            return f"It asks for a wait of {retry_after / 60:.0f} minutes. Run the same command again then."
        if retry_after is None and (status == 402 or _NO_CREDIT.search(body)):
            return "The account is out of credit."
        if status in (401, 407) or denied or (status == 400 and _BAD_KEY.search(body)):
            return f"Check the key in {source}." if self._endpoint.has_key else f"Put the key in {source}."
        if not self._takes_images and _NO_IMAGES.search(complaint) and not _THIS_IMAGE.search(complaint):
            return "This model takes no images as it is served. Choose a vision model, or load its projector."
        if self._answers:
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
