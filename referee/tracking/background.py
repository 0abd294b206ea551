"""The bare table in small, kept up to date while people reach over it."""

from __future__ import annotations

from collections import deque

import cv2
import numpy as np

from referee.arrays import Array

CHANGE, FAINT_CHANGE = 14, 10  # grey levels: of motion, and of a dark thing on a dark table
_ABSORB_S, _ABSORB_PERSON_S = 0.45, 20.0  # what lies still this long becomes part of the table
_PEAK_OVER_USUAL = 4  # the largest jump among a frame's pixels, over the median one
_NEW_LIGHT = 0.08


def differs(one: Array, other: Array, by: int = CHANGE) -> Array:
    """Where any channel differs by more than `by`. cv2.inRange takes twice as long."""
    channels = cv2.threshold(cv2.absdiff(one, other), by, 255, cv2.THRESH_BINARY)[1]
    return cv2.threshold(cv2.cvtColor(channels, cv2.COLOR_BGR2GRAY), 0, 255, cv2.THRESH_BINARY)[1]


def grown(mask: Array, by_px: int) -> Array:
    return cv2.dilate(mask, np.ones((2 * by_px + 1, 2 * by_px + 1), np.uint8))


class NoiseLevel:
    """How far a pixel jumps from frame to frame when nothing moves. Under a dim lamp that is more than CHANGE."""

    def __init__(self) -> None:
        self._last: Array | None = None
        self._usual: deque[int] = deque(maxlen=15)
        self._peak = 0.0

    def measure(self, picture: Array) -> None:
        sample = np.ascontiguousarray(picture[3::7, 3::7])
        if self._last is not None and self._last.shape == sample.shape:
            jumps = np.maximum.reduce(cv2.split(cv2.absdiff(sample, self._last))).ravel()
            self._usual.append(int(np.partition(jumps, len(jumps) // 2)[len(jumps) // 2]))
            # The upper middle of a moment: a lamp makes one frame jump, and an encoder repeats some unchanged.
            self._peak = _PEAK_OVER_USUAL * sorted(self._usual)[2 * len(self._usual) // 3]
        self._last = sample

    def above(self, least: int) -> int:
        """The change that counts: `least`, or more if the noise alone would reach it."""
        return max(least, min(round(self._peak), 3 * least))


class Background:
    def __init__(self, small: Array, t: float) -> None:
        self.picture = small.copy()
        self._last = small
        self._changed_at = np.full(small.shape[:2], t, np.float64)

    def relight(self, small: Array) -> None:
        """Follow a lamp or the camera's exposure at once, under people too, or old and new light make a patchwork."""
        now, before = (picture[3::7, 3::7].reshape(-1, 3) + np.float32(4) for picture in (small, self.picture))
        gain = np.median(now / before, axis=0)
        if np.abs(gain - 1).max() > _NEW_LIGHT:
            self.picture = cv2.transform(self.picture, np.c_[np.diag(gain), 4 * (gain - 1)])

    def update(self, small: Array, person: Array, t: float, noise: NoiseLevel) -> None:
        self._changed_at[grown(differs(small, self._last, noise.above(FAINT_CHANGE)), 4) > 0] = t
        self._last = small
        briefly, long = (self._changed_at < t - seconds for seconds in (_ABSORB_S, _ABSORB_PERSON_S))
        cv2.copyTo(small, (long | (briefly & (grown(person, 6) == 0))).view(np.uint8), self.picture)
