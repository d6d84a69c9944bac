"""Scorers' order, direction and two ways of being written."""

import itertools
import textwrap
from dataclasses import replace

import pytest

from punsuite.data_builders.sources import open_set
from punsuite.leaderboard.naming import lower_is_better
from punsuite.reply import Reply
from punsuite.tasks.catalogue import find_task
from punsuite.tasks.options import Options
from punsuite.tasks.plan import Plan

MODULES = {
    "returning_scorer": """
        from punsuite.tasks.scorers import Score, Scorer

        class Gaps(Scorer):
            needs = ("hop_score",)
            lower_is_better = ("gaps",)

            def grade(self, attempt):
                return Score({"gaps": 1 - attempt.sample.scores["hop_score"]})
    """,
    "writing_scorer": """
        from punsuite.tasks.scorers import Scorer

        class Solved(Scorer):
            def score(self, attempts):
                for attempt in attempts:
                    attempt.sample.scores["solved"] = float(attempt.correct)
    """,
}


@pytest.fixture
def run(tmp_path, monkeypatch, own_set):
    for name, source in MODULES.items():
        (tmp_path / f"{name}.py").write_text(textwrap.dedent(source))
    monkeypatch.syspath_prepend(tmp_path)
    puzzles = open_set(str(own_set), images=False)

    def call(scorers):
        spec = replace(find_task("vpun_explain"), scorers=scorers)
        plan = Plan(spec, Options(limit=1, prompts=("p1",), metric_args={"hop_matcher": "rules"}), puzzles)
        [item] = plan.items
        samples = plan.score({item.id: Reply(f"{item.puzzle.references[0]}\nAnswer: {item.puzzle.answer}")})
        return samples[0], plan.summarise(samples, "model")

    return call


def test_the_order_of_scorers_changes_nothing(run):
    orders = itertools.permutations(["answer", "hops", *MODULES])
    (sample, summary), *others = map(run, orders)
    assert (sample.outcome, sample.scores["gaps"], sample.scores["solved"]) == ("correct + correct", 0, 1)
    assert all(other == (sample, summary) for other in others)


def test_hops_alone_judge_the_answer_by_the_plain_rule(run):
    assert run(("hops",))[0].outcome == "correct + correct"


def test_a_scorers_direction_reaches_the_tables(run):
    _, summary = run(("answer", "hops", "returning_scorer"))
    assert lower_is_better("gaps", summary) and not lower_is_better("hop_score", summary)
