"""One arm's movements through an evening, and the truth of when it comes down."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.imaging.outline import turned
from scripts.synth.paint import pick
from scripts.synth.people import Person
from scripts.synth.play.puppet import DOWN_MM, Puppet, sprite_of

Ease = Callable[[float], float]  # from the share of a move's time to the share of its way
EVEN: Ease = float
BRAKING: list[Ease] = [
    lambda s: s * s * (3 - 2 * s),
    lambda s: s * s * (3 - 2 * s),
    lambda s: s**3 * (10 - 15 * s + 6 * s * s),
    lambda s: 1 - (1 - s) ** 2,
]
_HITTING: list[Ease] = [EVEN, lambda s: s * s, lambda s: s * (1.3 - 0.3 * s), lambda s: s * s * (2.2 - 1.2 * s)]


@dataclass(frozen=True)
class Move:
    since: float
    until: float
    start: Array  # x, y and z of the knuckles, and 1 while they are in the air
    end: Array
    pose: str
    across: Ease = EVEN
    down: Ease = EVEN
    arc_mm: float = 0.0


@dataclass(frozen=True)
class Landing:
    t: float
    xy: Array  # that it was aimed at
    is_slap: bool


@dataclass
class Limb:
    """Moves are planned one after the other; `t` is when the last one ends."""

    rng: Generator
    person: Person
    shoulder_mm: Array
    home_mm: Array  # where the hand is while it has nothing to do; it lies on the table if that is low
    t: float = 0.0
    moves: list[Move] = field(default_factory=list)
    landings: list[Landing] = field(default_factory=list)

    def __post_init__(self) -> None:
        rng = self.rng
        self._at, self._pose = np.r_[self.home_mm, self.home_mm[2] > DOWN_MM], "flat"
        self._rise, self._wrist = pick(rng, [0.04, rng.uniform(0.05, 0.3)]), rng.normal(0, 0.1)
        self._hertz = np.r_[rng.uniform(0.15, 0.5), rng.uniform(0.5, 1.3), rng.uniform(4, 9)]
        self._phases = rng.uniform(0, 7, (3, 3))
        self._sway_mm = np.array([9, 3, 0.5]) * pick(rng, [0.05, 0.2, 0.5, 1, 1, 1.5])
        self._fidget = pick(rng, [0, 0, 0.03, 0.1])  # the share of that sway which is left on the table
        self.stay(0.0)

    @property
    def xy(self) -> Array:
        return self._at[:2]

    def reach_s(self, xy: Array) -> float:
        """How long it takes to get there and stop in time. Now and then a child hurries."""
        hurry = pick(self.rng, [0.7, 1, 1, 1, 1.3, 1.3])
        return hurry * (0.16 + 0.0155 * math.sqrt(math.dist(self.xy, xy))) * self.rng.uniform(0.9, 1.15)

    def stay(self, seconds: float) -> None:
        self._add(seconds, self._at)

    def wait_until(self, t: float) -> None:
        self.stay(max(0.0, t - self.t))

    def fly(
        self, xy: Array, z: float, seconds: float, pose: str = "", press: float = 0, ease: Ease | None = None
    ) -> None:
        """To a point in the air. `press` is the part of the hand that goes there: 0 the knuckles, 1 the fingertips."""
        ease = ease or pick(self.rng, BRAKING)
        self._add(seconds, np.r_[self._knuckles_for(xy, pose, press), z, 1], ease, ease)

    def touch(self, xy: Array, seconds: float, pose: str, press: float, on_mm: float = 0.0) -> None:
        """Comes down gently, on something that is `on_mm` high."""
        ease, arc = pick(self.rng, BRAKING), self.rng.uniform(5, 40) * (1 - self._at[3])
        self._add(seconds, np.r_[self._knuckles_for(xy, pose, press), DOWN_MM + on_mm, 0], ease, ease, arc)
        self.landings.append(Landing(self.t - 0.08 * seconds, xy, False))

    def slap(self, xy: Array, seconds: float, pose: str, press: float, on_mm: float = 0.0) -> None:
        """The way across may end gently, but the way down does not."""
        rng = self.rng
        arc = max(pick(rng, [0, 0, rng.uniform(10, 50)]), 60 - self._at[2])
        end = np.r_[self._knuckles_for(xy, pose, press), DOWN_MM + on_mm, 0]
        self._add(seconds, end, pick(rng, _HITTING + BRAKING[:3]), pick(rng, _HITTING), arc)
        self.landings.append(Landing(self.t, xy, True))

    def slide(self, by_mm: Array, seconds: float) -> None:
        self._add(seconds, self._at + np.r_[by_mm, 0, 0], BRAKING[-1])

    def leave(self, seconds: float = 0.0) -> None:
        seconds = seconds or self.rng.uniform(0.3, 0.6)
        if self.home_mm[2] > DOWN_MM:
            self.fly(self.home_mm[:2], self.home_mm[2], seconds)
        elif math.dist(self.xy, self.home_mm[:2]) > 1:
            self.touch(self.home_mm[:2], seconds + 0.15, "flat", 0)

    def at(self, t: float) -> Puppet:
        move = self.moves[max(0, bisect_right(self.moves, t, key=lambda move: move.since) - 1)]
        share = min(1.0, max(0.0, (t - move.since) / max(move.until - move.since, 1e-6)))
        x, y, z, in_air = move.start + (move.end - move.start) * np.repeat([move.across(share), move.down(share)], 2)
        sway = self._sway_mm @ np.sin(2 * np.pi * self._hertz[:, None] * t + self._phases)
        sway *= (max(in_air, self._fidget), max(in_air, self._fidget), 0.6 * in_air)
        knuckles = np.array([x, y, z + move.arc_mm * math.sin(math.pi * share)]) + sway
        return Puppet(self.person, move.pose, knuckles, self._heading(knuckles[:2]), self._wrist, self._rise)

    def fingertips_at(self, t: float) -> Array:
        puppet = self.at(t)
        return puppet.tip_mm(sprite_of(self.person, puppet.pose, 0.3))

    def _heading(self, xy: Array) -> float:
        return math.atan2(xy[1] - self.shoulder_mm[1], xy[0] - self.shoulder_mm[0])

    def _knuckles_for(self, xy: Array, pose: str, press: float) -> Array:
        self._pose = pose or self._pose
        return xy - turned(self._heading(xy) + self._wrist) @ sprite_of(self.person, self._pose, 0.3).tip_mm * press

    def _add(self, seconds: float, end: Array, across: Ease = EVEN, down: Ease = EVEN, arc_mm: float = 0.0) -> None:
        self.moves.append(Move(self.t, self.t + seconds, self._at, end, self._pose, across, down, arc_mm))
        self.t, self._at = self.t + seconds, end
