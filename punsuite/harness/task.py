"""A `Plan` as a task of stock lmms-eval. Every `vpun_*` YAML file names this class."""

from __future__ import annotations

import functools
import json
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import datasets
from lmms_eval import evaluator
from lmms_eval.api.instance import Instance
from lmms_eval.api.task import ConfigurableTask
from lmms_eval.evaluator_utils import get_sample_size

from punsuite.harness.patches import patch
from punsuite.harness.plugin import set_request_form
from punsuite.harness.ranks import gather
from punsuite.harness.requests import SPLIT, Question, documents, reply_of
from punsuite.reply import ReplyText
from punsuite.results import LOWER_IS_BETTER, Sample
from punsuite.storage import without_surrogates
from punsuite.tasks.conversation import check_inputs, next_turn
from punsuite.tasks.dialogue import pack
from punsuite.tasks.options import Options
from punsuite.tasks.plan import Plan, make_plan
from punsuite.tasks.spec import TaskSpec
from punsuite.tasks.summary import paired_differences

log = logging.getLogger(__name__)

_MOST_ROUNDS = 1000


class PunTask(ConfigurableTask):
    """lmms-eval builds it from a YAML `config`; a program may pass a `plan` instead."""

    def __init__(self, config: Mapping[str, Any] | None = None, *, plan: Plan | None = None, chat: bool = True) -> None:
        patch(evaluator, "evaluate", _note_model)
        patch(evaluator, "_process_document_results", _log_sample)
        if plan is None:
            spec = TaskSpec.from_config(config or {}, (config or {}).get("folder"))
            plan = make_plan(spec, Options.from_environment(), images=True)
        self.plan, self.chat = plan, chat
        self._samples: dict[str, Sample] = {}
        self._metrics: list[str] = []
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

    def dump_config(self) -> dict[str, Any]:
        config = super().dump_config()
        return {**config, "metadata": {**config["metadata"], "punsuite": self.heading}}

    def _question(self, doc: Mapping[str, Any]) -> Question:
        return Question(self.plan, self.plan.items[self.plan.numbers[doc["id"]]])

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
        count = get_sample_size(self, limit)
        chosen = self.plan.items[offset : offset + count if count else None]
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
        if options != plan.options:
            self.plan = make_plan(plan.spec, options, images=True)
        if self.config.repeats > 1:
            log.warning("%s scores one reply to each item, so --repeats is ignored", plan.spec.name)
            self.config.repeats = 1

    def construct_requests(self, doc_id: int, ctx: str, **kwargs: Any) -> Instance:
        question, settings = Question(self.plan, self.plan.items[doc_id]), self.config.generation_kwargs
        if self.OUTPUT_TYPE == "generate_until_agentic":
            head = question.arguments({**settings, "max_agentic_steps": _MOST_ROUNDS}, chat=False)
            head += (functools.partial(_agentic_step, question),)
        else:
            head = question.arguments(settings, chat=self.chat)
        return Instance(self.OUTPUT_TYPE, (*head, doc_id, self.config.task, SPLIT), idx=0, **kwargs)

    def apply_filters(self) -> None:
        """Score this rank's replies together, so that model-based metrics and the judge work in batches."""
        asked = [request for request in self.instances if not request.metadata.get("__padding_only__")]
        items = [self.plan.items[request.doc_id] for request in asked]
        replies = {
            item.id: reply_of(request.resps[0], request.token_counts)
            for item, request in zip(items, asked, strict=True)
            if request.resps
        }
        self._samples = {sample.id: sample for sample in self.plan.score(replies, items)}
        for item, request in zip(items, asked, strict=True):
            request.resps = [without_surrogates(str(response or "")) for response in request.resps]
            request.filtered_resps["none"] = without_surrogates(self._samples[item.id].answer or "")
        names = {"coverage", *(name for sample in self._samples.values() for name in sample.scores)}
        self._metrics = sorted(set(self.plan.spec.contrasts).union(*gather(names)))

    def process_results(self, doc: Mapping[str, Any], results: Any, full_docs: Any = None) -> dict[str, Any]:
        sample = self._samples[doc["id"]]
        figures = {**sample.scores, "coverage": float(sample.scored)}
        scores = {name: {"score": value, "subject": sample.subject} for name, value in figures.items()}
        for name, (plus, minus) in self.plan.spec.contrasts.items():
            sides = {side: figures[key] for side, key in (("plus", plus), ("minus", minus)) if key in figures}
            if sides:
                scores[name] = {**sides, "subject": sample.subject}
        return scores

    def log_fields(self, doc: Mapping[str, Any]) -> dict[str, Any]:
        """One lone surrogate would make lmms-eval lose the rest of its log."""
        sample = self._samples[doc["id"]]
        record = json.loads(without_surrogates(json.dumps(sample.to_record(), ensure_ascii=False)))
        return {"id": sample.id, "status": sample.status, "punsuite": record}

    def aggregation(self) -> Mapping[str, Callable[..., float | None]]:
        return {name: _contrast if name in self.plan.spec.contrasts else _mean for name in self._metrics}

    def higher_is_better(self) -> dict[str, bool]:
        return {name: not name.startswith(LOWER_IS_BETTER) for name in self._metrics}


def _note_model(stock: Any, lm: Any, task_dict: dict[Any, Any], **others: Any) -> Any:
    """This also reaches the tasks that were given as a file or an object."""
    set_request_form(task_dict, chat=not lm.is_simple)
    return stock(lm=lm, task_dict=task_dict, **others)


def _log_sample(stock: Any, item: Any, task: Any, **others: Any) -> Any:
    """A task's only own way into the sample log is as a metric."""
    processed = stock(item, task=task, **others)
    if isinstance(task, PunTask) and processed.logged_sample is not None:
        processed.logged_sample.update(task.log_fields(processed.logged_sample["doc"]))
    return processed


def _agentic_step(question: Question, doc: Any, *, previous_output: Sequence[str], **_: Any) -> tuple[Any, ...]:
    """One step of lmms-eval's agentic loop, which works on every back end but asks one request at a time."""
    replies = [reply_of(output) for output in previous_output]
    if following := next_turn(question.plan, question.item, replies):
        question = replace(question, round=following)
        return question.images(), question.text(), False, None, None
    return None, None, True, [ReplyText.of(pack(replies))], None


def _mean(values: Sequence[Mapping[str, Any]]) -> float:
    return sum(value["score"] for value in values) / len(values)


def _contrast(values: Sequence[Mapping[str, Any]]) -> float | None:
    plus, minus = ([(each["subject"], each[side]) for each in values if side in each] for side in ("plus", "minus"))
    differences = paired_differences(plus, minus)
    return sum(difference for _, difference in differences) / len(differences) if differences else None
