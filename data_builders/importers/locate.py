"""From what the user gave, or nothing, to the folder that holds a benchmark's files."""

from __future__ import annotations

import glob
import json
import logging
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePosixPath

from punsuite.data_builders.importers.archive import is_archive, unpack
from punsuite.data_builders.importers.benchmark import IMAGE_SUFFIXES, Benchmark
from punsuite.data_builders.importers.download import DownloadError, archive_url, download
from punsuite.errors import InputError
from punsuite.storage import cache_dir, digest, to_json, write_atomic

logger = logging.getLogger(__name__)

LICENCE_FILES = "LICEN[CS]E*"
# Unpacked with the labels, for `punsuite baselines` and the cited rows of tables.
PUBLISHED_REPLIES = {
    "rebus": ("eval_results.csv", "model_outputs/*.txt"),
    "columbus": ("results/analysis/results/prompt_*/*.json", "results/analysis/results/human/*.json"),
    "punmemecn": ("results/pun_meme_eval/pun_meme_detection_metrics.json",),
}
_CONTENTS = ".contents.json"


def find_root(benchmark: Benchmark, path: Path) -> Path | None:
    """The clone that `path` is, holds within two levels, or is a label file or label folder of."""
    marker = PurePosixPath(benchmark.labels[0])
    for depth in range(len(marker.parts), -1, -1):
        if path.parts[len(path.parts) - depth :] == marker.parts[:depth]:
            root = Path(*path.parts[: len(path.parts) - depth])
            if (root / marker).is_file():
                return root
    for below in ("*", "*/*"):
        found = sorted(file.parents[len(marker.parts) - 1] for file in path.glob(f"{below}/{glob.escape(str(marker))}"))
        likely = [root for root in found if benchmark.is_pinned(root)] or found
        if len(likely) > 1:
            raise InputError(f"{path} holds {marker} more than once, in {likely[0]} and {likely[1]}; name one folder")
        if likely:
            return likely[0]
    return None


def local_root(benchmark: Benchmark, path: Path, images: bool) -> Path:
    if path.is_file() and is_archive(path):
        about = path.stat()
        key = digest([path.resolve(), about.st_size, about.st_mtime_ns])
        fill = partial(_unpack, benchmark, path, str(path))
        return _cached(_cache_folder(f"{benchmark.name}-archive-{key}"), fill, partial(_has_its_files, images=images))
    if root := find_root(benchmark, path):
        return root
    raise _not_a_source(benchmark, str(path))


def downloaded_root(benchmark: Benchmark, images: bool) -> Path:
    def intact(root: Path) -> bool:
        return _has_its_files(root, images) and benchmark.is_pinned(root)

    return _cached(download_folder(benchmark), partial(_fetch, benchmark), intact)


def replies_root(benchmark: Benchmark, path: Path | None) -> Path:
    """The folder with the source's published replies. A cached copy that was unpacked without them is made again."""

    def has_replies(root: Path) -> bool:
        return any(next(root.glob(pattern), None) for pattern in PUBLISHED_REPLIES[benchmark.name])

    if path is None:
        root = _cached(download_folder(benchmark), partial(_fetch, benchmark), has_replies)
    elif not has_replies(root := local_root(benchmark, path, images=False)) and path.is_file() and is_archive(path):
        root = _cached(root, partial(_unpack, benchmark, path, str(path)), has_replies)
    if not has_replies(root):
        raise InputError(
            f"{path or root} has no {' or '.join(PUBLISHED_REPLIES[benchmark.name])}; "
            f"give a whole clone or archive of {benchmark.url}"
        )
    return root


def download_folder(benchmark: Benchmark) -> Path:
    """Where the pinned commit is cached, whether or not it has been fetched."""
    return _cache_folder(f"{benchmark.name}-{benchmark.commit[:12]}")


def _cache_folder(name: str) -> Path:
    return cache_dir() / "benchmarks" / name


def _has_its_files(root: Path, images: bool) -> bool:
    """Clusters purge old files one by one, so a folder that is there may not be whole."""
    try:
        names = json.loads((root / _CONTENTS).read_bytes())["files"]
    except (OSError, ValueError, KeyError, TypeError):
        return False
    return all((root / name).is_file() for name in names if images or not name.lower().endswith(IMAGE_SUFFIXES))


def _cached(folder: Path, fill: Callable[[Path], Path], intact: Callable[[Path], bool]) -> Path:
    """`folder`, filled if need be. It appears in one step, and only one process makes it."""
    name = folder.name
    if intact(folder):
        return folder

    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.parent / f".{name}.lock"):
        if intact(folder):
            return folder
        for left_by_a_crash in folder.parent.glob(f".{name}-draft-*"):
            shutil.rmtree(left_by_a_crash, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix=f".{name}-draft-", dir=folder.parent) as scratch:
            root = fill(Path(scratch))
            files = sorted(path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file())
            write_atomic(root / _CONTENTS, to_json({"format_version": 1, "files": files}))
            if folder.exists():
                folder.rename(Path(scratch) / "damaged")
            root.rename(folder)
    return folder


def _fetch(benchmark: Benchmark, scratch: Path) -> Path:
    logger.info(
        "%s is not in the cache yet. Source: %s. Licence: %s.", benchmark.title, benchmark.url, benchmark.licence
    )
    archive = scratch / "archive"
    try:
        download(benchmark, archive)
        root = _unpack(benchmark, archive, "what the server sent", scratch)
        if not benchmark.is_pinned(root):
            raise DownloadError("its labels are not those of the pinned commit")
    except (DownloadError, InputError) as error:
        raise InputError(
            f"{benchmark.title} could not be downloaded ({error}). To supply it, save {archive_url(benchmark)} or run\n"
            f"  git clone {benchmark.url} {benchmark.name} && git -C {benchmark.name} checkout {benchmark.commit}\n"
            f"and give the archive or the clone as --data PATH, or set {benchmark.variable}=PATH"
        ) from error
    return root


def _unpack(benchmark: Benchmark, archive: Path, shown_as: str, scratch: Path) -> Path:
    unpack(archive, scratch / "files", partial(_wanted, benchmark), shown_as=shown_as)
    if root := find_root(benchmark, scratch / "files"):
        return root
    raise _not_a_source(benchmark, shown_as)


def _wanted(benchmark: Benchmark, path: PurePosixPath) -> bool:
    image = path.match(f"{benchmark.images}/*") and path.suffix.lower() in IMAGE_SUFFIXES
    patterns = (*benchmark.labels, *PUBLISHED_REPLIES.get(benchmark.name, ()), LICENCE_FILES)
    return image or any(map(path.match, patterns))


def _not_a_source(benchmark: Benchmark, shown_as: str) -> InputError:
    return InputError(
        f"{shown_as} is not a copy of {benchmark.title}: it has no '{benchmark.labels[0]}'. "
        f"Give a clone or an archive of {benchmark.url}"
    )
