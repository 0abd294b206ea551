"""Grading a camera's view again and again while someone adjusts it."""

from __future__ import annotations

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from referee.box.box import Box
from referee.calibrate.quality import ViewQuality, assess
from referee.sources.frames import Frame
from referee.table.reader import read

_EVERY_S = 0.8


class ViewGrader:
    def __init__(self, box: Box, box_is_theirs: bool, threaded: bool) -> None:
        self._box, self._box_is_theirs, self._threaded = box, box_is_theirs, threaded
        self._worker = ThreadPoolExecutor(1, "grader")
        self._pending: Future[ViewQuality] | None = None
        self._times: deque[float] = deque(maxlen=20)
        self._asked_at = -np.inf
        self.view: ViewQuality | None = None

    def update(self, frame: Frame) -> bool:
        """True if `view` is new."""
        if not self._times or frame.t > self._times[-1]:
            self._times.append(frame.t)
        if self._pending is None and frame.t - self._asked_at >= _EVERY_S:
            fps = 1 / float(np.quantile(np.diff(self._times), 0.3)) if len(self._times) > 5 else None
            self._asked_at, self._pending = frame.t, self._worker.submit(self._assess, frame, fps)
        if self._pending is None or (self._threaded and not self._pending.done()):
            return False
        self.view, self._pending = self._pending.result(), None
        return True

    def _assess(self, frame: Frame, fps: float | None) -> ViewQuality:
        return assess(frame.picture, read(frame.picture, self._box), self._box_is_theirs, fps)

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)
