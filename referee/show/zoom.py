"""The part of the picture that holds the ring."""

from __future__ import annotations

import numpy as np

from referee.arrays import Image
from referee.table.reading import Reading

Zoom = tuple[float, float, float, float]  # left, top, width and height, as shares of the picture
WHOLE: Zoom = (0.0, 0.0, 1.0, 1.0)
_MARGIN = 1.9  # tile radii round the outermost centres
_LEEWAY = 0.6  # tile radii; too little to move the picture for


def zoom_on(reading: Reading, before: Zoom | None = None) -> Zoom:
    """It stays as it was `before` while that still fits, so that the picture does not tremble."""
    if not reading.ring:
        return before or WHOLE
    centres = np.array([seen.outline.centre for seen in reading.ring]) / reading.size_wh
    radius = np.median([seen.outline.radius for seen in reading.ring]) / np.array(reading.size_wh)
    low, high = np.clip([centres.min(0) - _MARGIN * radius, centres.max(0) + _MARGIN * radius], 0, 1)
    if before and np.all(np.abs([low - before[:2], high - np.add(before[:2], before[2:])]) < _LEEWAY * radius):
        return before
    left, top, width, height = (round(float(share), 4) for share in (*low, *(high - low)))
    return (left, top, width, height) if width and height else WHOLE


def zoomed(picture: Image, zoom: Zoom) -> Image:
    height, width = picture.shape[:2]
    left, top = int(zoom[0] * width), int(zoom[1] * height)
    return picture[top : top + max(1, round(zoom[3] * height)), left : left + max(1, round(zoom[2] * width))]
