"""Draw the devices that treat a part as a whole, whether it is a text or a picture."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from punsuite.data_builders.scenes.boxes import MARK, RULE, Box, arrow, centres, column, compose, rectangle, row, stroke
from punsuite.data_builders.scenes.pen import Pen


def pointed(copies: Sequence[Box], index: int, *, stacked: bool) -> Box:
    """Copies in a column or a row, with an arrow at one of them."""
    chosen = copies[index]
    places = centres([copy.height if stacked else copy.width for copy in copies], 26)
    if stacked:
        pointer = (arrow(0), -chosen.width / 2 - 75, places[index])
        return compose(pointer, *((copy, 0, y) for copy, y in zip(copies, places, strict=True)))
    pointer = (arrow(90), places[index], -chosen.height - 70)
    return compose(pointer, *((copy, x, -copy.height / 2) for copy, x in zip(copies, places, strict=True)))


def _compared(other: tuple[float, float], marked: tuple[float, float], box: Box, _: Pen) -> Box:
    stacked = box.wide or (other[1] == marked[1])
    return pointed([box.scaled(*other), box.scaled(*marked)], 1, stacked=stacked)


def _chosen(index: int, count: int, box: Box, _: Pen, *, stacked: bool = False) -> Box:
    return pointed([box] * count, index, stacked=stacked or box.wide)


def _framed(x: int, y: int, box: Box, _: Pen) -> Box:
    side = max(box.width * (2.3 if x else 1.4), box.height * 3.2)
    place = (x * ((side - box.width) / 2 - 14), y * ((side - box.height) / 2 - 14))
    return compose((rectangle(side, side, stroke=RULE), 0, 0), (box, *place))


def _halves(box: Box, seam: Sequence[tuple[float, float]]) -> tuple[Box, Box]:
    left = box.clipped([(-20, -20), *seam, (-20, box.height + 20)])
    return left, box.clipped([(box.width + 20, -20), *seam, (box.width + 20, box.height + 20)])


def _broken(box: Box, _: Pen) -> Box:
    seam = [(box.width / 2 + (14 if step % 2 else -14), (box.height + 40) * step / 6 - 20) for step in range(7)]
    crack = replace(box, svg=stroke(seam[1:-1], RULE, 3))
    left, right = _halves(box, seam)
    if box.wide:
        left, right = (replace(half, svg=half.svg + crack.svg) for half in (left, right))
    return compose((left.rotated(-11), -24, 0), (right.rotated(11), 24, 0))


def _split(box: Box, _: Pen) -> Box:
    if box.wide:
        width, middle = box.width + 20, box.height / 2
        top = box.clipped([(-20, -20), (width, -20), (width, middle), (-20, middle)])
        bottom = box.clipped([(-20, box.height + 20), (width, box.height + 20), (width, middle), (-20, middle)])
        return compose((top, 0, -11), (bottom, 0, 11))
    left, right = _halves(box, [(box.width / 2, -20), (box.width / 2, box.height + 20)])
    return compose((left, -24, 0), (right, 24, 0))


def _half(box: Box, _: Pen) -> Box:
    """A ghost of the missing half keeps a text legible, and shows that a picture was not merely cropped."""
    width, height = (box.width + 20, box.height / 2) if box.wide else (box.width / 2, box.height + 20)
    kept = box.clipped([(-20, -20), (width, -20), (width, height), (-20, height)])
    edge = [(0, height), (box.width, height)] if box.wide else [(width, 0), (width, box.height)]
    return replace(box, svg=box.styled('opacity="0.09"').svg + kept.svg + stroke(edge, RULE, 2))


def _cut(box: Box, pen: Pen) -> Box:
    length = box.width + 50
    line = Box(length, 0, stroke([(0, 0), (length, 0)], MARK, 5, 'stroke-dasharray="14 13"'))
    scissors = replace(pen, colour=None, icon_set="noto").icon("scissors").scaled(0.55).rotated(-90)
    return compose((box, 0, 0), (line, 0, 0), (scissors, -length / 2 - 50, 0))


def _crossed_out(box: Box, _: Pen) -> Box:
    lines = ([(0, 4), (box.width, box.height - 4)], [(0, box.height - 4), (box.width, 4)])
    return replace(box, svg=box.svg + "".join(stroke(line, MARK, 7 if box.wide else 11) for line in lines))


def _faded(box: Box, _: Pen) -> Box:
    ramp = '<linearGradient id="ramp"><stop stop-color="#fff"/><stop offset="1" stop-color="#080808"/></linearGradient>'
    area = f'<rect width="{box.width:.2f}" height="{box.height:.2f}" fill="url(#ramp)"/>'
    return box.through("mask", "mask", ramp + area)


def _shadowed(box: Box, _: Pen) -> Box:
    grey = box.filtered('<feColorMatrix values="0 0 0 0 0.3 0 0 0 0 0.3 0 0 0 0 0.3 0 0 0 0.4 0"/>', 5)
    slant = f'transform="translate(0 {box.height * 1.62:.2f}) matrix(1 0 -0.6 -0.7 {box.height * 0.6:.2f} 0)"'
    return Box(box.width + box.height * 0.6, box.height * 1.62, grey.styled(slant).svg + box.svg, box.detail)


def _mirrored(box: Box, _: Pen) -> Box:
    glass = Box(0, box.height + 60, stroke([(0, 0), (0, box.height + 60)], RULE, 5))
    return row([box, glass, box.mirrored().styled('opacity="0.5"')], 16)


def _winged(box: Box, pen: Pen) -> Box:
    wing = replace(pen, colour=None, icon_set="noto").icon("wing").scaled(0.8)
    reach = box.width / 2 + (75 if box.wide else 45)
    return compose((wing.mirrored(), -reach, -50), (wing, reach, -50), (box, 0, 0))


def _burning(box: Box, pen: Pen) -> Box:
    flame = replace(pen, colour=None).icon("fire").scaled(0.62)
    flames = row([flame] * max(2, round(box.width / 95)), -30)
    return compose((flames, 0, -box.height / 2 - (45 if box.wide else 15)), (box, 0, 0))


EFFECTS: dict[str, Callable[[Box, Pen], Box]] = {
    "big": partial(_compared, (0.55, 0.55), (1.6, 1.6)),
    "small": partial(_compared, (1.6, 1.6), (0.55, 0.55)),
    "long": partial(_compared, (0.8, 1), (2.1, 1)),
    "short": partial(_compared, (1.9, 1), (0.65, 1)),
    "tall": partial(_compared, (1, 0.9), (1, 2.8)),
    "flat": partial(_compared, (1, 1.2), (1, 0.35)),
    "first": partial(_chosen, 0, 4),
    "second": partial(_chosen, 1, 4),
    "third": partial(_chosen, 2, 4),
    "last": partial(_chosen, 3, 4),
    "middle": partial(_chosen, 1, 3),
    "top": partial(_chosen, 0, 3, stacked=True),
    "bottom": partial(_chosen, 2, 3, stacked=True),
    "left": partial(_framed, -1, 0),
    "right": partial(_framed, 1, 0),
    "high": partial(_framed, 0, -1),
    "low": partial(_framed, 0, 1),
    "corner": partial(_framed, 1, 1),
    "flip": lambda box, _: box.rotated(180),
    "side": lambda box, _: box.rotated(90),
    "tilt": lambda box, _: column([box.rotated(22), rectangle(box.width + 120, 4, RULE)], 0),
    "mirror": _mirrored,
    "broken": _broken,
    "split": _split,
    "cut": _cut,
    "half": _half,
    "no": _crossed_out,
    "fade": _faded,
    "blur": lambda box, _: box.filtered('<feGaussianBlur stdDeviation="5"/>', 25),
    "shadow": _shadowed,
    "winged": _winged,
    "burning": _burning,
}
