"""Telling a blurred picture from a sharp one, whatever it shows."""

from __future__ import annotations

import cv2
import numpy as np

from referee.arrays import Array


def is_blurred(patch: Array) -> bool:
    """Blurring a sharp picture flattens its steepest edges; a blurred one hardly changes."""

    def steepest(sigma: float) -> float:
        soft = cv2.GaussianBlur(patch.astype(np.float32), (0, 0), sigma)
        return float(np.quantile(np.hypot(*np.gradient(soft, axis=(0, 1))), 0.995))

    return steepest(0.5) < 1.45 * steepest(2.0)
