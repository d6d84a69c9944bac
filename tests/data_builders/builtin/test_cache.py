import os
import subprocess
import sys
from dataclasses import replace

import pytest
from PIL import Image, ImageDraw

from punsuite.data_builders.builtin import builtin_set, stored_pictures
from punsuite.data_builders.builtin.checksums import is_exact
from punsuite.data_builders.builtin.specs import CHECKSUMS, shipped_puns
from punsuite.data_builders.builtin.stored_labels import derive_labels, load_labels
from punsuite.data_builders.builtin.stored_pictures import Pictures
from punsuite.data_builders.scenes.pen import Pen
from punsuite.data_builders.scenes.render import pixel_checksum
from punsuite.data_builders.scenes.svg import to_svg
from punsuite.errors import InputError, PunsuiteError

IDS = [f"m{number:05d}" for number in range(1, 13)]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PUNSUITE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_every_picture_has_one_checksum_and_no_two_puns_look_the_same():
    rows = [line.split() for line in CHECKSUMS.read_text().splitlines()[1:]]
    wanted = [f"{kind}/{pun.id}" for kind in ("original", "examples", "twins") for pun in Pictures(kind).puns()]
    assert [row[0] for row in rows] == wanted
    originals = [row[1] for row in rows if not row[0].startswith("twins")]
    assert len(set(originals)) == len(originals)


@pytest.mark.parametrize("kind", ["original", "twins"])
def test_todays_renderer_draws_the_committed_pictures(kind):
    """A warm cache would hide a change to the renderer, so one pun of each device is drawn anew."""
    pictures = Pictures(kind)
    by_device = {node.kind: each for each in pictures.puns() for node in each.scene.walk()}
    for pun in by_device.values():
        image = pictures.draw(pun)
        assert (image.mode, image.size) == ("RGB", (512, 512))
        is_exact(f"{kind}/{pun.id}", image)


def test_every_pun_can_be_redrawn_in_any_style():
    for seed in range(3):
        drawings = {to_svg(pun.scene, Pen().redrawn(f"{seed}/{pun.id}")) for pun in shipped_puns("puns")}
        assert len(drawings) == len(shipped_puns("puns"))


def test_a_seed_gives_the_same_picture_again_and_another_seed_does_not():
    pun = shipped_puns("puns")[2]
    first, again, other = (pixel_checksum(Pictures("fresh", seed).draw(pun)) for seed in (1, 1, 2))
    assert first == again != other != pixel_checksum(Pictures("original").draw(pun))


def test_rounding_noise_is_told_from_a_wrong_picture():
    image = Pictures("original").draw(shipped_puns("puns")[1])
    image.putpixel((0, 0), (254, 255, 255))
    assert not is_exact("original/m00002", image)
    ImageDraw.Draw(image).rectangle((200, 200, 260, 260), "white")
    with pytest.raises(PunsuiteError, match="m00002 does not match"):
        is_exact("original/m00002", image)


def test_a_wrong_picture_never_reaches_the_cache(cache, monkeypatch):
    monkeypatch.setattr(Pictures, "draw", lambda self, pun: Image.new("RGB", (512, 512), "white"))
    with pytest.raises(PunsuiteError, match="checksum"):
        Pictures("original").ensure(IDS)
    assert not list(cache.rglob("*.png"))


def test_an_interrupted_build_goes_on_and_a_lost_picture_is_redrawn(cache, monkeypatch):
    drawn, draw = [], Pictures.draw

    def interrupted_once(self, pun):
        drawn.append(pun.id)
        if len(drawn) == 3:
            raise KeyboardInterrupt
        return draw(self, pun)

    monkeypatch.setattr(Pictures, "draw", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        Pictures("original").ensure(IDS[:4])
    Pictures("original").ensure(IDS[:4])
    (Pictures("original").folder / "m00001.png").unlink()
    Pictures("original").ensure(IDS[:4])
    assert drawn == ["m00001", "m00002", "m00003", "m00003", "m00004", "m00001"]


def test_several_processes_can_start_at_once(cache):
    script = f"from {stored_pictures.__name__} import Pictures; Pictures('original').ensure({IDS})"
    processes = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    files = sorted(Pictures("original").folder.iterdir())
    assert [file.stem for file in files] == IDS
    for file in files:
        is_exact(f"original/{file.stem}", Image.open(file))


def test_a_worker_draws_its_share_from_the_right_seed(cache):
    pictures, pun = Pictures("fresh", 7), shipped_puns("puns")[2]
    with pictures._worker([pun]):
        pass
    assert pixel_checksum(Image.open(pictures.folder / "m00003.png")) == pixel_checksum(pictures.draw(pun))


def test_a_build_needs_no_worker(cache, monkeypatch):
    monkeypatch.setattr(stored_pictures, "_LEAST_SHARE", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 4)
    monkeypatch.setattr(sys, "executable", str(cache / "no-python"))
    Pictures("original").ensure(IDS[:5])
    assert sorted(file.stem for file in Pictures("original").folder.iterdir()) == IDS[:5]


def test_stored_labels_equal_derived_ones_and_damage_heals(cache):
    assert load_labels("puns") == load_labels("puns") == derive_labels("puns")
    [file] = cache.rglob("puns-*.json")
    file.write_bytes(file.read_bytes()[:5000])
    assert load_labels("puns") == derive_labels("puns")
    assert file.stat().st_size > 5000


def test_labels_need_no_writable_cache_but_pictures_do(cache):
    expected = [replace(puzzle, image=None) for puzzle in builtin_set(images=False).puzzles]
    cache.rename(cache.with_name("moved"))
    cache.write_text("a file in the folder's place")
    assert [replace(puzzle, image=None) for puzzle in builtin_set(images=False).puzzles] == expected
    with pytest.raises(InputError, match="PUNSUITE_CACHE"):
        builtin_set()


def test_labels_import_no_imaging_library_and_draw_nothing(cache):
    script = (
        "import sys; from punsuite.data_builders.builtin import *; builtin_set(images=False); twin_set(images=False);"
        "print({'PIL', 'resvg_py', 'fontTools', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
    assert not list(cache.rglob("*.png"))


@pytest.mark.parametrize("sealed", [True, False])
@pytest.mark.parametrize("kind", ["original", "fresh"])
def test_a_cut_off_or_swapped_picture_is_redrawn(cache, kind, sealed):
    pictures = Pictures(kind)
    pictures.ensure(IDS[:4])
    paths = sorted(pictures.folder.glob("*.png"))
    right = [path.read_bytes() for path in paths]
    for path, content in zip(paths, [right[0][:500], right[3], right[2][:-9]], strict=False):
        path.write_bytes(content)
    for seal in [] if sealed else cache.glob("builtin/*.seals/*"):
        seal.unlink()
    pictures.ensure(IDS[:4])
    assert [path.read_bytes() for path in paths] == right
