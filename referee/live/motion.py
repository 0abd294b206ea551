"""The cheap stage that sees every frame: what moves, where people are, and when something new lies still."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, replace

import cv2
import numpy as np

from referee.arrays import Array
from referee.live.frames import Frame
from referee.vision.hands import Hand, find_hands
from referee.vision.sampler import Sampler, scaled

STILL_S = 0.09  # nothing counts as lying still for less
_SMALL_PIXELS = 320 * 192
_CHANGE = 14  # grey levels
_LEAST_PERSON = 0.0015  # of the picture


@dataclass(frozen=True)
class Moment:
    frame: Frame
    before: Frame  # at least STILL_S earlier, where the stream is that old
    preview: Array  # at twice the size of the masks
    to_picture: Array  # from the masks' pixels
    person: Array
    hands: list[Hand]  # in the picture's pixels
    is_moving: bool
    has_settled: bool  # something that was not there at the last look now lies still
    knock: Array | None  # how the whole picture has shifted since the last moment, as a 3x3 affine

    def covers(self, points_px: Array) -> Array:
        """For each point, whether a person is over it."""
        cells = (points_px - self.to_picture[:2, 2]) / self.to_picture.diagonal()[:2]
        x, y = np.clip(np.round(cells).astype(int), 0, np.array(self.person.shape[::-1]) - 1).T
        return self.person[y, x] > 0


class Motion:
    def __init__(self) -> None:
        self._recent: deque[tuple[Frame, Array]] = deque()
        self._last: Moment | None = None

    def update(self, frame: Frame) -> Moment:
        height, width = frame.picture.shape[:2]
        scale = np.sqrt(_SMALL_PIXELS / (width * height))
        size = (max(1, round(width * scale / 32)) * 32, max(1, round(height * scale / 32)) * 32)
        source = frame.picture if scale > 1 / 8 else Sampler(frame.picture).whole(4 * scale)[0]
        preview = cv2.resize(source, (2 * size[0], 2 * size[1]))
        small = cv2.resize(preview, size, interpolation=cv2.INTER_AREA)
        detail = _detail(small)
        if self._last is None or self._last.frame.picture.shape != frame.picture.shape:
            self._restart(small, detail)
        self._recent.append((frame, detail))
        while len(self._recent) > 1 and self._recent[1][0].t <= frame.t - STILL_S:
            self._recent.popleft()
        before, detail_before = self._recent[0]
        to_picture = scaled(width / size[0], height / size[1])
        is_moving = self._last is None or cv2.countNonZero(_differs(small, self._judged)) > 2
        knock = self._knock(small, detail) if is_moving else None
        if is_moving or self._last is None:
            person, hands = self._people(small, to_picture)
        else:
            person, hands = self._last.person, self._last.hands
        covered = cv2.dilate(person, np.ones((7, 7), np.uint8))
        cv2.accumulateWeighted(
            small,
            self._background,
            min(1.0, 4 * (frame.t - self._t)),
            mask=255 - cv2.dilate(covered, np.ones((9, 9), np.uint8)),
        )
        self._t = frame.t
        unsettled = covered | cv2.dilate(_differs(detail, detail_before), np.ones((9, 9), np.uint8))
        self._calm = 255 - unsettled
        has_settled = cv2.countNonZero(_differs(detail, self._looked_at, 22) & self._calm) >= 4
        knock = None if knock is None else to_picture @ knock @ np.linalg.inv(to_picture)
        self._last = Moment(frame, before, preview, to_picture, person, hands, is_moving, has_settled, knock)
        return self._last

    def looked(self) -> None:
        """Take note that the table was read as it is now."""
        cv2.copyTo(self._recent[-1][1], self._calm, self._looked_at)

    def _restart(self, small: Array, detail: Array) -> None:
        self._background, self._judged, self._looked_at = small.astype(np.float32), small, np.full_like(detail, 128)
        self._steady, self._t, self._last = detail, 0.0, None
        self._recent.clear()

    def _people(self, small: Array, to_picture: Array) -> tuple[Array, list[Hand]]:
        self._judged = small
        chance, hands = find_hands(small, cv2.convertScaleAbs(self._background))
        person = np.zeros(chance.shape, np.uint8)
        height, width = person.shape
        for contour in cv2.findContours((chance > 0.5).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            left, top, across, down = cv2.boundingRect(contour)
            # People reach in from outside, so a small island is something else.
            reaches_in = min(left, top, width - left - across, height - top - down) < 4
            if cv2.contourArea(contour) > _LEAST_PERSON * person.size * (1 if reaches_in else 5):
                cv2.drawContours(person, [contour], -1, (255,), -1)
        person[chance <= 0.5] = 0
        if not person.any():
            return person, []
        linear, shift = to_picture[:2, :2], to_picture[:2, 2]
        ways = [linear @ hand.way for hand in hands]
        return person, [
            replace(
                hand, contact=linear @ hand.contact + shift, tip=linear @ hand.tip + shift, way=way / np.hypot(*way)
            )
            for hand, way in zip(hands, ways, strict=True)
        ]

    def _knock(self, small: Array, detail: Array) -> Array | None:
        """If most of the table's features have moved together, the camera has."""
        marked = (cv2.absdiff(self._steady, np.full_like(detail, 128)).max(2) > _CHANGE).astype(np.uint8) * 255
        if self._last is not None:
            marked &= 255 - self._last.person
        steady, count = self._steady, cv2.countNonZero(marked)
        if count < 100 or cv2.countNonZero(_differs(detail, steady) & marked) < 0.25 * count:
            return None
        self._steady = detail
        shift = _common_shift(*(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) for picture in (steady, detail)))
        if shift is not None:
            self._background = cv2.warpAffine(
                self._background, shift[:2], small.shape[1::-1], borderMode=cv2.BORDER_REPLICATE
            )
        return shift


