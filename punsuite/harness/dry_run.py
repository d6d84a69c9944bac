"""`--dry_run`: the requests, tokens and price of a run, with nothing sent."""

from __future__ import annotations

import copy
import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from punsuite.harness.backends.server import ServedModel
from punsuite.harness.model_choice import ModelChoice
from punsuite.harness.models import check_backend, pricing_of, start_model
from punsuite.harness.preflight import prepare
from punsuite.harness.requests import Question
from punsuite.harness.settings import with_gen_kwargs
from punsuite.metrics.judge.judge import rehearsal
from punsuite.prices import TOKENS, Pricing
from punsuite.reply import Reply
from punsuite.tasks.conversation import flatten
from punsuite.tasks.options import Options
from punsuite.tasks.plan import Plan
from punsuite.tasks.references import reference_reply
from punsuite.tasks.scorers import Scorer

_BYTES_IN_A_TOKEN = 4
_TOKENS_AROUND_A_PROMPT = 8


@dataclass(frozen=True)
class Estimate:
    """Each pair is the likely figure and the one if every reply fills its limit. `cost` is None without a price."""

    model: str
    task: str
    requests: int
    input_tokens: int
    output_tokens: tuple[int, int]
    cost: tuple[float, float] | None
    journalled: int = 0


@dataclass(frozen=True)
class _Call:
    read: float
    written: float
    limit: int


def rehearse(tasks: Sequence[str], options: Options) -> list[Plan]:
    """Plans to estimate. Their judges need no key."""
    with rehearsal():
        return prepare(tasks, options)


def estimate(choice: ModelChoice, plans: Sequence[Plan], output: Path | None) -> list[Estimate]:
    """An estimate for each plan, and one for its judge."""
    check_backend(choice.backend)
    model = start_model(choice, output) if choice.backend == "vpun_api" else None
    served = model if isinstance(model, ServedModel) else None
    return [each for plan in plans for each in (_of_model(choice, served, plan), _of_judge(plan)) if each]


def _of_model(choice: ModelChoice, model: ServedModel | None, plan: Plan) -> Estimate:
    """The journal's replies are not asked again, and show how many tokens the others will take."""
    generation = with_gen_kwargs(plan.spec.generation, choice.gen_kwargs)
    questions = [Question(plan, item) for item in plan.items]
    known: Sequence[Reply | None] = [None] * len(questions)
    limit = generation["max_new_tokens"]
    if model:
        known = model.client.journalled(model.requests(plan, questions, generation, choice.seed))
        limit += model.settings["thinking_tokens"]
    pricing = pricing_of(choice, model, plan)
    counted = [reply.usage for reply in known if reply and all(name in reply.usage for name in TOKENS)]
    means = [fmean(usage[name] for usage in counted) for name in TOKENS] if counted else None
    rounds = (plan.args.get("rounds", 2) if plan.spec.dialogue else 1) + plan.options.follow_up
    calls = []
    for question, reply in zip(questions, known, strict=True):
        read, written = means or _guess(question, pricing.model, limit)
        calls += [_Call(read, written, max(limit, math.ceil(written)))] * (rounds - (reply is not None))
    name = choice.given_name or choice.backend
    return replace(_total(name, plan.spec.name, calls, pricing), journalled=len(known) - known.count(None))


def _guess(question: Question, model: str, limit: int) -> tuple[float, float]:
    text, images = flatten(question.with_files())
    read = _tokens(text) + _TOKENS_AROUND_A_PROMPT + sum(_image_tokens(path, model.lower()) for path in images)
    return read, min(limit, _tokens(reference_reply(question.item, question.plan.spec.reply)))


def _of_judge(plan: Plan) -> Estimate | None:
    """The judge is shown the reference replies, and notes what it would ask."""
    args = plan.options.metric_args
    if not args.get("judge_model"):
        return None
    judged = copy.copy(plan)
    judged.scorers = {name: scorer for name, scorer in plan.scorers.items() if _asks_a_judge(scorer)}
    with rehearsal() as asked:
        judged.score({item.id: Reply(reference_reply(item, plan.spec.reply)) for item in plan.items})
    calls = [_Call(_tokens(prompt) + _TOKENS_AROUND_A_PROMPT, min(limit, 64), limit) for prompt, limit in asked]
    pricing = Pricing(args["judge_model"], args["judge_base_url"]) if args.get("judge_base_url") else Pricing()
    return _total(f"{args['judge_model']} (judge)", plan.spec.name, calls, pricing) if calls else None


def _asks_a_judge(scorer: Scorer) -> bool:
    return "judge" in scorer.identity()


def _total(model: str, task: str, calls: Sequence[_Call], pricing: Pricing) -> Estimate:
    read = sum(call.read for call in calls)
    written = (round(sum(call.written for call in calls)), sum(call.limit for call in calls))
    # Long prompts have higher rates, so the price is taken for one request of the mean size.
    count = max(1, len(calls))
    low, high = (pricing.cost({"input_tokens": read / count, "output_tokens": math.ceil(n / count)}) for n in written)
    cost = None if low is None or high is None else (low * count, high * count)
    return Estimate(model, task, len(calls), round(read), written, cost)


def _tokens(text: str) -> int:
    return math.ceil(len(text.encode()) / _BYTES_IN_A_TOKEN)


@functools.cache
def _image_tokens(path: str, model: str) -> float:
    """Roughly as the model's maker counts them. A model of no known maker is counted as GPT-4o."""
    from PIL import Image

    with Image.open(path) as image:
        width, height = image.size
    if "claude" in model:
        return min(width * height / 750, 1600)
    if "gemini" in model:
        return 258 * math.ceil(width / 768) * math.ceil(height / 768)
    scale = min(1, 2048 / max(width, height), 768 / min(width, height))
    tiles = math.ceil(width * scale / 512) * math.ceil(height * scale / 512)
    return 2833 + 5667 * tiles if "4o-mini" in model else 85 + 170 * tiles
