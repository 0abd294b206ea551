"""A camera that does not hold still."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from scripts.synth.paint import pick


@dataclass(frozen=True)
class Stand:
    """Lengths are shares of the picture's width."""

    sway: float = 0.0
    ringing: float = 0.0  # after each slap
    drift: float = 0.0  # over the whole evening
    zoom: float = 0.0  # by which the camera now and then closes in by itself
    knocked_at: float = math.inf
    hertz: float = 8.0
    bearing: float = 0.7

    @classmethod
    def invent(cls, rng: Generator, seconds: float) -> Stand:
        return cls(
            pick(rng, [0, 0, rng.uniform(0.0003, 0.003)]),
            pick(rng, [0, rng.uniform(0.0003, 0.003), rng.uniform(0.003, 0.012)]),
            pick(rng, [0, 0, 0, rng.uniform(0, 0.02)]),
            pick(rng, [0] * 5 + [rng.uniform(0.02, 0.08)]),
            pick(rng, [math.inf, rng.uniform(0, seconds)]),
            rng.uniform(5, 12),
            rng.uniform(0, 7),
        )

    def view_at(self, t: float, seconds: float, slaps: Sequence[float], size_wh: tuple[int, int]) -> Array:
        """The affine map from the picture of a still camera to this one's."""
        ring = sum(
            math.exp((hit - t) / 0.16) * math.sin(2 * math.pi * self.hertz * (t - hit)) for hit in slaps if hit < t
        )
        knock = min(1.0, max(0.0, (t - self.knocked_at) / 0.1))
        along = (
            self.sway * math.sin(1.1 * self.hertz * t) + self.ringing * ring + self.drift * t / seconds + 0.012 * knock
        )
        across = self.sway * math.sin(0.37 * self.hertz * t) + 0.3 * self.ringing * ring
        closer = 1 + self.zoom * min(1.0, max(0.0, 4 * math.sin(t / 2.5) - 2))
        view = cv2.getRotationMatrix2D((size_wh[0] / 2, size_wh[1] / 2), 60 * along + knock * 0.5, closer)
        cos, sin = math.cos(self.bearing), math.sin(self.bearing)
        view[:, 2] += size_wh[0] * np.array([cos * along - sin * across, sin * along + cos * across])
        return view
