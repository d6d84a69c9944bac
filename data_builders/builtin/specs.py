"""The shipped spec files, and a key that changes whenever anything derived from them might."""

from __future__ import annotations

import hashlib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from punsuite import normalise

if TYPE_CHECKING:
    from punsuite.data_builders.scenes.tree import Pun

HERE = Path(__file__).parent
CANARY = HERE / "canary.txt"
CHECKSUMS = HERE / "checksums.txt"
# The languages besides English that have a set, in puns-CODE.txt.
OTHER_LANGUAGES = ("zh", "es", "fr")


def checksum_file(kind: str) -> Path:
    """Each language has its own, so that a change to one set redraws no other."""
    return HERE / f"checksums-{kind}.txt" if kind in OTHER_LANGUAGES else CHECKSUMS


@cache
def shipped_puns(split: str) -> list[Pun]:
    """`split` is `puns`, `examples` or one of `OTHER_LANGUAGES`."""
    from punsuite.data_builders.scenes.language import read_puns

    if split in OTHER_LANGUAGES:
        return read_puns(HERE / f"puns-{split}.txt", split)
    return read_puns(HERE / f"{split}.txt")


@cache
def shipped_twins() -> list[tuple[Pun, str]]:
    from punsuite.data_builders.scenes.twins import twin_of

    return [twin for pun in shipped_puns("puns") if (twin := twin_of(pun))]


@cache
def source_key() -> str:
    """Fonts and icons are not read: the checksums change with them."""
    scenes = HERE.parent / "scenes"
    files = [path for folder in (HERE, scenes, scenes / "phrasebooks") for path in sorted(folder.glob("*.*"))]
    content = b"".join(path.read_bytes() for path in [*files, scenes / "assets/icons.txt", Path(normalise.__file__)])
    return hashlib.sha256(content).hexdigest()[:16]
