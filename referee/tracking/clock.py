"""Gaps in a stream of frames."""

from __future__ import annotations

from collections import deque
from statistics import median

from referee.tracking.events import FramesLost

_SHORTEST_GAP_S = 0.2  # a hand needs longer to come into the picture and land
_USUAL_STEPS = 2.5  # so one dropped frame is no gap, however slow the camera


class FrameClock:
    def __init__(self) -> None:
        self._last: float | None = None
        self._steps: deque[float] = deque(maxlen=15)

    def update(self, t: float) -> FramesLost | None:
        last, self._last = self._last, t
        if last is None:
            return None
        is_gap = bool(self._steps) and t - last > max(_SHORTEST_GAP_S, _USUAL_STEPS * median(self._steps))
        self._steps.append(t - last)
        return FramesLost(last, t) if is_gap else None
