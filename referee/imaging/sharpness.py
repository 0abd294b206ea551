"""Telling a blurred or colourless picture from a good one, whatever it shows."""

from __future__ import annotations

from typing import Literal

import cv2
import numpy as np

from referee.arrays import Array, Image

_JUDGED_PX, _FEWEST_PX = 960, 32  # along the longer side, and along the shorter one
_EDGES = 0.999  # the quantile that stands for a picture's strongest edges and colours
_FLAT_LEVELS, _GREY_LEVELS = 4, 3.5  # less contrast shows nothing, and less colour is noise
_SHARP = 1.45  # the factor by which a blur flattens the edges of a picture that is still legible
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


def is_blurred(patch: Array) -> bool:
    """Blurring a sharp picture flattens its steepest edges; a blurred one hardly changes."""

    def steepest(sigma: float) -> float:
        soft = cv2.GaussianBlur(patch.astype(np.float32), (0, 0), sigma)
        return float(np.quantile(np.hypot(*np.gradient(soft, axis=(0, 1))), 0.995))

    return steepest(0.5) < 1.45 * steepest(2.0)


def picture_fault(picture: Image) -> Literal["colourless", "blurred"] | None:
    """What spoils a whole picture, such as a camera's night mode or its background blur. It takes about 5 ms."""
    step = max(1, round(max(picture.shape[:2]) / _JUDGED_PX))
    sampled = picture[::step, ::step]
    if min(sampled.shape[:2]) < _FEWEST_PX:
        return None
    coarse = cv2.blur(np.ascontiguousarray(sampled[::2, ::2]), (3, 3))[::2, ::2]
    luma, *chroma = cv2.cvtColor(coarse, cv2.COLOR_BGR2YCrCb).reshape(-1, 3).T.astype(np.float32)
    if luma.std() < _FLAT_LEVELS:
        return None
    if max(np.quantile(abs(plane - np.median(plane)), _EDGES) for plane in chroma) < _GREY_LEVELS:
        return "colourless"
    green = np.ascontiguousarray(sampled[..., 1])
    sharp, soft = (_steepest_edges(green, side) for side in (3, 11))
    return "blurred" if soft > _FLAT_LEVELS and sharp < _SHARP * soft else None


def _steepest_edges(grey: Array, kernel_px: int) -> float:
    """The change over two pixels that few exceed, after a blur with this kernel."""
    edges = cv2.morphologyEx(cv2.GaussianBlur(grey, (kernel_px, kernel_px), 0), cv2.MORPH_GRADIENT, _CROSS)
    counts = cv2.calcHist([edges], [0], None, [256], [0, 256]).ravel()
    return float(np.interp(_EDGES * edges.size, counts.cumsum(), np.arange(256)))
