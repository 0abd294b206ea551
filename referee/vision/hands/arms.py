"""Arms and hands in a small frame, told from shadows and pieces with the help of the bare table."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

import cv2
import numpy as np

from referee.arrays import Array
from referee.imaging import nets

Area = tuple[slice, slice]  # rows and columns
_WHOLE = (slice(0, None), slice(0, None))
_CONTEXT_PX, _LEAST_PX = 12, 128
_STRIDE = 4
USUAL_PALM_PX, PALM_GAIN = 24, 4.0  # the model gives the logarithm of a palm over this width, times this gain
# A hand's score. On the validation frames, a hand is really there 1 time in 2, 2 in 3 and 19 in 20 at these.
FAINT_SCORE, CLEAR_SCORE, SHARP_SCORE = 0.3, 0.4, 0.55
_LOGARITHM = np.log(np.arange(256, dtype=np.float32) + 14)
_TO_OPPONENT = np.array([[1 / 3, 1 / 3, 1 / 3], [0, -1, 1], [1, -0.5, -0.5]])


@dataclass(frozen=True)
class Hand:
    knuckles: Array  # the knuckles; at or beyond the edge if only the fingers show
    tip: Array  # of the finger that reaches farthest
    way: Array  # unit vector towards the shoulder
    score: float = 1.0
    pointing: float = 0.0  # the chance that it touches with one finger
    palm_px: float = USUAL_PALM_PX  # its width
    lift: float = 0.0  # the log odds that it is above the table, by its looks alone; they say little
    step: Array | None = None  # how far it has moved since the last frame, where that could be measured
    shade: Array = field(default_factory=lambda: np.zeros(3))  # see `shadow.shade_round`

    def seen_at(self, corner: Array) -> Array:
        """The knuckles, or where the fingers enter a picture that reaches to this corner."""
        line = np.linspace(self.knuckles, self.tip, 8)
        inside = np.clip(line, 1, corner - 1)
        return inside[np.abs(line - inside).sum(1).argmin()]


def evidence(frame: Array, background: Array, area: Area = _WHOLE) -> Array:
    """The frame, and how it differs from the background in brightness, colour and fine pattern."""
    lamp = np.median(_ratio(frame[::8, ::8], background[::8, ::8]).reshape(-1, 3), axis=0)
    frame, ratio = frame[area], _ratio(frame[area], background[area])
    brightness, red, blue = cv2.split(cv2.transform(ratio, np.c_[_TO_OPPONENT, -_TO_OPPONENT @ lamp]))
    colour = cv2.blur(cv2.magnitude(red, blue), (3, 3))
    pattern = cv2.blur(np.abs(brightness - cv2.blur(brightness, (5, 5))), (3, 3))
    cues = [
        cv2.convertScaleAbs(np.maximum(brightness, -0.8), alpha=160, beta=128),
        cv2.convertScaleAbs(np.sqrt(np.abs(colour)), alpha=300),
        cv2.convertScaleAbs(np.sqrt(np.abs(pattern)), alpha=420),
    ]
    return cv2.merge([*cv2.split(frame), *cues])


def _ratio(frame: Array, background: Array) -> Array:
    return cv2.subtract(cv2.LUT(frame, _LOGARITHM), cv2.LUT(background, _LOGARITHM))


def area_round(mask: Array) -> Area:
    """The part of a frame that the model needs to see, to judge what is marked."""
    left, top, width, height = cv2.boundingRect(mask)

    def span(start: int, length: int, whole: int) -> slice:
        wanted = min(whole, _LEAST_PX)
        # The model's coarsest cells stay where they are, or a still hand would jitter as the area moves.
        first = min(max(0, (start - _CONTEXT_PX) // 32 * 32), whole - wanted)
        return slice(first, min(whole, max(first + wanted, -(-(start + length + _CONTEXT_PX) // 32) * 32)))

    return span(top, height, mask.shape[0]), span(left, width, mask.shape[1])


def find_hands(frame: Array, background: Array, area: Area = _WHOLE) -> tuple[Array, list[Hand]]:
    """The chance of a person at each pixel, and the hands. Both sides must be multiples of 32."""
    maps = nets.run("hands", evidence(frame, background, area)[None])[0]
    corner = np.array([area[1].start, area[0].start])
    person = nets.sigmoid(maps[0])
    hands: list[Hand] = []
    for row, column in sorted(nets.peaks(maps[1], 0.2).tolist(), key=lambda cell: -maps[1, cell[0], cell[1]]):
        offset, tip, way = maps[2:8, row, column].astype(float).reshape(3, 2)
        knuckles = (offset + (column + 0.5, row + 0.5)) * _STRIDE - 0.5 + corner
        score, pointing = map(float, nets.sigmoid(maps[[1, 8], row, column]))
        palm, lift = maps[9:11, row, column].tolist()
        palm_px = USUAL_PALM_PX * math.exp(palm / PALM_GAIN)
        hand = Hand(knuckles, knuckles + tip * 16, way / (np.hypot(*way) + 1e-6), score, pointing, palm_px, lift)
        twice = any(np.hypot(*(knuckles - other.knuckles)) < 18 and hand.way @ other.way > 0.85 for other in hands)
        # At the very edge only fingers show, and a knee or an elbow there looks faintly like them.
        is_guessed = score < SHARP_SCORE and np.minimum(knuckles, frame.shape[1::-1] - knuckles).min() < _STRIDE
        if person[row, column] > 0.25 and not (twice or is_guessed):
            hands.append(hand)
    chance = np.zeros(frame.shape[:2], np.float32)
    chance[area] = cv2.resize(person, None, fx=_STRIDE, fy=_STRIDE)
    return chance, hands
