"""Lay a scene out as one SVG picture."""

from __future__ import annotations

import math
from dataclasses import replace

from punsuite.data_builders.scenes.boxes import MARK, RULE, Box, column, compose, rectangle, row, stroke
from punsuite.data_builders.scenes.effects import EFFECTS, pointed
from punsuite.data_builders.scenes.lettering import LETTERING
from punsuite.data_builders.scenes.pen import COLOURS, Pen
from punsuite.data_builders.scenes.tree import Node, SceneError, letters

SIZE = 512
_SMALLEST_TEXT = 16
_GREATEST_ZOOM = 1.7


def to_svg(scene: Node, pen: Pen) -> str:
    box = _draw(scene, pen)
    # Judged at the usual margin, so that a redrawing never refuses a pun that the first drawing took.
    if (size := box.detail * 0.9 * SIZE / max(box.width, box.height)) < _SMALLEST_TEXT:
        raise SceneError(
            f"the scene does not fit: its smallest part would be {size:.0f} px, and {_SMALLEST_TEXT} px is the least "
            "that can be read. Shorten the text or use fewer parts"
        )
    box = box.scaled(min(_GREATEST_ZOOM * pen.fill / 0.9, pen.fill * SIZE / max(box.width, box.height)))
    x, y = (SIZE - box.width) * pen.drift[0], (SIZE - box.height) * pen.drift[1]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{SIZE}" height="{SIZE}">'
        f'<g transform="translate({x:.2f} {y:.2f})">{box.svg}</g></svg>'
    )


def _draw(node: Node, pen: Pen) -> Box:
    node = node.bare
    if not node.parts:
        return pen.text(node.value) if node.is_text else pen.icon(node.value)
    if node.kind == "row":
        return _row([_draw(part, pen) for part in node.parts], pen)
    if len(node.parts) > 1:
        return _positioned(node, pen)
    part = node.parts[0].bare
    if node.kind in LETTERING:
        return LETTERING[node.kind](node.settings[0] if node.settings else part.value, pen)
    if node.kind in COLOURS:
        return _coloured(_draw(part, replace(pen, colour=node.kind)), node.kind)
    if node.kind in ("bold", "thin"):
        return _weighted(part.value, pen, bold=node.kind == "bold")
    if node.kind == "times":
        return _repeated(_draw(part, pen), int(node.settings[0]), pen)
    if node.kind in ("minus", "swap"):
        note = f"− {node.settings[0]}" if node.kind == "minus" else " → ".join(node.settings)
        return column([_draw(part, pen), pen.inked(MARK).text(note).scaled(0.6)], 10)
    return EFFECTS[node.kind](_draw(part, pen), pen)


def _row(boxes: list[Box], pen: Pen) -> Box:
    plus = Box(44, 44, stroke([(22, 0), (22, 44)], RULE, 9) + stroke([(0, 22), (44, 22)], RULE, 9))
    return row([item for box in boxes for item in (plus, box)][1:], pen.gap)


def _coloured(box: Box, colour: str) -> Box:
    if colour != "white":
        return box
    return compose((rectangle(box.width + 50, box.height + 50, "#66707d", radius=20), 0, 0), (box, 0, 0))


def _weighted(text: str, pen: Pen, *, bold: bool) -> Box:
    heavy = pen.text(text, f'stroke="{pen.text_colour}" stroke-width="7" stroke-linejoin="round"')
    light = pen.text(text, f'stroke="{pen.paper}" stroke-width="7"')
    return pointed([light, heavy] if bold else [heavy, light], 1, stacked=True)


def _repeated(box: Box, count: int, pen: Pen) -> Box:
    """The grid of copies that is nearest to a square, with full rows where the count allows."""
    widths = [across for across in range(1, count + 1) if count % across == 0 or (count > 4 and count % 2)]
    across = min(widths, key=lambda n: (max(n * (box.width + 40), math.ceil(count / n) * (box.height + 40)), -n))
    lines = [row([box] * min(across, count - start), 50 if box.wide else 16) for start in range(0, count, across)]
    return column(lines, pen.gap * 0.7)


def _positioned(node: Node, pen: Pen) -> Box:
    first = _draw(node.parts[0], pen)
    if node.kind == "in":
        return _inside(first, node.parts[1].bare, pen)
    second, last = _draw(node.parts[1], pen), _draw(node.parts[-1], pen)
    if node.kind in ("over", "under"):
        return column([first, second] if node.kind == "over" else [second, first], pen.gap * 0.5)
    if node.kind in ("before", "after"):
        return row([first, second] if node.kind == "before" else [second, first], pen.gap + 40)
    if node.kind == "between":
        stacked = first.wide and second.wide and len(node.parts) == 2
        return column([second, first, last], pen.gap) if stacked else row([second, first, last], pen.gap + 60)
    return _around(first, second) if node.kind == "around" else _behind(first, second, pen)


def _inside(inner: Box, outer: Node, pen: Pen) -> Box:
    word, ink = outer, pen
    if outer.kind in COLOURS and outer.kind != "white":
        word, ink = outer.parts[0].bare, replace(pen, colour=outer.kind)
    if word.is_text and len(parts := letters(word.value)) > 1:
        middle = (len(parts) + 1) // 2
        small = inner.scaled(0.62 if inner.wide and inner.height < 150 else 0.95)
        pocket = compose((rectangle(small.width + 26, small.height + 26, stroke=RULE, radius=16), 0, 0), (small, 0, 0))
        halves = [ink.text("".join(half), word=word.value).scaled(1.25) for half in (parts[:middle], parts[middle:])]
        return row([halves[0], pocket, halves[1]], 8)
    if any(leaf.is_text for leaf in outer.leaves()):
        raise SceneError("in() would cover its container's text: use a picture, or a plain or coloured word")
    container = _draw(outer, pen).within(460, 460)
    small = inner.within(container.width * (0.56 if inner.wide else 0.32), container.height * 0.32)
    window = rectangle(small.width + 22, small.height + 22, pen.paper, RULE, 24)
    return compose((container, 0, 0), (window, 0, 22), (small, 0, 22))


def _around(outer: Box, inner: Box) -> Box:
    if outer.wide:
        small = outer.scaled(0.7)
        reach = max(small.width, inner.width, inner.height) / 2 + small.height / 2 + 24
        ring = [(small, 0.0, -reach), (small.rotated(90), reach, 0), (small, 0, reach), (small.rotated(-90), -reach, 0)]
    else:
        small = outer.scaled(0.55)
        reach = max(170, max(inner.width, inner.height) / 2 + small.width * 0.8)
        ring = [
            (small, reach * math.sin(step * math.pi / 4), reach * math.cos(step * math.pi / 4)) for step in range(8)
        ]
    return compose(*ring, (inner, 0, 0))


def _behind(rear: Box, front: Box, pen: Pen) -> Box:
    if front.wide:
        front = compose((rectangle(front.width + 30, front.height + 10, pen.paper, RULE, 10), 0, 0), (front, 0, 0))
    shift = 0 if rear.wide or front.wide else front.width * 0.36
    rise = front.height * 0.25 if shift else front.height / 2 + rear.height * (0.16 if front.wide else -0.05)
    return compose((rear, shift, -rise), (front, 0, 0))
