"""Once for each landing, a closer look at how the hand lies."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import replace

import cv2
import numpy as np

from referee.arrays import Array, Image
from referee.imaging.plane import Plane
from referee.imaging.pyramid import mapped
from referee.sources.frames import Frame
from referee.tracking.events import Touch
from referee.tracking.people import People
from referee.vision.hands.flatness import SURELY_FLAT, flatness
from referee.vision.hands.landmarks import Pose, find_fingers

_KEPT_S = 0.45  # a touch is known by then
_SETTLED_S = 0.06  # after landing, when the blur has gone
_CROP_RADII, _LEAST_CROP_TILES = 5.5, 3.0  # the crop's side: by the palm's radius, and at least this
_HAND_REACH = 2.3  # tile sides from the knuckles, within which a whole hand lies
_PALM_SEARCH_PX = 4  # round the knuckles, in the small frame
_FARTHEST_TIP = 0.55  # of the crop's side from the knuckles; beyond it the model has found someone else's hand
_AGREEING = 0.6  # tile sides between the two models' fingertips; their mean is then better than either
_PADS = 0.85  # of the way from the knuckles to the nails: a flat hand presses no farther out


class FingerFinder:
    def __init__(self) -> None:
        self._recent: deque[tuple[float, Image, People]] = deque()

    def see(self, frame: Frame, people: People) -> None:
        if people.hands:
            self._recent.append((frame.t, frame.shrunk.preview, people))
        while self._recent and self._recent[0][0] < frame.t - _KEPT_S:
            self._recent.popleft()

    def refined(self, touch: Touch, plane: Plane) -> Touch:
        """Its fingertips stay where the landmark model is missing or sees no hand."""
        if not self._recent:
            return touch
        wanted = touch.t + (0 if touch.is_glancing else _SETTLED_S)
        _, preview, people = min(self._recent, key=lambda entry: abs(entry[0] - wanted))
        zoom = len(preview) / len(people.mask)
        from_preview = people.to_picture @ np.diag([1 / zoom, 1 / zoom, 1])
        knuckles = mapped(np.linalg.inv(from_preview), touch.knuckles)[0]
        tile_px = plane.tile_px(touch.knuckles)[0] / from_preview[0, 0]
        table_axes = np.linalg.solve(from_preview[:2, :2], plane.near(touch.knuckles)) * _HAND_REACH
        flat = flatness(preview, knuckles, touch.way, table_axes)
        touch = replace(touch, flatness=flat, may_be_an_arm=touch.may_be_an_arm and flat < SURELY_FLAT)
        side = max(_CROP_RADII * zoom * _palm_radius(people.mask, knuckles / zoom), _LEAST_CROP_TILES * tile_px)
        fingers = find_fingers(preview, knuckles, touch.way / np.hypot(*touch.way), side)
        if fingers is None or np.hypot(*(fingers.tip - knuckles)) > _FARTHEST_TIP * side:
            return touch
        touch, tip = replace(touch, may_be_an_arm=False), mapped(from_preview, fingers.tip)[0]
        knuckles, ours, theirs = plane.on_table(np.array([touch.knuckles, touch.tip, tip]))
        if touch.pose is Pose.POINTING and math.dist(ours, knuckles) > math.dist(theirs, knuckles) + _AGREEING / 2:
            return touch  # the outline shows a finger that the landmarks have overlooked
        if fingers.pose is Pose.FLAT:
            tip = touch.knuckles + _PADS * (tip - touch.knuckles)
        if math.dist(ours, plane.on_table(tip)[0]) >= _AGREEING:
            return replace(touch, tip=tip, other_tip=touch.tip, pose=fingers.pose)
        return replace(touch, tip=(tip + touch.tip) / 2 if fingers.pose is Pose.FLAT else tip, pose=fingers.pose)


def _palm_radius(mask: Array, knuckles: Array) -> float:
    left, top = np.clip(knuckles - _PALM_SEARCH_PX, 0, np.array(mask.shape[::-1]) - 1).astype(int)
    inside = cv2.distanceTransform(mask, cv2.DIST_L2, 3)
    return float(inside[top : top + 2 * _PALM_SEARCH_PX, left : left + 2 * _PALM_SEARCH_PX].max())
