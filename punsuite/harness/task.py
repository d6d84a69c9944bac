"""A `Plan` as a task of stock lmms-eval. Every `vpun_*` YAML file names this class."""

from __future__ import annotations

import functools
import itertools
import json
import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from statistics import fmean
from typing import Any

import datasets
from lmms_eval import evaluator
from lmms_eval.api.instance import Instance
from lmms_eval.api.task import ConfigurableTask
from lmms_eval.evaluator_utils import get_sample_size
from lmms_eval.utils import simple_parse_args_string

from punsuite.chat.secrets import holds_secret, public
from punsuite.harness.patches import patch
from punsuite.harness.plugin import set_request_form
from punsuite.harness.ranks import gather
from punsuite.harness.requests import SPLIT, Question, documents, reply_of
from punsuite.harness.settings import warn_if_greedy, with_gen_kwargs
from punsuite.reply import ReplyText
from punsuite.results import LOWER_IS_BETTER, Sample
from punsuite.storage import without_surrogates
from punsuite.tasks.conversation import check_inputs, next_turn
from punsuite.tasks.dialogue import pack
from punsuite.tasks.item import Item
from punsuite.tasks.options import Options
from punsuite.tasks.plan import Plan, make_plan
from punsuite.tasks.spec import TaskSpec

log = logging.getLogger(__name__)

_MOST_ROUNDS = 1000


