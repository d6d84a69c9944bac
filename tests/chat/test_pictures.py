import base64
import io
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from punsuite.chat import ChatClient, pictures, png
from punsuite.chat.pictures import Picture, data_url
from punsuite.images import load_image
from tests.support.mock_server import MockServer


def saved(image, kind="PNG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def sent(source):
    head, _, content = data_url(Picture(source)).partition(";base64,")
    return head.removeprefix("data:"), base64.b64decode(content)


def noise(size=(12, 8)):
    return Image.fromarray(np.random.default_rng(0).integers(0, 256, (*size[::-1], 3), dtype=np.uint8))


def chunk(kind, content):
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))


def turned():
    exif = Image.Exif()
    exif[0x0112] = 6
    return exif


def one_clear_pixel():
    image = noise().convert("RGBA")
    image.putpixel((11, 7), (0, 0, 0, 254))
    return image


FIT = {
    "rgb": ("image/png", saved(noise())),
    "opaque rgba": ("image/png", saved(noise().convert("RGBA"))),
    "palette": ("image/png", saved(noise().convert("P"))),
    "jpeg": ("image/jpeg", saved(noise(), "JPEG")),
}
UNFIT = {
    "one clear pixel": saved(one_clear_pixel()),
    "webp": saved(noise(), "WEBP"),
    "clear webp": saved(one_clear_pixel(), "WEBP"),
    "clear colour": saved(Image.new("P", (4, 4)), transparency=0),
    "turned jpeg": saved(noise(), "JPEG", exif=turned()),
    "turned png": saved(noise(), exif=turned()),
    "turned after the pixels": saved(noise())[:-12] + chunk(b"eXIf", turned().tobytes()[6:]) + chunk(b"IEND", b""),
    "cmyk": saved(noise().convert("CMYK"), "JPEG"),
    "16 bits": saved(Image.new("I;16", (4, 4), 30_000)),
    "gif": saved(noise(), "GIF"),
    "animated": saved(noise(), save_all=True, append_images=[noise().rotate(180)]),
}


@pytest.mark.parametrize("kind", FIT)
def test_a_fit_file_goes_as_it_is_whatever_its_name(kind, tmp_path):
    (path := tmp_path / "puzzle.jpg").write_bytes(FIT[kind][1])
    assert sent(path) == FIT[kind]


@pytest.mark.parametrize("kind", UNFIT)
def test_any_other_goes_as_a_person_sees_it(kind, tmp_path):
    (path := tmp_path / "puzzle.png").write_bytes(UNFIT[kind])
    for source in (path, UNFIT[kind], Image.open(path)):
        image = Image.open(io.BytesIO(sent(source)[1]))
        assert (image.mode, dict(image.getexif()), image.n_frames) == ("RGB", {}, 1)
        assert np.array_equal(image, load_image(path))


def test_a_large_image_is_brought_within_the_limits(monkeypatch):
    assert Image.open(io.BytesIO(sent(saved(Image.new("L", (16_000, 4))))[1])).size == (8000, 2)
    monkeypatch.setattr(pictures, "_MOST_BYTES", 9000)
    media_type, data = sent(saved(noise((200, 200))))
    assert media_type == "image/jpeg" and len(data) <= 9000


def about(source, text="What?"):
    return [{"role": "user", "content": [{"type": "image", "url": source}, {"type": "text", "text": text}]}]


def test_an_image_is_encoded_once_for_all_its_questions(monkeypatch):
    encode, encoded = pictures._encode, []
    monkeypatch.setattr(pictures, "_encode", lambda image: encoded.append(image) or encode(image))
    with MockServer() as server:
        ChatClient("mock", server.url).complete_all([about(one_clear_pixel(), str(n)) for n in range(40)])
    assert (len(encoded), server.count) == (1, 40)


def test_an_unreadable_image_fails_only_its_request(tmp_path):
    broken = {"text.png": b"hello", "cut.png": FIT["rgb"][1][:-60], "cut.jpg": saved(noise((99, 99)), "JPEG")[:-900]}
    for name, content in {**broken, "empty.png": b""}.items():
        (tmp_path / name).write_bytes(content)
    names = [*broken, "empty.png", "absent.png"]
    with MockServer() as server:
        *failed, fine = ChatClient("m", server.url).complete_all(
            [*(about(tmp_path / n) for n in names), about(noise())]
        )
    assert [name for name, reply in zip(names, failed, strict=True) if name in (reply.error or "")] == names
    assert (fine.text, server.count) == ("ok", 1)


def test_images_that_differ_only_in_their_palette_have_different_digests():
    red, blue = Image.new("P", (2, 2)), Image.new("P", (2, 2))
    red.putpalette([255, 0, 0])
    blue.putpalette([0, 0, 255])
    assert Picture(red).digest != Picture(blue).digest


def png_with_filters(pixels, filters):
    height, width, channels = pixels.shape
    padded = np.pad(pixels.astype(int), ((1, 0), (1, 0), (0, 0)))
    left, up, corner = padded[1:, :-1], padded[:-1, 1:], padded[:-1, :-1]
    paeth = np.choose(abs(np.stack([left, up, corner]) - (left + up - corner)).argmin(0), [left, up, corner])
    guesses = [0 * left, left, up, (left + up) // 2, paeth]
    rows = [bytes([f]) + (pixels[y] - guesses[f][y]).astype(np.uint8).tobytes() for y, f in enumerate(filters)]
    header = struct.pack(">IIBBBBB", width, height, 8, 6 if channels == 4 else 4, 0, 0, 0)
    parts = [(b"IHDR", header), (b"IDAT", zlib.compress(b"".join(rows))), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(*part) for part in parts)


@given(st.lists(st.integers(0, 4), min_size=1, max_size=5), st.integers(1, 4), st.sampled_from([2, 4]))
def test_the_quick_opacity_check_is_exact(filters, width, channels):
    pixels = np.random.default_rng(0).integers(0, 256, (len(filters), width, channels), dtype=np.uint8)
    pixels[..., -1] = 255
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(png, "_BAND_BYTES", 20)
        assert png.is_opaque(png_with_filters(pixels, filters)) is True
        for y, x in np.ndindex(pixels.shape[:2]):
            changed = pixels.copy()
            changed[y, x, -1] = (0, 127, 128, 254)[(x + y) % 4]
            data = png_with_filters(changed, filters)
            assert np.array_equal(Image.open(io.BytesIO(data)), changed)
            assert png.is_opaque(data) is False


def test_real_puzzles_go_as_they_are(shared_data):
    paths = list((shared_data / "puzzled").rglob("*.png"))
    assert paths and all(sent(path)[1] == path.read_bytes() for path in paths)
