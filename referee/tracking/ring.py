"""Tiles that leave the ring. No pictures."""

from __future__ import annotations

import cv2
import numpy as np

from referee.arrays import Array, Homography
from referee.table.reading import Observation, Reading
from referee.tracking.snapshot import Snapshot
from referee.vision.form import Form

SAME_PLACE = 1.2  # in half tile sides from its centre: a tile that was nudged or replaced keeps its place
_NEARBY = 1.3  # times the ring's size: a die may roll out of it


def is_replaced(before: Observation, now: Observation) -> bool:
    """An unread tile may be the same one under a shadow."""
    return not now.found or bool(before.options and now.options and not set(now.options) & set(before.options))


class RingTracker:
    def __init__(self) -> None:
        self._tiles: list[Observation] = []
        self._places: tuple[Observation, ...] = ()

    def has_place_at(self, point_px: Array) -> bool:
        return any(place.outline.reach(point_px) < SAME_PLACE for place in self._places)

    def is_near(self, point_px: Array) -> bool:
        """Whether it is inside the ring or close by. Before a ring is seen, every point is."""
        if not self._places:
            return True
        centres = np.array([place.outline.centre for place in self._places], np.float32)
        drawn_in = centres.mean(0) + (point_px - centres.mean(0)) / _NEARBY
        return cv2.pointPolygonTest(cv2.convexHull(centres), drawn_in.tolist(), False) >= 0

    def gone(self, snapshot: Snapshot) -> list[Observation]:
        """The tiles that have left since the last call. Under a person nothing is known to have."""
        reading = snapshot.reading
        if not reading.ring:
            return []
        gone, kept, unplaced, self._places = [], {}, [], reading.ring
        for tile in self._tiles:
            if (index := reading.place_at(tile.outline.centre, SAME_PLACE)) is None:
                unplaced += [tile] if snapshot.hides(tile) else []  # the places under an arm are only guessed
            elif is_replaced(tile, reading.ring[index]) and not snapshot.hides(tile):
                gone.append(tile)
            else:
                kept[index] = tile
        self._tiles = [*(kept | _named_tiles(reading)).values(), *unplaced]
        return gone

    def shift(self, shift: Homography) -> None:
        self._tiles = [tile.moved(shift) for tile in self._tiles]
        self._places = tuple(place.moved(shift) for place in self._places)


def _named_tiles(reading: Reading) -> dict[int, Observation]:
    return {i: seen for i, seen in enumerate(reading.ring) if seen.form == Form.TILE and seen.options}
