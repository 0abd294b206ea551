"""A frame at the small size at which motion and hands are followed."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from referee.arrays import Array, Homography
from referee.imaging.pyramid import scaled

_SMALL_PIXELS = 320 * 192


@dataclass(frozen=True)
class Shrunk:
    preview: Array  # twice the size of the others
    small: Array
    detail: Array
    to_picture: Array

    @classmethod
    def of(cls, picture: Array, to_camera: Homography | None = None) -> Shrunk:
        height, width = picture.shape[:2]
        scale = np.sqrt(_SMALL_PIXELS / (width * height))
        size = (max(1, round(width * scale / 32)) * 32, max(1, round(height * scale / 32)) * 32)
        if to_camera is None:
            preview = cv2.resize(picture, (2 * size[0], 2 * size[1]))
        else:
            from_preview = to_camera @ scaled(width / size[0] / 2, height / size[1] / 2)
            preview = seen_through(picture, from_preview, (2 * size[0], 2 * size[1]))
        small = cv2.resize(preview, size, interpolation=cv2.INTER_AREA)
        return cls(preview, small, detail_of(small), scaled(width / size[0], height / size[1]))


def seen_through(picture: Array, to_picture: Homography, size_wh: tuple[int, int]) -> Array:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(picture, to_picture, size_wh, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def detail_of(small: Array) -> Array:
    """Each pixel relative to its surroundings, with 128 for no difference. Soft shadows leave it alone."""
    lifted = cv2.convertScaleAbs(small, alpha=0.9, beta=24)
    return cv2.divide(lifted, cv2.blur(lifted, (7, 7)), scale=128)
