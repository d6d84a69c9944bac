"""Find pictures that are copies of each other, even after resizing or recompression.

A perceptual hash cannot: to it, all words on white look alike. Here two pictures are copies only if no small patch of
them differs, so one changed letter or colour tells them apart.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from numpy import ndarray
    from PIL.Image import Image

_SIDE = 64
_COARSE = 16
# The squared distance of coarse thumbnails, as a share of their variance, below which a pair is looked at closely.
_CANDIDATE = 0.1
# The largest difference in any one patch, as a share of the pictures' contrast.
_PATCH = 0.18


def thumbnail(image: Image) -> ndarray:
    """Brightness at full size, and colour blurred, because JPEG and WebP keep little detail of it."""
    import numpy as np
    from PIL import Image, ImageFilter

    small = image.resize((_SIDE, _SIDE), Image.Resampling.LANCZOS, reducing_gap=4).convert("YCbCr")
    blurs = map(ImageFilter.GaussianBlur, (0.7, 1.5, 1.5))
    return np.stack([np.asarray(band.filter(blur)) for band, blur in zip(small.split(), blurs, strict=True)])


def contrast(picture: ndarray) -> int:
    return int((picture.max(axis=(1, 2)) - picture.min(axis=(1, 2))).max())


def copies(pictures: Mapping[str, ndarray]) -> list[list[str]]:
    """Groups of two or more names whose thumbnails show the same picture, in the order given."""
    names, values = list(pictures), list(pictures.values())
    groups: dict[int, list[str]] = {}
    placed: set[int] = set()
    for index, earlier in _candidates(values):
        for other in earlier:
            if other not in placed and _same(values[other], values[index]):
                groups.setdefault(other, [names[other]]).append(names[index])
                placed.add(index)
                break
    return [groups[first] for first in sorted(groups)]


def _candidates(pictures: list[ndarray]) -> Iterator[tuple[int, list[int]]]:
    """For each picture, the earlier ones that look like it from afar."""
    import numpy as np

    if not pictures:
        return
    step = _SIDE // _COARSE
    coarse = np.stack(
        [each.reshape(3, _COARSE, step, _COARSE, step).mean(axis=(2, 4), dtype="f4") for each in pictures]
    )
    vectors = (coarse - coarse.mean(axis=(2, 3), keepdims=True)).reshape(len(pictures), -1)
    energy = (vectors**2).sum(axis=1)
    for start in range(0, len(pictures), 256):
        stop = start + 256
        both = energy[start:stop, None] + energy[None, :stop]
        close = both - 2 * vectors[start:stop] @ vectors[:stop].T <= _CANDIDATE * both / 2
        for index, row in enumerate(close, start):
            yield index, np.flatnonzero(row[:index]).tolist()


def _same(first: ndarray, second: ndarray) -> bool:
    difference = abs(first.astype("i2") - second).max()
    return bool(difference <= _PATCH * max(contrast(first), contrast(second)))
