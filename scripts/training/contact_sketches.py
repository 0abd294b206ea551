"""Drills without pictures: the true hands, with errors like those of the hand stage.

They cost a fortieth of a rendered drill, so the contact model can learn the motion of a slap from thousands. The sizes
of the errors were measured on rendered drills. Lengths are in palm widths.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.vision.hands.arms import Hand
from scripts.synth.paint import pick
from scripts.synth.play.puppet import DOWN_MM, PALM_MM, Puppet, sprite_of
from scripts.synth.stage import Camera

# Knuckles x and y, fingertip x and y, the logarithm of the palm, lift, score, the way, and three rings of shade.
_ERRORS = np.array([0.07, 0.07, 0.14, 0.14, 0.045, 0.08, 0.07, 0.06, 0.03, 0.025, 0.02])
_RENEWED_BY = 0.12  # of movement; a still hand keeps its error
_COVERED, _FOUND = (0.3, 0.9, 1.6, 2.5), (0.3, 0.67, 0.86, 0.98)  # by the distance from a hand above
_MOVED, _NO_STEP = (0.05, 0.2, 0.45, 0.9, 1.5), (0.02, 0.06, 0.15, 0.34, 0.85)
_RINGS = np.array([0.1, 0.3, 0.6, 1.25])


@dataclass
class Sketcher:
    """What the hand stage would make of one arm, frame by frame."""

    rng: Generator
    camera: Camera
    shadow: tuple[float, float]  # how dark it is, and how far it lies aside for each unit of height

    def __post_init__(self) -> None:
        rng = self.rng
        self._error, self._roughness = rng.normal(0, 1, len(_ERRORS)), pick(rng, [0.7, 1, 1, 1.6])
        self._bias, self._sees_height = rng.normal(-0.04, 0.1), rng.uniform(0.2, 1)
        self._last: Array | None = None

    def hand(self, puppet: Puppet, above_px: list[Array]) -> Hand | None:
        """`above_px` are the hands that are higher than this one."""
        rng, at, size = self.rng, puppet.knuckles_mm, PALM_MM * puppet.person.size
        tip, under = puppet.tip_mm(sprite_of(puppet.person, puppet.pose, 0.3)), np.r_[at[:2], DOWN_MM]
        points = [at, tip, puppet.elbow_mm(), at + (size, 0, 0), under, under + (size, 0, 0)]
        knuckles, tip, elbow, beside, *lying = self.camera.project(np.array(points))
        palm, last, self._last = math.dist(knuckles, beside), self._last, knuckles
        moved = math.inf if last is None else math.dist(knuckles, last) / palm
        free = min((math.dist(knuckles, other) / palm for other in above_px), default=9.0)
        kept = 0.998 * math.exp(-moved / _RENEWED_BY) * min(1.0, 0.8 + 0.1 * free)
        self._error = kept * self._error + math.sqrt(1 - kept**2) * rng.standard_normal(len(_ERRORS))
        room = min(*(middle := (knuckles + tip) / 2), *(self.camera.size_wh - middle))
        if room < 0 or rng.random() > np.interp(free, _COVERED, _FOUND):
            return None
        error = self._error * _ERRORS * self._roughness * (1 + 1.5 * math.exp(-free) + math.exp(-room / palm))
        step = None
        if last is not None and rng.random() > np.interp(moved, _MOVED, _NO_STEP) + 0.3 * math.exp(-free):
            spread = (0.0015 + 0.015 * moved) * pick(rng, [1] * 8 + [3, 8]) * self._roughness
            step = (knuckles - last) * (rng.random() > 0.02) + rng.normal(0, spread * palm, 2)
        heading, height = math.atan2(*(elbow - knuckles)[::-1]) + error[7], (at[2] - DOWN_MM) / size
        seen_palm = palm * (math.dist(*lying) / palm) ** (1 - self._sees_height) * math.exp(self._bias + error[4])
        return Hand(
            knuckles + palm * error[:2],
            tip + palm * error[2:4],
            np.array([math.cos(heading), math.sin(heading)]),
            0.73 - 0.15 * math.exp(-free) + error[6],
            float(np.clip(0.05 + 0.7 * (puppet.pose == "point") + 2 * error[6], 0, 1)),
            seen_palm,
            error[5] - 0.62,
            step,
            (np.sqrt(self._shade(height) + 0.002) + error[8:]) ** 2,
        )

    def _shade(self, height: float) -> Array:
        dark, slope = self.shadow
        aside = (height + 0.2) * slope + 0.05
        reached = ((aside - _RINGS[:-1]) / np.diff(_RINGS)).clip(0, 1)
        return np.asarray(dark * reached * (1, 0.6, 0.35) / (1 + (aside / (1.2 + _RINGS[1:])) ** 4))
