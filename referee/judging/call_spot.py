"""Where a slap is the call "Spurlos verschwunden!": on the stack, unless the players have chosen another spot."""

from __future__ import annotations

import cv2
import numpy as np

from referee.arrays import Array, Homography
from referee.imaging.pyramid import mapped
from referee.table.reading import Reading
from referee.vision.form import Form

_BESIDE_RING = (1.2, 5.0)  # tile sides from the nearest place; nearer is a tile of the ring that has slipped
_NUDGED = 1.5  # tile sides


def stacks_in(reading: Reading) -> list[Array]:
    """Tiles beside the ring that are like none that was taught: they lie face down."""
    if reading.plane is None or not reading.ring:
        return []
    places = reading.plane.on_table(np.array([seen.standing_at for seen in reading.ring]))
    backs = [s.outline.centre for s in reading.loose if s.form == Form.TILE and not s.options]
    nearest = [np.linalg.norm(places - reading.plane.on_table(at), axis=1).min() for at in backs]
    return [at for at, away in zip(backs, nearest, strict=True) if _BESIDE_RING[0] < away < _BESIDE_RING[1]]


def stack_in(reading: Reading) -> Array | None:
    """None if there are several: a hand that rests on a player's own pile must not be a call."""
    return stacks[0] if len(stacks := stacks_in(reading)) == 1 else None


class CallSpot:
    def __init__(self, given_px: Array | None = None) -> None:
        self.at, self._is_given, self._has_looked = given_px, given_px is not None, False
        self._lost: Array | None = None  # in a picture that has since turned

    def see(self, reading: Reading, tiles_are_won: bool) -> None:
        """Once tiles are won, a new pile is a player's own."""
        if self._is_given or self._lost is not None or reading.plane is None:
            return
        if self.at is None:
            self.at = None if tiles_are_won and self._has_looked else stack_in(reading)
        else:
            was = reading.plane.on_table(self.at)
            near = [at for at in stacks_in(reading) if np.linalg.norm(reading.plane.on_table(at) - was) < _NUDGED]
            self.at = near[0] if len(near) == 1 else self.at
        self._has_looked = True

    def shift(self, shift: Homography | None) -> None:
        if self.at is not None:
            self._lost, self.at = (self.at, None) if shift is None else (self._lost, mapped(shift, self.at)[0])

    def turn(self, before: Array, now: Array) -> None:
        """Into a picture in which the ring's places `before` lie at `now`."""
        if self._lost is not None and (mapping := cv2.findHomography(before, now)[0]) is not None:
            self.at, self._lost = mapped(mapping, self._lost)[0], None
