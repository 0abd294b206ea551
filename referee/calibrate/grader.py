"""Grading a camera's view again and again while someone adjusts it."""

from __future__ import annotations

import logging
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

import cv2
import numpy as np

from referee.arrays import Image
from referee.box.box import Box
from referee.calibrate.quality import ViewQuality, assess
from referee.sources.frames import Frame
from referee.table.reader import read
from referee.tracking.average import StillAverage
from referee.tracking.background import CHANGE, NoiseLevel, differs

_EVERY_S, _RESTLESS_EVERY_S, _UNCHANGED_EVERY_S = 0.8, 2.5, 4.0
_AT_REST_S = 0.4
_STILL_PIXELS = 2  # of the small frame may change
_log = logging.getLogger(__name__)


class ViewGrader:
    def __init__(self, box: Box, box_is_theirs: bool, threaded: bool) -> None:
        self.box, self.box_is_theirs, self._threaded = box, box_is_theirs, threaded
        self._worker = ThreadPoolExecutor(1, "grader")
        self._pending: Future[tuple[ViewQuality, Image]] | None = None
        self._times: deque[float] = deque(maxlen=20)
        self._asked_at = -np.inf
        self._average, self._noise = StillAverage(), NoiseLevel()
        self._still: Image | None = None  # the small frame that the average began with
        self._moved_at = 0.0
        self.graded: tuple[ViewQuality, Image] | None = None  # with the picture that was read

    @property
    def view(self) -> ViewQuality | None:
        return self.graded[0] if self.graded else None

    def update(self, frame: Frame) -> bool:
        """True if `view` is new."""
        if not self._times or frame.t > self._times[-1]:
            self._times.append(frame.t)
            self._gather(frame)
        if self._pending is None and self._is_due(frame.t):
            fps = 1 / float(np.quantile(np.diff(self._times), 0.3)) if len(self._times) > 5 else None
            picture = self._average.picture(frame.picture)
            self._average.clear()
            self._asked_at = frame.t
            self._pending = self._worker.submit(self._assess, picture, fps, frame.steadying.is_shaky)
        if self._pending is None or (self._threaded and not self._pending.done()):
            return False
        result, self._pending = self._pending, None
        if error := result.exception():
            _log.error("the view could not be graded", exc_info=error)
            return False
        self.graded = result.result()
        return True

    def _is_due(self, t: float) -> bool:
        """Soon after a change has come to rest, and seldom otherwise."""
        if self._moved_at + _AT_REST_S <= self._asked_at:
            return t - self._asked_at >= _UNCHANGED_EVERY_S
        return t - self._asked_at >= (_EVERY_S if t - self._moved_at >= _AT_REST_S else _RESTLESS_EVERY_S)

    def _gather(self, frame: Frame) -> None:
        small, still = frame.shrunk.small, self._still
        self._noise.measure(small)
        if still is None or still.shape != small.shape or self._has_moved(small, still):
            self._average.clear()
            self._still, self._moved_at = small, frame.t
        self._average.add(frame.picture)

    def _has_moved(self, small: Image, still: Image) -> bool:
        return cv2.countNonZero(differs(small, still, self._noise.above(CHANGE))) > _STILL_PIXELS

    def _assess(self, picture: Image, fps: float | None, is_shaky: bool) -> tuple[ViewQuality, Image]:
        view = assess(picture, read(picture, self.box), self.box_is_theirs, fps)
        return replace(view, advice=("shaky", *view.advice)) if is_shaky else view, picture

    def close(self) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)
