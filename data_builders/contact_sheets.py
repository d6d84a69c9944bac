"""Pages of labelled thumbnails, for looking through any puzzle set."""

from __future__ import annotations

import logging
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from punsuite.data_builders.scenes.fonts import SHIPPED_FONTS, load_font, shipped_fonts
from punsuite.errors import InputError
from punsuite.records import Puzzle

if TYPE_CHECKING:
    from PIL.Image import Image
    from PIL.ImageFont import FreeTypeFont

logger = logging.getLogger(__name__)

_MARGIN = 6
_LINE = 17


def contact_sheet(puzzles: Sequence[Puzzle], *, columns: int, size: int, answers: bool) -> tuple[Image, int]:
    """One page, and the number of its images that could not be read."""
    from PIL import Image, ImageDraw, ImageFont, ImageOps

    from punsuite.images import load_image

    chinese = shipped_fonts("zh")[0]
    font, chinese_font = (ImageFont.truetype(str(path), 13) for path in (SHIPPED_FONTS[0], chinese))
    columns = min(columns, len(puzzles))
    width, height = size + _MARGIN, size + _MARGIN + _LINE * (1 + answers) + 4
    page = Image.new(
        "RGB", (columns * width + _MARGIN, math.ceil(len(puzzles) / columns) * height + _MARGIN), "#dde1e6"
    )
    canvas, unreadable = ImageDraw.Draw(page), 0
    for index, puzzle in enumerate(puzzles):
        x, y = _MARGIN + index % columns * width, _MARGIN + index // columns * height
        try:
            if puzzle.image is None:
                raise InputError("the record names no image")
            page.paste(ImageOps.pad(load_image(puzzle.image), (size, size), Image.Resampling.LANCZOS, "white"), (x, y))
        except InputError as error:
            logger.warning("%s: %s", puzzle.subject, error)
            canvas.text((x + size / 2, y + size / 2), "no image", "#b00020", font, anchor="mm")
            unreadable += 1
        for line, label in enumerate([puzzle.subject, puzzle.answer][: 1 + answers]):
            face = chinese_font if all(map(load_font(chinese).measure, label)) else font
            canvas.text((x, y + size + 2 + line * _LINE), _shortened(label, face, size), "#1a1a1a", face)
    return page, unreadable


def _shortened(label: str, font: FreeTypeFont, width: int) -> str:
    label = " ".join(label.split())[:200]
    while len(label) > 1 and font.getlength(label) > width:
        label = label[:-2] + "…"
    return label
