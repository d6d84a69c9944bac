"""Collects replies in their requests' order, and shows how far a run is."""

from __future__ import annotations

import logging
import sys

from punsuite.reply import Reply

log = logging.getLogger(__name__)


class Tally:
    def __init__(self, total: int, label: str | None) -> None:
        from tqdm import tqdm

        self.replies = [Reply(None, error="not asked")] * total
        self._counts = {"journal": 0, "failed": 0}
        self._first_error: str | None = None
        # A log file gets a line now and then, not ten a second.
        interval = 0.1 if sys.stderr.isatty() else 10
        self._bar = tqdm(total=total, desc=label, unit="request", disable=not (label and total), mininterval=interval)

    def __enter__(self) -> Tally:
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.close()
        if failed := self._counts["failed"]:
            log.warning("%d of %d requests failed. The first: %s", failed, len(self.replies), self._first_error)

    def add(self, index: int, reply: Reply, *, reused: bool = False) -> None:
        self.replies[index] = reply
        self._first_error = self._first_error or reply.error
        if reused or reply.error:
            self._counts["journal" if reused else "failed"] += 1
            self._bar.set_postfix({name: n for name, n in self._counts.items() if n}, refresh=False)
        self._bar.update()
