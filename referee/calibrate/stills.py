"""Taking a picture of the table each time the hands have changed something on it."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

import cv2

from referee.arrays import Image
from referee.box.gathering import Still
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid
from referee.sources.frames import Frame
from referee.tracking.average import StillAverage
from referee.tracking.background import CHANGE, NoiseLevel, differs
from referee.tracking.motion import UNCHANGED, difference

_AT_REST_S = 0.45
_RESTLESS_S = 2.0  # at a table that is never all still, a picture is taken this often, and its still pieces count
_STILL_PIXELS = 2  # of the small frame may change
_MOST_FRAMES = 6


class StillTaker:
    def __init__(self) -> None:
        self._recent: deque[Frame] = deque()
        self._noise = NoiseLevel()
        self._calm: Image | None = None  # the small frame in which something last moved
        self._moved_at = self._taken_at = 0.0
        self._is_due = True
        self._last: tuple[Image, Image] | None = None  # the first and last frame of the last still picture

    def look_again(self) -> None:
        self._is_due = True

    def update(self, frame: Frame, may_be_restless: bool = True) -> Still | None:
        small = frame.shrunk.small
        if not self._recent or self._recent[-1].picture.shape != frame.picture.shape:
            self._recent, self._calm, self._last, self._taken_at = deque(), None, None, frame.t
            self._noise = NoiseLevel()
        self._recent.append(frame)
        while len(self._recent) > 1 and self._recent[1].t <= frame.t - _AT_REST_S:
            self._recent.popleft()
        self._noise.measure(small)
        change = self._noise.above(CHANGE)
        if self._calm is None or cv2.countNonZero(differs(small, self._calm, change)) > _STILL_PIXELS:
            self._calm, self._moved_at = small, frame.t
            self._taken_at, self._is_due = self._taken_at if self._is_due else frame.t, True
        is_still = self._moved_at <= min(self._recent[0].t, frame.t - _AT_REST_S)
        if not self._is_due or not (is_still or (may_be_restless and frame.t - self._taken_at > _RESTLESS_S)):
            return None
        self._is_due, self._taken_at = not is_still, frame.t
        return self._still([one.picture for one in self._recent])

    def _still(self, pictures: Sequence[Image]) -> Still:
        average, before, ends = StillAverage(), self._last, (pictures[0], pictures[-1])
        for picture in pictures[:: -(-len(pictures) // _MOST_FRAMES)]:
            average.add(picture)
        self._last, (first, last, *earlier) = ends, map(Pyramid, (*ends, *(before or ())))
        return Still(
            average.picture(pictures[-1]),
            is_at_rest=lambda outline: _is_alike(first, last, outline),
            is_new=lambda outline: not (earlier and all(_is_alike(one, last, outline) for one in earlier)),
        )


def _is_alike(one: Pyramid, other: Pyramid, outline: Outline) -> bool:
    frame = outline.surroundings(1.2)
    return difference(one.patch(frame, 32), other.patch(frame, 32)) < UNCHANGED
