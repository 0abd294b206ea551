"""Hands that land on one another. Lengths are in tile sides."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence

import numpy as np

from referee.arrays import Array
from referee.tracking.events import Touch
from referee.vision.hands.arms import Hand

PILE_RADIUS = 1.0
_SAME_ARM = 0.9  # the cosine between two ways to the shoulder
_COVERED_S = 0.35  # before it lands, a hand may hide the one under it for this long
_KEPT_S = 0.8  # a touch is known by then, with that time before it


def is_same_arm(way: Array, other: Array) -> bool:
    return bool(way @ other > _SAME_ARM * math.hypot(*way) * math.hypot(*other))


def overlap(hand: Hand, top: Touch) -> bool:
    """Hands that aim at one tile from two sides meet with their fingers."""
    own, other = np.linspace(hand.contact, hand.tip, 4), np.linspace(top.knuckles, top.tip, 4)
    return bool(np.linalg.norm(own[:, None] - other, axis=2).min() < PILE_RADIUS)


class RecentHands:
    """Frame by frame, since tracks are mixed up where hands meet."""

    def __init__(self) -> None:
        self._seen: deque[tuple[float, Hand]] = deque()

    def see(self, t: float, hands: Sequence[Hand]) -> None:
        self._seen.extend((t, hand) for hand in hands)
        while self._seen and self._seen[0][0] < t - _KEPT_S:
            self._seen.popleft()

    def way_under(self, top: Touch) -> Array | None:
        """Towards the shoulder of another arm whose hand was there first."""
        earlier = (hand for t, hand in self._seen if top.t - _COVERED_S < t < top.t)
        return next((hand.way for hand in earlier if not is_same_arm(hand.way, top.way) and overlap(hand, top)), None)
