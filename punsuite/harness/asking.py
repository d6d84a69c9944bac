"""Putting a plan's questions to a model, a round at a time, so that batching and concurrency apply to dialogues too."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from punsuite.harness.models import Model
from punsuite.harness.ranks import gather, rank, rank_count
from punsuite.harness.requests import Question
from punsuite.reply import Reply
from punsuite.tasks import follow_up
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
            elif plan.options.follow_up and follow_up.is_due(plan.parse(item, reply, plan.template.render(item))):
                questions.append(replace(question, after=reply))
    return replies
