"""The released place of `punsuite.metrics.onednn`."""

from punsuite.metrics.onednn import convert, is_faster_here, is_usable

__all__ = ["convert", "is_faster_here", "is_usable"]
