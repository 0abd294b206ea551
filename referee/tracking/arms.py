"""One track for each arm in the picture."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from referee.arrays import Array
from referee.vision.hands.arms import Hand

_LOST_S, _MEMORY_S = 0.8, 2.0
_SAME_WAY = 0.7  # the cosine between two sightings' ways to the shoulder
_TURN_COST = 14.0  # palm widths that a turn by a right angle is worth; arms from two seats may cross
_LATELY_S, _STIR = 0.35, 0.03  # the second in palm widths
_LONGEST_UNSEEN_S, _BRAKED = 0.12, 0.7
_JUMP, _FASTEST = 1.0, 40.0  # palm widths, and palm widths a second


@dataclass(eq=False)
class Arm:
    number: int
    times: list[float] = field(default_factory=list)
    hands: list[Hand] = field(default_factory=list)
    path: list[Array] = field(default_factory=list)  # the sum of the hand's optical flow, which jitters less
    rows: list[Array] = field(default_factory=list)  # each sighting's numbers, as `cues_of` takes them
    hour: float | None = None  # of the seat that it comes from

    def add(self, t: float, hand: Hand, was_just_seen: bool) -> None:
        if not self.hands:
            self.path.append(hand.knuckles)
        elif hand.step is not None and was_just_seen:
            self.path.append(self.path[-1] + hand.step)
        else:
            self.path.append(self.path[-1] + hand.knuckles - self.hands[-1].knuckles)
        self.times.append(t)
        self.hands.append(hand)
        looks = (math.log(hand.palm_px), hand.lift, hand.score, hand.pointing)
        self.rows.append(np.concatenate([hand.knuckles, hand.tip, hand.way, looks, self.path[-1], np.sqrt(hand.shade)]))

    def forget(self, before: float) -> None:
        old = bisect_left(self.times, before)
        del self.times[:old], self.hands[:old], self.path[:old], self.rows[:old]

    def has_moved(self, now: float) -> bool:
        """Lately, and at all. A hand that lies or hangs still cannot be coming down."""
        recent = bisect_left(self.times, now - _LATELY_S)
        if recent == 0:
            return True
        return recent < len(self.times) and bool(
            np.ptp(self.path[recent - 1 :], axis=0).max() > _STIR * self.hands[-1].palm_px
        )

    def between(self, since: float, until: float) -> list[Hand]:
        """Its hand as seen then; or, if it was not, as seen last before that."""
        first, end = bisect_left(self.times, since), bisect_right(self.times, until)
        return self.hands[first:end] or [self.hands[max(0, first - 1)]]

    def was_seen(self, since: float, until: float) -> bool:
        return bisect_left(self.times, since) < bisect_right(self.times, until)

    def unseen_way(self, t: float) -> Array:
        """How far its hand will have gone on until then, if it was last seen earlier and has braked evenly since."""
        last = bisect_right(self.times, t) - 1
        if last < 1:
            return np.zeros(2)
        velocity = (self.path[last] - self.path[last - 1]) / (self.times[last] - self.times[last - 1])
        return velocity * min(t - self.times[last], _LONGEST_UNSEEN_S) * _BRAKED

    def mismatch(self, t: float, hand: Hand) -> float:
        """How badly a sighting fits; infinite if it cannot be this arm."""
        last = self.hands[-1]
        away, alike = math.dist(hand.knuckles, last.knuckles) / last.palm_px, float(hand.way @ last.way)
        is_possible = alike > _SAME_WAY and away < _JUMP + _FASTEST * min(t - self.times[-1], 0.1)
        return away + _TURN_COST * (1 - alike) + 4 * (t - self.times[-1]) if is_possible else math.inf


class Arms:
    def __init__(self, memory_s: float = _MEMORY_S) -> None:
        self.tracks: list[Arm] = []
        self._numbers, self._seen_at, self._memory_s = count(), -math.inf, memory_s

    def update(self, t: float, hands: Sequence[Hand]) -> None:
        self.tracks = [arm for arm in self.tracks if t - arm.times[-1] < _LOST_S]
        pairs = sorted(
            (arm.mismatch(t, hand), i, j) for i, arm in enumerate(self.tracks) for j, hand in enumerate(hands)
        )
        matched: dict[int, Arm] = {}
        for cost, i, j in pairs:
            if cost < math.inf and j not in matched and self.tracks[i] not in matched.values():
                matched[j] = self.tracks[i]
        for j, hand in enumerate(hands):
            if (arm := matched.get(j)) is None:
                self.tracks.append(arm := Arm(next(self._numbers)))
            arm.add(t, hand, was_just_seen=arm.times[-1:] == [self._seen_at])
            arm.forget(t - self._memory_s)
        self._seen_at = t
