"""The parts of a mask that a model has drawn."""

from __future__ import annotations

import cv2
import numpy as np

from referee.arrays import Mask

_SMALLEST_PX = 5  # in area; less has no shape


def blobs(chance: Mask) -> list[Mask]:
    """The mask's separate parts with their soft edges, largest first."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats((chance > 0.5).astype(np.uint8), connectivity=4)
    order = sorted(range(1, count), key=lambda i: -stats[i, cv2.CC_STAT_AREA])
    firm = np.clip((chance - 0.1) / 0.8, 0, 1)
    return [
        firm * cv2.dilate((labels == i).astype(np.uint8), np.ones((3, 3), np.uint8)) * ((labels == i) | (labels == 0))
        for i in order
        if stats[i, cv2.CC_STAT_AREA] >= _SMALLEST_PX
    ]


def crispness_of(chance: Mask) -> float:
    """1 if the model is sure of every pixel."""
    return float((chance**2).sum() / max(chance.sum(), 1e-6))
