"""The hop metrics through a task: the rules over every built-in pun, and the default over a user's own set."""

import itertools
import json
import random
import re
from dataclasses import replace

import pytest

from punsuite.metrics.hops.chain import prerequisites
from punsuite.reply import Reply
from punsuite.tasks.options import Options
from punsuite.tasks.plan import make_plan

CONVERSES = {
    "above": "below",
    "inside": "outside",
    "to the left of": "to the right of",
    "behind": "in front of",
    "upwards": "downwards",
    "bigger": "smaller",
    "longer": "shorter",
    "thicker": "thinner",
    "at the top": "at the bottom",
}
CONVERSES |= {second: first for first, second in CONVERSES.items()}


@pytest.fixture(scope="module")
def plan():
    return make_plan("vpun_multihop", Options(prompts=("p1",), metric_args={"hop_matcher": "rules"}))


def score(plan, explain):
    """Each item with its sample, for the right answer after the text that `explain` gives. None skips an item."""
    texts = {item.id: explain(item.puzzle) for item in plan.items}
    replies = {
        item.id: Reply(f"{texts[item.id]}\nAnswer: {item.puzzle.answer}".strip())
        for item in plan.items
        if texts[item.id] is not None
    }
    return [
        (item.puzzle, sample) for item, sample in zip(plan.items, plan.score(replies), strict=True) if sample.scored
    ]


def failures(scored, passes):
    return "\n".join(sample.response for _, sample in scored if not passes(sample))


def share_of_hops(scored):
    present = [hop["present"] for _, sample in scored for hop in sample.hops]
    return sum(present) / len(present)


def sentences(puzzle):
    return [hop.reasoning for hop in puzzle.hops]


def is_flawless(sample):
    perfect = ("hop_score", "hop_order", "hop_category_match", "punchline_follows")
    return sample.outcome == "correct + correct" and all(sample.scores[name] == 1 for name in perfect)


def test_every_reference_and_every_chain_of_hops_is_correct_and_in_order(plan):
    def texts(puzzle):
        return list(dict.fromkeys([" ".join(sentences(puzzle)), *puzzle.references]))

    assert len(plan.items) >= 500
    for number in range(max(len(texts(puzzle)) for puzzle in plan.puzzles.puzzles)):
        scored = score(plan, lambda puzzle, number=number: next(iter(texts(puzzle)[number:]), None))
        assert failures(scored, is_flawless) == ""


def test_a_bare_answer_is_incomplete_and_earns_no_hop(plan):
    chance = random.Random(0)
    forms = ("", "The answer is {}.", 'This picture represents "{}".', "I think it is {}.", "{}")
    scored = score(plan, lambda puzzle: chance.choice(forms).format(puzzle.answer))
    assert failures(scored, lambda s: (s.outcome, s.scores["hop_score"]) == ("correct + incomplete", 0)) == ""


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [("she sat on the fence", "correct + correct"), ("sitting off the fence", "incorrect + partially correct")],
)
def test_the_outcome_takes_another_inflection_of_the_answer_but_no_other_word(plan, answer, outcome):
    [item] = [item for item in plan.items if item.puzzle.answer == "sitting on the fence"]
    [sample] = plan.score({item.id: Reply(f"{' '.join(sentences(item.puzzle))}\nAnswer: {answer}")}, [item])
    assert (sample.scores["accuracy"], sample.outcome) == (0, outcome)


def with_converse(sentence):
    pattern = rf"\b({'|'.join(CONVERSES)})\b"
    return re.sub(pattern, lambda found: CONVERSES[found[1]], sentence, count=1)


def with_sides_swapped(sentence):
    relation = r"above|below|inside|behind|to the left of|to the right of|repeated around"
    found = re.fullmatch(rf"T(he .+) is ({relation}) t(he .+)\.", sentence)
    return f"T{found[3]} is {found[2]} t{found[1]}." if found else sentence


def negated(sentence):
    return sentence if "arrow" in sentence else re.sub(r" (is|are) (only )?", r" \1 not ", sentence, count=1)


