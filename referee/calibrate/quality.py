"""Grading what a camera sees, with advice. It needs tiles on the table, but no taught box."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from referee.arrays import Array
from referee.imaging.plane import Plane
from referee.imaging.pyramid import Pyramid
from referee.imaging.sharpness import is_blurred
from referee.rules.pieces import Unknown
from referee.table.houses import hidden_places
from referee.table.reading import Observation, Reading

_SMALLEST_TILE_PX, _STEEPEST_DEG, _DARKEST, _SLOWEST_FPS = 42, 56, 70, 12
_HAND_OUTSIDE, _HAND_HEIGHT = 1.0, 0.4  # tile sides from a slapped tile's middle; a hand is found by its knuckles
_SERIOUS = ("no_tiles", "far_small", "small", "dark", "cut_off")


@dataclass(frozen=True)
class ViewQuality:
    reading: Reading
    advice: tuple[str, ...]  # keys of the wording
    tile_px: float = 0.0
    tilt_deg: float = 0.0
    table_colour: tuple[float, ...] = (0.0, 0.0, 0.0)  # shares of red, green and blue

    @property
    def grade(self) -> str:
        return "poor" if set(self.advice) & set(_SERIOUS) else "fair" if self.advice else "good"


def assess(picture: Array, reading: Reading, box_is_theirs: bool = True, fps: float | None = None) -> ViewQuality:
    pyramid = Pyramid(picture)
    small = pyramid.whole(160 / max(pyramid.size_wh))[0]
    is_dark = np.quantile(small.max(2), 0.99) < _DARKEST
    tiles = [seen for seen in reading.ring or reading.loose if seen.form == "tile"]
    if reading.plane is None or not tiles:
        return ViewQuality(reading, ("dark",) * bool(is_dark) + ("no_tiles",))
    plane = reading.plane
    shortest = min(plane.tile_px(seen.outline.centre)[1] for seen in tiles)
    unread = [seen for seen in reading.ring if box_is_theirs and isinstance(seen.piece, Unknown)]
    hidden = hidden_places(reading.ring) if box_is_theirs else []
    # A house may lose its roof to the picture's edge, as long as it can be read.
    corners = np.vstack([s.outline.polygon() for s in (*tiles, *unread)] + [s.outline.centre for s in reading.ring])
    problems = {
        "far_small" if plane.tilt_deg > 35 else "small": shortest < _SMALLEST_TILE_PX,
        "steep": plane.tilt_deg > _STEEPEST_DEG and shortest >= _SMALLEST_TILE_PX,
        "dark": is_dark,
        "blurred": np.mean([is_blurred(pyramid.patch(seen.outline.surroundings(1.2), 64)) for seen in tiles[::3]])
        > 0.5,
        "cut_off": (is_cut_off := not _is_inside(corners, pyramid.size_wh)),
        "tight": bool(reading.ring) and not is_cut_off and not _is_inside(_knuckles(plane, tiles), pyramid.size_wh),
        "slow": fps is not None and fps < _SLOWEST_FPS,
        "hidden": bool(hidden),
        "unread": len(unread) > len(hidden),
    }
    advice = [name for name, found in problems.items() if found] + _glare(pyramid, tiles)
    colour = np.median(small.reshape(-1, 3), axis=0)[::-1] + 8
    tile_px = float(np.median([seen.outline.side for seen in tiles]))
    return ViewQuality(reading, tuple(advice), tile_px, plane.tilt_deg, tuple((colour / colour.sum()).tolist()))


def has_room_for_a_hand(point_px: Array, reading: Reading) -> bool:
    """Whichever side it comes from."""
    reach_px = _HAND_OUTSIDE * reading.plane.tile_px(point_px)[0] if reading.plane else 0
    return _is_inside(np.array([point_px - reach_px, point_px + reach_px]), reading.size_wh)


def _is_inside(points_px: Array, size_wh: tuple[int, int]) -> bool:
    return bool(points_px.min() >= 0 and np.all(points_px <= size_wh))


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
