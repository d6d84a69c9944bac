"""Fetching the archive of a benchmark's pinned commit."""

from __future__ import annotations

import os
from pathlib import Path

from punsuite.data_builders.importers.benchmark import Benchmark

MAX_BYTES = 8 * 2**30
ATTEMPTS = 3


class DownloadError(Exception):
    """The message says why, to follow "could not be downloaded"."""


def archive_url(benchmark: Benchmark) -> str:
    base = os.environ.get("PUNSUITE_GITHUB_URL") or "https://github.com"
    return f"{base.rstrip('/')}/{benchmark.repository}/archive/{benchmark.commit}.tar.gz"


def download(benchmark: Benchmark, path: Path) -> None:
    for variable in ("PUNSUITE_OFFLINE", "HF_HUB_OFFLINE"):
        offline = os.environ.get(variable, "").lower() in ("1", "true", "yes", "on")
        # Whoever names a mirror means it to be used, on a cluster with no way out.
        if offline and not os.environ.get("PUNSUITE_GITHUB_URL"):
            raise DownloadError(f"{variable} is set")

    import httpx

    for attempt in range(1, ATTEMPTS + 1):
        try:
            return _stream(archive_url(benchmark), path, benchmark.name)
        except httpx.HTTPStatusError as error:
            if error.response.status_code < 500 or attempt == ATTEMPTS:
                raise DownloadError(f"the server answered {error.response.status_code}") from error
        except (httpx.ReadError, httpx.ReadTimeout, httpx.RemoteProtocolError) as error:
            if attempt == ATTEMPTS:
                raise DownloadError(f"the transfer broke off {ATTEMPTS} times: {error}") from error
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise DownloadError(str(error) or type(error).__name__) from error
    return None


def _stream(url: str, path: Path, name: str) -> None:
    import httpx
    from tqdm import tqdm

    with httpx.stream("GET", url, follow_redirects=True, timeout=httpx.Timeout(60, connect=10)) as response:
        response.raise_for_status()
        total = int(response.headers.get("content-length", 0)) or None
        bar = tqdm(desc=f"Downloading {name}", total=total, unit="B", unit_scale=True, disable=None)
        with bar, path.open("wb") as file:
            for chunk in response.iter_bytes():
                bar.update(file.write(chunk))
                if file.tell() > MAX_BYTES:
                    raise DownloadError("the server sent far more than a benchmark holds")
