"""Seeded damage to a picture that leaves it readable to a person. Any set can be perturbed."""

from __future__ import annotations

import io
from pathlib import Path
from typing import TYPE_CHECKING

from punsuite.storage import cache_dir, write_atomic

if TYPE_CHECKING:
    from PIL.Image import Image

PERTURBATIONS = ("crop", "noise", "blur")
# Raise it with any of the strengths below, together with the version of vpun_perturbed.
_VERSION = 1
_CROP = 0.1  # of the width and of the height
_NOISE = 40  # standard deviation, of 255
_BLUR = 0.008  # radius, of the longer side


def perturbed_image(path: Path, kind: str) -> Path:
    """The cached file of the perturbed picture. The same picture is always damaged in the same way."""
    from punsuite.images import image_digest, load_image

    target = cache_dir() / f"perturbed-{_VERSION}" / f"{image_digest(path)}-{kind}.png"
    if not target.is_file():
        encoded = io.BytesIO()
        perturb(load_image(path), kind).save(encoded, "PNG", compress_level=1)
        write_atomic(target, encoded.getvalue())
    return target


def perturb(image: Image, kind: str) -> Image:
    import zlib

    import numpy as np
    from PIL import Image, ImageFilter

    # Seeded by the pixels, not the file: PNG encoders differ between machines.
    random = np.random.RandomState(zlib.crc32(image.tobytes()))
    width, height = image.size
    if kind == "crop":
        cut_x, cut_y = int(width * _CROP), int(height * _CROP)
        left, top = random.randint(cut_x + 1), random.randint(cut_y + 1)
        return image.crop((left, top, left + width - cut_x, top + height - cut_y))
    if kind == "noise":
        pixels = np.asarray(image) + random.normal(0, _NOISE, (height, width, 3))
        return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
    if kind == "blur":
        return image.filter(ImageFilter.GaussianBlur(max(width, height) * _BLUR))
    raise ValueError(f"unknown perturbation '{kind}'; choose from {', '.join(PERTURBATIONS)}")
