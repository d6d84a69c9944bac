"""Draw the devices that move or change single letters."""

from __future__ import annotations

import math
import random
from collections.abc import Callable
from functools import partial

from punsuite.data_builders.scenes.boxes import MARK, RULE, Box, arrow, centres, column, compose, rectangle, row, stroke
from punsuite.data_builders.scenes.pen import Pen
from punsuite.data_builders.scenes.tree import letters


def _glyphs(text: str, pen: Pen) -> list[Box]:
    return [pen.text(letter, word=text) for letter in letters(text)]


def _along(text: str, pen: Pen, height: Callable[[int, float], float], gap: float = 0) -> Box:
    """Letters in order, each at a height given by its index and by how far along the word it is, from 0 to 1."""
    glyphs = _glyphs(text, pen)
    places = centres([glyph.width for glyph in glyphs], gap)
    last = len(glyphs) - 1
    return compose(*((glyph, places[index], height(index, index / last)) for index, glyph in enumerate(glyphs)))


def _wave(text: str, pen: Pen) -> Box:
    word = _along(text, pen, lambda _, share: -55 * math.sin(2 * math.pi * (0.1 + 0.8 * share)), 14)
    curve = [(word.width * step / 40, 60 - 55 * math.sin(2 * math.pi * step / 40)) for step in range(41)]
    line = Box(word.width, 120, stroke(curve, RULE, 8))
    return compose((word, 0, 0), (line, 0, 85), (line, 0, -85))


def _steps(text: str, pen: Pen) -> Box:
    glyphs = _glyphs(text, pen)
    count = len(glyphs)
    corners = [(105 * (index + side), 70 * (count - index - 1)) for index in range(count) for side in (0, 1)]
    stairs = Box(105 * count, 70 * count, stroke([(0, 70 * count), *corners], RULE, 8))
    placed = ((glyph, 105 * index + 50, 70 * (count - index - 1) - 50) for index, glyph in enumerate(glyphs))
    return compose((stairs, stairs.width / 2, stairs.height / 2), *placed)


def _round(text: str, pen: Pen) -> Box:
    """A short word is repeated to close the ring, with a dot where it starts again."""
    glyphs = _glyphs(f"{text}·" * math.ceil(10 / (len(letters(text)) + 1)), pen)
    widths = [glyph.width + 14 for glyph in glyphs]
    radius = sum(widths) / (2 * math.pi) + 30
    start = sum(widths[: len(letters(text))]) / 2
    angles = [2 * math.pi * (place - start) / sum(widths) for place in centres(widths, 0)]
    return compose(
        *(
            (glyph.rotated(math.degrees(angle)), radius * math.sin(angle), -radius * math.cos(angle))
            for glyph, angle in zip(glyphs, angles, strict=True)
        )
    )


def _polygon(sides: int, text: str, pen: Pen) -> Box:
    word = pen.text(text)
    inner = (word.width + 20) / (2 * math.tan(math.pi / sides))
    radius = inner + word.height / 2 + 6
    angles = [2 * math.pi * side / sides + math.pi for side in range(sides)]
    turns = [math.degrees(angle) + 180 * (index == 0) for index, angle in enumerate(angles)]
    reach = inner / math.cos(math.pi / sides)
    corners = [
        (reach + reach * math.sin(angle + math.pi / sides), reach - reach * math.cos(angle + math.pi / sides))
        for angle in [*angles, angles[0]]
    ]
    placed = (
        (word.rotated(turn), radius * math.sin(angle), -radius * math.cos(angle))
        for angle, turn in zip(angles, turns, strict=True)
    )
    return compose((Box(0, 0, stroke(corners, RULE, 6)), -reach, -reach), *placed)


def _cross(text: str, pen: Pen) -> Box:
    glyphs = _glyphs(text, pen)
    middle = len(glyphs) // 2
    across = [(glyph, 98.0 * (index - middle), 0.0) for index, glyph in enumerate(glyphs)]
    return compose(*across, *((glyph, y, x) for glyph, x, y in across if x))


def _graded(first: float, last: float, text: str, pen: Pen) -> Box:
    glyphs = _glyphs(text, pen)
    sizes = [first + (last - first) * index / (len(glyphs) - 1) for index in range(len(glyphs))]
    return row([glyph.scaled(size) for glyph, size in zip(glyphs, sizes, strict=True)], 0)


def _pointer(where: str, text: str, pen: Pen) -> Box:
    parts = letters(text)
    last = len(parts) - 1
    marked = {"start": {0}, "end": {last}, "centre": {last // 2, (last + 1) // 2}}[where]
    glyphs = [
        (pen.inked(MARK) if index in marked else pen).text(letter, word=text) for index, letter in enumerate(parts)
    ]
    places = centres([glyph.width for glyph in glyphs], 0)
    pointer = (arrow(90), sum(places[index] for index in marked) / len(marked), -115.0)
    return compose(pointer, *((glyph, x, 0) for glyph, x in zip(glyphs, places, strict=True)))


def _tiles(text: str, pen: Pen) -> Box:
    tile = rectangle(124, 124, "#f3dcab", "#a9834a", 14)
    tiles = [compose((tile, 0, 0), (glyph.within(96, 84), 0, 0)) for glyph in _glyphs(text, pen)]
    return row([box.rotated((-9, 7, -4, 10, -7)[index % 5]) for index, box in enumerate(tiles)], 0)


def _gapped(text: str, pen: Pen) -> Box:
    blank = Box(84, 95, stroke([(10, 86), (74, 86)], pen.ink, 8))
    return row(
        [blank if letter == "_" else pen.text(letter, word=text.replace("_", "")) for letter in letters(text)], 0
    )


def _hidden(text: str, pen: Pen) -> Box:
    """The other letters are consonants, so that they spell nothing."""
    chance, word = random.Random(text).random, letters(text)
    filler = "BCDFGHJKLMNPQRSTVWXZ" if text.isascii() else word
    band = rectangle(100 * len(word), 96, "#000", radius=48).styled('opacity="0.14"')
    cells = [(band, 50.0 * (len(word) + 1), 200.0)]
    for y in range(5):
        for x in range(len(word) + 2):
            letter = word[x - 1] if y == 2 and 0 < x <= len(word) else filler[int(chance() * len(filler))]
            cells.append((pen.text(letter).scaled(0.75), 100 * x, 100 * y))
    return compose(*cells)


# Each takes the letters as they are shown.
LETTERING: dict[str, Callable[[str, Pen], Box]] = {
    "up": lambda text, pen: column(_glyphs(text, pen)[::-1], 0),
    "down": lambda text, pen: column(_glyphs(text, pen), 0),
    "back": lambda text, pen: row(_glyphs(text, pen)[::-1], 0),
    "rise": lambda text, pen: _along(text, pen, lambda index, _: -58 * index),
    "fall": lambda text, pen: _along(text, pen, lambda index, _: 58 * index),
    "spaced": lambda text, pen: row(_glyphs(text, pen), 130),
    "hollow": lambda text, pen: pen.text(text, f'fill="none" stroke="{pen.text_colour}" stroke-width="2.5"'),
    "wave": _wave,
    "steps": _steps,
    "round": _round,
    "cross": _cross,
    "square": partial(_polygon, 4),
    "triangle": partial(_polygon, 3),
    "grow": partial(_graded, 0.5, 1.7),
    "shrink": partial(_graded, 1.7, 0.5),
    "start": partial(_pointer, "start"),
    "centre": partial(_pointer, "centre"),
    "end": partial(_pointer, "end"),
    "scramble": _tiles,
    "missing": _gapped,
    "hidden": _hidden,
}
