"""Archives and downloads. Every request goes to a server that the test starts on the loopback interface."""

import io
import os
import shutil
import tarfile
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from punsuite.data_builders.importers import BENCHMARKS, archive, benchmark_set, download
from punsuite.errors import InputError
from tests.support.benchmark_sources import make_source

COMMIT = BENCHMARKS["rebus"].commit


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PUNSUITE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "benchmarks"


def packed(root, form="gztar", top=True):
    where = {"root_dir": root.parent, "base_dir": root.name} if top else {"root_dir": root}
    return Path(shutil.make_archive(root.parent / "packed", form, **where))


def cached(cache):
    return [path.name for path in cache.iterdir() if path.is_dir()]


def rebus(source=None, images=True):
    return benchmark_set("rebus", source and str(source), images=images)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        if self.path == f"/cvndsh/rebus/archive/{COMMIT}.tar.gz":  # GitHub redirects, too.
            return self.answer(302, b"", location="/file")
        server.downloads += 1
        fault = server.faults.pop(0) if server.faults else None
        if fault == "cut":
            return self.answer(200, server.content[:100], length=len(server.content))
        return self.answer(fault or 200, server.content)

    def answer(self, status, body, location="", length=None):
        self.send_response(status)
        self.send_header("Content-Length", length or len(body))
        self.send_header("Location", location)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serves an invented REBUS, which stands as the pinned one."""
    root = make_source("rebus", tmp_path / "served")
    monkeypatch.setitem(
        BENCHMARKS, "rebus", replace(BENCHMARKS["rebus"], digest=BENCHMARKS["rebus"].labels_digest(root))
    )
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.root, server.content, server.faults, server.downloads = root, packed(root).read_bytes(), [], 0
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("PUNSUITE_GITHUB_URL", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


def test_first_use_downloads_once_however_many_ask(server, cache):
    with ThreadPoolExecutor(4) as pool:
        sets = list(pool.map(lambda _: rebus(), range(4)))
    assert server.downloads == 1
    assert sets == [rebus()] * 4 and sets[0].source == "rebus"
    assert all(puzzle.image.is_file() for puzzle in sets[0].puzzles)
    assert cached(cache) == [f"rebus-{COMMIT[:12]}"]


def test_a_damaged_cache_is_fetched_again_but_scoring_needs_no_images(server):
    image = rebus().puzzles[0].image
    image.unlink()
    rebus(images=False)
    assert server.downloads == 1
    assert rebus().puzzles[0].image.is_file()
    table = image.parents[1] / "data.csv"
    table.write_text(table.read_text().replace("OXFORD", "OXBOW"))
    assert (rebus(images=False).puzzles[0].answer, server.downloads) == ("OXFORD", 3)


def test_passing_faults_are_retried(server):
    server.faults = [503, "cut"]
    assert (len(rebus().puzzles), server.downloads) == (4, 3)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("absent", "answered 404"), ("page", "not a readable"), ("labels", "pinned commit"), ("endless", "far more")],
)
def test_a_bad_download_says_how_to_supply_the_data_and_is_not_kept(server, cache, monkeypatch, fault, cause):
    if fault == "absent":
        server.faults = [404]
    elif fault == "page":
        server.content = b"<html>Sign in to the network</html>"
    elif fault == "labels":
        (server.root / "data.csv").write_text("Filename,Solution,Theme\n0001.jpg,OTHER,Cities\n")
        server.content = packed(server.root).read_bytes()
    else:
        monkeypatch.setattr(download, "MAX_BYTES", 10)
    with pytest.raises(InputError, match=cause) as raised:
        rebus()
    assert f"checkout {COMMIT}" in str(raised.value) and "PUNSUITE_REBUS=PATH" in str(raised.value)
    assert (cached(cache), server.downloads) == ([], 1)


def test_offline_asks_no_server(monkeypatch):
    monkeypatch.setenv("PUNSUITE_OFFLINE", "1")
    monkeypatch.setattr(download, "_stream", lambda *args: pytest.fail("a request was made"))
    with pytest.raises(InputError, match="PUNSUITE_OFFLINE is set"):
        rebus()


@pytest.mark.parametrize("name", BENCHMARKS)
@pytest.mark.parametrize(("form", "top"), [("zip", True), ("gztar", True), ("tar", False)])
def test_an_archive_reads_as_its_clone_does(tmp_path, name, form, top):
    root = make_source(name, tmp_path)
    unpacked, cloned = (benchmark_set(name, str(path), images=True).puzzles for path in (packed(root, form, top), root))
    assert [replace(p, image=p.image.read_bytes()) for p in unpacked] == [
        replace(p, image=p.image.read_bytes()) for p in cloned
    ]


def test_a_replaced_archive_is_unpacked_again(tmp_path):
    root = make_source("rebus", tmp_path)
    assert rebus(packed(root)).puzzles[0].answer == "OXFORD"
    (root / "data.csv").write_text("Filename,Solution,Theme\n0001.jpg,OXBOW,Cities\n")
    assert rebus(packed(root)).puzzles[0].answer == "OXBOW"


@pytest.mark.parametrize("name", ["../../../../../images/escaped.png", "{tmp}/images/escaped.png", "C:\\images\\x.png"])
@pytest.mark.parametrize("form", ["zip", "tar"])
def test_a_member_cannot_leave_the_folder(tmp_path, cache, name, form):
    path, name = packed(make_source("rebus", tmp_path), form), name.format(tmp=tmp_path)
    if form == "zip":
        with zipfile.ZipFile(path, "a") as bundle:
            bundle.writestr(name, "x")
    else:
        with tarfile.open(path, "a") as tape:
            tape.addfile(tarfile.TarInfo(name), io.BytesIO())
    with pytest.raises(InputError, match="points outside"):
        rebus(path)
    assert not list(tmp_path.rglob("escaped.png")) and cached(cache) == []


def test_links_are_not_unpacked(tmp_path):
    root = make_source("rebus", tmp_path)
    (tmp_path / "private.txt").write_text("private")
    (root / "images" / "0001.jpg").unlink()
    (root / "images" / "0001.jpg").symlink_to(tmp_path / "private.txt")
    assert not os.path.lexists(rebus(packed(root)).puzzles[0].image)


@pytest.mark.parametrize("form", ["zip", "gztar"])
def test_a_bomb_is_refused(tmp_path, cache, monkeypatch, form):
    monkeypatch.setattr(archive, "FREE_BYTES", 2**16)
    root = make_source("rebus", tmp_path)
    (root / "images" / "0001.jpg").write_bytes(bytes(2**22))
    with pytest.raises(InputError, match="far more"):
        rebus(packed(root, form))
    assert cached(cache) == []


@pytest.mark.parametrize("form", ["zip", "gztar"])
def test_a_cut_off_archive_is_refused(tmp_path, form):
    path = packed(make_source("rebus", tmp_path), form)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match="cut off"):
        rebus(path)
