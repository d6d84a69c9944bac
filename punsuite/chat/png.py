"""Whether a PNG's alpha channel hides anything, found several times faster than by decoding the pixels.

Screenshots and slide exports are RGBA and fully opaque. Decoding each one to learn that would limit a run.
"""

from __future__ import annotations

import struct
import zlib
from collections.abc import Iterator

_RGBA, _GREY_ALPHA = 6, 4
_BAND_BYTES = 8_000_000
# What PNG's five row filters (none, sub, up, average, Paeth) turn an alpha of 255 into, in the first
# pixel of a row and in the others. The top row has its own values, as it has nothing above it.
_TOP_ROW = ((255, 255), (255, 0), (255, 255), (255, 128), (255, 0))
_OTHER_ROWS = ((255, 255), (255, 0), (0, 0), (128, 0), (0, 0))


def chunks(png: bytes) -> Iterator[tuple[bytes, memoryview]]:
    """Each chunk's type and content. Raises ValueError if the file is cut off or damaged."""
    view, at, kind = memoryview(png), 8, b""
    while kind != b"IEND":
        end = at + 8 + int.from_bytes(view[at : at + 4], "big")
        if end + 4 > len(png) or zlib.crc32(view[at + 4 : end]) != int.from_bytes(view[end : end + 4], "big"):
            raise ValueError("the PNG is damaged")
        kind = bytes(view[at + 4 : at + 8])
        yield kind, view[at + 8 : end]
        at = end + 4


def is_opaque(png: bytes) -> bool | None:
    """None if it takes a full decoding to tell."""
    found = list(chunks(png))
    width, height, depth, colour, _, _, interlaced = struct.unpack(">IIBBBBB", found[0][1])
    if any(kind == b"tRNS" for kind, _ in found):
        return None
    if colour not in (_RGBA, _GREY_ALPHA):
        return True
    if depth != 8 or interlaced:
        return None
    step = 4 if colour == _RGBA else 2
    return _alpha_is_full(b"".join(data for kind, data in found if kind == b"IDAT"), width, height, step)


def _alpha_is_full(compressed: bytes, width: int, height: int, step: int) -> bool:
    import numpy as np
    from zlib_ng import zlib_ng  # Ten times as fast as zlib on the long runs of a slide.

    stream, row_bytes = zlib_ng.decompressobj(), 1 + width * step
    band = max(1, _BAND_BYTES // row_bytes)
    for top in range(0, height, band):
        count = min(band, height - top)
        try:
            rows = np.frombuffer(stream.decompress(compressed, count * row_bytes), np.uint8).reshape(count, row_bytes)
            expected = np.array(_OTHER_ROWS, np.uint8)[rows[:, 0]]
        except (zlib_ng.error, IndexError):  # type: ignore[misc]
            raise ValueError("the PNG is damaged") from None
        compressed = stream.unconsumed_tail
        if top == 0:
            expected[0] = _TOP_ROW[rows[0, 0]]
        if (rows[:, step] != expected[:, 0]).any():
            return False
        for value in set(expected[:, 1].tolist()):
            alike = rows if (chosen := expected[:, 1] == value).all() else rows[chosen]
            # Folding whole rows together first is much faster than picking out every fourth byte.
            bounds = [alike.max(0)] if value == 0 else [alike.max(0), alike.min(0)]
            if any((bound[2 * step :: step] != value).any() for bound in bounds):
                return False
    return True
