import numpy as np
import pytest
from PIL import Image, ImageFile

from punsuite import limits
from punsuite.errors import InputError
from punsuite.images import as_seen, check_image, image_digest, load_image

WHITE, BLACK = (255, 255, 255), (0, 0, 0)


def two_pixels(mode, left, right):
    image = Image.new(mode, (32, 16), right)
    image.paste(Image.new(mode, (16, 16), left))
    return image


def palette():
    image = two_pixels("P", 0, 1)
    image.putpalette([0, 0, 0, 200, 0, 0])
    return image


@pytest.mark.parametrize(
    ("image", "options", "colours"),
    [
        (two_pixels("RGBA", (0, 0, 0, 0), (0, 0, 0, 128)), {"format": "PNG"}, (WHITE, (127, 127, 127))),
        (two_pixels("LA", (0, 0), (0, 255)), {"format": "PNG"}, (WHITE, BLACK)),
        (two_pixels("RGB", BLACK, (9, 9, 9)), {"format": "PNG", "transparency": BLACK}, (WHITE, (9, 9, 9))),
        (palette(), {"format": "PNG", "transparency": 0}, (WHITE, (200, 0, 0))),
        (palette(), {"format": "GIF"}, (BLACK, (200, 0, 0))),
        (two_pixels("I;16", 65535, 32896), {"format": "PNG"}, (WHITE, (128, 128, 128))),
        (two_pixels("F", 1.0, 0.5), {"format": "TIFF"}, (WHITE, (128, 128, 128))),
        (two_pixels("CMYK", (0, 0, 0, 0), (0, 255, 255, 0)), {"format": "JPEG"}, (WHITE, (255, 0, 0))),
        (two_pixels("1", 1, 0), {"format": "BMP"}, (WHITE, BLACK)),
    ],
)
def test_every_mode_looks_as_in_a_viewer_whatever_the_extension(tmp_path, image, options, colours):
    image.save(tmp_path / "image.jpg", **options)
    seen = load_image(tmp_path / "image.jpg")
    assert seen.mode == "RGB"
    assert np.allclose([seen.getpixel((4, 8)), seen.getpixel((28, 8))], colours, atol=2)


def test_the_own_set_is_seen_upright_and_over_white(own_set):
    transparent = load_image(own_set.parent / "images" / "m00002.png")
    assert transparent.getpixel((0, 0)) == WHITE and np.asarray(transparent).min() < 30
    path = own_set.parent / "images" / "m00003.JPG"
    with Image.open(path) as stored:
        assert as_seen(stored).tobytes() == load_image(path).tobytes()
        assert stored.size == (256, 512)
        assert load_image(path).tobytes() == stored.rotate(-90, expand=True).tobytes()
    assert not load_image(path).getexif()


def test_bad_files_are_refused_by_name(tmp_path, own_set, monkeypatch):
    whole = own_set.parent / "images" / "m00001.png"
    (tmp_path / "cut.png").write_bytes(whole.read_bytes()[:-500])
    (tmp_path / "page.png").write_text("<html>")
    for name, message in {"cut.png": "cannot be read", "page.png": "not a readable", "no.png": "not exist"}.items():
        with pytest.raises(InputError, match=f"{name}.*{message}"):
            load_image(tmp_path / name)
    assert image_digest(tmp_path / "cut.png") != image_digest(whole)
    check_image(whole)
    monkeypatch.setattr(limits, "MAX_PIXELS", 1000)
    with pytest.raises(InputError, match="limit of 1,000 pixels"):
        check_image(whole)


def test_a_header_that_claims_billions_of_pixels_is_refused(tmp_path):
    (tmp_path / "huge.ppm").write_bytes(b"P6 100000 100000 255\n")
    with pytest.raises(InputError, match="pixels"):
        load_image(tmp_path / "huge.ppm")


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "GIF"])
@pytest.mark.parametrize("read", [check_image, load_image])
def test_a_cut_off_image_is_refused_even_after_lmms_eval_has_allowed_them(tmp_path, monkeypatch, kind, read):
    monkeypatch.setattr("PIL.ImageFile.LOAD_TRUNCATED_IMAGES", True)
    path = tmp_path / "cut"
    Image.effect_noise((200, 200), 60).save(path, kind)
    read(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match="cut"):
        read(path)
    assert ImageFile.LOAD_TRUNCATED_IMAGES
