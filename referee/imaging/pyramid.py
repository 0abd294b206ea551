"""Cutting small, straightened patches out of a large picture without aliasing."""

from __future__ import annotations

import math
from functools import cache

import cv2
import numpy as np

from referee.arrays import Array


@cache
def unit_from_pixels(side_px: int) -> Array:
    """The map from a patch's pixels to coordinates that run from -1 to 1 across it."""
    step = 2 / side_px
    return np.array([[step, 0, step / 2 - 1], [0, step, step / 2 - 1], [0, 0, 1]])


def scaled(factor_x: float, factor_y: float) -> Array:
    """The map from a picture's pixels to those of its resized copy."""
    return np.array([[factor_x, 0, (factor_x - 1) / 2], [0, factor_y, (factor_y - 1) / 2], [0, 0, 1]])


def mapped(homography: Array, points: Array) -> Array:
    return cv2.perspectiveTransform(np.asarray(points, float).reshape(1, -1, 2), homography)[0]


def warped(plane: Array, to_source: Array, side_px: int, border: int = cv2.BORDER_CONSTANT) -> Array:
    return cv2.warpPerspective(
        plane, to_source, (side_px, side_px), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderMode=border
    )


class Pyramid:
    def __init__(self, picture: Array) -> None:
        self.picture, self._halved = picture, [picture]
        self.size_wh: tuple[int, int] = (picture.shape[1], picture.shape[0])

    def _level(self, step_px: float) -> tuple[Array, float]:
        """The smallest halved copy that still resolves steps of this length, and its scale."""
        wanted = max(0, min(int(math.log2(max(step_px, 1))), int(math.log2(min(self.size_wh))) - 1))
        while len(self._halved) <= wanted:
            last = self._halved[-1]
            even = last[: len(last) // 2 * 2, : last.shape[1] // 2 * 2]
            self._halved.append(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        return self._halved[wanted], 0.5**wanted

    def patch(self, frame: Array, side_px: int, border: int = cv2.BORDER_CONSTANT) -> Array:
        """What `frame` maps the square from -1 to 1 onto. Outside the picture it is black by default."""
        step = 2 * max(math.hypot(frame[0, 0], frame[1, 0]), math.hypot(frame[0, 1], frame[1, 1])) / side_px
        source, scale = self._level(step * 0.75)
        fine = side_px * (2 if step * scale > 1.3 else 1)
        warp = scaled(scale, scale) @ frame @ unit_from_pixels(fine)
        patch = warped(source, warp, fine, border)
        return patch if fine == side_px else cv2.resize(patch, (side_px, side_px), interpolation=cv2.INTER_AREA)

    def whole(self, scale: float, area: Array | None = None) -> tuple[Array, Array]:
        """A resized copy, of all or between two corners, and the map from its pixels to the picture's."""
        source, level = self._level(1 / scale)
        left = top = 0
        if area is not None:
            (left, top), (right, bottom) = (area * level).astype(int)
            source = source[top : bottom + 1, left : right + 1]
        size = (max(1, round(source.shape[1] * scale / level)), max(1, round(source.shape[0] * scale / level)))
        back = scaled(source.shape[1] / size[0] / level, source.shape[0] / size[1] / level)
        back[:2, 2] += (left / level, top / level)
        return cv2.resize(source, size, interpolation=cv2.INTER_LINEAR), back
