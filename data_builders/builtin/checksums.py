"""The committed record of what each built-in picture looks like."""

from __future__ import annotations

import io
from functools import cache
from typing import TYPE_CHECKING

from punsuite.data_builders.builtin.specs import CHECKSUMS, OTHER_LANGUAGES, checksum_file
from punsuite.errors import PunsuiteError

if TYPE_CHECKING:
    from PIL.Image import Image

HEADER = "# Version 1: picture, SHA-256 of its RGB pixels (first 16 digits), mean grey of each cell of an 8 x 8 grid.\n"


def checksum_line(name: str, image: Image) -> str:
    from punsuite.data_builders.scenes.render import pixel_checksum

    return f"{name} {pixel_checksum(image)} {_coarse(image).hex()}\n"


def committed_pixels(name: str) -> str:
    return _committed().get(name, ("", ""))[0]


def has_committed_pixels(name: str, content: bytes) -> bool:
    """Whether `content` is a whole PNG file of exactly this picture."""
    from PIL import Image

    from punsuite.data_builders.scenes.render import pixel_checksum

    try:
        Image.open(io.BytesIO(content), formats=["PNG"]).verify()
        return pixel_checksum(Image.open(io.BytesIO(content))) == committed_pixels(name)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return False


def is_exact(name: str, image: Image) -> bool:
    """False where only edge pixels can differ, as another processor's rounding might cause. More is an error."""
    from punsuite.data_builders.scenes.render import pixel_checksum

    exact, coarse = _committed().get(name, ("", ""))
    if exact == pixel_checksum(image):
        return True
    if coarse and all(abs(a - b) <= 1 for a, b in zip(bytes.fromhex(coarse), _coarse(image), strict=True)):
        return False
    raise PunsuiteError(
        f"the built-in picture {name} does not match its committed checksum, so scores would not be comparable. "
        "Reinstall punsuite with the resvg-py version that it asks for; if you changed the puns or the renderer, run "
        "`python -m punsuite.data_builders.builtin checksums`"
    )


@cache
def _committed() -> dict[str, tuple[str, str]]:
    text = "".join(path.read_text("utf-8") for path in (CHECKSUMS, *map(checksum_file, OTHER_LANGUAGES)))
    rows = (line.split() for line in text.splitlines() if not line.startswith("#"))
    return {name: (exact, coarse) for name, exact, coarse in rows}


def _coarse(image: Image) -> bytes:
    return image.convert("L").reduce(image.width // 8).tobytes()
