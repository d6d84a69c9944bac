"""A task bound to a data set: what to ask, and the one path from replies to scores."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from punsuite import languages
from punsuite.data_builders.sources import BUILTIN, open_set
from punsuite.errors import InputError, UnsupportedDataError
from punsuite.parsing import parse_reply
from punsuite.parsing.explanation import as_explanation
from punsuite.records import Puzzle, PuzzleSet
from punsuite.reply import ParsedReply, Reply
from punsuite.results import Sample, Summary
from punsuite.tasks import dialogue, follow_up
from punsuite.tasks.catalogue import find_task
from punsuite.tasks.draws import score_draws, with_draws
from punsuite.tasks.item import Item
from punsuite.tasks.options import Options
from punsuite.tasks.prompts import Template
from punsuite.tasks.scorers import Attempt, Scorer, apply_scorers, scorer_class, scorer_names
from punsuite.tasks.selection import select, take_subset
from punsuite.tasks.signature import item_digest, language_part, signature
from punsuite.tasks.spec import TaskSpec
from punsuite.tasks.summary import Heading, summarise
from punsuite.tasks.tags import MOST_GROUPS, short_fields, tags_of

log = logging.getLogger(__name__)


def make_plan(task: str | TaskSpec, options: Options | None = None, *, images: bool = False) -> Plan:
    """Bind a task to its data. Built-in pictures are drawn only with `images`; scoring needs none, but for a judge."""
    options = options or Options()
    spec = find_task(task, options.include_path) if isinstance(task, str) else task
    images = images or "judge_picture" in options.metric_args
    return Plan(spec, options, open_set(_source(spec, options), images=images))


class Plan:
    def __init__(self, spec: TaskSpec, options: Options, puzzles: PuzzleSet) -> None:
        self.spec, self.options = spec, options
        self.puzzles = take_subset(puzzles, options.subset)
        self.args = _task_args(spec, options)
        self.template = Template(spec, options.template)
        self.scorers = _scorers(spec, options)
        self.repeats = 1 if options.repeats is None else options.repeats
        self.items = with_draws(select(self._all_items(), spec, options), self.repeats)
        for name, scorer in self.scorers.items():
            if lacking := [key for key in scorer.fields if key not in self.items[0].fields]:
                raise InputError(f"the metric '{name}' does not apply to {spec.name}, which has no `{lacking[0]}`")

    def _all_items(self) -> list[Item]:
        puzzles = self.puzzles
        if not self.spec.non_puns:
            puzzles = replace(puzzles, puzzles=_puns(puzzles.puzzles), examples=_puns(puzzles.examples))
        try:
            items = list(self.spec.function(self.spec.items)(puzzles, self.args))
            if self.spec.reply == "answer":
                items = self._with_answers(items)
        except UnsupportedDataError as error:
            raise UnsupportedDataError(f"{self.spec.name} cannot run: {error}") from error
        if not items:
            raise UnsupportedDataError(f"{self.spec.name} cannot run: no puzzle of {self.puzzles.name} has its fields")
        repeated, count = Counter(item.id for item in items).most_common(1)[0]
        if count > 1:
            raise InputError(f"{self.puzzles.name}: the id {repeated} stands for {count} questions; make ids unique")
        return [replace(item, fields={**self.args, **item.fields}) for item in items] if self.args else items

    def _with_answers(self, items: list[Item]) -> list[Item]:
        lacking = list(dict.fromkeys(item.puzzle.subject for item in items if not item.accepted))
        kept = [item for item in items if item.accepted]
        if lacking and not kept:
            raise UnsupportedDataError(f"no puzzle of {self.puzzles.name} has an answer; vpun_explain needs none")
        if lacking:
            count = f"{len(lacking)} puzzle{'s' * (len(lacking) > 1)}"
            log.warning("%s leaves out %s with no answer, such as %s", self.spec.name, count, lacking[0])
        return kept

    def score(
        self,
        replies: Mapping[str, Reply],
        items: Sequence[Item] | None = None,
        prompts: Mapping[str, str | None] | None = None,
    ) -> list[Sample]:
        """A sample for each of `items` (by default all), joined by id. An item with no reply is `missing`.

        The reply to a follow-up is under its item's id and `follow_up.SUFFIX`. `prompts` has what was asked, by id,
        where that was not our prompt; None stands for a prompt that is not known.
        """
        samples, attempts = [], []
        items = self.items if items is None else items
        for item in items:
            sample = self._blank_sample(item)
            sent = (prompts or {}).get(item.id, sample.prompt)
            samples.append(sample)
            if item.id in replies:
                attempt = self._read(item, replies[item.id], sample, sent)
                attempts.append(self._followed_up(attempt, replies) if self.options.follow_up else attempt)
            sample.prompt = sent
        apply_scorers(list(self.scorers.values()), attempts)
        score_draws(items, samples, self.repeats)
        return samples

    def summarise(self, samples: Sequence[Sample], model: str) -> Summary:
        return summarise(self.heading(), samples, model)

    def heading(self, items: Sequence[Item] | None = None) -> Heading:
        spec, options = self.spec, self.options
        items = self.items if items is None else items
        prompt = [self.template.source.strip(), self.args, options.system_instruction]
        data = {
            "name": self.puzzles.name,
            "source": self.puzzles.source,
            "subjects": len({item.puzzle.subject for item in items}),
            "limit": options.limit,
            "offset": options.offset,
            "subset": options.subset,
            "prompts": list(options.prompts),
            "task_args": {key: value for key, value in options.task_args.items() if key in self.args},
            "template": str(Path(options.template).absolute()) if options.template else None,
            "system_instruction": options.system_instruction,
            "repeats": self.repeats if self.repeats > 1 else None,
            "follow_up": options.follow_up,
            "text_only": not spec.shows_image,
        }
        asking = {"repeats": data["repeats"], "follow_up": options.follow_up and f"v{follow_up.VERSION}"}
        asking["language"] = language_part(items)
        lower_is_better = tuple(start for scorer in self.scorers.values() for start in scorer.lower_is_better)
        headline = spec.headline
        absent = {name: why for scorer in self.scorers.values() for name, why in scorer.absent(items).items()}
        if not any(item.accepted for item in items):
            absent["accuracy"] = "no puzzle has an answer, so only explanations are scored"
            headline = "rougeL" if headline == "accuracy" and "text" in self.scorers else headline
        return Heading(
            task=spec.name,
            signature=signature(spec, (self._digests[item.id] for item in items), prompt, self.scorers, **asking),
            n=len(items),
            style=spec.style or spec.name.removeprefix("vpun_"),
            headline=headline,
            higher_is_better=spec.higher_is_better and not spec.headline.startswith(lower_is_better),
            contrasts=dict(spec.contrasts),
            absent=absent,
            data={key: value for key, value in data.items() if value},
            lower_is_better=sorted(lower_is_better),
            ungrouped=[name for name, count in self._fields.items() if count > MOST_GROUPS],
        )

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The place of each item's question in the plan, by the item's id. Draws share it."""
        return {item.id: number // self.repeats for number, item in enumerate(self.items)}

    @cached_property
    def _digests(self) -> dict[str, str]:
        return {item.id: item_digest(item) for item in self.items}

    @cached_property
    def _fields(self) -> dict[str, int]:
        """The records' fields that become tags, beside those that the task gives."""
        fields = short_fields(self.puzzles.puzzles)
        return {name: count for name, count in fields.items() if name not in self.items[0].tags}

    def _blank_sample(self, item: Item) -> Sample:
        return Sample(
            id=item.id,
            subject=item.puzzle.subject,
            status="missing",
            gold=item.accepted[0] if item.accepted else None,
            prompt=self.template.render(item),
            tags=tags_of(item, self._fields, has_wording=self.spec.prompts != "none"),
            details={"hops_in_puzzle": len(item.puzzle.hops)} if item.hop else {},
            digest=self._digests[item.id],
            draw=item.draw,
        )

    def expects(self, item: Item) -> Any:
        """The kind of answer that the item asks for."""
        return "choice" if item.options else item.fields.get("expect", self.spec.expect)

    def follow_up_prompt(self, item: Item) -> str:
        return languages.language(item.puzzle.language).translate(follow_up.PROMPTS[self.expects(item)])

    def parse(self, item: Item, reply: Reply, prompt: str | None, sent: str | None = None) -> ParsedReply:
        expect, language = self.expects(item), item.puzzle.language
        parsed = parse_reply(reply, expect=expect, options=item.options, prompt=prompt, language=language, sent=sent)
        return parsed if item.accepted else as_explanation(parsed, reply, prompt)

    def needs_follow_up(self, item: Item, reply: Reply) -> bool:
        """Whether `score` will look for a follow-up to this reply."""
        if not self.options.follow_up:
            return False
        sample = self._blank_sample(item)
        return self._is_unanswered(self._read(item, reply, sample, sample.prompt))

    def _is_unanswered(self, attempt: Attempt) -> bool:
        scorers = self.scorers.values()
        return follow_up.is_due(attempt.parsed) and not any(scorer.needs_no_follow_up(attempt) for scorer in scorers)

    def _read(self, item: Item, reply: Reply, sample: Sample, sent: str | None) -> Attempt:
        rounds = dialogue.unpack(reply) if self.spec.dialogue else [reply]
        *earlier, parsed = (self.parse(item, each, sample.prompt, sent) for each in rounds)
        sample.response, sample.finish_reason, sample.error = reply.text, reply.finish_reason, reply.error
        sample.reasoning, sample.usage = reply.reasoning or parsed.thinking or None, dict(reply.usage)
        sample.token_limit = reply.token_limit
        sample.answer, sample.status, sample.rule = parsed.answer, parsed.status, parsed.rule
        return Attempt(item, parsed, sample, tuple(earlier))

    def _followed_up(self, attempt: Attempt, replies: Mapping[str, Reply]) -> Attempt:
        """The answer is the follow-up's, and the reasoning that is graded is still the first reply's."""
        item, sample, is_due = attempt.item, attempt.sample, self._is_unanswered(attempt)
        if is_due:
            reply = replies.get(item.id + follow_up.SUFFIX, Reply(None, error="its follow-up has no reply"))
            parsed = self.parse(item, reply, self.follow_up_prompt(item))
            follow_up.store(sample, reply, parsed)
            attempt = replace(attempt, parsed=replace(parsed, steps=attempt.parsed.steps))
        if sample.scored:
            sample.scores["follow_up_rate"] = float(is_due)
        return attempt


def _puns(puzzles: Sequence[Puzzle]) -> tuple[Puzzle, ...]:
    return tuple(puzzle for puzzle in puzzles if puzzle.is_pun)


def _source(spec: TaskSpec, options: Options) -> str | None:
    """A task with a `dataset` of its own takes `--data` only as the place where that benchmark lies."""
    if spec.dataset is None:
        return f"{BUILTIN}:detection" if spec.non_puns and options.data in (None, BUILTIN) else options.data
    dataset = spec.dataset.format(**_task_args(spec, options))
    name = dataset.partition(":")[0]
    if options.data in (None, dataset, name):
        return dataset
    if name == BUILTIN:
        raise UnsupportedDataError(f"{spec.name} cannot run: it redraws the built-in puns, and takes no other data")
    return options.data if str(options.data).startswith(f"{name}:") else f"{name}:{options.data}"


def _task_args(spec: TaskSpec, options: Options) -> dict[str, Any]:
    """The YAML's `args` with the user's changes. A key that this task lacks may be for another task of the run."""
    args = dict(spec.args)
    for key in args.keys() & options.task_args.keys():
        text = str(options.task_args[key])
        least = 1 if key == "rounds" else 0
        if isinstance(args[key], int) and not (text.isdecimal() and int(text) >= least):
            raise InputError(f"{spec.name}: `{key}` must be a whole number from {least} up, not '{text}'")
        args[key] = int(text) if isinstance(args[key], int) else text
    return args


def _scorers(spec: TaskSpec, options: Options) -> dict[str, Scorer]:
    classes = {name: scorer_class(name) for name in (*spec.scorers, *options.metrics)}
    unread = set(options.metric_args) - {key for kind in classes.values() for key in kind.settings}
    if unread:
        owners = {key: name for name in reversed(scorer_names()) for key in scorer_class(name).settings}
        if unknown := sorted(unread - set(owners)):
            raise InputError(f"unknown metric setting '{unknown[0]}'; choose from {', '.join(sorted(owners))}")
        for key in sorted(unread):
            log.warning("%s does not use %s, which is a setting of `--metrics %s`", spec.name, key, owners[key])
    return {name: kind(options.metric_args) for name, kind in classes.items()}
