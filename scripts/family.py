"""A family that sets up a game: each thing that it is asked to do, as a short clip from one camera."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from referee.arrays import Array, Image
from referee.judging.seats import seat_direction
from referee.rules.ring import Roll
from scripts.synth import layout, people
from scripts.synth.edition import Edition
from scripts.synth.film import Film
from scripts.synth.scenes import Table, lay_table
from scripts.synth.stage import Stage
from scripts.synth.stock import Stock
from scripts.synth.things import Die, Thing, draw_all

_SIZE_WH = (1920, 1080)
_ROOM = 1.9  # tile sides of picture round the middles of the ring's places
_APPROACH = 4  # frames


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
        self._people: dict[float, people.Person] = {}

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

    def hand(self, hour: float, resting_frames: int) -> Iterator[Image]:
        """The player at this seat puts a hand into the ring, and takes it out again."""
        still = self.picture()
        yield from self._reach(still, hour, "flat")
        yield from [self._with_arm(still, hour, 1, "flat")] * resting_frames
        yield from reversed(list(self._reach(still, hour, "flat")))

    def throw(self, hour: float) -> Iterator[Image]:
        yield from self._reach(self.picture(), hour, "grab")
        without_dice = self.picture([*self.table.places, *self.table.extras])
        yield from reversed(list(self._reach(without_dice, hour, "grab")))
        yield from [without_dice] * 25
        self.roll, self._dice = self.table.throw(self.rng)
        yield self.picture()

    def _reach(self, still: Image, hour: float, pose: str) -> Iterator[Image]:
        yield still
        yield from (self._with_arm(still, hour, share, pose) for share in np.linspace(0, 1, _APPROACH + 1)[1:])

    def _with_arm(self, still: Image, hour: float, share: float, pose: str) -> Image:
        seat = np.multiply(seat_direction(hour), (1, -1)) * self.table.reach_mm.mean()
        person = self._people.setdefault(hour, people.Person.invent(self.rng))
        knuckles = np.r_[seat * (2 - 1.75 * share), 75 - 63 * share]
        stage = Stage(self.bare.camera, self.bare.light, still.copy())
        people.draw_body(stage, people.Arm(person, knuckles, np.r_[seat * 3.6, 130], pose).parts(), person.seed)
        return stage.picture
