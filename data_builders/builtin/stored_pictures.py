"""Draw the built-in pictures into the cache."""

from __future__ import annotations

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from punsuite.data_builders.builtin.checksums import committed_pixels, is_exact
from punsuite.data_builders.builtin.specs import CHECKSUMS, shipped_puns, shipped_twins, source_key
from punsuite.errors import InputError
from punsuite.storage import cache_dir, digest, write_atomic

if TYPE_CHECKING:
    from PIL.Image import Image

    from punsuite.data_builders.scenes.tree import Pun

logger = logging.getLogger(__name__)

# Raise this when a seed comes to give other pictures.
_FRESH_VERSION = 1


@dataclass(frozen=True)
class Pictures:
    """`kind` is `original`, `examples`, `twins` or `fresh`. All but the fresh ones have committed checksums."""

    kind: str
    seed: int = 0

    @property
    def folder(self) -> Path:
        if self.kind == "fresh":
            return cache_dir() / "builtin" / f"fresh-{self.seed}-{source_key()}"
        return cache_dir() / "builtin" / f"{self.kind}-{digest(CHECKSUMS.read_text('utf-8'), 16)}"

    def pixels(self, subject: str) -> str:
        """Stands for the picture in a run's signature, so that it need not be drawn to be told from another."""
        if self.kind == "fresh":
            return digest([committed_pixels(f"original/{subject}"), self.seed, _FRESH_VERSION], 16)
        return committed_pixels(f"{self.kind}/{subject}")

    def puns(self) -> list[Pun]:
        if self.kind == "twins":
            return [twin for twin, _ in shipped_twins()]
        return shipped_puns("examples" if self.kind == "examples" else "puns")

    def draw(self, pun: Pun) -> Image:
        from punsuite.data_builders.scenes.pen import Pen
        from punsuite.data_builders.scenes.render import draw

        return draw(pun, Pen().redrawn(f"{self.seed}/{pun.id}") if self.kind == "fresh" else Pen())

    def ensure(self, ids: Sequence[str]) -> None:
        """Draw those that are missing. A file appears whole and checked, so an interrupted build just goes on."""
        folder = self.folder
        if not _missing(folder, ids):
            return
        from filelock import FileLock

        try:
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder.with_name(f"{folder.name}.lock")):
                self._build(folder, _missing(folder, ids))
        except OSError as error:
            raise InputError(f"cannot write to {folder} ({error}); set PUNSUITE_CACHE to a writable folder") from None

    def _build(self, folder: Path, missing: set[str]) -> None:
        from punsuite.data_builders.scenes.render import for_each_pun, png_bytes

        def store(pun: Pun) -> bool:
            image = self.draw(pun)
            exact = self.kind == "fresh" or is_exact(f"{self.kind}/{pun.id}", image)
            write_atomic(folder / f"{pun.id}.png", png_bytes(image))
            return exact

        results = for_each_pun(store, [pun for pun in self.puns() if pun.id in missing])
        if inexact := results.count(False):
            logger.warning("%d built-in pictures differ slightly from their committed pixels on this machine", inexact)


def _missing(folder: Path, ids: Sequence[str]) -> set[str]:
    present = set(os.listdir(folder)) if folder.is_dir() else set()
    return {subject for subject in ids if f"{subject}.png" not in present}
