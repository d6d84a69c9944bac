"""Rasterise scenes with resvg, from the given fonts alone."""

from __future__ import annotations

import hashlib
import io
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from punsuite.data_builders.scenes.layout import to_svg
from punsuite.data_builders.scenes.pen import Pen, file_address
from punsuite.data_builders.scenes.tree import Pun, SceneError
from punsuite.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

_T = TypeVar("_T")
# fontTools reads glyphs lazily, which is not safe in two threads at once.
_LAYOUT = threading.Lock()


def draw(pun: Pun, pen: Pen) -> Image:
    """The pun's picture, in RGB."""
    try:
        with _LAYOUT:
            svg = to_svg(pun.scene, pen)
        return rasterise(svg, pen)
    except SceneError as error:
        raise pun.error(error) from None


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
    image = f'<image width="64" height="64" href="{file_address(path)}"/>'
    drawn = rasterise(f'<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64">{image}</svg>', Pen())
    if drawn.convert("L").getextrema() == (255, 255):
        raise InputError(f"{path}: this icon is blank on white paper, or is not a valid {path.suffix[1:].upper()} file")


def for_each_pun(job: Callable[[Pun], _T], puns: Sequence[Pun]) -> list[_T]:
    """Run a drawing job for each pun, with a progress bar when there are many."""
    from tqdm import tqdm

    # resvg holds the interpreter's lock, but PNG coding and hashing run beside it.
    pool = ThreadPoolExecutor(3)
    try:
        quiet = len(puns) < 50 or None
        return list(tqdm(pool.map(job, puns), "Drawing puns", len(puns), unit="pun", leave=False, disable=quiet))
    finally:
        pool.shutdown(cancel_futures=True)
