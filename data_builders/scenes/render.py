"""Rasterise scenes with resvg, from the given fonts alone."""

from __future__ import annotations

import hashlib
import io
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from punsuite.data_builders.scenes.fonts import load_font
from punsuite.data_builders.scenes.pen import Pen, file_address
from punsuite.data_builders.scenes.svg import SIZE, to_svg
from punsuite.data_builders.scenes.tree import Pun, SceneError
from punsuite.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

_T = TypeVar("_T")


def draw(pun: Pun, pen: Pen) -> Image:
    """The pun's picture, in RGB."""
    try:
        image = rasterise(to_svg(pun.scene, pen), pen)
    except SceneError as error:
        raise pun.error(error) from None
    # Layout adds up the widths of single glyphs, which a font's shaping rules may exceed.
    edges = [(0, 0, SIZE, 1), (0, SIZE - 1, SIZE, SIZE), (0, 0, 1, SIZE), (SIZE - 1, 0, SIZE, SIZE)]
    if any(image.crop(edge).getcolors(1) is None for edge in edges):
        raise pun.error("the scene does not fit: it would be cut off at the edge. Shorten the text or use another font")
    return image


def rasterise(svg: str, pen: Pen) -> Image:
    import resvg_py
    from PIL import Image

    fonts = [str(path) for path in pen.fonts]
    png = resvg_py.svg_to_bytes(svg_string=svg, background=pen.paper, skip_system_fonts=True, font_files=fonts)
    return Image.open(io.BytesIO(png)).convert("RGB")


def pixel_checksum(image: Image) -> str:
    return hashlib.sha256(image.tobytes()).hexdigest()[:16]


def png_bytes(image: Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=3)
    return buffer.getvalue()


def check_icon(path: Path) -> None:
    """resvg skips an image that it cannot read, which would leave a hole in the picture."""
    if _is_blank(f'<image width="200" height="200" href="{file_address(path)}"/>', Pen()):
        raise InputError(f"{path}: this icon is blank on white paper, or is not a valid {path.suffix[1:].upper()} file")


def check_font(path: Path) -> None:
    """resvg likewise skips text in a font that it cannot read, and it reads fewer formats than fontTools."""
    pen, font = Pen(fonts=(path,)), load_font(path)
    if not font.measure(font.sample()) or _is_blank(pen.text(font.sample()).svg, pen):
        raise InputError(f"{path}: this font cannot be drawn; use a .ttf or .otf file with outline glyphs")


def _is_blank(content: str, pen: Pen) -> bool:
    drawn = rasterise(f'<svg xmlns="http://www.w3.org/2000/svg" width="200" height="200">{content}</svg>', pen)
    return drawn.convert("L").getextrema() == (255, 255)


def for_each_pun(job: Callable[[Pun], _T], puns: Sequence[Pun]) -> list[_T]:
    """Run a drawing job for each pun, with a progress bar when there are many."""
    from tqdm import tqdm

    return [job(pun) for pun in tqdm(puns, "Drawing puns", unit="pun", leave=False, disable=len(puns) < 50 or None)]
