"""A slap shakes a camera that stands on the table. Its sudden jolt is a thud that needs no microphone."""

from __future__ import annotations

import math
from collections import deque

from referee.sound.thuds import Heard, Thud

_CALM_S = 0.25  # over which the camera's unrest is taken
_UNREST = 0.0002  # of the picture's width; the stabiliser does not follow less
_LEAST_DB = 8.0


class JoltFinder:
    def __init__(self) -> None:
        self._recent: deque[tuple[float, float]] = deque()
        self._found_at = -math.inf

    def feel(self, t: float, jolt: float) -> Heard:
        """Takes how far the camera has moved since the last frame."""
        since, unrest = self._recent[-1][0] if self._recent else t, max((one for _, one in self._recent), default=1.0)
        self._recent.append((t, jolt))
        while self._recent[0][0] < t - _CALM_S:
            self._recent.popleft()
        strength_db = 20 * math.log10((jolt + _UNREST) / (unrest + _UNREST))
        if strength_db < _LEAST_DB or t < self._found_at + _CALM_S:
            return Heard(since, t)
        self._found_at = t
        return Heard(since, t, (Thud((since + t) / 2, strength_db),))
