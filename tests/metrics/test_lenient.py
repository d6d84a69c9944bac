import csv
import re

import pytest

from punsuite.data_builders.sources import open_set
from punsuite.metrics.lenient import accuracy_lenient


@pytest.mark.parametrize(
    ("answer", "gold"),
    [
        ("opening a can of worms", "open a can of worms"),
        ("opening a can of worms", "can of worms"),
        ("a can of worms", "open a can of worms"),
        ("busy as a bee", "as busy as a bee"),
        ("She’s as busy as a bee", "busy as a bee"),
        ("he spilled the beans", "spill the beans"),
        ("bit off more than he could chew", "bite off more than you can chew"),
        ("pulling my leg", "pull someone's leg"),
        ("threw him under the bus", "throw someone under the bus"),
        ("thrown under the bus", "throw someone under the bus"),
        ("butterflies in my stomach", "have butterflies in the stomach"),
        ("it's raining cats & dogs", "rain cats and dogs"),
        ("blowing the whistle on someone", "blow the whistle"),
        ("to be on thin ice", "on thin ice"),
        ("couldn't hold a candle", "cannot hold a candle"),
        ("crying over spilled milk", "cry over spilt milk"),
    ],
)
def test_another_inflection_person_or_frame_is_right(answer, gold):
    assert accuracy_lenient(answer, [gold]) == 1


@pytest.mark.parametrize(
    ("answer", "gold"),
    [
        ("three-star hotel", "five-star hotel"),
        ("closing a can of worms", "open a can of worms"),
        ("avoiding a can of worms", "can of worms"),
        ("not a piece of cake", "piece of cake"),
        ("don't spill the beans", "spill the beans"),
        ("my cup of tea", "not my cup of tea"),
        ("matter over mind", "mind over matter"),
        ("over the weather", "under the weather"),
        ("have the cake", "take the cake"),
        ("blow the whistle on time", "blow the whistle"),
        ("look after someone", "look"),
        ("the cake", "take the cake"),
        ("breaking bad news", "bad news"),
        ("hoping mad", "hopping mad"),
        ("break new", "breaking news"),
        ("piece of cake or easy as pie", "piece of cake"),
        ("understand", "I understand"),
        ("-5", "5"),
        ("the", "a"),
        (None, "piece of cake"),
    ],
)
def test_a_changed_word_order_or_polarity_is_wrong(answer, gold):
    assert accuracy_lenient(answer, [gold]) == 0


def test_no_built_in_answer_passes_for_another_pun():
    puns = [group[0] for group in open_set("builtin", images=False).by_subject().values()]
    starts = {pun.id: {word[:2] for word in re.findall(r"\w+", " ".join(pun.accepted).lower())} for pun in puns}
    # Phrases with no two first letters of a word in common cannot agree, and skipping them keeps this quick.
    pairs = [(one, other) for one in puns for other in puns if one is not other and starts[one.id] & starts[other.id]]
    assert len(pairs) > 10_000
    assert [(one.answer, other.answer) for one, other in pairs if accuracy_lenient(one.answer, other.accepted)] == []


def test_it_agrees_with_visualpuns_authors(shared_data):
    text = (shared_data / "visualpun" / "Human Evaluation" / "annotations_raw.csv").read_bytes().decode("latin-1")
    rows = list(csv.DictReader(re.sub("[^\0-\x7f]+", "'", text).splitlines()))
    agreed = [accuracy_lenient(row["response_raw"], [row["target_idiom"]]) == int(row["is_correct"]) for row in rows]
    assert sum(agreed) / len(rows) >= 0.9
