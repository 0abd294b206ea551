"""From which seat an arm comes. A seat is an hour on a clock face laid over the picture."""

from __future__ import annotations

import math

import numpy as np

from referee.arrays import Array
from referee.imaging.plane import Plane
from referee.table.reading import Reading

_SHOULDER_RADII = 2.8  # a shoulder's distance from the ring's centre
_ARM_RISE = 0.15  # of its length, from the hand to the shoulder


def under(plane: Plane, point_px: Array, height: float) -> Array:
    """The point of the table below one at a height. The far side is seen at a flatter angle than the near one."""
    long, short = plane.tile_px(point_px)
    slope = np.sqrt(max(0.0, (long / short) ** 2 - 1)) if plane.is_measured else np.tan(np.radians(plane.tilt_deg))
    return plane.below(point_px, height * slope / max(np.tan(np.radians(plane.tilt_deg)), 0.3))


def seat_of(knuckles_px: Array, way_px: Array, reading: Reading) -> float | None:
    """Where the line of the arm meets the circle of the players' shoulders. None without a ring."""
    plane = reading.plane
    if plane is None or not reading.ring:
        return None
    centres = plane.on_table(np.array([seen.standing_at for seen in reading.ring]))
    hand = plane.on_table(knuckles_px)[0]
    # A tilted camera flattens the arm's direction, and sees its rise to the shoulder as leading away.
    seen = np.linalg.solve(plane.near(knuckles_px), way_px)
    seen /= np.hypot(*seen)
    lean = hand - under(plane, knuckles_px, _ARM_RISE)
    way = seen * (seen @ lean + np.sqrt(max(0.0, (seen @ lean) ** 2 + 1 - lean @ lean))) - lean
    left, _, right = np.linalg.svd(plane.near(plane.in_picture(centres.mean(0))[0]))
    upright = left @ right
    at = upright @ (hand - (centres.max(0) + centres.min(0)) / 2) / (np.ptp(centres, axis=0).mean() / 2)
    way = upright @ way / np.hypot(*way)
    x, y = at + way * (math.sqrt(max(0.0, (at @ way) ** 2 + _SHOULDER_RADII**2 - at @ at)) - at @ way)
    return math.atan2(x, -y) * 6 / math.pi % 12


def hours_apart(one: float, other: float) -> float:
    return abs(math.remainder(one - other, 12))
