"""Measure text from the font files themselves, so that layout is the same on every machine."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from punsuite.data_builders.scenes.phrasebook import phrasebook
from punsuite.data_builders.scenes.tree import SceneError
from punsuite.data_builders.scenes.vocabulary import ASSETS
from punsuite.errors import InputError

SHIPPED_FONTS = tuple(ASSETS / f"DejaVu{face}-Bold.ttf" for face in ("Sans", "Serif", "SansMono"))


class Font:
    """Measures are in hundredths of the font size."""

    def __init__(self, path: Path) -> None:
        from fontTools.ttLib import TTFont

        self.path = path
        try:
            with path.open("rb") as file:
                font = TTFont(file, fontNumber=0)
                self.family: str = font["name"].getDebugName(16) or font["name"].getDebugName(1)
                self.weight: int = font["OS/2"].usWeightClass if "OS/2" in font else 400
                self._names = font.getBestCmap() or {}
                self._glyphs = font.getGlyphSet()
                self._unit = 100 / font["head"].unitsPerEm
        except Exception as error:  # fontTools reports a damaged file with errors of any type.
            raise InputError(f"{path}: cannot be read as a TrueType or OpenType font ({error})") from None
        self._measures: dict[str, tuple[float, float, float] | None] = {}

    def sample(self) -> str:
        """Some letter or sign that the font draws."""
        chars = (chr(code) for code in sorted(self._names) if unicodedata.category(chr(code))[0] in "LNS")
        return next((char for char in chars if self.measure(char)), "A")

    def measure(self, char: str) -> tuple[float, float, float] | None:
        """The advance, the lowest point and the highest point; None if the font would draw nothing."""
        if char not in self._measures:
            self._measures[char] = self._measured(char)
        return self._measures[char]

    def _measured(self, char: str) -> tuple[float, float, float] | None:
        from fontTools.pens.boundsPen import BoundsPen

        if ord(char) not in self._names or unicodedata.category(char) == "Cc":
            return None
        glyph, pen = self._glyphs[self._names[ord(char)]], BoundsPen(self._glyphs)
        glyph.draw(pen)
        if pen.bounds is None and unicodedata.category(char) not in ("Zs", "Cf"):
            return None
        _, low, _, high = pen.bounds or (0, 0, 0, 0)
        return glyph.width * self._unit, low * self._unit, high * self._unit


def shipped_fonts(language: str) -> tuple[Path, ...]:
    own = phrasebook(language).font
    return (ASSETS / own, *SHIPPED_FONTS) if own else SHIPPED_FONTS


@cache
def load_font(path: Path) -> Font:
    return Font(path)


def font_for(text: str, paths: Sequence[Path]) -> Font:
    """The first font that has every character of `text`."""
    for path in paths:
        if all(load_font(path).measure(char) for char in text):
            return load_font(path)
    lacking = [char for char in text if not any(load_font(path).measure(char) for path in paths)]
    if not lacking:
        raise SceneError(f"no one font has every character of {text!r}; pass such a font with --font")
    raise SceneError(f"the font has no glyph for {lacking[0]!r} (U+{ord(lacking[0]):04X}); pass one with --font")
