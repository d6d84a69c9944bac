"""Putting a plan's questions to a model, a round at a time, so that batching and concurrency apply to dialogues too."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from punsuite.harness.models import Model
from punsuite.harness.ranks import gather, rank, rank_count
from punsuite.harness.requests import Question
from punsuite.reply import Reply
from punsuite.tasks.conversation import next_turn
from punsuite.tasks.dialogue import pack
from punsuite.tasks.item import Item
from punsuite.tasks.plan import Plan


def my_share(plan: Plan) -> list[Item]:
    """This rank's items. Those about one picture stay together, so that it is encoded once."""
    subjects = list(dict.fromkeys(item.puzzle.subject for item in plan.items))
    mine = set(subjects[rank() :: rank_count()])
    return [item for item in plan.items if item.puzzle.subject in mine]


def ask(model: Model, plan: Plan, settings: Mapping[str, Any], seed: int) -> dict[str, Reply]:
    """The reply to each of this rank's items, by id."""
    questions = [Question(plan, item) for item in my_share(plan)]
    rounds: dict[str, list[Reply]] = {question.item.id: [] for question in questions}
    while any(gather(bool(questions))):
        asked, questions = questions, []
        for question, reply in zip(asked, model.ask(plan, asked, settings, seed), strict=True):
            item = question.item
            rounds[item.id].append(reply)
            if following := next_turn(plan, item, rounds[item.id]):
                questions.append(Question(plan, item, following))
    return {name: pack(replies) if plan.spec.dialogue else replies[0] for name, replies in rounds.items()}
