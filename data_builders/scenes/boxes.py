"""Rectangles of SVG that can be scaled and set beside each other."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from zlib import crc32

from punsuite.data_builders.scenes.tree import SceneError

_MAX_SVG = 100_000_000
MARK = "#d81e1e"
RULE = "#7a828c"


@dataclass(frozen=True)
class Box:
    """`svg` lies between (0, 0) and (width, height). `detail` is the size of its smallest letter or picture."""

    width: float
    height: float
    svg: str = ""
    detail: float = math.inf

    def __post_init__(self) -> None:
        if len(self.svg) > _MAX_SVG:
            raise SceneError("the scene does not fit: it has too many copies of its parts, or its icons are too large")

    @property
    def wide(self) -> bool:
        return self.width > 1.3 * self.height

    def scaled(self, x: float, y: float | None = None) -> Box:
        y = x if y is None else y
        svg = f'<g transform="scale({x:.4f} {y:.4f})">{self.svg}</g>'
        return Box(self.width * x, self.height * y, svg, self.detail * math.sqrt(x * y))

    def within(self, width: float, height: float) -> Box:
        return self.scaled(min(width / self.width, height / self.height))

    def rotated(self, degrees: float) -> Box:
        cos, sin = abs(math.cos(math.radians(degrees))), abs(math.sin(math.radians(degrees)))
        width, height = self.width * cos + self.height * sin, self.width * sin + self.height * cos
        move = f"translate({width / 2:.2f} {height / 2:.2f}) rotate({degrees:.2f})"
        svg = f'<g transform="{move} translate({-self.width / 2:.2f} {-self.height / 2:.2f})">{self.svg}</g>'
        return Box(width, height, svg, self.detail)

    def mirrored(self) -> Box:
        return self.styled(f'transform="translate({self.width:.2f} 0) scale(-1 1)"')

    def styled(self, attributes: str) -> Box:
        return replace(self, svg=f"<g {attributes}>{self.svg}</g>")

    def through(self, attribute: str, tag: str, content: str, settings: str = "") -> Box:
        """The box seen through a filter, a mask or a clip path."""
        name = f"d{crc32((settings + content).encode()):08x}"
        definition = f'<{tag} id="{name}" {settings}>{content}</{tag}>'
        return replace(self, svg=f'{definition}<g {attribute}="url(#{name})">{self.svg}</g>')

    def filtered(self, content: str, margin: int = 0) -> Box:
        region = f'x="-{margin}%" y="-{margin}%" width="{100 + 2 * margin}%" height="{100 + 2 * margin}%"'
        return self.through("filter", "filter", content, f'{region} color-interpolation-filters="sRGB"')

    def clipped(self, points: Sequence[tuple[float, float]]) -> Box:
        return self.through("clip-path", "clipPath", f'<polygon points="{_points(points)}"/>')


def compose(*placed: tuple[Box, float, float]) -> Box:
    """Boxes with their centres at the given points, the later in front."""
    left = min(x - box.width / 2 for box, x, _ in placed)
    top = min(y - box.height / 2 for box, _, y in placed)
    svg = "".join(
        f'<g transform="translate({x - box.width / 2 - left:.2f} {y - box.height / 2 - top:.2f})">{box.svg}</g>'
        for box, x, y in placed
    )
    width = max(x + box.width / 2 for box, x, _ in placed) - left
    height = max(y + box.height / 2 for box, _, y in placed) - top
    return Box(width, height, svg, min(box.detail for box, _, _ in placed))


def centres(sizes: Sequence[float], gap: float) -> list[float]:
    return [sum(sizes[:index]) + gap * index + size / 2 for index, size in enumerate(sizes)]


def row(boxes: Sequence[Box], gap: float) -> Box:
    return compose(*((box, x, 0) for box, x in zip(boxes, centres([b.width for b in boxes], gap), strict=True)))


def column(boxes: Sequence[Box], gap: float) -> Box:
    return compose(*((box, 0, y) for box, y in zip(boxes, centres([b.height for b in boxes], gap), strict=True)))


def rectangle(width: float, height: float, fill: str = "none", stroke: str = "none", radius: float = 0) -> Box:
    line = f'stroke="{stroke}" stroke-width="{max(4, max(width, height) / 120):.2f}"'
    return Box(width, height, f'<rect width="{width:.2f}" height="{height:.2f}" rx="{radius}" fill="{fill}" {line}/>')


def stroke(points: Sequence[tuple[float, float]], colour: str, width: float, extra: str = "") -> str:
    line = f'stroke="{colour}" stroke-width="{width:.2f}" stroke-linecap="round" stroke-linejoin="round"'
    return f'<polyline points="{_points(points)}" fill="none" {line} {extra}/>'


def arrow(degrees: float) -> Box:
    """A red arrow that points right when `degrees` is 0, and down when it is 90."""
    outline = [(0, 24), (58, 24), (58, 0), (110, 36), (58, 72), (58, 48), (0, 48)]
    return Box(110, 72, f'<polygon points="{_points(outline)}" fill="{MARK}"/>').rotated(degrees)


def _points(points: Sequence[tuple[float, float]]) -> str:
    return " ".join(f"{x:.2f},{y:.2f}" for x, y in points)
