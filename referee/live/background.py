"""The bare table in small, kept up to date while people reach over it and the camera is knocked."""

from __future__ import annotations

import cv2
import numpy as np

from referee.arrays import Array

CHANGE = 14  # grey levels
_ABSORB_S, _ABSORB_PERSON_S = 0.45, 20.0  # what lies still this long becomes part of the table


def detail_of(small: Array) -> Array:
    """Each pixel relative to its surroundings, with 128 for no difference. Soft shadows leave it alone."""
    lifted = cv2.convertScaleAbs(small, alpha=0.9, beta=24)
    return cv2.divide(lifted, cv2.blur(lifted, (7, 7)), scale=128)


def differs(one: Array, other: Array, by: int = CHANGE) -> Array:
    return cv2.bitwise_not(cv2.inRange(cv2.absdiff(one, other), np.zeros(3), np.full(3, float(by))))


def grown(mask: Array, by_px: int) -> Array:
    return cv2.dilate(mask, np.ones((2 * by_px + 1, 2 * by_px + 1), np.uint8))


class Background:
    def __init__(self, small: Array, detail: Array, t: float) -> None:
        self.picture = small.copy()
        self._last, self._steady = small, detail
        self._changed_at = np.full(small.shape[:2], t, np.float64)

    def update(self, small: Array, person: Array, t: float) -> None:
        self._changed_at[grown(differs(small, self._last, 10), 4) > 0] = t
        self._last = small
        patience = np.where(grown(person, 6) > 0, _ABSORB_PERSON_S, _ABSORB_S)
        cv2.copyTo(small, (t - self._changed_at > patience).view(np.uint8), self.picture)

    def knock(self, detail: Array, person: Array) -> Array | None:
        """If most of the table's features have moved together, the camera has; the picture then moves along."""
        steady = self._steady
        marked = cv2.subtract(differs(steady, np.full_like(detail, 128)), person)
        count = cv2.countNonZero(marked)
        if count > 100 and cv2.countNonZero(cv2.bitwise_and(differs(detail, steady), marked)) < 0.25 * count:
            return None
        self._steady = detail
        shift = _common_shift(*(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) for picture in (steady, detail)))
        if shift is not None:
            self.picture = cv2.warpAffine(self.picture, shift[:2], detail.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
        return shift


def _common_shift(before: Array, now: Array) -> Array | None:
    corners = cv2.goodFeaturesToTrack(before, 120, 0.05, 6)
    if corners is None or len(corners) < 15:
        return None
    moved, tracked, _ = cv2.calcOpticalFlowPyrLK(before, now, corners, corners.copy(), winSize=(15, 15), maxLevel=3)
    if tracked.sum() < 15:
        return None
    affine, agreeing = cv2.estimateAffine2D(corners[tracked > 0], moved[tracked > 0], ransacReprojThreshold=1.0)
    if affine is None or agreeing.sum() < 0.45 * len(corners):
        return None
    has_moved = np.abs(cv2.transform(corners, affine) - corners).max() > 0.4
    return np.vstack([affine, (0, 0, 1)]) if has_moved else None
