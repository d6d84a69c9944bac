"""The pixels must show what the hops say."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest

from punsuite.data_builders.scenes.devices import devices
from punsuite.data_builders.scenes.labels import label_puns
from punsuite.data_builders.scenes.language import parse_puns
from punsuite.data_builders.scenes.pen import ICON_SETS, Pen
from punsuite.data_builders.scenes.render import draw
from punsuite.data_builders.scenes.svg import to_svg
from punsuite.data_builders.scenes.vocabulary import ASSETS, Vocabulary, shipped_icons
from punsuite.errors import InputError

SETTINGS = {"times": "3, WORD", "missing": 'WORD, "W_RD"', "minus": "WORD, W", "swap": "WORD, W, L"}


def pun(scene):
    return parse_puns(f"some answer | = {scene}")[0]


def where(scene, channel, pen=None):
    """The rows and columns of the pixels that are strongly red (0), green (1) or blue (2)."""
    pixels = np.asarray(draw(pun(scene), pen or Pen())).astype(int)
    return np.nonzero(pixels[..., channel] - np.delete(pixels, channel, axis=2).max(axis=2) > 80)


def test_every_device_has_hops_and_a_picture_of_its_own():
    puns = [
        pun(f"{name}({SETTINGS.get(name, 'WORD, OTHER' if device.roles else 'WORD')})")
        for name, device in devices().items()
    ]
    assert all(len(puzzle.hops) >= 3 for puzzle in label_puns(puns, Vocabulary()))
    pictures = [draw(each, Pen()) for each in puns]
    assert len({picture.tobytes() for picture in pictures}) == len(puns)
    assert all(picture.convert("L").getextrema()[0] < 200 for picture in pictures)


@pytest.mark.parametrize("pen", [Pen(), Pen().redrawn("1"), Pen().redrawn("2")])
@pytest.mark.parametrize(
    ("device", "axis", "first_is_less"),
    [("over", 0, True), ("under", 0, False), ("before", 1, True), ("after", 1, False)],
)
def test_a_relation_is_drawn_the_way_round_that_it_is_stated(pen, device, axis, first_is_less):
    scene = f"{device}(green(ONE), blue(fish))"
    first, second = where(scene, 1, pen)[axis], where(scene, 2, pen)[axis]
    assert first.max() < second.min() if first_is_less else first.min() > second.max()


@pytest.mark.parametrize(
    "scene", ["in(green(X), blue(BOX))", "between(green(X), blue(Y))", "around(blue(Y), green(X))"]
)
def test_an_inner_part_has_the_other_on_both_sides(scene):
    inner, outer = where(scene, 1)[1], where(scene, 2)[1]
    assert outer.min() < inner.min() and inner.max() < outer.max()


@pytest.mark.parametrize(("device", "order"), [("down", "ABC"), ("up", "CBA"), ("back", "CBA")])
def test_letters_are_laid_out_in_the_stated_direction(device, order):
    assert "".join(ElementTree.fromstring(to_svg(pun(f"{device}(ABC)").scene, Pen())).itertext()) == order


@pytest.mark.parametrize("count", range(2, 13))
def test_a_count_is_drawn_exactly(count):
    assert to_svg(pun(f"times({count}, ANT)").scene, Pen()).count(">ANT<") == count


def test_colour_reaches_outlined_letters():
    assert len(where("blue(hollow(WORD))", 2)[0]) > 500


def test_markup_in_a_text_stays_text():
    root = ElementTree.fromstring(to_svg(pun('red("</text><a>&amp;")').scene, Pen()))
    assert "".join(root.itertext()) == "</text><a>&amp;"
    assert not [element for element in root.iter() if element.tag.endswith("}a")]


@pytest.mark.parametrize(
    ("scene", "problem"),
    [
        ("red(猫)", r"no glyph for '猫' \(U\+732B\)"),
        ('red("A\x01")', "no glyph"),
        ('red("\u200b")', "nothing visible"),
        (f"red({'W' * 40})", "does not fit"),
        ("in(A, broken(WORD))", "would cover"),
        ("red(unicorn)", "unknown icon"),
    ],
)
def test_what_cannot_be_drawn_is_an_error_that_names_the_pun(scene, problem):
    with pytest.raises(InputError, match=f"m00001 .*some answer.*{problem}"):
        draw(pun(scene), Pen())


def test_ink_at_the_edge_is_an_error():
    with pytest.raises(InputError, match="cut off"):
        draw(pun("red(MMMMMMMM)"), Pen(fill=1.1))


@pytest.mark.parametrize("icon_set", ICON_SETS)
def test_the_shipped_icons_are_the_listed_ones(icon_set):
    listed = {icon.source for icon in shipped_icons().values() if icon_set == "noto" or not icon.only_noto}
    assert set(json.loads((ASSETS / f"{icon_set}.json").read_text("utf-8"))) == listed
