"""One state for each place of the ring: whether its tile lies there, has left, or was replaced. No pictures."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from referee.arrays import Array
from referee.table.reading import Observation, Reading
from referee.vision.form import Form

SAME_PLACE = 1.2  # in half tile sides from its centre: a tile that was nudged or replaced keeps its place
_NEARBY = 1.3  # times the ring's size: a die may roll out of it
_CONFIRMED_S = 0.1  # between two looks at a bare place; one look may have missed a finger on the tile


def is_replaced(before: Observation, now: Observation) -> bool:
    """An unread tile may be the same one under a shadow."""
    return not now.found or bool(before.options and now.options and not set(now.options) & set(before.options))


def is_near(reading: Reading, point_px: Array, ring_sizes: float = _NEARBY) -> bool:
    """Whether it is inside the ring or close by. Without a ring, every point is."""
    if not reading.ring:
        return True
    centres = np.array([place.outline.centre for place in reading.ring], np.float32)
    drawn_in = centres.mean(0) + (point_px - centres.mean(0)) / ring_sizes
    return cv2.pointPolygonTest(cv2.convexHull(centres), drawn_in.tolist(), False) >= 0


@dataclass(frozen=True, eq=False)
class Departure:
    """A tile has left the ring, at some time between these two."""

    tile: Observation
    lay_until: float
    missed_at: float
    was_seen_bare: bool = True  # or else the next tile lay there already


@dataclass(eq=False)
class Place:
    tile: Observation  # what lies there: a tile, or a gap once that is certain
    lay_until: float = -math.inf
    bare_since: float = math.inf  # of the latest gap
    filled_at: float = -math.inf  # when a new tile was first seen there
    departure: Departure | None = None  # the latest, until it has been dealt with
    was_reached: bool = False  # by a hand, while it was bare

    @property
    def is_bare(self) -> bool:
        return self.filled_at < self.bare_since < math.inf

    def was_bare(self, t: float) -> bool:
        """A contact is known some time after it has happened, and by then the place may have changed."""
        return self.bare_since < t and (self.is_bare or t < self.filled_at)

    @property
    def is_in_doubt(self) -> bool:
        """Its tile was missed once, and another look is needed."""
        return self.is_bare and self.tile.found

    def see(self, now: Observation, t: float, is_last_look: bool) -> None:
        if not now.found:
            self.bare_since = self.bare_since if self.is_bare else t
            if self.tile.found and (is_last_look or t > self.bare_since + _CONFIRMED_S):
                self.departure, self.tile = Departure(self.tile, self.lay_until, self.bare_since), now
            return
        if self.is_bare and not (now.options or self.was_reached or self.tile.found):
            return  # it may be a pattern of the cloth
        is_other = self.tile.found and is_replaced(self.tile, now)
        if is_other:
            self.departure = Departure(self.tile, self.lay_until, self.bare_since if self.is_bare else t, self.is_bare)
        if is_other or not self.tile.found:
            self.filled_at, self.was_reached = t, False
        elif self.is_bare:
            self.bare_since = math.inf  # it was only overlooked
        if now.options or not self.tile.options:  # what has no name may be the cloth under a tile that has gone
            self.tile, self.lay_until = now, t


class Places:
    def __init__(self) -> None:
        self.all: list[Place] = []

    def begin(self, t: float, ring: Sequence[Observation] = ()) -> None:
        """Forgets all but that these tiles lay there at that time."""
        self.all = [Place(seen, t) for seen in ring if seen.form != Form.HOUSE]

    def at(self, point_px: Array) -> Place | None:
        reaches = [place.tile.outline.reach(point_px) for place in self.all]
        return self.all[int(np.argmin(reaches))] if reaches and min(reaches) <= SAME_PLACE else None

    def see(self, t: float, reading: Reading, hidden: frozenset[int], is_last_look: bool = False) -> None:
        """Only a place in plain view changes its state. After the last look, a bare place needs no second one."""
        sightings: dict[Place, list[tuple[Observation, bool]]] = {}
        for i, seen in enumerate(reading.ring):
            if (place := self.at(seen.outline.centre)) is None and seen.form != Form.HOUSE and i not in hidden:
                self.all.append(place := Place(seen))
            if place:
                sightings.setdefault(place, []).append((seen, i in hidden))
        for place, some in sightings.items():
            # A tile among fingers is outlined askew, which makes room for a gap beside it. Both are then at one place.
            if not any(is_hidden for _, is_hidden in some):
                place.see(max((seen for seen, _ in some), key=lambda seen: seen.found), t, is_last_look)
        if reading.ring and not hidden:
            self.all = [place for place in self.all if place in sightings]
