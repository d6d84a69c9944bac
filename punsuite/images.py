"""Open an image as a person sees it in a viewer: upright, in colour, and over white."""

from __future__ import annotations

import hashlib
import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from punsuite import limits
from punsuite.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

# Recognised by content, whatever the extension. Pillow would hand some other formats to outside programs.
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "PPM")
_STRICT_LOCK = threading.Lock()
# One entry for each thread that is inside `whole_files_only`.
_settings_undone: list[bool] = []


def load_image(path: Path | str) -> Image:
    """The first frame in RGB, with its EXIF orientation applied, transparency over white and no metadata."""
    with _opened(Path(path)) as stored:
        stored.load()
        return as_seen(stored)


def as_seen(image: Image) -> Image:
    """What `load_image` does, for an image that is already open. It returns a copy."""
    from PIL import ImageOps

    seen = _to_rgb(ImageOps.exif_transpose(image) or image)
    seen.info = {}
    return seen


def check_image(path: Path | str) -> None:
    """Raise `InputError` unless the file is a whole image within the limits. It decodes as little as shows that."""
    with _opened(Path(path)) as stored:
        if stored.format == "PNG":
            stored.verify()
        else:
            stored.draft(None, (1, 1))
            stored.load()


@contextmanager
def whole_files_only() -> Iterator[None]:
    """Importing lmms-eval tells Pillow, for the whole process, to fill a cut-off image with black. Undo that here."""
    from PIL import ImageFile

    with _STRICT_LOCK:
        _settings_undone.append(_settings_undone[0] if _settings_undone else ImageFile.LOAD_TRUNCATED_IMAGES)
        ImageFile.LOAD_TRUNCATED_IMAGES = False
    try:
        yield
    finally:
        with _STRICT_LOCK:
            lenient = _settings_undone.pop()
            ImageFile.LOAD_TRUNCATED_IMAGES = lenient and not _settings_undone


def image_digest(path: Path | str) -> str:
    """A hash of the file's bytes."""
    _check_file(Path(path))
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()[:16]


def _check_file(path: Path) -> None:
    if not path.is_file():
        raise InputError(f"the image {path} does not exist; image paths are relative to the file that lists them")
    if path.stat().st_size > limits.MAX_IMAGE_BYTES:
        raise InputError(f"the image {path} is over the limit of {limits.MAX_IMAGE_BYTES:,} bytes; scale it down")


@contextmanager
def _opened(path: Path) -> Iterator[Image]:
    from PIL import Image

    _check_file(path)
    too_large = f"the image {path} is over the limit of {limits.MAX_PIXELS:,} pixels; scale it down"
    Image.init()
    try:
        with whole_files_only(), Image.open(path, formats=[name for name in _FORMATS if name in Image.OPEN]) as image:
            if image.width * image.height > limits.MAX_PIXELS:
                raise InputError(too_large)
            yield image
    except InputError:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise InputError(too_large) from error
    except Image.UnidentifiedImageError as error:
        raise InputError(f"{path} is not a readable image; save it as PNG or JPEG") from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise InputError(f"the image {path} cannot be read ({error}); save or copy it again") from error


def _to_rgb(image: Image) -> Image:
    from PIL import Image

    if image.mode.startswith(("I", "F")):
        image = _to_eight_bits(image)
    if image.mode == "CMYK" and image.info.get("icc_profile"):
        image = _through_profile(image)
    if image.mode in ("RGBA", "RGBa", "LA", "PA") or "transparency" in image.info:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")


def _to_eight_bits(image: Image) -> Image:
    """Pillow's own conversion clips at 255, which turns a 16-bit picture white."""
    import numpy as np
    from PIL import Image

    values = np.nan_to_num(np.asarray(image, dtype=np.float32))
    peak = float(values.max())
    ranges = (65535.0,) if image.mode.startswith("I;16") else (1.0, 255.0, 65535.0)
    white = next((top for top in ranges if peak <= top), peak)
    grey = np.rint(values.clip(0) * (255 / white)).astype(np.uint8)
    if isinstance(clear := image.info.get("transparency"), int):
        grey[values == clear] = 255
    return Image.fromarray(grey)


def _through_profile(image: Image) -> Image:
    from PIL import ImageCms

    try:
        profile = ImageCms.ImageCmsProfile(io.BytesIO(image.info["icc_profile"]))
        return ImageCms.profileToProfile(image, profile, ImageCms.createProfile("sRGB"), outputMode="RGB") or image
    except (ImageCms.PyCMSError, OSError):
        return image