def _detail(small: Array) -> Array:
    """Each pixel relative to its surroundings, with 128 for no difference. Soft shadows leave it alone."""
    around = cv2.add(cv2.blur(small, (7, 7)), (24, 24, 24, 0))  # type: ignore[call-overload]
    return cv2.divide(cv2.add(small, (24, 24, 24, 0)), around, scale=128)  # type: ignore[call-overload,no-any-return]


def _differs(one: Array, other: Array, by: int = _CHANGE) -> Array:
    return cv2.bitwise_not(cv2.inRange(cv2.absdiff(one, other), np.zeros(3), np.full(3, float(by))))


def _common_shift(before: Array, now: Array) -> Array | None:
    corners = cv2.goodFeaturesToTrack(before, 150, 0.05, 6)
    if corners is None or len(corners) < 15:
        return None
    moved, tracked, _ = cv2.calcOpticalFlowPyrLK(before, now, corners, corners.copy(), winSize=(21, 21), maxLevel=3)
    if tracked.sum() < 15:
        return None
    affine, agreeing = cv2.estimateAffine2D(corners[tracked > 0], moved[tracked > 0], ransacReprojThreshold=1.0)
    if affine is None or agreeing.sum() < 0.45 * len(corners):
        return None
    return np.vstack([affine, (0, 0, 1)])


def lies_still(moment: Moment, frame_of_piece: Array) -> bool:
    """Whether a piece looks the same, in full detail, as a moment ago."""
    now, before = (Sampler(frame.picture).patch(frame_of_piece, 32) for frame in (moment.frame, moment.before))
    return moment.frame.t - moment.before.t >= STILL_S and difference(now, before) < 0.09


def difference(one: Array, other: Array) -> float:
    """How unlike two patches are at their worst spot, apart from exposure; 1 is the full range."""
    a, b = (cv2.GaussianBlur(patch.astype(np.float32), (0, 0), len(patch) / 22) + 10 for patch in (one, other))
    means = [np.array(cv2.mean(patch)[:3], np.float32) for patch in (a, b)]
    return float(np.abs(a * (means[1] / means[0]) - b).max() / max(float(b.max()), 100))
