"""The seam for touch detectors. Another one implements `TouchDetector` and becomes `TableTracker`'s default."""

from __future__ import annotations

from dataclasses import replace
from typing import Protocol

import numpy as np

from referee.arrays import Homography
from referee.imaging.plane import Plane
from referee.imaging.pyramid import mapped
from referee.sources.frames import Frame
from referee.tracking.events import Touch
from referee.tracking.people import People


class TouchDetector(Protocol):
    @property
    def delay_s(self) -> float:
        """How long ago a touch that is not reported yet may have happened; 0 if no hand is on its way."""

    def update(self, frame: Frame, people: People, plane: Plane) -> list[Touch]:
        """The touches that this frame settles, in its pixels. `plane` only follows the camera while hands move."""


class LandingOrder:
    """Holds a touch back for as long as an earlier one may still be reported."""

    def __init__(self) -> None:
        self._held: list[Touch] = []

    def update(self, t: float, touches: list[Touch], delay_s: float) -> list[Touch]:
        held = sorted([*self._held, *touches], key=lambda touch: touch.t)
        self._held = [touch for touch in held if touch.t > t - delay_s]
        return held[: len(held) - len(self._held)]

    def shift(self, shift: Homography) -> None:
        self._held = [moved(touch, shift) for touch in self._held]


def moved(touch: Touch, mapping: Homography) -> Touch:
    knuckles, tip = mapped(mapping, np.array([touch.knuckles, touch.tip]))
    other_tip = None if touch.other_tip is None else mapped(mapping, touch.other_tip)[0]
    return replace(touch, knuckles=knuckles, tip=tip, other_tip=other_tip)
