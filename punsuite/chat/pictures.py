"""An image in a request: its content's digest, its pixels as a person sees them, and the bytes to send."""

from __future__ import annotations

import base64
import hashlib
import io
import os
import struct
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any

from punsuite.chat import png
from punsuite.errors import InputError
from punsuite.images import as_seen, load_image, whole_files_only

if TYPE_CHECKING:
    from PIL import Image

# llama.cpp and Ollama take no others.
_TYPES = {"PNG": "image/png", "JPEG": "image/jpeg"}
_PLAIN_MODES = ("RGB", "RGBA", "L", "LA", "P", "1")
_OTHER_FORMATS = ("WEBP", "GIF", "BMP", "TIFF")
_JPEG_END = b"\xff\xd9"
_ORIENTATION = 0x0112
# The strictest limits among the large providers: 8,000 pixels a side, and 5 MB after base64.
_LONGEST_SIDE = 8000
_MOST_BYTES = 3_750_000
_MOST_RECENT = 24


class UnreadableImageError(InputError):
    """Fails the one request that holds the image."""


class Picture:
    """Made from a path, a PIL image, a file's bytes, a data URL or a web address."""

    def __init__(self, source: Any) -> None:
        self.data: bytes | None = None
        self.link: str | None = None
        self.name = "An image"
        self._path: str | None = None
        self._image: Image.Image | None = None
        try:
            self.digest = self._read(source)
        except (OSError, ValueError) as error:
            raise UnreadableImageError(f"{self.name} cannot be read: {error}") from None

    def _read(self, source: Any) -> str:
        if isinstance(source, dict):
            source = source.get("bytes") or source.get("path")
        if isinstance(source, bytes):
            self.data = source
        elif isinstance(source, str) and source.startswith(("http://", "https://")):
            self.link = self.name = source
        elif isinstance(source, str) and source.startswith("data:"):
            self.data = base64.b64decode(source.partition(",")[2])
        elif isinstance(source, str | os.PathLike):
            self.name = self._path = os.fspath(source).removeprefix("file://")
            self.data = Path(self.name).read_bytes()
        elif hasattr(source, "getexif"):
            self._image = source
            return _pixel_digest(source)
        else:
            raise ValueError(f"a {type(source).__name__} is not an image")
        return hashlib.sha256(self.data or (self.link or "").encode()).hexdigest()

    def pixels(self) -> Image.Image:
        """Upright RGB, with any transparency laid on a ground."""
        from PIL import Image

        try:
            if self._path:
                return load_image(self._path)
            return as_seen(self._image or Image.open(io.BytesIO(self.data or b""), formats=[*_TYPES, *_OTHER_FORMATS]))
        except InputError as error:
            raise UnreadableImageError(str(error)) from None
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
            raise UnreadableImageError(f"{self.name} cannot be read: {error}") from None


class DataUrls(ThreadPoolExecutor):
    """Makes pictures ready to send on spare threads. One that was met recently is not made ready again."""

    def __init__(self) -> None:
        super().__init__(min(8, os.cpu_count() or 1))
        self._recent: dict[str, Future[str]] = {}

    def start(self, picture: Picture) -> Future[str]:
        future = self._recent.pop(picture.digest, None) or self.submit(data_url, picture)
        self._recent[picture.digest] = future
        if len(self._recent) > _MOST_RECENT:
            del self._recent[next(iter(self._recent))]
        return future


def data_url(picture: Picture) -> str:
    if picture.link:
        return picture.link
    if picture.data and (media_type := _type_if_fit(picture.data)):
        data = picture.data
    else:
        media_type, data = _encode(picture.pixels())
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def _type_if_fit(data: bytes) -> str | None:
    """The media type, if every server would show its model these bytes as a person sees them."""
    from PIL import Image

    try:
        image = Image.open(io.BytesIO(data), formats=list(_TYPES))
        plain = image.mode in _PLAIN_MODES and not getattr(image, "is_animated", False)
        small = len(data) <= _MOST_BYTES and max(image.size) <= _LONGEST_SIDE
        if image.format in _TYPES and plain and small and _upright(image, data) and _opaque(image, data):
            if image.format == "JPEG" and not data.endswith(_JPEG_END):
                with whole_files_only():
                    image.load()
            return _TYPES[image.format]
    except (OSError, ValueError, SyntaxError, struct.error, Image.DecompressionBombError):
        pass
    return None


def _upright(image: Image.Image, data: bytes) -> bool:
    from PIL import Image

    if image.format != "PNG":
        return image.getexif().get(_ORIENTATION, 1) == 1
    # A PNG's own getexif decodes every pixel, in case metadata follows them. Do that only if some does.
    kinds = [kind for kind, _ in png.chunks(data)]
    late = {b"eXIf", b"tEXt", b"iTXt", b"zTXt"}.intersection(kinds[kinds.index(b"IDAT") :])
    return (image.getexif() if late else Image.Image.getexif(image)).get(_ORIENTATION, 1) == 1


def _opaque(image: Image.Image, data: bytes) -> bool:
    if image.format == "PNG" and (known := png.is_opaque(data)) is not None:
        return known
    can_be_clear = "A" in image.mode or "transparency" in image.info
    return not can_be_clear or image.convert("RGBA").getchannel("A").getextrema() == (255, 255)


def _encode(image: Image.Image) -> tuple[str, bytes]:
    """Lossless where that is small enough; else JPEG, shrunk no more than it must be."""

    def saved(kind: str, **options: int) -> bytes:
        file = io.BytesIO()
        image.save(file, kind, **options)
        return file.getvalue()

    image = image.copy()
    image.info = {}
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    if len(data := saved("PNG", compress_level=1)) <= _MOST_BYTES:
        return "image/png", data
    while len(data := saved("JPEG", quality=95)) > _MOST_BYTES:
        image.thumbnail((max(image.size) * 3 // 4,) * 2)
    return "image/jpeg", data


def _pixel_digest(image: Image.Image) -> str:
    found = hashlib.sha256(image.tobytes())
    context = (image.mode, image.size, image.getpalette(), image.info.get("transparency"))
    found.update(repr((context, image.getexif().get(_ORIENTATION))).encode())
    return found.hexdigest()
