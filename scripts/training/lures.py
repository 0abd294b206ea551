"""Spots that the finder takes for pieces. Those that are none teach the close-up far more than random spots do."""

from __future__ import annotations

from functools import cache

import cv2
import numpy as np
import onnxruntime

from referee.arrays import Array, Image
from referee.imaging import nets
from referee.vision.detect.finder import FINDER_STRIDE
from scripts.training.starts import STARTS

_LEAST = 0.1  # the finder's chance; fainter spots are mostly bare table, which is no lesson


@cache
def _finder() -> onnxruntime.InferenceSession:
    """The one that training starts from, so that a shard does not depend on what was trained before it."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(STARTS["finder"].content(), options)


def lures(picture: Image, zoom: float) -> list[tuple[Array, float]]:
    """Centre and radius in the picture's pixels, the most tempting first."""
    small = cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    small = small[: len(small) // 32 * 32, : small.shape[1] // 32 * 32]
    maps = _finder().run(None, {"pictures": np.ascontiguousarray(small[None])})[0][0]
    heat, step = maps[:3].max(0), FINDER_STRIDE / zoom
    return [
        ((maps[3:5, row, column] + (column + 0.5, row + 0.5)) * step - 0.5, step * float(np.exp(maps[5, row, column])))
        for row, column in sorted(nets.peaks(heat, _LEAST).tolist(), key=lambda cell: -heat[cell[0], cell[1]])
    ]
