"""A family that sets up a game: each thing that it is asked to do, as a short clip from one camera."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from referee.arrays import Array, Image
from referee.rules.players import Player
from referee.rules.ring import Roll
from scripts.clip_camera import FPS
from scripts.synth import layout
from scripts.synth.edition import Edition
from scripts.synth.film import Film
from scripts.synth.people import Person
from scripts.synth.play.children import SEARCHING, Child
from scripts.synth.play.drill import Drill
from scripts.synth.play.footage import Footage
from scripts.synth.play.limb import Limb
from scripts.synth.play.props import Props, Stay
from scripts.synth.play.puppet import Lamp
from scripts.synth.scenes import Table, lay_table
from scripts.synth.stage import Stage
from scripts.synth.stock import Stock
from scripts.synth.things import Die, Thing, draw_all

_SIZE_WH = (1920, 1080)
_ROOM = 1.9  # tile sides of picture round the middles of the ring's places
_REACH_S, _SHAKING_S = 0.5, 2.0


def with_unseen_prints(edition: Edition) -> Edition:
    return replace(edition, house=replace(edition.house, prints_on=()))


class Family:
    table: Table
    roll: Roll
    _dice: list[Die]

    def __init__(self, rng: Generator, edition: Edition, tilt_deg: float) -> None:
        self.rng, self.edition = rng, edition
        self.film = Film.invent(rng, _SIZE_WH, 0.1)
        self._lay()
        spots = np.array([place.xy for place in self.table.places])
        spots = spots * (1 + _ROOM * edition.tile_mm[1] / self.table.reach_mm)
        self.bare = layout.empty_stage(rng, Stock(), layout.camera_on(rng, spots, _SIZE_WH, tilt_deg, 1), plain=True)
        self._seed = int(self.bare.picture.sum())

    def lay_afresh(self) -> None:
        """Another ring with as many places, so that it fits the picture."""
        before = self.table
        while self.table is before or not np.allclose(self.table.reach_mm, before.reach_mm, rtol=0.06):
            self._lay()

    def _lay(self) -> None:
        self.table = lay_table(self.rng, self.edition)
        del self.table.extras[1:]
        self.table.extras[0].xy = np.array([self.table.reach_mm[0] + 2.2 * self.edition.tile_mm[1], 0])
        self.roll, self._dice = self.table.throw(self.rng)

    def picture(self, things: Sequence[Thing] | None = None) -> Image:
        """Of these things, or of the ring with the dice and the stack."""
        stage = Stage(self.bare.camera, self.bare.light, self.bare.picture.copy())
        draw_all(stage, [*self.table.places, *self._dice, *self.table.extras] if things is None else list(things))
        return self.film.photograph(self.rng, stage.picture)

    def stack_at(self) -> Array:
        """As shares of the picture."""
        return np.asarray(self.bare.camera.project(np.array([(*self.table.extras[0].xy, 0)]))[0] / _SIZE_WH)

    def hand(self, hour: float, resting_s: float) -> Iterator[Image]:
        """The player at this seat puts a hand into the ring, and takes it out again."""
        child, props = self._child(hour), self._props()
        child.limb.touch(0.25 * child.seat * self.table.reach_mm, _REACH_S, "flat", 0)
        child.limb.stay(resting_s)
        return self._filmed(child.limb, props)

    def slap(self, hour: float, place: int) -> Iterator[Image]:
        limb, xy = self._child(hour).limb, self.table.places[place].xy
        limb.fly(0.8 * xy, 110, _REACH_S)
        limb.slap(xy, 0.25, "flat", 0.4)
        limb.stay(0.6)
        return self._filmed(limb, self._props())

    def throw(self, hour: float) -> Iterator[Image]:
        limb, props = self._child(hour).limb, self._props()
        limb.touch(np.mean([die.xy for die in self._dice], axis=0), _REACH_S, "grab", 1)
        before, (self.roll, self._dice) = self._dice, self.table.throw(self.rng)
        for old, new in zip(before, self._dice, strict=True):
            props.lift(old, limb.t)
            props.lay(new, limb.t + _SHAKING_S)
        return self._filmed(limb, props, _SHAKING_S)

    def _child(self, hour: float) -> Child:
        """Always the same one at a seat."""
        rng = np.random.default_rng([self._seed, round(10 * hour)])
        child = Child.invent(rng, Player("", hour), self.table.reach_mm, SEARCHING, False, Person.invent(rng))
        child.limb.stay(0.1)
        return child

    def _props(self) -> Props:
        return Props([Stay(thing, 0.0) for thing in (*self.table.places, *self._dice, *self.table.extras)])

    def _filmed(self, limb: Limb, props: Props, more_s: float = 0.0) -> Iterator[Image]:
        limb.leave(_REACH_S)
        play, light = Drill(self.rng, self.table, [], limb.t + more_s + 0.2), self.bare.light
        play.props, play.limbs = props, [limb]
        footage = Footage(play, self.bare, self.film, [Lamp(light.towards, light.shadow, 0.1)], FPS)
        return (frame.picture for frame in footage.frames(self.rng))
