"""The one photo loader: any common format in, upright BGR out."""

from __future__ import annotations

import io
import math
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import simplejpeg
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from referee.arrays import Array
from referee.errors import RefereeError
from referee.files.disk import MB, naming, read_bytes, write_bytes
from referee.files.memory import within_memory

MOST_BYTES, MOST_PIXELS, MOST_SIDE_PX = 200 * MB, 120_000_000, 30_000
PHOTO_SUFFIXES = frozenset(
    [".jpg", ".jpeg", ".jfif", ".png", ".webp", ".heic", ".heif", ".avif", ".bmp", ".tif", ".tiff", ".gif"]
)
_FORMATS = ["JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF", "AVIF"]
_WORKING_PIXELS = 13_000_000  # more adds time and memory, and no accuracy

Image.MAX_IMAGE_PIXELS = None  # MOST_PIXELS is checked instead, with a clear message


@dataclass(frozen=True)
class Photo:
    pixels: Array
    scale: float = 1.0  # pixels of the file per pixel here


def load_photo(path: Path) -> Photo:
    with naming(path):
        if path.is_dir():
            if photos_in(path):
                raise RefereeError(f"{path}: a folder, not a photo", de=f"{path}: ein Ordner, kein Foto")
            raise RefereeError(f"{path}: a folder, and it holds no photos", de=f"{path}: ein Ordner ohne Fotos")
    with within_memory(path):
        return decode_photo(read_bytes(path, MOST_BYTES), str(path))


def decode_photo(content: bytes, name: str) -> Photo:
    try:
        with within_memory(name), _opened(content) as image:
            width, height = image.size
            if width * height > MOST_PIXELS or max(width, height) > MOST_SIDE_PX:
                limits = f"{MOST_PIXELS // MB} megapixels and {MOST_SIDE_PX} pixels a side"
                raise RefereeError(
                    f"{name}: {width} x {height} pixels is beyond the limit of {limits}",
                    de=f"{name}: {width} x {height} Pixel sind zu viel; es gehen {MOST_PIXELS // MB} Megapixel",
                )
            pixels = _plain_jpeg(image, content)
            if pixels is None:
                pixels = _bgr(_upright_and_reduced(image))
    except UnidentifiedImageError:
        raise RefereeError(
            f"{name}: not a picture (JPEG, PNG, HEIC, WebP, AVIF, TIFF, BMP or GIF)",
            de=f"{name}: kein Bild (JPEG, PNG, HEIC, WebP, AVIF, TIFF, BMP oder GIF)",
        ) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise RefereeError(
            f"{name}: the picture is cut off or damaged", de=f"{name}: das Bild ist unvollständig oder beschädigt"
        ) from error
    return Photo(pixels, max(width, height) / max(pixels.shape[:2]))


def _opened(content: bytes) -> Image.Image:
    formats = _FORMATS
    if content[4:8] == b"ftyp":
        from pi_heif import register_heif_opener

        register_heif_opener()
        formats = ["AVIF", "HEIF"]
    return Image.open(io.BytesIO(content), formats=formats)


def _plain_jpeg(image: Image.Image, content: bytes) -> Array | None:
    """The usual photo, in half of Pillow's time. Pillow would also fill a hole in the data with grey."""
    is_usual = image.format == "JPEG" and image.mode == "RGB" and image.width * image.height <= _WORKING_PIXELS
    if not is_usual or image.getexif().get(ExifTags.Base.Orientation, 1) != 1:
        return None
    try:
        return from_jpeg(content)
    except ValueError as error:
        if "premature end of data" in str(error):
            raise
        return None  # many cameras write harmless oddities, which Pillow forgives


def _upright_and_reduced(image: Image.Image) -> Image.Image:
    def factor() -> int:
        return math.ceil(math.sqrt(image.width * image.height / _WORKING_PIXELS))

    if factor() > 1:
        image.draft("RGB", (image.width // factor(), image.height // factor()))
    image.load()
    if image.mode.startswith("I"):
        image = image.point(lambda value: value / 257).convert("L")
    if image.mode not in ("RGB", "RGBA"):
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    if factor() > 1:
        image = image.reduce(factor())
    ImageOps.exif_transpose(image, in_place=True)
    return image


def _bgr(image: Image.Image) -> Array:
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "black"), image).convert("RGB")
    return np.frombuffer(image.tobytes("raw", "BGR"), np.uint8).reshape(image.height, image.width, 3)


def photos_in(path: Path) -> list[Path]:
    """The path itself, or a folder's photos by name."""
    with naming(path):
        if not path.is_dir():
            return [path]
        found = [p for p in path.iterdir() if p.suffix.lower() in PHOTO_SUFFIXES and not p.name.startswith(".")]
    return sorted(found)


def is_photo(path: Path) -> bool:
    """By its first bytes, which tell a photo from a video whatever the name says."""
    if not path.is_file():
        return False
    with naming(path), path.open("rb") as file:
        start = file.read(12)
    is_heif = start[4:8] == b"ftyp" and start[8:12] in (b"heic", b"heix", b"mif1", b"avif")
    return is_heif or start[8:12] == b"WEBP" or start.startswith((b"\xff\xd8", b"\x89PNG", b"BM", b"II*", b"MM\0*"))


def jpeg(pixels: Array, quality: int = 90) -> bytes:
    """With colour at full resolution, which small gems need."""
    options = [
        cv2.IMWRITE_JPEG_QUALITY,
        quality,
        cv2.IMWRITE_JPEG_SAMPLING_FACTOR,
        cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444,
    ]
    return cv2.imencode(".jpg", pixels, options)[1].tobytes()


def from_jpeg(content: bytes) -> Array:
    """The reverse of `jpeg`: at the same size, and free to draw on. Anything from outside needs `decode_photo`."""
    return np.asarray(simplejpeg.decode_jpeg(content, "BGR"))


def save_picture(path: Path, pixels: Array) -> None:
    suffix = path.suffix.lower()
    if suffix not in (".jpg", ".jpeg", ".png", ".webp"):
        raise RefereeError(
            f"{path}: a picture's name must end in .jpg, .png or .webp",
            de=f"{path}: der Name eines Bildes muss auf .jpg, .png oder .webp enden",
        )
    write_bytes(path, cv2.imencode(suffix, pixels)[1].tobytes())
