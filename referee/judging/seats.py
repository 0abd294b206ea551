"""Seats in the picture, and whose arm that is."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from referee.arrays import Array, Point
from referee.rules.players import Player

_CLEAR_LEAD = math.radians(10)
_SAME_SEAT_H = 0.25  # hours; nobody sits more exactly
_SHOULDER_RADII = 2.6  # a shoulder's distance from the ring's centre


def seat_direction(hour: float) -> Point:
    return math.sin(hour * math.pi / 6), -math.cos(hour * math.pi / 6)


def hour_at(point: Point, size_wh: tuple[int, int]) -> float:
    """The seat, to the half hour, that a point of the picture lies towards."""
    angle = math.atan2(point[0] - size_wh[0] / 2, size_wh[1] / 2 - point[1])
    return round(angle * 12 / math.pi) / 2 % 12 or 12.0


def turned_with(players: Sequence[Player], before: Array, now: Array) -> tuple[Player, ...]:
    """The seats in a picture in which the points `before` lie at `now`."""
    turn = np.linalg.lstsq(before - before.mean(0), now - now.mean(0))[0]

    def turned(hour: float) -> float:
        x, y = seat_direction(hour) @ turn
        by = math.remainder(math.atan2(x, -y) * 6 / math.pi - hour, 12)
        return hour if abs(by) < _SAME_SEAT_H else round((hour + by) % 12, 2) or 12.0

    return tuple(player if player.hour is None else replace(player, hour=turned(player.hour)) for player in players)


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
