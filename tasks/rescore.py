"""Score saved replies through the same plan as a live run."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from punsuite.data_builders.sources import BUILTIN
from punsuite.errors import InputError
from punsuite.files.alignment import Alignment, Duplicates
from punsuite.files.id_index import Target
from punsuite.files.replies import SavedReply
from punsuite.files.rows import listed
from punsuite.normalise import mentions, same_answer
from punsuite.results import Sample, Summary
from punsuite.tasks.earlier_scores import keep_earlier_scores
from punsuite.tasks.item import Item
from punsuite.tasks.options import Options
from punsuite.tasks.plan import Plan, make_plan
from punsuite.tasks.prompt_origin import mark_origin, prompts_sent
from punsuite.tasks.saved_ids import align_draws, targets, with_saved_draws
from punsuite.tasks.saved_options import as_shown, record_options

log = logging.getLogger(__name__)


def options_of_run(data: Mapping[str, Any], given: Options) -> Options:
    """The data, selection and prompt that a summary's `data` records, wherever the user gave none."""
    for name, kind in {"limit": int | float, "offset": int, "repeats": int}.items():
        if not isinstance(data.get(name) or 0, kind):
            raise InputError(f"the saved run's `{name}` is {data[name]!r:.60}, and should be a number")
    return replace(
        given,
        data=given.data or data.get("source"),
        subset=given.subset or data.get("subset"),
        prompts=given.prompts or tuple(data.get("prompts") or ()),
        limit=data.get("limit") if given.limit is None else given.limit,
        offset=given.offset or data.get("offset") or 0,
        template=given.template or data.get("template"),
        system_instruction=given.system_instruction or data.get("system_instruction"),
        task_args={**{key: str(value) for key, value in (data.get("task_args") or {}).items()}, **given.task_args},
        repeats=data.get("repeats") if given.repeats is None else given.repeats,
        follow_up=given.follow_up or bool(data.get("follow_up")),
    )


def rescore(
    plan: Plan,
    saved: Sequence[SavedReply],
    model: str,
    duplicates: Duplicates = "error",
    *,
    prompt_is_ours: bool = False,
    earlier: Callable[[Summary], Iterable[Path]] = lambda summary: (),
) -> tuple[Summary, list[Sample]]:
    """`prompt_is_ours` vouches that the model got the plan's prompt. `earlier` gives the folders of former scorings."""
    plan = with_saved_draws(plan, saved)
    alignment = align_draws(plan, saved, lambda: _whole_set(plan), duplicates)
    _require_matches(plan, saved, alignment)
    _refuse_answer_key(plan.items, alignment.matched)
    alignment.report()
    replies = {name: found.reply for name, found in alignment.matched.items() if found.reply}
    shown = as_shown(plan.items, alignment.matched, replies)
    sent = prompts_sent(plan, alignment.matched, assume_ours=prompt_is_ours)
    samples = plan.score(replies, shown, sent)
    for sample in samples:
        if sample.id in alignment.matched and (fields := alignment.matched[sample.id].fields):
            sample.details["saved"] = dict(fields)
    record_options(samples, shown)
    _warn_of_other_origin(plan, samples, alignment)
    summary = plan.summarise(samples, model)
    if sent:
        mark_origin(summary, sent, alignment.matched)
    keep_earlier_scores(plan.heading(), summary, samples, earlier(summary))
    return summary, samples


def _whole_set(plan: Plan) -> list[Target]:
    """Every item without the selection, and the puzzles that the task itself leaves out."""
    options = plan.options
    if options.subset or options.prompts or options.limit or options.offset or plan.spec.prompts == "first":
        whole = replace(options, subset=None, prompts=(), limit=None, offset=0, metrics=(), metric_args={})
        spec = replace(plan.spec, prompts="all", scorers=())
        plan = make_plan(spec, whole) if options.subset else Plan(spec, whole, plan.puzzles)
    asked = {item.puzzle.subject for item in plan.items}
    left_out = [puzzle for puzzle in (*plan.puzzles.puzzles, *plan.puzzles.examples) if puzzle.subject not in asked]
    return targets([*plan.items, *map(Item.of, left_out)])


def _require_matches(plan: Plan, saved: Sequence[SavedReply], alignment: Alignment) -> None:
    if alignment.matched:
        return
    theirs = ", ".join((found.id or found.image)[:60] for found in saved[:3])
    ours = ", ".join(item.id for item in plan.items[:3])
    if all(found.reply is None for found in saved):
        raise InputError("every record says that its reply is missing, so there is nothing to score")
    remedy = "widen the selection" if alignment.unselected else "check --data and --task, or give --id_column"
    raise InputError(
        f"no reply fits an item of {plan.spec.name} on {plan.puzzles.name}: the replies have ids such as {theirs}, "
        f"and the items {ours}; {remedy}{listed(alignment.ambiguous, 3)}"
    )


def _refuse_answer_key(items: Sequence[Item], matched: Mapping[str, SavedReply]) -> None:
    doubtful = [(item, found) for item in items if (found := matched.get(item.id)) and found.doubtful]
    unproven = [(item, found) for item, found in doubtful if not found.gold]
    right = sum(_is_gold(item, (found.reply and found.reply.text) or "") for item, found in unproven)
    if unproven and right >= 0.9 * len(unproven):
        found = unproven[0][1]
        raise InputError(
            f"{found.place}: the column `{found.doubtful}` holds the set's own answer for {right} of {len(unproven)} "
            "items, so it looks like the answer key. Name the column of replies with --response_column, even if it "
            "is this one"
        )


def _is_gold(item: Item, text: str) -> bool:
    """Answer keys also write `A/B` and `Illegal (ill eagle)`."""
    forms = [text, text.partition("/")[0], text.partition("(")[0]] if len(text) < 1000 else []
    return any(same_answer(form, gold) for form in forms for gold in (*item.accepted, *item.puzzle.accepted))


def _warn_of_other_origin(plan: Plan, samples: Sequence[Sample], alignment: Alignment) -> None:
    """Ids can fit by accident. What else the records say shows whether they are for this set and prompt."""
    items = {item.id: item for item in plan.items}
    pairs = [(sample, alignment.matched[sample.id]) for sample in samples if sample.id in alignment.matched]
    other_gold = [
        f"{found.place}: '{found.gold[:60]}', where {sample.id} has '{sample.gold}'"
        for sample, found in pairs
        if found.gold not in ("", sample.gold)
        and not _is_gold(items[sample.id], found.gold)
        and not mentions(found.gold[:1000], sample.gold or "")
    ]
    if other_gold:
        log.warning(
            "%d of %d records give another gold answer than the set does; is --data right?%s",
            *(len(other_gold), len(pairs), listed(other_gold, 3)),
        )
    if plan.options.data is None and plan.puzzles.source == BUILTIN and 2 * len(alignment.missing) > len(samples):
        log.warning("these replies were scored against the built-in puns; for a set of your own, give --data")
