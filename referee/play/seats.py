"""Seats in the picture, and whose arm that is."""

from __future__ import annotations

import math
from collections.abc import Sequence

from referee.arrays import Point
from referee.rules.players import Player

_CLEAR_LEAD = math.radians(10)
_SHOULDER_RADII = 2.6  # a shoulder's distance from the ring's centre


def seat_direction(hour: float) -> Point:
    return math.sin(hour * math.pi / 6), -math.cos(hour * math.pi / 6)


def hour_at(point: Point, size_wh: tuple[int, int]) -> float:
    """The seat, to the half hour, that a point of the picture lies towards."""
    angle = math.atan2(point[0] - size_wh[0] / 2, size_wh[1] / 2 - point[1])
    return round(angle * 12 / math.pi) / 2 % 12 or 12.0


def owner(players: Sequence[Player], hand: Point, way: Point) -> str | None:
    """Whose shoulder the arm points to, if that is clear. `hand` is in ring radii from the ring's centre."""
    misses = []
    for player in players:
        if player.hour is not None:
            x, y = (_SHOULDER_RADII * seat - at for seat, at in zip(seat_direction(player.hour), hand, strict=True))
            misses.append((abs(math.remainder(math.atan2(y, x) - math.atan2(way[1], way[0]), math.tau)), player.name))
    misses.sort()
    if len(misses) < 2 or misses[1][0] - misses[0][0] < _CLEAR_LEAD or misses[0][0] > math.radians(60):
        return None
    return misses[0][1]
