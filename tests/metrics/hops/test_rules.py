import pytest
from hypothesis import given
from hypothesis import strategies as st

from punsuite.metrics.hops import Explanation, read_explanation
from punsuite.metrics.hops.rules import RulesMatcher, passage
from punsuite.records import HOP_TYPES, Answer, Hop, Puzzle
from punsuite.tasks.audit import audit
from punsuite.tasks.audit_labels import read_labels
from tests.metrics.hops.sentence_sets import blocks, one_hop_puzzle

BLOCKS = list(blocks())
ABOVE = one_hop_puzzle("man overboard | spatial | Where is MAN? | above | The word MAN is above the word BOARD.")


def verdict(puzzle, reply):
    return RulesMatcher().match([read_explanation(puzzle, reply)])[0][0].verdict


@pytest.mark.parametrize(("puzzle", "replies"), BLOCKS, ids=[f"{p.answer}-{p.hops[0].hop_type}" for p, _ in BLOCKS])
def test_each_development_sentence_gets_its_verdict(puzzle, replies):
    wrong = {reply: found for allowed, reply in replies if (found := verdict(puzzle, reply)) not in allowed}
    assert wrong == {}


@pytest.mark.parametrize(
    ("name", "least"),
    [
        ("cases/hop-pairs.jsonl", 0.98),
        ("metrics/hops/sentences/development-pairs.jsonl", 0.98),
        ("metrics/hops/sentences/held-out-pairs.jsonl", 0.85),
    ],
)
def test_the_rules_agree_with_labelled_pairs(cases, name, least):
    agreement = audit(read_labels([cases.parent / name]), {"hop_matcher": "rules"}).figures()["pair_agreement"]
    assert agreement["n"] > 50 and agreement["value"] >= least


def test_trying_every_animal_in_turn_earns_nothing():
    bee = one_hop_puzzle("belief | recognition | Which animal? | bee | The picture shows a bee.")
    animals = ["wasp", "moth", "bee", "beetle", "spider", "snail", "hornet"]
    assert verdict(bee, " ".join(f"The picture shows a {animal}." for animal in animals)) == "missing"
    assert verdict(bee, " ".join(f"The picture shows a {animal}." for animal in animals[1:3])) == "present"


@pytest.mark.parametrize(
    ("header", "reply"),
    [
        (
            "明日 | recognition | What is written? | 太陽 | The text 太陽 is shown.",
            "The picture has the text 太陽 in it.",
        ),
        ("кот | recognition | What is written? | ДОМ | The word ДОМ is shown.", "I can read the word дом."),
        ("café noir | recognition | What is written? | CAFÉ | The word CAFÉ is shown.", "The text says Cafe."),
    ],
)
def test_shown_words_may_be_in_any_script(header, reply):
    assert verdict(one_hop_puzzle(header), reply) == "present"


def test_a_runaway_sentence_is_read_in_pieces_of_bounded_length():
    explanation = Explanation(ABOVE, ("I see a word and " * 2000 + "MAN is above BOARD",))
    sentences = passage.read_passage(explanation.steps, passage.Cast())
    assert len(sentences) > 50 and max(len(sentence.units) for sentence in sentences) <= 120
    assert RulesMatcher().match([explanation])[0][0].verdict == "present"


VOCABULARY = """MAN BOARD man the a is not above below or and , " + ? : ( ) sounds like it arrow two times big answer
overboard if but than former between of with I 4 _ yes"""
WORDS = st.sampled_from(VOCABULARY.split())
TEXT = st.one_of(st.lists(WORDS, max_size=14).map(" ".join), st.text(max_size=30))


@given(st.sampled_from(HOP_TYPES), TEXT, TEXT, TEXT, st.lists(TEXT, max_size=3))
def test_no_record_and_no_reply_makes_it_raise(hop_type, question, answer, reference, steps):
    puzzle = Puzzle("p", (Answer("man overboard"),), hops=(Hop(1, hop_type, question, (Answer(answer),), reference),))
    (finding,) = RulesMatcher().match([Explanation(puzzle, tuple(steps))])[0]
    assert all(0 <= step < len(steps) for step in finding.steps)
    assert bool(finding.steps) == (finding.verdict != "missing")


@given(st.sampled_from(BLOCKS), st.lists(TEXT, max_size=3))
def test_no_reply_makes_any_kind_of_claim_raise(block, steps):
    (finding,) = RulesMatcher().match([Explanation(block[0], tuple(steps))])[0]
    assert set(finding.passing) <= set(finding.steps) <= set(range(len(steps)))
