"""The cheap stage that sees every frame: what moves, where people are, and when something new lies still."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from referee.arrays import Array
from referee.imaging.pyramid import mapped
from referee.sources.frames import Frame
from referee.tracking.background import CHANGE, FAINT_CHANGE, Background, NoiseLevel, differs, grown
from referee.tracking.people import People, find_people
from referee.vision.hands.arms import Hand
from referee.vision.hands.flow import hand_step

STILL_S = 0.09  # nothing counts as lying still for less
_HELD_PX = 14  # round a person, in the small frame: where they were a moment ago
_SLACK_PX, _PLAINLY_ALIKE = 2, 0.06
UNCHANGED = 0.13  # the `difference` below which a patch shows the same thing


@dataclass(frozen=True)
class Moment:
    frame: Frame
    before: Frame  # at least STILL_S earlier, where the stream is that old
    people: People
    is_moving: bool
    settled_px: list[Array]  # where something lies still that was not there at the last look
    table: Array  # the small frame with nobody in it; later frames change it
    moved: Array  # in the small frame: what differs from `before`
    least_change: int  # in grey levels. `moved` goes by contrast, and in dark spots noise alone has enough of that

    @cached_property
    def loose_px(self) -> list[Array]:
        """Where something moves that no one holds, such as a rolling die."""
        changed = differs(self.frame.shrunk.small, self.before.shrunk.small, self.least_change)
        loose = cv2.subtract(cv2.bitwise_and(self.moved, changed), grown(self.people.mask, _HELD_PX))
        return _middles(loose, self.people.to_picture)


class Motion:
    _judged: Array  # the small frame in which people were last looked for
    _judged_at: float
    _person: Array
    _hands: list[Hand]
    _calm: Array

    def __init__(self) -> None:
        self._recent: deque[Frame] = deque()
        self._noise, self._detail_noise = NoiseLevel(), NoiseLevel()

    def update(self, frame: Frame) -> Moment:
        small, detail, to_picture = frame.shrunk.small, frame.shrunk.detail, frame.shrunk.to_picture
        if not self._recent:
            self._begin(small, detail, frame.t)
        self._recent.append(frame)
        while len(self._recent) > 1 and self._recent[1].t <= frame.t - STILL_S:
            self._recent.popleft()
        before = self._recent[0]
        self._noise.measure(small)
        self._detail_noise.measure(detail)
        change, detail_change = self._noise.above(CHANGE), self._detail_noise.above(CHANGE)
        is_moving = cv2.countNonZero(differs(small, self._judged, change)) > 2
        moved = grown(differs(detail, before.shrunk.detail, detail_change), 4)
        if is_moving or (self._person.any() and frame.t - self._judged_at > 0.25):
            last, self._judged, self._judged_at = self._judged, small, frame.t
            self._background.relight(small)
            self._person, hands = find_people(small, self._background.picture, moved, self._person, self._noise)
            self._hands = [_in_picture(replace(hand, step=hand_step(last, small, hand)), to_picture) for hand in hands]
        else:
            self._hands = [replace(hand, step=np.zeros(2)) for hand in self._hands]
        self._background.update(small, self._person, frame.t, self._noise)
        self._calm = cv2.bitwise_not(cv2.bitwise_or(grown(self._person, 4), moved))
        unseen = differs(detail, self._looked_at, max(22, detail_change)) & self._calm
        if cv2.countNonZero(unseen):
            unseen &= differs(small, self._looked_at_small, self._noise.above(FAINT_CHANGE))
        settled = _middles(unseen, to_picture)
        people = People(self._person, to_picture, self._hands)
        return Moment(frame, before, people, is_moving, settled, self._background.picture, moved, change)

    def looked(self) -> None:
        """Take note that the table was read as it is now."""
        cv2.copyTo(self._recent[-1].shrunk.detail, self._calm, self._looked_at)
        cv2.copyTo(self._recent[-1].shrunk.small, self._calm, self._looked_at_small)

    def _begin(self, small: Array, detail: Array, t: float) -> None:
        self._background, self._looked_at = Background(small, t), np.full_like(detail, 128)
        self._judged, self._judged_at, self._looked_at_small = small, t, small ^ 128  # unlike it everywhere
        self._person = np.zeros(small.shape[:2], np.uint8)
        self._hands = []


def _middles(mask: Array, to_picture: Array) -> list[Array]:
    if cv2.countNonZero(mask) < 4:
        return []
    left, top, width, height = cv2.boundingRect(spots := grown(mask, 1))  # labelling a whole frame is slow
    middles = cv2.connectedComponentsWithStats(spots[top : top + height, left : left + width])[3][1:]
    return list(mapped(to_picture, middles + (left, top)))


def _in_picture(hand: Hand, to_picture: Array) -> Hand:
    linear, shift = to_picture[:2, :2], to_picture[:2, 2]
    way, step = linear @ hand.way, None if hand.step is None else linear @ hand.step
    knuckles, tip = linear @ hand.knuckles + shift, linear @ hand.tip + shift
    palm_px = hand.palm_px * float(np.sqrt(np.linalg.det(linear)))
    return replace(hand, knuckles=knuckles, tip=tip, way=way / np.hypot(*way), palm_px=palm_px, step=step)


def lies_still(moment: Moment, frame_of_piece: Array) -> bool:
    """Whether a piece looks the same, in full detail, as a moment ago."""
    now, before = (frame.pyramid.patch(frame_of_piece, 32) for frame in (moment.frame, moment.before))
    return moment.frame.t - moment.before.t >= STILL_S and difference(now, before) < 0.09


def difference(one: Array, other: Array) -> float:
    """How unlike two patches are at their worst spot, apart from exposure; 1 is the full range.

    Under a swaying camera they may be a pixel or so out of register, so they are aligned first.
    """
    a, b = (cv2.GaussianBlur(patch.astype(np.float32), (0, 0), len(patch) / 22) + 10 for patch in (one, other))
    means = [np.array(cv2.mean(patch)[:3], np.float32) for patch in (a, b)]
    a, inner = a * (means[1] / means[0]), b[_SLACK_PX:-_SLACK_PX, _SLACK_PX:-_SLACK_PX]
    shifted = np.lib.stride_tricks.sliding_window_view(a, inner.shape)[:, :, 0]
    worst = np.abs(shifted[_SLACK_PX, _SLACK_PX] - inner).max()
    if worst > _PLAINLY_ALIKE * b.max():
        worst = np.abs(shifted - inner).max((2, 3, 4)).min()
    return float(worst / max(float(b.max()), 100))
