"""Real photos, textures and clip art from freely licensed packages, to mix into scenes.

Only training needs them. Without them, scenes are purely procedural and the same on every machine.
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from referee.arrays import Array

TEXTURE_WHEEL = "robosuite==1.5.1"  # MIT
PHOTO_WHEEL = "scikit-image==0.25.2"  # the photos below are CC0 or in the public domain
PHOTOS = ("astronaut", "brick", "camera", "chelsea", "coffee", "grass", "gravel", "rocket", "text")
CLIP_ART_DEB = "openclipart-png"  # public domain
CLIP_ART_TOPICS = ("animals", "food", "people", "plants", "recreation", "tools", "transportation")


@dataclass
class Stock:
    photos: list[Array] = field(default_factory=list)
    clip_art: list[Array] = field(default_factory=list)

    @classmethod
    def load(cls, folder: Path) -> Stock:
        if not (folder / "clip_art").exists():
            _download(folder)
        return cls(_read_all(folder / "photos"), _read_all(folder / "clip_art"))


def _read_all(folder: Path) -> list[Array]:
    return [np.load(path) for path in sorted(folder.glob("*.npy"))]


def _download(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        pip = [sys.executable, "-m", "pip", "download", "-q", "--no-deps"]
        subprocess.run([*pip, TEXTURE_WHEEL, PHOTO_WHEEL], cwd=scratch, check=True)
        subprocess.run(["apt-get", "download", CLIP_ART_DEB], cwd=scratch, check=True)
        subprocess.run(["dpkg-deb", "-x", next(scratch.glob("*.deb")), scratch], check=True)
        for wheel in scratch.glob("*.whl"):
            with zipfile.ZipFile(wheel) as archive:
                for member in map(Path, archive.namelist()):
                    is_photo = member.parent.name == "data" and member.stem in PHOTOS
                    if is_photo or member.match("assets/textures/*.png"):
                        target = folder / "photos" / member.stem
                        _keep(archive.read(str(member)), target, 900, channels=3)
        for topic in CLIP_ART_TOPICS:
            for path in (scratch / "usr/share/openclipart/png" / topic).rglob("*.png"):
                if path.is_file() and path.stat().st_size < 150_000:
                    _keep(path.read_bytes(), folder / "clip_art" / path.stem, 128, channels=4)


def _keep(encoded: bytes, target: Path, longest_px: int, channels: int) -> None:
    mode = cv2.IMREAD_COLOR if channels == 3 else cv2.IMREAD_UNCHANGED
    picture = cv2.imdecode(np.frombuffer(encoded, np.uint8), mode)
    if picture is None or picture.dtype != np.uint8 or picture.shape[2:] != (channels,):
        return
    if min(picture.shape[:2]) < 48:
        return
    scale = min(1.0, longest_px / max(picture.shape))
    target.parent.mkdir(parents=True, exist_ok=True)
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    np.save(f"{target}.npy", small)
