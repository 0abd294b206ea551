"""Once for each landing, a closer look at how the hand lies."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import replace

import numpy as np

from referee.arrays import Image
from referee.imaging.plane import Plane
from referee.imaging.pyramid import mapped
from referee.sources.frames import Frame
from referee.tracking.events import Contact
from referee.tracking.people import People
from referee.vision.hands.landmarks import Pose, find_fingers

_KEPT_S = 0.5  # most touches are likely by then
_SETTLED_S = 0.06  # after landing, when the blur has gone
_CROP_PALMS = 3.2  # the crop's side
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

    def refined(self, contact: Contact, plane: Plane, palm_px: float) -> Contact:
        """Its fingertips stay where the landmark model is missing or sees no hand."""
        if not self._recent:
            return contact
        _, preview, people = min(self._recent, key=lambda entry: abs(entry[0] - contact.t - _SETTLED_S))
        zoom = len(preview) / len(people.mask)
        from_preview = people.to_picture @ np.diag([1 / zoom, 1 / zoom, 1])
        knuckles, side = (
            mapped(np.linalg.inv(from_preview), contact.knuckles)[0],
            _CROP_PALMS * palm_px / from_preview[0, 0],
        )
        fingers = find_fingers(preview, knuckles, contact.way / np.hypot(*contact.way), side)
        if fingers is None or np.hypot(*(fingers.tip - knuckles)) > _FARTHEST_TIP * side:
            return contact
        tip = mapped(from_preview, fingers.tip)[0]
        knuckles, ours, theirs = plane.on_table(np.array([contact.knuckles, contact.tip, tip]))
        if contact.pose is Pose.POINTING and math.dist(ours, knuckles) > math.dist(theirs, knuckles) + _AGREEING / 2:
            return contact  # the outline shows a finger that the landmarks have overlooked
        if fingers.pose is Pose.FLAT:
            tip = contact.knuckles + _PADS * (tip - contact.knuckles)
        if math.dist(ours, plane.on_table(tip)[0]) >= _AGREEING:
            return replace(contact, tip=tip, other_tip=contact.tip, pose=fingers.pose)
        return replace(contact, tip=(tip + contact.tip) / 2 if fingers.pose is Pose.FLAT else tip, pose=fingers.pose)
