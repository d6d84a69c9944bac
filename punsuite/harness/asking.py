"""Putting a plan's questions to a model, a round at a time, so that batching and concurrency apply to dialogues too."""

from __future__ import annotations

import contextlib
import logging
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from punsuite.harness.models import Model
from punsuite.harness.ranks import gather, is_main_rank, rank, rank_count
from punsuite.harness.requests import Question
from punsuite.reply import Reply
from punsuite.storage import digest
from punsuite.tasks import follow_up
from punsuite.tasks.conversation import next_turn
from punsuite.tasks.dialogue import pack
from punsuite.tasks.item import Item
from punsuite.tasks.plan import Plan

log = logging.getLogger(__name__)


def my_share(plan: Plan) -> list[Item]:
    """This rank's items. Those about one picture stay together, so that it is encoded once."""
    subjects = list(dict.fromkeys(item.puzzle.subject for item in plan.items))
    mine = set(subjects[rank() :: rank_count()])
    return [item for item in plan.items if item.puzzle.subject in mine]


def ask(model: Model, plan: Plan, settings: Mapping[str, Any], seed: int) -> dict[str, Reply]:
    """The replies to this rank's items, as `Plan.score` takes them."""
    questions = [Question(plan, item) for item in my_share(plan)]
    rounds: dict[str, list[Reply]] = {question.item.id: [] for question in questions}
    replies = {}
    while any(gather(bool(questions))):
        asked, questions = questions, []
        for question, reply in zip(asked, model.ask(plan, asked, settings, seed), strict=True):
            item = question.item
            if question.after:
                replies[item.id + follow_up.SUFFIX] = reply
                continue
            rounds[item.id].append(reply)
            replies[item.id] = pack(rounds[item.id]) if plan.spec.dialogue else reply
            if following := next_turn(plan, item, rounds[item.id]):
                questions.append(Question(plan, item, following))
            elif plan.needs_follow_up(item, replies[item.id]):
                questions.append(replace(question, after=reply))
    return replies


@contextlib.contextmanager
def one_at_a_time(folder: Path, requests: object) -> Iterator[None]:
    """A run that has the same `requests` as one under way waits for it, and then finds the replies in the journal."""
    lock = FileLock(folder / ".locks" / digest(requests))
    # Some cluster file systems have no locks.
    with contextlib.suppress(NotImplementedError):
        try:
            if is_main_rank():
                lock.acquire(timeout=0)
        except Timeout:
            log.info("another run is asking the same questions in %s; waiting for its replies", folder)
            lock.acquire(poll_interval=0.2)
    try:
        yield
    finally:
        lock.release()
