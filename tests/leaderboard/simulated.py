"""Run folders of simulated models, scored by the real tasks. benchmarks/report_scale.py uses them too."""

import json
import random
from dataclasses import replace

from punsuite.reply import Reply
from punsuite.results import Sample
from punsuite.run_folder import write_run
from punsuite.tasks.options import Options
from punsuite.tasks.plan import make_plan
from punsuite.tasks.references import reference_reply
from punsuite.tasks.summary import Heading, summarise

FILLER = "The picture seems to be a rebus, so its parts probably stand for a common phrase."
HELP = {"shown": 0.08, "arrangement": 0.2, "wordplay": 0.35, "blur": -0.15, "noise": -0.05, "context": -0.1}


def _explained(item, form, hops, answer):
    puzzle = replace(item.puzzle, hops=hops, references=())
    text = reference_reply(replace(item, puzzle=puzzle, accepted=(answer,)), form)
    return f"{FILLER}\n{text}" if form == "prose" else text


def _replies(item, form, decoy):
    """Three ways of being right, then five of being wrong."""
    hops, gold = item.puzzle.hops, item.accepted[0]
    right = [_explained(item, form, stated, gold) for stated in (hops, hops, hops[:1])]
    wrong = [(hops[:1], decoy), (hops[:2], f"{gold} again"), ((), "time flies")]
    texts = [*right, *(_explained(item, form, *each) for each in wrong), "I'm sorry, but I can't help with that."]
    return [*map(Reply, texts), Reply("Let me look at each part of the picture in turn, starting with the", "length")]


class Simulation:
    """Scores eight replies to each item once. A model then draws among them, by its ability and the item's ease."""

    def __init__(self, task, options=None):
        options = options or Options()
        if "hops" in make_plan(task, options).scorers:  # The learned grader would take minutes over so many replies.
            options = replace(options, metric_args={"hop_matcher": "rules"})
        self.plan = make_plan(task, options)
        items = self.plan.items
        offered = {
            item.id: _replies(item, self.plan.spec.reply, items[(index + 7) % len(items)].accepted[0])
            for index, item in enumerate(items)
        }
        kinds = [self.plan.score({name: replies[kind] for name, replies in offered.items()}) for kind in range(8)]
        self.choices = list(zip(*kinds, strict=True))
        self.ease = {item.puzzle.subject: random.Random(item.puzzle.subject).uniform(0.2, 1.8) for item in items}
        self.heading = self.plan.heading()

    def write(self, output, model, ability, family=None):
        draw = random.Random(f"{model} {self.heading.task}")
        samples = []
        for choices in self.choices:
            first = choices[0]
            chance = ability * self.ease[first.subject] + HELP.get(first.id.rpartition(":")[2], 0)
            right = draw.random() < chance
            samples += draw.choices(choices[:3]) if right else draw.choices(choices[3:], [8, 4, 4, 1, 1])
        summary = summarise(self.heading, samples, model)
        summary.model_info = {"family": family} if family else {}
        return write_run(output, summary, samples)


def write_scores(output, model, scores, *, task="vpun_answer", signature="data:d1|prompt:p1", per_subject=1, **fields):
    """A run with these accuracies, None standing for a missing reply. `fields` replace the summary's."""
    samples = [
        Sample(
            id=f"i{index:04}",
            subject=f"s{index // per_subject}",
            status="missing" if score is None else "ok",
            gold=f"gold {index}",
            answer=None if score is None else f"gold {index}" if score == 1 else "other",
            scores={} if score is None else {"accuracy": float(score)},
            tags={"difficulty": "hard" if index % 2 else "easy", "skill": ["TR", "AN"][: 1 + index % 2]},
        )
        for index, score in enumerate(scores)
    ]
    style = task.removeprefix("vpun_")
    heading = Heading(
        task, f"task:{task}.v1|{signature}", len(samples), style, "accuracy", True, {}, {}, {"name": "set"}
    )
    return write_run(output, replace(summarise(heading, samples, model), **fields), samples)


def hits(count, of=100, start=0):
    return [int(start <= index < start + count) for index in range(of)]


def edit_summary(folder, **changes):
    path = folder / "summary.json"
    path.write_text(json.dumps({**json.loads(path.read_text(encoding="utf-8")), **changes}))
