"""Draw the leaves of a scene, texts and icons, in a style."""

from __future__ import annotations

import base64
import json
import random
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from punsuite.data_builders.scenes.boxes import Box
from punsuite.data_builders.scenes.fonts import SHIPPED_FONTS, font_for
from punsuite.data_builders.scenes.tree import SceneError
from punsuite.data_builders.scenes.vocabulary import ASSETS, Vocabulary

ICON_SETS = {"noto": 128, "fluent-emoji-flat": 32}
ICON_SIZE = 200
COLOURS = {
    "red": "#e01b1b",
    "blue": "#1560e8",
    "green": "#149a32",
    "yellow": "#ffe014",
    "orange": "#ff8410",
    "pink": "#ff7ab8",
    "purple": "#8a2be2",
    "brown": "#85491c",
    "grey": "#8c8c8c",
    "black": "#202020",
    "white": "#ffffff",
    "gold": "#dba916",
    "silver": "#b9bfc7",
}
# Redrawn text stays nearly black and the paper nearly white, or a colour would be taken for a clue.
_INKS = ("#000000", "#1c2430", "#2a211c", "#1d2823", "#2b2b2b")
_PAPERS = ("#fdf6e3", "#eef4fb", "#f0f8ee", "#fbf0f0", "#f4f0fa", "#f1f1ee")


@dataclass(frozen=True)
class Pen:
    """`fill` is the share of the picture that the scene takes, and `drift` where it lies in the room left over."""

    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    fonts: tuple[Path, ...] = SHIPPED_FONTS
    icon_set: str = "noto"
    ink: str = "#1a1a1a"
    paper: str = "#ffffff"
    colour: str | None = None
    gap: float = 26
    fill: float = 0.9
    drift: tuple[float, float] = (0.5, 0.5)

    def redrawn(self, seed: str) -> Pen:
        """Another look for the same scene. Only `random()` is the same in every Python version."""
        chance = random.Random(seed).random
        first = int(chance() * len(self.fonts))
        return replace(
            self,
            fonts=self.fonts[first:] + self.fonts[:first],
            icon_set="fluent-emoji-flat" if chance() < 0.75 else "noto",
            ink=_INKS[int(chance() * len(_INKS))],
            paper=_PAPERS[int(chance() * len(_PAPERS))],
            gap=18 + 20 * chance(),
            fill=0.78 + 0.12 * chance(),
            drift=(0.3 + 0.4 * chance(), 0.3 + 0.4 * chance()),
        )

    @property
    def text_colour(self) -> str:
        return COLOURS[self.colour] if self.colour else self.ink

    def inked(self, ink: str) -> Pen:
        return replace(self, ink=ink, colour=None)

    def text(self, text: str, attributes: str = "", *, word: str = "") -> Box:
        """Where `text` is a piece of a `word`, it takes the word's font and height, and so shares its baseline."""
        font = font_for(word or text, self.fonts)
        width = sum(measure[0] for char in text if (measure := font.measure(char))) + 4
        measures = [measure for char in word or text if (measure := font.measure(char))]
        if all(low == high for _, low, high in measures):
            raise SceneError(f"the text {text!r} has nothing visible")
        top = max(76, *(high for _, _, high in measures)) + 8
        bottom = min(-3, *(low for _, low, _ in measures)) - 8
        if self.colour in ("yellow", "gold", "silver") and not attributes:
            attributes = 'stroke="#55503c" stroke-width="3.5" paint-order="stroke"'
        family = quoteattr(f"'{font.family}'")
        svg = (
            f'<text x="{width / 2:.2f}" y="{top:.2f}" font-family={family} font-weight="{font.weight}" '
            f'font-size="100" text-anchor="middle" xml:space="preserve" {attributes}>{escape(text)}</text>'
        )
        return Box(width, top - bottom, svg, 100).styled(f'fill="{self.text_colour}"')

    def icon(self, name: str) -> Box:
        icon = self.vocabulary.icon(name)
        size = f'width="{ICON_SIZE}" height="{ICON_SIZE}"'
        if isinstance(icon.source, Path):
            svg = f'<image {size} href="{file_address(icon.source)}"/>'
        else:
            icon_set = "noto" if icon.only_noto else self.icon_set
            # Some icons have shapes outside their view box, which a nested svg element clips.
            svg = f'<svg {size} viewBox="0 0 {ICON_SETS[icon_set]} {ICON_SETS[icon_set]}">'
            svg += f"{_bodies(icon_set)[icon.source]}</svg>"
        box = Box(ICON_SIZE, ICON_SIZE, svg, 110)
        return box.filtered(_tint(self.colour)) if self.colour else box


def _tint(colour: str) -> str:
    """A filter that keeps an icon's shading, and replaces its hue."""
    floor, slope = {"white": (0.62, 0.55), "black": (0.2, 2.2), "yellow": (0.65, 0.5)}.get(colour, (0.5, 0.8))
    channels = [int(COLOURS[colour][start : start + 2], 16) / 255 for start in (1, 3, 5)]
    rows = [f"{c * slope * 0.3:.3f} {c * slope * 0.59:.3f} {c * slope * 0.11:.3f} 0 {c * floor:.3f}" for c in channels]
    return f'<feColorMatrix values="{" ".join(rows)} 0 0 0 1 0"/>'


def file_address(path: Path) -> str:
    media_type = "image/png" if path.suffix.lower() == ".png" else "image/svg+xml"
    return f"data:{media_type};base64,{base64.b64encode(path.read_bytes()).decode()}"


@cache
def _bodies(icon_set: str) -> dict[str, str]:
    return json.loads((ASSETS / f"{icon_set}.json").read_text("utf-8"))
