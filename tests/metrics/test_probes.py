import pytest

from punsuite.reply import Reply
from punsuite.tasks.options import Options
from punsuite.tasks.plan import make_plan

WHERE, UPPER, DRAWING, TILES, DONE, PUN = "m00002:h3", "m00002:h1", "m00003:h1", "m00001:h1", "m00001:h2", "m00003:h4"


@pytest.fixture(scope="module")
def plan():
    return make_plan("vpun_perhop", Options(limit=3))


@pytest.mark.parametrize(
    ("probe", "reply", "right"),
    [
        (WHERE, "The word MAN is above the word BOARD.", 1),
        (WHERE, "BOARD is below MAN.", 1),
        (WHERE, "MAN is positioned directly over BOARD, in the top half.", 1),
        (WHERE, "BOARD is above MAN.", 0),
        (WHERE, "Not above", 0),
        (WHERE, "Above or below", 0),
        (UPPER, '"MAN" in capital letters', 1),
        (UPPER, "The upper text says BOARD and the lower says MAN.", 0),
        (UPPER, "MAN BOARD", 0),
        (DRAWING, "The leftmost drawing shows a bee.", 1),
        (DRAWING, "A yellow and black cartoon bee", 1),
        (DRAWING, "A cute little bee", 1),
        (DRAWING, "A bee or a wasp", 0),
        (DRAWING, "A leaf next to a bee", 0),
        (DRAWING, "It is not a bee.", 0),
        (TILES, "The letters are G, E, S, and G.", 1),
        (TILES, "G, E, A, S, G", 0),
        (DONE, "The letters have been rearranged.", 1),
        (DONE, "It has been reversed.", 0),
        (PUN, "A cartoon belief", 0),
    ],
)
def test_a_probe_forgives_wording_but_not_meaning(plan, probe, reply, right):
    [sample] = plan.score({probe: Reply(reply)}, [item for item in plan.items if item.id == probe])
    assert sample.scores["accuracy"] == right
