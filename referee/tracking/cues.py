"""What the contact model is shown: one hand's recent past round a moment at which it may have come down.

Lengths are in widths of that hand's palm, so that the model holds for any camera and any child.
"""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

import numpy as np

from referee.arrays import Array
from referee.imaging.plane import Plane
from referee.tracking.arms import Arm
from referee.vision.hands.arms import Hand

OFFSETS_S = np.array(
    [-0.6, -0.42, -0.3, -0.22, -0.15, -0.1, -0.066, -0.033, 0, 0.033, 0.066, 0.1, 0.15, 0.22, 0.33, 0.5, 0.7]
)
FIRST_LOOK_S, LAST_LOOK_S = 0.1, 0.7  # after the moment
TIME_UNIT_S = 0.05  # in which the model says how much later the hand came down
SERIES = 14
CUES = SERIES * len(OFFSETS_S) + 11
_SETTLED_S = 0.15  # after the moment; the hand's place and size until then are what all else is compared with


@dataclass(frozen=True)
class Setting:
    """What is known beside the hand itself."""

    plane: Plane
    size_wh: tuple[int, int]
    frame_s: float


def palm_of(hand: Hand, plane: Plane) -> float:
    """Its width in tile sides, if it lay on the table. A hand that is lifted towards the camera seems wider."""
    return hand.palm_px / plane.tile_px(hand.knuckles)[0]


def cues_of(arm: Arm, t: float, now: float, setting: Setting, palm: float | None) -> Array | None:
    """`palm` is this player's width on the table, if it is known. None if the hand was not seen near that moment."""
    seen = slice(bisect_left(arm.times, t + OFFSETS_S[0] - 0.1), bisect_right(arm.times, now))
    times, hands = np.array(arm.times[seen]) - t, arm.hands[seen]
    if not len(times) or np.abs(times).min() > _SETTLED_S + setting.frame_s:
        return None
    rows = np.array(arm.rows[seen])
    nearness = np.exp(-0.5 * ((times - _SETTLED_S / 2) / (_SETTLED_S / 2)) ** 2) + 1e-9
    usual = nearness @ rows / nearness.sum()
    palm_px, (x, y) = math.exp(usual[6]), usual[4:6] / math.hypot(*usual[4:6])
    axes = np.array([(-x, -y), (y, -x)]).T / palm_px  # towards the fingers, and across
    knuckles, path = rows[:, :2] - usual[:2], rows[:, 10:12] - usual[10:12]
    lean = math.sin(math.radians(setting.plane.tilt_deg))
    speed = np.zeros(len(times))
    speed[1:] = np.hypot(*(path[1:] - path[:-1]).T) / (times[1:] - times[:-1])
    series = (
        np.arcsinh(6 * knuckles @ axes) / 2,
        np.arcsinh(12 * path @ axes) / 2,
        np.arcsinh(6 * lean * knuckles @ setting.plane.up / palm_px) / 2,  # a hand that drops moves down the picture
        np.log(speed / palm_px + 0.05) / 2,
        10 * (rows[:, 6] - usual[6]),
        3 * (rows[:, 7] - usual[7]),
        6 * (rows[:, 12:] - usual[12:]),
        2 * rows[:, 8] - 1,
        np.hypot(*(rows[:, 2:4] - rows[:, :2]).T) / palm_px - 0.8,
    )
    was_seen = np.abs(OFFSETS_S[:, None] - times).min(1) < 0.6 * setting.frame_s + 0.02
    between = np.interp(OFFSETS_S, times, np.arange(len(times)))
    before, share = between.astype(int), (between % 1)[:, None]
    columns = np.column_stack(series)
    values = columns[before] * (1 - share) + columns[np.minimum(before + 1, len(times) - 1)] * share
    windows = np.vstack([values.T, 2.0 * was_seen - 1])
    middle = hands[int(nearness.argmax())]
    larger = 0.0 if palm is None else 10 * math.log(palm_px / middle.palm_px * palm_of(middle, setting.plane) / palm)
    room = np.minimum(usual[:2], setting.size_wh - usual[:2]).min() / palm_px
    look_s = min(now - t, LAST_LOOK_S)
    known = windows * (look_s + 0.01 >= OFFSETS_S)
    rest = [larger, palm is not None, usual[9], 20 * setting.frame_s, lean, min(room, 1.5), 3 * look_s, len(times) < 3]
    return np.concatenate([known.ravel(), 3 * usual[12:], rest], dtype=np.float32).clip(-5, 5)
