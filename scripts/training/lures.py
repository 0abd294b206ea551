"""Spots that the finder takes for pieces. Those that are none teach the close-up far more than random spots do."""

from __future__ import annotations

import cv2
import numpy as np

from referee.arrays import Array, Image
from referee.imaging import nets
from referee.vision.detect.finder import FINDER_STRIDE

_LEAST = 0.1  # the finder's chance; fainter spots are mostly bare table, which is no lesson


def lures(picture: Image, zoom: float) -> list[tuple[Array, float]]:
    """Centre and radius in the picture's pixels, the most tempting first."""
    small = cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    small = small[: len(small) // 32 * 32, : small.shape[1] // 32 * 32]
    maps = nets.run("finder", small[None])[0]
    heat, step = maps[:3].max(0), FINDER_STRIDE / zoom
    return [
        ((maps[3:5, row, column] + (column + 0.5, row + 0.5)) * step - 0.5, step * float(np.exp(maps[5, row, column])))
        for row, column in sorted(nets.peaks(heat, _LEAST).tolist(), key=lambda cell: -heat[cell[0], cell[1]])
    ]