@pytest.mark.parametrize(("spoil", "at_least"), [(with_converse, 100), (with_sides_swapped, 70), (negated, 200)])
def test_a_reversed_or_denied_arrangement_is_incorrect(plan, spoil, at_least):
    def explain(puzzle):
        steps = [spoil(hop.reasoning) if hop.hop_type == "spatial" else hop.reasoning for hop in puzzle.hops]
        return " ".join(steps) if steps != sentences(puzzle) else None

    scored = score(plan, explain)
    assert len(scored) >= at_least
    assert failures(scored, lambda sample: sample.outcome == "correct + incorrect") == ""


def test_shuffled_steps_lose_on_order_alone(plan):
    chance = random.Random(0)

    def explain(puzzle):
        needs = prerequisites(puzzle.hops)
        order = list(range(len(needs)))
        while all(order.index(first) < order.index(hop) for hop in order for first in needs[hop]):
            chance.shuffle(order)
        return " ".join(puzzle.hops[hop].reasoning for hop in order)

    def loses_only_order(sample):
        return sample.scores["hop_order"] == 0 and is_flawless(
            replace(sample, scores={**sample.scores, "hop_order": 1})
        )

    assert failures(score(plan, explain), loses_only_order) == ""


def keywords(puzzle):
    return [form for hop in puzzle.hops for form in hop.accepted]


def shuffled_words(puzzle):
    words = re.findall(r"\w+", " ".join(sentences(puzzle)))
    return " ".join(random.Random(0).sample(words, len(words)))


def in_turn(plan, ways):
    """The share of hops that each way of replying earns, with the puzzles dealt out among the ways."""
    dealt = {item.puzzle.id: way for item, way in zip(plan.items, itertools.cycle(ways))}
    scored = score(plan, lambda puzzle: ways[dealt[puzzle.id]](puzzle))
    return {way: share_of_hops([pair for pair in scored if dealt[pair[0].id] == way]) for way in ways}


def test_stuffing_earns_under_a_tenth_of_the_hops(plan):
    ways = {
        "answers": lambda puzzle: " ".join(hop.accepted[0] for hop in puzzle.hops),
        "aliases in a list": lambda puzzle: ", ".join(keywords(puzzle)),
        "one to a line": lambda puzzle: "\n".join(keywords(puzzle)),
        "the reference's words shuffled": shuffled_words,
    }
    assert {way: share for way, share in in_turn(plan, ways).items() if share >= 0.1} == {}


def test_another_puzzles_chain_and_an_echo_of_the_questions_earn_little(plan):
    chance = random.Random(0)
    ways = {
        "another chain": lambda puzzle: " ".join(sentences(chance.choice(plan.items).puzzle)),
        "echo": lambda puzzle: " ".join(hop.question for hop in puzzle.hops),
    }
    assert {way: share for way, share in in_turn(plan, ways).items() if share >= 0.06} == {}


def test_a_users_references_are_correct_and_a_puzzle_without_hops_has_no_hop_scores(own_set):
    plan = make_plan("vpun_multihop", Options(data=str(own_set)))
    scored = score(plan, lambda puzzle: " ".join(puzzle.references))
    with_hops = [(puzzle, sample) for puzzle, sample in scored if puzzle.hops]
    (without,) = [sample for puzzle, sample in scored if not puzzle.hops]
    assert len(with_hops) == 3 and failures(with_hops, is_flawless) == ""
    assert (without.hops, without.outcome, "hop_score" in without.scores) == (None, None, False)


def test_a_set_without_hops_says_why_the_metric_is_absent(tmp_path):
    path = tmp_path / "puzzles.jsonl"
    path.write_text(json.dumps({"subject_id": "a", "image": "a.png", "answers": [{"value": "x"}]}))
    plan = make_plan("vpun_explain", Options(data=str(path)))
    summary = plan.summarise(plan.score({"a": Reply("x")}), "model")
    assert "test_queries" in summary.absent["hop_score"] and "hop_score" not in summary.metrics
