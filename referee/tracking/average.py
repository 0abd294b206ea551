"""Several frames of a still table make one picture with less noise."""

from __future__ import annotations

import cv2
import numpy as np

from referee.arrays import Array, Image

_MOST_FRAMES = 16  # a quarter of the noise; more would gain little


class StillAverage:
    def __init__(self) -> None:
        self._sum: Array | None = None
        self._count = 0

    def add(self, picture: Image) -> None:
        """Call `clear` whenever anything has moved."""
        if self._sum is None or self._sum.shape != picture.shape:
            self._sum, self._count = picture.astype(np.uint16), 1
        elif self._count < _MOST_FRAMES:
            self._sum += picture
            self._count += 1

    def clear(self) -> None:
        self._sum, self._count = None, 0

    def picture(self, newest: Image) -> Image:
        return newest if self._sum is None or self._count < 2 else cv2.convertScaleAbs(self._sum, alpha=1 / self._count)
