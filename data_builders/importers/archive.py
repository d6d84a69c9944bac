"""Unpacking the files that we need from an archive that we cannot trust."""

from __future__ import annotations

import lzma
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

from punsuite.errors import InputError

MAX_MEMBERS = 500_000
# Images hardly compress and text shrinks about tenfold, so no honest archive grows by more than this.
MAX_GROWTH = 100
FREE_BYTES = 64 * 2**20

_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError)


@dataclass(frozen=True)
class _Member:
    name: str
    size: int
    regular: bool
    open: Callable[[], IO[bytes] | None]


def is_archive(path: Path) -> bool:
    return path.name.lower().endswith((".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz"))


def unpack(archive: Path, target: Path, wanted: Callable[[PurePosixPath], bool], *, shown_as: str) -> None:
    """Write the `wanted` regular files under `target`. Links and devices are never created."""
    allowance = FREE_BYTES + MAX_GROWTH * archive.stat().st_size
    try:
        for count, member in enumerate(_members(archive), 1):
            # Neither library reads past a member's declared size.
            allowance -= member.size
            if allowance < 0 or count > MAX_MEMBERS:
                raise InputError(f"{shown_as} unpacks to far more than a benchmark holds; it was not used")
            path = PurePosixPath(member.name.replace("\\", "/"))
            if path.is_absolute() or ".." in path.parts or PureWindowsPath(member.name).drive:
                raise InputError(f"{shown_as} has a file that points outside it ({member.name}); it was not used")
            if member.regular and wanted(path):
                _write(member, target.joinpath(*path.parts))
    except (*_DAMAGE, OSError) as error:
        if isinstance(error, OSError) and error.errno:
            raise
        raise InputError(f"{shown_as} is not a readable zip or tar archive, or is cut off; fetch it again") from error


def _write(member: _Member, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if content := member.open():
        with content, path.open("wb") as file:
            shutil.copyfileobj(content, file)


def _members(archive: Path) -> Iterator[_Member]:
    # zipfile.is_zipfile also accepts a tar archive that ends in a workbook.
    with archive.open("rb") as file:
        zipped = file.read(2) == b"PK"
    if zipped:
        with zipfile.ZipFile(archive) as bundle:
            for entry in bundle.infolist():
                regular = not entry.is_dir() and not stat.S_ISLNK(entry.external_attr >> 16)
                yield _Member(entry.filename, entry.file_size, regular, partial(bundle.open, entry))
    else:
        with tarfile.open(archive) as tape:
            for info in tape:
                yield _Member(info.name, info.size, info.isfile(), partial(tape.extractfile, info))
