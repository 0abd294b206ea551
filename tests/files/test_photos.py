"""Each way to save the sample gives the sample's verdict, at the same tile."""

import math
import struct
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageOps

from referee import RefereeError, check
from referee.files.photos import decode_photo

TURNS = [None, "FLIP_LEFT_RIGHT", "ROTATE_180", "FLIP_TOP_BOTTOM", "TRANSPOSE", "ROTATE_90", "TRANSVERSE", "ROTATE_270"]


@pytest.fixture(scope="module")
def image(samples):
    return Image.open(samples / "thief.jpg")


@pytest.fixture
def finds_thief(kit_box, truth):
    def finds(path, moved=lambda x, y: (x, y), within=20):
        got = check(path, kit_box).as_json()
        assert got["status"] == "thief", got["reason"]
        want = truth["thief.jpg"]["centres"][truth["thief.jpg"]["thief"]]
        return math.dist(got["ring"][got["thief"]]["at"], moved(*want)) < within

    return finds


@pytest.mark.parametrize(
    ("name", "save"),
    [
        (
            "a.HEIC",
            lambda image, path: pillow_heif.from_pillow(image).save(
                path, quality=70, enc_params={"preset": "ultrafast"}
            ),
        ),
        ("a.webp", lambda image, path: image.save(path, quality=75)),
        ("alpha.png", lambda image, path: image.convert("RGBA").save(path, compress_level=1)),
        ("deep.png", lambda image, path: cv2.imwrite(str(path), np.asarray(image)[..., ::-1].astype(np.uint16) * 257)),
        ("cmyk.jpg", lambda image, path: image.convert("CMYK").save(path)),
        ("progressive.jpeg", lambda image, path: image.save(path, progressive=True)),
        ("really a jpeg.png", lambda image, path: image.save(path, "JPEG")),
    ],
)
def test_formats(image, finds_thief, tmp_path, name, save):
    save(image, tmp_path / name)
    assert finds_thief(tmp_path / name)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientations(image, tmp_path, orientation):
    exif, small, turn = Image.Exif(), image.reduce(8), TURNS[orientation - 1]
    exif[0x0112] = orientation
    (small.transpose(Image.Transpose[turn]) if turn else small).save(tmp_path / "a.jpg", exif=exif, quality=95)
    pixels = decode_photo((tmp_path / "a.jpg").read_bytes(), "a").pixels
    assert np.abs(pixels[..., ::-1].astype(int) - np.asarray(small)).mean() < 4


def test_a_mirrored_photo(image, finds_thief, tmp_path):
    ImageOps.mirror(image).save(tmp_path / "a.jpg")
    assert finds_thief(tmp_path / "a.jpg", lambda x, y: (image.width - x, y))


def test_a_photo_that_lies_sideways(image, finds_thief, tmp_path):
    image.transpose(Image.Transpose.ROTATE_90).save(tmp_path / "a.jpg")
    assert finds_thief(tmp_path / "a.jpg", lambda x, y: (y, image.width - x))


def test_a_photo_from_a_chat_app(image, finds_thief, tmp_path):
    image.resize((1280, 720)).save(tmp_path / "a.jpg", quality=55)
    assert finds_thief(tmp_path / "a.jpg", lambda x, y: (x / 1.5, y / 1.5))


def test_a_screenshot_with_black_bars(image, finds_thief, tmp_path):
    screen = Image.new("RGB", (1280, 2770))
    screen.paste(image.resize((1280, 720)), (0, 1000))
    screen.save(tmp_path / "a.png", compress_level=1)
    assert finds_thief(tmp_path / "a.png", lambda x, y: (x / 1.5, y / 1.5 + 1000))


def test_a_large_photo_keeps_its_own_pixels(image, finds_thief, tmp_path):
    image.resize((5760, 3240)).save(tmp_path / "a.jpg")
    assert finds_thief(tmp_path / "a.jpg", lambda x, y: (3 * x, 3 * y), within=60)


def test_too_many_pixels_are_refused_from_the_header():
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 20000, 20000, 8, 2, 0, 0, 0))
    with pytest.raises(RefereeError, match="limit of 120 megapixels"):
        decode_photo(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", b""), "huge.png")


def test_a_hole_in_a_jpeg_is_damage_and_stray_bytes_are_not(samples, capfd):
    whole = (samples / "thief.jpg").read_bytes()
    with pytest.raises(RefereeError, match="cut off or damaged"):
        decode_photo(whole[: len(whole) // 2] + whole[-2:], "a")
    assert np.array_equal(
        decode_photo(whole[:-2] + b"stray" * 9 + whole[-2:], "a").pixels, decode_photo(whole, "a").pixels
    )
    assert capfd.readouterr().err == ""