class PunTask(ConfigurableTask):
    """lmms-eval builds it from a YAML `config`; a program may pass a `plan` instead."""

    def __init__(self, config: Mapping[str, Any] | None = None, *, plan: Plan | None = None, chat: bool = True) -> None:
        patch(evaluator, "evaluate", _note_model)
        patch(evaluator, "consolidate_results", _log_samples)
        patch(evaluator, "_redact_eval_config_secrets", _redact_model_args)
        if plan is None:
            spec = TaskSpec.from_config(config or {}, (config or {}).get("folder"))
            plan = make_plan(spec, Options.from_environment(), images=True)
        self.plan, self.chat = plan, chat
        # The draws of each question, on every rank.
        self._samples: dict[str, list[Sample]] = {}
        self._figures: dict[str, float] = {}
        # Filled in once the items are chosen. lmms-eval has dumped the config by then, but keeps this very object.
        self.heading: dict[str, Any] = {}
        spec = plan.spec
        super().__init__(
            config={
                "task": spec.name,
                "task_alias": spec.config.get("task_alias"),
                "test_split": SPLIT,
                "output_type": "generate_until_agentic" if spec.dialogue else "generate_until",
                "generation_kwargs": spec.generation,
                "doc_to_target": "target",
                "num_fewshot": plan.args.get("shots", 0),
                "metric_list": [],
                "cluster_key": "subject",
                "reasoning_tags": "none",
                "metadata": {"version": spec.version},
            }
        )

    def download(self, dataset_kwargs: Any = None) -> None:
        rows = datasets.Dataset.from_list(documents(self.plan))
        self.dataset = self.dataset_no_image = datasets.DatasetDict({SPLIT: rows})
        self._items = {item.question_id: item for item in self.plan.items}

    def set_config(self, key: str, value: Any, update: bool = False) -> None:
        """`--gen_kwargs` means what it means to `punsuite run`."""
        if key == "generation_kwargs" and update:
            value, update = with_gen_kwargs(self.config.generation_kwargs, value or {}), False
        super().set_config(key, value, update)

    def dump_config(self) -> dict[str, Any]:
        config = super().dump_config()
        return {**config, "metadata": {**config["metadata"], "punsuite": self.heading}}

    def _question(self, doc: Mapping[str, Any]) -> Question:
        return Question(self.plan, self._items[doc["id"]])

    def doc_to_text(self, doc: Mapping[str, Any]) -> str:
        return self.plan.template.render(self._question(doc).item)

    def doc_to_visual(self, doc: Mapping[str, Any]) -> list[Any]:
        return self._question(doc).images()

    def doc_to_messages(self, doc: Mapping[str, Any]) -> list[Any]:
        return self._question(doc)()

    def fewshot_context(self, doc: Mapping[str, Any], *args: Any, **kwargs: Any) -> str:
        """Unused: `construct_requests` builds shots and the system message, which chat models would lose here."""
        return ""

    def build_all_requests(self, *, limit: float | None = None, offset: int = 0, **kwargs: Any) -> None:
        self._follow_flags(kwargs.get("system_instruction"))
        warn_if_greedy(self.config.generation_kwargs, {}, self.plan.repeats)
        count = get_sample_size(self, limit)
        draws = self.plan.repeats
        chosen = self.plan.items[offset * draws : (offset + count) * draws if count else None]
        images = check_inputs(self.plan, chosen)
        heading = self.plan.heading(chosen)
        self.heading.update(asdict(heading), data={**heading.data, **({"images": images} if images else {})})
        # Cached requests would go stale when the data changes.
        super().build_all_requests(limit=count, offset=offset, **{**kwargs, "cache_requests": False})

    def _follow_flags(self, system_instruction: str | None) -> None:
        plan, options = self.plan, self.plan.options
        if system_instruction:
            options = replace(options, system_instruction=system_instruction)
        if self.config.num_fewshot != plan.args.get("shots", self.config.num_fewshot):
            options = replace(options, task_args={**options.task_args, "shots": str(self.config.num_fewshot)})
        if self.config.repeats > 1:
            # lmms-eval would send one request several times, and keep only the first reply.
            options, self.config.repeats = replace(options, repeats=self.config.repeats), 1
        if options != plan.options:
            self.plan = make_plan(plan.spec, options, images=True)
            self._items = {item.question_id: item for item in self.plan.items}

    def construct_requests(self, doc_id: int, ctx: str, metadata: Mapping[str, Any]) -> list[Instance]:
        draws = self.plan.items[doc_id * self.plan.repeats : (doc_id + 1) * self.plan.repeats]
        return [self._request(item, doc_id, {**metadata, "draw": item.draw or 1}) for item in draws]

    def _request(self, item: Item, doc_id: int, metadata: dict[str, Any]) -> Instance:
        question, settings = Question(self.plan, item), self.config.generation_kwargs
        if self.plan.spec.dialogue:
            head = question.arguments({**settings, "max_agentic_steps": _MOST_ROUNDS}, chat=False)
            head += (functools.partial(_agentic_step, question),)
        else:
            head = question.arguments(settings, chat=self.chat)
        return Instance(self.OUTPUT_TYPE, (*head, doc_id, self.config.task, SPLIT), metadata["draw"] - 1, metadata)

    def apply_filters(self) -> None:
        """Score this rank's replies together, so that model-based metrics and the judge work in batches."""
        asked = [request for request in self.instances if not request.metadata.get("__padding_only__")]
        items = [self.plan.items[request.doc_id * self.plan.repeats + request.idx] for request in asked]
        replies = {
            item.id: reply_of(request.resps[0], request.token_counts)
            for item, request in zip(items, asked, strict=True)
            if request.resps
        }
        samples = self.plan.score(replies, items)
        for sample, request in zip(samples, asked, strict=True):
            request.resps = [without_surrogates(str(response or "")) for response in request.resps]
            request.filtered_resps["none"] = without_surrogates(sample.answer or "")
        samples, self._samples = list(itertools.chain(*gather(samples))), {}
        for sample in samples:
            self._samples.setdefault(sample.question_id, []).append(sample)
        if 2 * sum(sample.status == "truncated" for sample in samples) > sum(sample.scored for sample in samples):
            log.warning("%s: most replies were cut off before an answer; raise max_new_tokens", self.plan.spec.name)
        figures = {name: figure["value"] for name, figure in self.plan.summarise(samples, "").metrics.items()}
        self._figures = {**figures, "coverage": fmean(sample.scored for sample in samples)}

    def process_results(self, doc: Mapping[str, Any], results: Any, full_docs: Any = None) -> dict[str, Any]:
        """lmms-eval lists the metrics that are named here, and takes its standard errors from their scores."""
        return {name: {} for name in self._figures} | _scores(self._samples[doc["id"]])

    def log_rows(self, row: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
        """A row for each draw, with the whole sample. A lone surrogate would cost the rest of the log."""
        for at, sample in enumerate(self._samples[row["doc"]["id"]]):
            yield {
                **{key: value for key, value in row.items() if key not in self._figures},
                **{key: row[key][at : at + 1] for key in ("resps", "filtered_resps", "token_counts")},
                **_scores([sample]),
                "id": sample.id,
                "status": sample.status,
                "punsuite": json.loads(without_surrogates(json.dumps(sample.to_record(), ensure_ascii=False))),
            }

    def aggregation(self) -> Mapping[str, Callable[..., float | None]]:
        """The figures are those of the summary, which has every rank's samples."""
        return {name: lambda _, figure=figure: figure for name, figure in self._figures.items()}

    def higher_is_better(self) -> dict[str, bool]:
        against = (*LOWER_IS_BETTER, *self.heading.get("lower_is_better", ()))
        return {name: not name.startswith(against) for name in self._figures}


def _scores(draws: Sequence[Sample]) -> dict[str, Any]:
    values: dict[str, list[float]] = {}
    for sample in draws:
        for name, value in {**sample.scores, "coverage": float(sample.scored)}.items():
            values.setdefault(name, []).append(value)
    return {name: {"score": fmean(each), "n": len(each), "subject": draws[0].subject} for name, each in values.items()}


def _note_model(stock: Any, lm: Any, task_dict: dict[Any, Any], **others: Any) -> Any:
    """This also reaches the tasks that were given as a file or an object."""
    set_request_form(task_dict, chat=not lm.is_simple)
    return stock(lm=lm, task_dict=task_dict, **others)


def _log_samples(stock: Any, eval_tasks: Sequence[Any]) -> Any:
    """A task's own way into the sample log takes only metrics."""
    for output in eval_tasks:
        if isinstance(output.task, PunTask):
            output.logged_samples = [own for row in output.logged_samples for own in output.task.log_rows(row)]
    return stock(eval_tasks)


def _redact_model_args(stock: Any, value: Any) -> Any:
    """lmms-eval blanks a secret by its argument's name, and so misses a password in an address."""
    if isinstance(value, dict) and isinstance(text := value.get("model_args"), str):
        pairs = simple_parse_args_string(text).items()
        if any(holds_secret(name, given) for name, given in pairs):
            value = {**value, "model_args": ",".join(f"{name}={public(name, given)}" for name, given in pairs)}
    return stock(value)


def _agentic_step(question: Question, doc: Any, *, previous_output: Sequence[str], **_: Any) -> tuple[Any, ...]:
    """One step of lmms-eval's agentic loop, which works on every back end but asks one request at a time."""
    replies = [reply_of(output) for output in previous_output]
    if following := next_turn(question.plan, question.item, replies):
        question = replace(question, turn=following)
        return question.images(), question.text(), False, None, None
    return None, None, True, [ReplyText.of(pack(replies))], None
