"""Grading what a camera sees, with advice. It needs tiles on the table, but no taught box."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from referee.arrays import Array
from referee.imaging.plane import Plane
from referee.imaging.pyramid import Pyramid, mapped
from referee.imaging.sharpness import is_blurred, picture_fault
from referee.rules.pieces import Unknown
from referee.table.houses import hidden_places
from referee.table.reading import Observation, Reading
from referee.tracking.piles import stack_in
from referee.vision.detect.detection import Silhouette

_SMALLEST_TILE_PX, _STEEPEST_DEG, _DARKEST, _SLOWEST_FPS = 42, 56, 70, 12
_HAND_OUTSIDE, _HAND_HEIGHT = 1.0, 0.4  # tile sides from a slapped tile's middle; a hand is found by its knuckles
_SMALLEST_DIE_PX = 18  # rendered dice are still read at 15, and a real lens is softer
_MOST_HIDDEN = 0.1  # of a tile: a corner with its gem
_TILE_POINTS = np.stack(np.meshgrid(*[np.linspace(-0.9, 0.9, 9)] * 2), -1).reshape(-1, 2)
_SERIOUS = ("shaky", "no_tiles", "far_small", "small", "dark", "cut_off", "colourless")


@dataclass(frozen=True)
class ViewQuality:
    reading: Reading
    advice: tuple[str, ...]  # keys of the wording
    tile_px: float = 0.0
    tilt_deg: float = 0.0
    table_colour: tuple[float, ...] = (0.0, 0.0, 0.0)  # shares of red, green and blue
    die_px: float = 0.0  # where the dice look smallest within the ring; 0 if none is in view
    hidden: tuple[int, ...] = ()  # places of the ring that lie behind a house
    stack_px: Array | None = None

    @property
    def grade(self) -> str:
        return "poor" if set(self.advice) & set(_SERIOUS) else "fair" if self.advice else "good"


def assess(picture: Array, reading: Reading, box_is_theirs: bool = True, fps: float | None = None) -> ViewQuality:
    pyramid = Pyramid(picture)
    small = pyramid.whole(160 / max(pyramid.size_wh))[0]
    is_dark = np.quantile(small.max(2), 0.99) < _DARKEST
    fault = None if is_dark else picture_fault(picture)
    tiles = [seen for seen in reading.ring or reading.loose if seen.form == "tile"]
    if reading.plane is None or not tiles:
        return ViewQuality(reading, (*["dark"] * bool(is_dark), *filter(None, [fault]), "no_tiles"))
    plane = reading.plane
    shortest = min(plane.tile_px(seen.outline.centre)[1] for seen in tiles)
    unread = [seen for seen in reading.ring if box_is_theirs and isinstance(seen.piece, Unknown)]
    unread_hidden = hidden_places(reading.ring) if box_is_theirs else []
    hidden = sorted({*unread_hidden, *_behind_houses(reading.ring)})
    die_px = _die_px(reading, plane, tiles)
    patches = [pyramid.patch(seen.outline.surroundings(1.2), 64) for seen in tiles[::3]]
    # A house may lose its roof to the picture's edge, as long as it can be read.
    corners = np.vstack([s.outline.polygon() for s in (*tiles, *unread)] + [s.outline.centre for s in reading.ring])
    problems = {
        "far_small" if plane.tilt_deg > 35 else "small": shortest < _SMALLEST_TILE_PX,
        "steep": plane.tilt_deg > _STEEPEST_DEG and shortest >= _SMALLEST_TILE_PX,
        "dark": is_dark,
        "colourless": fault == "colourless",
        "blurred": fault == "blurred" or np.mean([is_blurred(patch) for patch in patches]) > 0.5,
        "small_dice": 0 < die_px < _SMALLEST_DIE_PX and shortest >= _SMALLEST_TILE_PX,
        "cut_off": (is_cut_off := not _is_inside(corners, pyramid.size_wh)),
        "tight": bool(reading.ring) and not is_cut_off and not _is_inside(_knuckles(plane, tiles), pyramid.size_wh),
        "slow": fps is not None and fps < _SLOWEST_FPS,
        "hidden": bool(hidden),
        "unread": len(unread) > len(unread_hidden),
    }
    advice = [name for name, found in problems.items() if found] + _glare(pyramid, tiles)
    colour = np.median(small.reshape(-1, 3), axis=0)[::-1] + 8
    tile_px = float(np.median([seen.outline.side for seen in tiles]))
    shares = tuple((colour / colour.sum()).tolist())
    return ViewQuality(
        reading, tuple(advice), tile_px, plane.tilt_deg, shares, die_px, tuple(hidden), stack_in(pyramid, reading)
    )


def has_room_for_a_hand(point_px: Array, reading: Reading) -> bool:
    """Whichever side it comes from."""
    reach_px = _HAND_OUTSIDE * reading.plane.tile_px(point_px)[0] if reading.plane else 0
    return _is_inside(np.array([point_px - reach_px, point_px + reach_px]), reading.size_wh)


def _is_inside(points_px: Array, size_wh: tuple[int, int]) -> bool:
    return bool(points_px.min() >= 0 and np.all(points_px <= size_wh))


def _die_px(reading: Reading, plane: Plane, tiles: list[Observation]) -> float:
    """The dice may come to rest anywhere in the ring, so their size is taken to its far side."""
    if not reading.dice:
        return 0.0
    side = np.median([plane.shape(seen.outline).side for seen in reading.dice])
    centres = np.array([seen.outline.centre for seen in tiles])
    inside = centres.mean(0) + 0.7 * (centres - centres.mean(0))
    return float(side * min(np.sqrt(np.prod(plane.tile_px(at))) for at in inside))


def _behind_houses(ring: Sequence[Observation]) -> list[int]:
    """Such a tile may be read now, and the next one that is laid there may not."""

    def share(tile: Observation, house: Silhouette) -> float:
        x, y = np.round(mapped(np.linalg.inv(house.to_picture) @ tile.outline.matrix, _TILE_POINTS)).astype(int).T
        inside = (x >= 0) & (y >= 0) & (x < house.mask.shape[1]) & (y < house.mask.shape[0])
        return float(np.sum(house.mask[y[inside], x[inside]] > 0.5) / len(_TILE_POINTS))

    houses = [seen.silhouette for seen in ring if seen.silhouette]
    tiles = {i: seen for i, seen in enumerate(ring) if seen.form == "tile"}
    return [i for i, tile in tiles.items() if any(share(tile, house) > _MOST_HIDDEN for house in houses)]


def _knuckles(plane: Plane, tiles: list[Observation]) -> Array:
    """Where the back of a hand is seen that reaches each tile from outside the ring."""
    centres = plane.on_table(np.array([seen.outline.centre for seen in tiles]))
    outward = (centres - centres.mean(0)) / np.linalg.norm(centres - centres.mean(0), axis=1)[:, None]
    on_table_px = plane.in_picture(centres + _HAND_OUTSIDE * outward)
    rise = _HAND_HEIGHT * np.sin(np.radians(plane.tilt_deg))
    return np.array([at + rise * plane.tile_px(at)[0] * plane.up for at in on_table_px])


def _glare(pyramid: Pyramid, tiles: list[Observation]) -> list[str]:
    """Glare lifts a tile's darkest parts above those of the other tiles."""
    greys = [cv2.cvtColor(pyramid.patch(seen.outline.matrix, 32), cv2.COLOR_BGR2GRAY)[3:-3, 3:-3] for seen in tiles]
    blacks = np.array([np.quantile(grey, 0.01) for grey in greys])
    centres = np.array([seen.outline.centre for seen in tiles])
    nearest = np.argsort(np.linalg.norm(centres[:, None] - centres, axis=2), axis=1)[:, :3]
    lifted = np.median(blacks[nearest], axis=1) > np.quantile(blacks, 0.3) + 45
    if not lifted.any():
        return []
    x, y = (centres[lifted].mean(0) - centres.mean(0)) / (np.ptp(centres, axis=0) + 1)
    return ["glare_" + (("left" if x < 0 else "right") if abs(x) > abs(y) else ("top" if y < 0 else "bottom"))]
