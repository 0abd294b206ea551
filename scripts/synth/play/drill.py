"""Hands that search, slap and handle things without a pause and without a game: many landings in little footage."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from referee.rules.players import Player
from scripts.synth.paint import pick
from scripts.synth.people import Person
from scripts.synth.play.children import SEARCHING, Child
from scripts.synth.play.limb import Landing, Limb
from scripts.synth.play.props import Props
from scripts.synth.scenes import Table


class Drill:
    def __init__(
        self, rng: Generator, table: Table, players: Sequence[Player], seconds: float, cast: int | None = None
    ) -> None:
        """Drills with the same `cast` have people of the same looks."""
        looks = rng if cast is None else np.random.default_rng(cast)
        self.seconds, self.props, self.heads = seconds, Props(), list[tuple[float, float, np.ndarray]]()
        self.limbs: list[Limb] = []
        for thing in (*table.places, *table.extras, *table.throw(rng)[1]):
            self.props.lay(thing, 0.0)
        tiles = np.array([place.xy for place in table.places])
        for player in players:
            child = Child.invent(rng, player, table.reach_mm, SEARCHING, rng.random() < 0.5, Person.invent(looks))
            self.limbs += [limb for limb in (child.limb, child.idle) if limb]
            child.limb.stay(rng.uniform(0.3, 1.5))
            while child.limb.t < seconds:
                others = (one for limb in self.limbs if limb is not child.limb for one in limb.landings)
                soon = [one for one in others if one.is_slap and 0.7 < one.t - child.limb.t < 2.5]
                if soon and rng.random() < 0.3:
                    _race(rng, child, soon[0], tiles)
                elif rng.random() < 0.25:
                    _errand(rng, child, tiles)
                else:
                    _turn(rng, child, tiles)


def _race(rng: Generator, child: Child, first: Landing, tiles: np.ndarray) -> None:
    """A second hand comes down on the first, or stops short above it."""
    limb, seconds = child.limb, child.pace * rng.uniform(0.16, 0.4)
    child.search(first.t + rng.uniform(0.02, 0.4) - seconds, tiles[:0], tiles)
    if rng.random() < 0.75:
        limb.slap(first.xy + rng.normal(0, 6, 2), seconds, "flat", rng.random(), 20)
    else:
        limb.fly(first.xy + rng.normal(0, 25, 2), rng.uniform(60, 120), seconds)
    limb.stay(rng.uniform(0.15, 0.6))
    limb.leave()


def _errand(rng: Generator, child: Child, tiles: np.ndarray) -> None:
    """Someone moves a piece or two, with great care or by habit. A slow hand may also end in the air."""
    limb, is_careful = child.limb, rng.random() < 0.55
    xy = pick(rng, list(tiles)) * rng.uniform(0.4, 1.3)
    for _ in range(pick(rng, [1, 1, 2] if is_careful else [2, 2, 3])):
        seconds = limb.reach_s(xy) * (rng.uniform(1.3, 3) if is_careful else rng.uniform(0.7, 1.2))
        if is_careful and rng.random() < 0.25:
            limb.fly(xy, rng.uniform(60, 150), seconds)
        else:
            limb.touch(xy, seconds, pick(rng, ["grab", "grab", "flat"]), rng.uniform(0.7, 1), pick(rng, [0, 0, 20]))
        for _ in range(pick(rng, [1, 2, 3]) if is_careful else 1):  # the fingers work, and the hand goes along
            limb.slide(rng.normal(0, pick(rng, [0.5, 2, 5]), 2), rng.uniform(0.06, 0.45 if is_careful else 0.25))
        xy = xy + rng.normal(0, 70, 2)
    limb.leave(rng.uniform(0.6, 1.2) if is_careful else 0)


def _turn(rng: Generator, child: Child, tiles: np.ndarray) -> None:
    limb, child.searches = child.limb, [pick(rng, ["waits", "feints", *SEARCHING])]
    trail = np.roll(tiles[:: pick(rng, [-1, 1])], rng.integers(len(tiles)), 0)
    child.search(limb.t + pick(rng, [rng.uniform(0.7, 1.4), rng.uniform(1.3, 2.8)]), trail, tiles)
    nearest = tiles[np.linalg.norm(tiles - limb.xy, axis=1).argsort()[rng.integers(3)]]
    xy, act = pick(rng, [nearest, pick(rng, list(tiles)), pick(rng, list(tiles)), trail[0] * 1.45]), rng.random()
    if act < 0.55:
        pose = pick(rng, ["flat"] * 7 + ["point"])
        limb.slap(
            xy,
            child.pace * rng.uniform(0.16, 0.4),
            pose,
            1 if pose == "point" else rng.random(),
            pick(rng, [0, 0, 0, 20]),
        )
        if rng.random() < 0.3:
            limb.slide(rng.normal(0, 5, 2), rng.uniform(0.05, 0.15))
        limb.stay(pick(rng, [0.04, rng.uniform(0.1, 0.4), rng.uniform(0.3, 0.9), rng.uniform(0.6, 1)]))
    elif act < 0.8:
        child.handle(xy, pick(rng, [0, 0, 10, 25]))
        limb.stay(pick(rng, [0, 0, 0.4]))
    for _ in range(pick(rng, [0, 0, 0, 1, 2]) if act < 0.8 else 0):
        xy = limb.xy * rng.random() + rng.normal(0, 60, 2)
        child.handle(xy, pick(rng, [0, 10]), limb.reach_s(xy))
    if rng.random() < 0.7:
        limb.leave()
