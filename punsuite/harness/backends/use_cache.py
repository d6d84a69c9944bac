"""Makes lmms-eval's `--use_cache` keep a journal for our back ends.

Its own cache would store a failed request as a reply, forget that a reply was cut off, and
give an old reply for a changed image. Other back ends keep that cache as it is.
"""

from __future__ import annotations

import functools
from pathlib import Path
from typing import Any


@functools.cache
def route_to_journal(backend: type) -> None:
    from lmms_eval.caching.response_cache import ResponseCache

    stock = ResponseCache.execute

    @functools.wraps(stock)
    def execute(cache: Any, lm: Any, reqtype: str, requests: list[Any]) -> Any:
        if backend not in type(lm).__mro__:
            return stock(cache, lm, reqtype, requests)
        if lm.journal.path is None:
            lm.journal.path = Path(cache._cache_root or Path(cache.db_path).parent) / "punsuite-journal.jsonl"
        return getattr(lm, reqtype)(requests)

    ResponseCache.execute = execute
