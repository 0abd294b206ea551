"""Seats in the picture, and whose arm that is."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from referee.arrays import Array, Point
from referee.rules.players import Player
from referee.tracking.seats import hours_apart

_CLEAR_LEAD_H, _FARTHEST_H = 0.4, 2.5
_SAME_SEAT_H = 0.25  # hours; nobody sits more exactly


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


def owner(players: Sequence[Player], hour: float | None) -> str | None:
    """Whose arm comes from that hour, if that is clear."""
    seated = [player for player in players if player.hour is not None]
    if hour is None or len(seated) < 2:
        return None
    (best, name), (second, _), *_ = sorted((hours_apart(player.hour or 0, hour), player.name) for player in seated)
    return name if best < _FARTHEST_H and second - best > _CLEAR_LEAD_H else None
