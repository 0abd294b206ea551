"""Finding a player's seat from a hand that they put on the table."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from referee.arrays import Array
from referee.sources.frames import Frame
from referee.table.reading import Reading
from referee.tracking.motion import Motion
from referee.vision.hands.arms import Hand

SEAT_WIDTH_H = 0.9  # hours; arms from seats that are nearer cannot be told apart
_REST_S, _REST_SHARE = 0.8, 0.7  # for so long a hand lies still, and is seen in this share of the frames
_STILL = 0.4  # tile sides
_KEPT_S = 3.0
_SHOULDER_RADII = 2.6


@dataclass(frozen=True)
class Visit:
    """A hand that is, or has just been, in the picture."""

    hour: float
    hand: Hand
    t: float


def hours_apart(one: float, other: float) -> float:
    return abs(math.remainder(one - other, 12))


class HandWatch:
    """Follows the hands on the camera's thread. Any thread may ask about them."""

    def __init__(self) -> None:
        self._motion = Motion()
        self._shape: tuple[int, ...] | None = None
        self._seen: deque[tuple[float, list[Hand]]] = deque()
        self._history: tuple[tuple[float, list[Hand]], ...] = ()

    @property
    def t(self) -> float:
        return self._history[-1][0] if self._history else 0.0

    def update(self, frame: Frame) -> None:
        if self._shape != frame.picture.shape:
            self._shape, self._motion, self._seen = frame.picture.shape, Motion(), deque()
        self._seen.append((frame.t, self._motion.update(frame).people.hands))
        while self._seen[0][0] < frame.t - _KEPT_S:
            self._seen.popleft()
        self._history = tuple(self._seen)

    def close(self) -> None:
        """Nothing is held open."""

    def visits(self, reading: Reading, since: float) -> list[Visit]:
        """Each sighting of a hand in the ring."""
        return [
            Visit(seat_of(hand.knuckles, hand.way, reading), hand, t)
            for t, hands in self._history
            for hand in hands
            if t >= since and _is_in_ring(hand, reading)
        ]

    def resting(self, reading: Reading, taken: Collection[float] = ()) -> Visit | None:
        """The hand that lies still in the ring, if it is the only one there that comes from none of these seats."""
        history = self._history
        earlier = [t for t, _ in history if t <= history[-1][0] - _REST_S]
        if not earlier or reading.plane is None:
            return None
        visits = self.visits(reading, earlier[-1])
        visits = [one for one in visits if all(hours_apart(one.hour, hour) >= SEAT_WIDTH_H for hour in taken)]
        if len(visits) < _REST_SHARE * sum(t >= earlier[-1] for t, _ in history):
            return None
        places = reading.plane.on_table(np.array([one.hand.knuckles for one in visits]))
        if np.linalg.norm(places - np.median(places, axis=0), axis=1).max() > _STILL:
            return None
        return min(visits, key=lambda one: sum(hours_apart(one.hour, other.hour) for other in visits))


def _is_in_ring(hand: Hand, reading: Reading) -> bool:
    """Elbows and waiting hands lie round the ring."""
    return bool(np.hypot(*_in_radii(hand.tip, reading)) < 1)


def _in_radii(point_px: Array, reading: Reading) -> Array:
    """From the ring's centre, as seen from above with the picture's top up."""
    assert reading.plane
    centres = reading.plane.on_table(np.array([seen.standing_at for seen in reading.ring]))
    left, _, right = np.linalg.svd(reading.plane.near(reading.plane.centre_px))
    offset = reading.plane.on_table(point_px)[0] - (centres.max(0) + centres.min(0)) / 2
    return left @ right @ offset / (np.ptp(centres, axis=0).mean() / 2)


def seat_of(knuckles_px: Array, way_px: Array, reading: Reading) -> float:
    hand = _in_radii(knuckles_px, reading)
    way = _in_radii(knuckles_px + way_px, reading) - hand
    way /= np.hypot(*way)
    x, y = hand + way * (math.sqrt(max(0.0, (hand @ way) ** 2 + _SHOULDER_RADII**2 - hand @ hand)) - hand @ way)
    return round(math.atan2(x, -y) * 6 / math.pi % 12, 1) or 12.0
