"""Draw the built-in pictures into the cache."""

from __future__ import annotations

import contextlib
import hashlib
import logging
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from punsuite.data_builders.builtin.checksums import committed_pixels, has_committed_pixels, is_exact
from punsuite.data_builders.builtin.specs import checksum_file, shipped_puns, shipped_twins, source_key
from punsuite.errors import InputError
from punsuite.storage import cache_dir, digest, write_atomic

if TYPE_CHECKING:
    from PIL.Image import Image

    from punsuite.data_builders.scenes.tree import Pun

logger = logging.getLogger(__name__)

# Raise this when a seed comes to give other pictures.
_FRESH_VERSION = 1
_LEAST_SHARE = 60


@dataclass(frozen=True)
class Pictures:
    """`kind` is `original`, `examples`, `twins`, `fresh` or a language's code. All but `fresh` have checksums."""

    kind: str
    seed: int = 0

    @cached_property
    def folder(self) -> Path:
        if self.kind == "fresh":
            return cache_dir() / "builtin" / f"fresh-{self.seed}-{source_key()}"
        return cache_dir() / "builtin" / f"{self.kind}-{digest(checksum_file(self.kind).read_text('utf-8'), 16)}"

    def pixels(self, subject: str) -> str:
        """Stands for the picture in a run's signature, so that it need not be drawn to be told from another."""
        if self.kind == "fresh":
            return digest([committed_pixels(f"original/{subject}"), self.seed, _FRESH_VERSION], 16)
        return committed_pixels(f"{self.kind}/{subject}")

    def puns(self) -> list[Pun]:
        if self.kind == "twins":
            return [twin for twin, _ in shipped_twins()]
        return shipped_puns("puns" if self.kind in ("original", "fresh") else self.kind)

    def draw(self, pun: Pun) -> Image:
        from punsuite.data_builders.scenes.fonts import shipped_fonts
        from punsuite.data_builders.scenes.pen import Pen
        from punsuite.data_builders.scenes.render import draw

        pen = Pen(fonts=shipped_fonts(pun.language))
        return draw(pun, pen.redrawn(f"{self.seed}/{pun.id}") if self.kind == "fresh" else pen)

    def ensure(self, ids: Sequence[str]) -> None:
        """Draw those that are missing, damaged or swapped. An interrupted build just goes on."""
        folder = self.folder
        if all(map(self._is_sound, ids)):
            return
        from filelock import FileLock

        try:
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder.with_name(f"{folder.name}.lock")):
                self._build({subject for subject in ids if not self._is_sound(subject)})
        except OSError as error:
            raise InputError(f"cannot write to {folder} ({error}); set PUNSUITE_CACHE to a writable folder") from None

    def store(self, pun: Pun) -> bool:
        """Draw one picture, unless it is there. False if it is not exactly the committed one."""
        from punsuite.data_builders.scenes.render import png_bytes

        if self._is_sound(pun.id):
            return True
        image = self.draw(pun)
        exact = self.kind == "fresh" or is_exact(f"{self.kind}/{pun.id}", image)
        content = png_bytes(image)
        write_atomic(self._seal(pun.id), hashlib.sha256(content).digest())
        write_atomic(self.folder / f"{pun.id}.png", content)
        return exact

    def _seal(self, subject: str) -> Path:
        """Holds the hash of the file whose pixels were checked, which is far quicker to compare than they are."""
        return self.folder.with_name(f"{self.folder.name}.seals") / subject

    def _is_sound(self, subject: str) -> bool:
        try:
            content = (self.folder / f"{subject}.png").read_bytes()
        except OSError:
            return False
        seal = hashlib.sha256(content).digest()
        with contextlib.suppress(OSError):
            if self._seal(subject).read_bytes() == seal:
                return True
        if self.kind == "fresh" or not has_committed_pixels(f"{self.kind}/{subject}", content):
            return False
        with contextlib.suppress(OSError):  # The cache may be read-only.
            write_atomic(self._seal(subject), seal)
        return True

    def _build(self, missing: set[str]) -> None:
        """Workers take a share each. This process then goes through theirs from the end, so none of them is needed."""
        from punsuite.data_builders.scenes.render import for_each_pun

        puns = [pun for pun in self.puns() if pun.id in missing]
        count = max(1, min(os.cpu_count() or 1, 4, len(puns) // _LEAST_SHARE))
        theirs = [pun for index, pun in enumerate(puns) if index % count]
        with contextlib.ExitStack() as workers:
            for index in range(1, count):
                workers.enter_context(self._worker(puns[index::count]))
            results = for_each_pun(self.store, puns[::count] + theirs[::-1])
        if not all(results):
            logger.warning("some built-in pictures differ slightly from their committed pixels on this machine")

    @contextlib.contextmanager
    def _worker(self, puns: Sequence[Pun]) -> Iterator[None]:
        """resvg holds the interpreter's lock, and multiprocessing would fork or rerun the caller's program."""
        command = [sys.executable, "-m", __package__, "draw", f"--seed={self.seed}", self.kind]
        quiet = subprocess.DEVNULL
        try:
            process = subprocess.Popen([*command, *(pun.id for pun in puns)], stdin=quiet, stdout=quiet, stderr=quiet)
        except OSError:
            yield
            return
        with process:
            try:
                yield
            except BaseException:
                process.terminate()
                raise
