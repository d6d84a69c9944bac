"""The lmms-eval task class that every `vpun_*` YAML file names. It asks and scores through a `Plan`."""

from __future__ import annotations

import functools
import json
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import datasets
from lmms_eval.api.instance import Instance
from lmms_eval.api.task import ConfigurableTask
from lmms_eval.evaluator_utils import get_sample_size

from punsuite.harness.requests import Question, reply_of
from punsuite.harness.rounds import agentic_step
from punsuite.harness.workarounds import LoggedScores, loading_context
from punsuite.reply import Reply
from punsuite.results import LOWER_IS_BETTER, Sample
from punsuite.storage import without_surrogates
from punsuite.tasks.conversation import check_inputs
from punsuite.tasks.options import Options
from punsuite.tasks.plan import Plan, make_plan
from punsuite.tasks.spec import TaskSpec
from punsuite.tasks.summary import paired_differences

log = logging.getLogger(__name__)

SPLIT = "test"
_MOST_ROUNDS = 1000


class PunTask(ConfigurableTask):
    """lmms-eval builds it from a YAML `config`. `punsuite run` passes a `plan`, and whether the model is `chat`."""

    def __init__(self, config: Mapping[str, Any] | None = None, *, plan: Plan | None = None, chat: bool = True) -> None:
        dialogue_type = "generate_until_multi_round" if plan else "generate_until_agentic"
        if plan is None:
            chat, folder = loading_context((config or {}).get("task", ""))
            plan = make_plan(TaskSpec.from_config(config or {}, folder), Options.from_environment(), images=True)
        self.plan, self.chat = plan, chat
        self.replies: dict[str, Reply] = {}
        self._samples: dict[str, Sample] = {}
        # Filled in once the items are chosen. lmms-eval has dumped the config by then, but keeps this very object.
        self.heading: dict[str, Any] = {}
        spec = plan.spec
        super().__init__(
            config={
                "task": spec.name,
                "task_alias": spec.config.get("task_alias"),
                "test_split": SPLIT,
                "output_type": dialogue_type if spec.dialogue else "generate_until",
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
        items = self.plan.items
        columns = {"id": [item.id for item in items], "target": [item.accepted[0] for item in items]}
        self.dataset = self.dataset_no_image = datasets.DatasetDict({SPLIT: datasets.Dataset.from_dict(columns)})
        self._items = {item.id: item for item in items}

    def dump_config(self) -> dict[str, Any]:
        config = super().dump_config()
        return {**config, "metadata": {**config["metadata"], "punsuite": self.heading}}

    def _question(self, doc: Mapping[str, Any]) -> Question:
        return Question(self.plan, self._items[doc["id"]])

    def doc_to_text(self, doc: Mapping[str, Any]) -> str:
        return self.plan.template.render(self._items[doc["id"]])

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
            self._items = {item.id: item for item in self.plan.items}
        if self.config.repeats > 1:
            log.warning("%s scores one reply to each item, so --repeats is ignored", plan.spec.name)
            self.config.repeats = 1

    def construct_requests(self, doc_id: int, ctx: str, **kwargs: Any) -> Instance:
        question, settings = Question(self.plan, self.plan.items[doc_id]), self.config.generation_kwargs
        if self.OUTPUT_TYPE == "generate_until_agentic":
            head = question.arguments({**settings, "max_agentic_steps": _MOST_ROUNDS}, chat=False)
            head += (functools.partial(agentic_step, question),)
        else:
            head = question.arguments(settings, chat=self.chat or self.OUTPUT_TYPE != "generate_until")
        return Instance(self.OUTPUT_TYPE, (*head, doc_id, self.config.task, SPLIT), idx=0, **kwargs)

    def apply_filters(self) -> None:
        """Score this rank's replies together, so that model-based metrics and the judge work in batches."""
        asked = [request for request in self.instances if not request.metadata.get("__padding_only__")]
        items = [self.plan.items[request.doc_id] for request in asked]
        self.replies = {
            item.id: reply_of(request.resps[0], request.token_counts)
            for item, request in zip(items, asked, strict=True)
            if request.resps
        }
        self._samples = {sample.id: sample for sample in self.plan.score(self.replies, items)}
        for item, request in zip(items, asked, strict=True):
            request.resps = [without_surrogates(str(response or "")) for response in request.resps]
            request.filtered_resps["none"] = without_surrogates(self._samples[item.id].answer or "")

    def process_results(self, doc: Mapping[str, Any], results: Any, full_docs: Any = None) -> LoggedScores:
        sample = self._samples[doc["id"]]
        figures = {**sample.scores, "coverage": float(sample.scored)}
        scores = {name: {"score": value, "subject": sample.subject} for name, value in figures.items()}
        for name, (plus, minus) in self.plan.spec.contrasts.items():
            sides = {side: figures[key] for side, key in (("plus", plus), ("minus", minus)) if key in figures}
            if sides:
                scores[name] = {**sides, "subject": sample.subject}
        return LoggedScores(scores, {"id": sample.id, "status": sample.status, "punsuite": self._logged(sample)})

    def _logged(self, sample: Sample) -> dict[str, Any]:
        """One lone surrogate would make lmms-eval lose the rest of its log. `punsuite run` writes its own."""
        if getattr(self, "args", None) is None:
            return sample.to_record()
        return json.loads(without_surrogates(json.dumps(sample.to_record(), ensure_ascii=False)))

    def aggregation(self) -> Mapping[str, Callable[..., float | None]]:
        return _AnyMetric(dict.fromkeys(self.plan.spec.contrasts, _contrast))

    def higher_is_better(self) -> dict[str, bool]:
        names = {
            "coverage",
            *self.plan.spec.contrasts,
            *(n for sample in self._samples.values() for n in sample.scores),
        }
        return {name: not name.startswith(LOWER_IS_BETTER) for name in sorted(names)}


class _AnyMetric(dict[str, Callable[..., float | None]]):
    """Which metrics exist depends on the data and on other ranks' items, so any name is one."""

    def __contains__(self, name: object) -> bool:
        return True

    def __missing__(self, name: str) -> Callable[..., float]:
        return _mean


def _mean(values: Sequence[Mapping[str, Any]]) -> float:
    return sum(value["score"] for value in values) / len(values)


def _contrast(values: Sequence[Mapping[str, Any]]) -> float | None:
    plus, minus = ([(each["subject"], each[side]) for each in values if side in each] for side in ("plus", "minus"))
    differences = paired_differences(plus, minus)
    return sum(difference for _, difference in differences) / len(differences) if differences else None
