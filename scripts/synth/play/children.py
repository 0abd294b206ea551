"""The players, and what their hands do while they search."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.judging.seats import seat_direction
from referee.rules.players import Player
from scripts.synth.paint import pick
from scripts.synth.people import Person
from scripts.synth.play.limb import EVEN, Limb
from scripts.synth.play.puppet import DOWN_MM

SEARCHING = ("waits", "creeps", "points", "taps", "feints", "rests", "keeps away")
_NEAR_MM = 75  # a hand that rests on the table keeps this far from the tiles


@dataclass
class Child:
    name: str
    seat: Array  # the unit vector from the ring's centre
    limb: Limb
    idle: Limb | None  # the other forearm, where it rests on the table in view
    searches: list[str]  # their ways of searching, of which each round takes one
    grip: str  # the pose in which they handle things
    by_fingers: float  # the share of their slaps that aim with the fingers and not with the palm
    pace: float  # how long their movements take

    @classmethod
    def invent(
        cls, rng: Generator, player: Player, reach_mm: Array, ways: Sequence[str], may_rest: bool, person: Person
    ) -> Child:
        x, y = seat_direction(player.hour or 0)
        seat, beside = np.array([x, -y]), np.array([y, x])
        shoulder, side = seat * reach_mm.mean() * rng.uniform(2.6, 3.8), rng.normal(0, 60)

        def limb(aside: float, rests: bool) -> Limb:
            xy = seat * (reach_mm + rng.uniform(150, 210)) + beside * 1.5 * aside if rests else seat * (reach_mm + 520)
            far = max(1, (np.hypot(*xy) + 230) / np.hypot(*shoulder))
            return Limb(rng, person, (shoulder + beside * aside) * far, np.r_[xy, DOWN_MM if rests else 70])

        return cls(
            player.name,
            seat,
            limb(side, may_rest and rng.random() < 0.2),
            limb(-np.sign(side) * 120, True) if may_rest and rng.random() < 0.25 else None,
            [pick(rng, ways) for _ in range(3)],
            pick(rng, ["grab", "grab", "flat"]),
            pick(rng, [0, 0.3, 0.8]),
            rng.uniform(0.8, 1.25),
        )

    def handle(self, xy: Array, on_mm: float = 0.0, seconds: float = 0.0) -> None:
        """Reaches for something, and takes or leaves it."""
        rng = self.limb.rng
        press = rng.uniform(0.7, 1) if self.grip == "grab" else rng.uniform(0, 1)
        self.limb.touch(
            xy + rng.normal(0, 3, 2), seconds or self.pace * (0.1 + self.limb.reach_s(xy)), self.grip, press, on_mm
        )
        self.limb.stay(pick(rng, [rng.uniform(0.03, 0.15), rng.uniform(0.12, 0.45)]) / (1 + bool(seconds)))

    def search(self, until: float, trail: Array, tiles: Array) -> None:
        """Fills the time. `trail` holds the places before the thief, and `tiles` all that must not be touched."""
        limb, rng, way = self.limb, self.limb.rng, pick(self.limb.rng, self.searches)
        low, reach = pick(rng, [rng.uniform(30, 70), rng.uniform(60, 120), rng.uniform(90, 170)]), np.abs(tiles).max(0)

        def has_time(seconds: float) -> bool:
            return limb.t + seconds < until

        def above() -> Array:
            own = self.seat * reach * rng.uniform(0.3, 1.3) + rng.normal(0, 50, 2)
            return pick(rng, [own, own, pick(rng, list(tiles)) + rng.normal(0, 12, 2)])

        if way in ("waits", "creeps", "feints") and has_time(seconds := limb.reach_s(xy := above())):
            limb.fly(xy, low, seconds, pick(rng, ["flat"] * 4 + ["grab", "fist"]))
        while way in ("creeps", "feints") and has_time(1.6):
            limb.stay(rng.uniform(0.1, 0.6))
            if way == "creeps":
                limb.fly(limb.xy + rng.normal(0, 35, 2), low * rng.uniform(0.8, 1.2), rng.uniform(0.3, 0.7))
            else:
                xy = pick(rng, list(tiles))
                limb.fly(xy, max(35, low * rng.uniform(0.45, 1)), 0.8 * limb.reach_s(xy))
                if rng.random() < 0.5:
                    limb.fly(xy := above(), low, limb.reach_s(xy))
        pose, pauses = pick(rng, ["point", "point", "flat"]), rng.random()
        for i, xy in enumerate(trail if way in ("points", "taps") else ()):
            if not has_time(seconds := rng.uniform(0.2, 0.45) + 0.3 * (i == 0)):
                break
            if way == "taps" and i:
                limb.touch(xy, seconds, "point", 1)
            else:
                limb.fly(xy, min(low, 110), seconds, pose, float(pose == "point"), None if pauses > 0.4 else EVEN)
            limb.stay(min(until - limb.t, rng.uniform(0, 0.4) * (rng.random() < pauses)))
        if way == "taps" and has_time(0.3):
            limb.fly(limb.xy, low, 0.3)
        spot = self.seat * (reach + rng.uniform(150, 200)) + rng.normal(0, 25, 2)
        if way == "rests" and has_time(0.7) and np.linalg.norm(tiles - spot, axis=1).min() > _NEAR_MM + 60:
            limb.touch(spot, rng.uniform(0.4, 0.7), pick(rng, ["flat", "fist"]), 0)
        limb.wait_until(until)
