"""Arms and hands in a small frame, told from shadows and pieces with the help of the bare table."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from referee.arrays import Array
from referee.imaging import nets

_STRIDE = 4
_LOGARITHM = np.log(np.arange(256, dtype=np.float32) + 14)
_TO_OPPONENT = np.array([[1 / 3, 1 / 3, 1 / 3], [0, -1, 1], [1, -0.5, -0.5]])


@dataclass(frozen=True)
class Hand:
    contact: Array  # the knuckles
    tip: Array  # of the finger that reaches farthest
    way: Array  # unit vector towards the shoulder
    score: float = 1.0
    pointing: float = 0.0  # the chance that it touches with one finger
    step: Array | None = None  # how far it has moved since the last frame, where that could be measured


def evidence(frame: Array, background: Array) -> Array:
    """The frame, and how it differs from the background in brightness, colour and fine pattern."""
    now, before = (cv2.LUT(picture, _LOGARITHM) for picture in (frame, background))
    ratio = cv2.subtract(now, before)
    lamp = np.median(ratio[::8, ::8].reshape(-1, 3), axis=0)
    brightness, red, blue = cv2.split(cv2.transform(ratio, np.c_[_TO_OPPONENT, -_TO_OPPONENT @ lamp]))
    colour = cv2.blur(cv2.magnitude(red, blue), (3, 3))
    pattern = cv2.blur(np.abs(brightness - cv2.blur(brightness, (5, 5))), (3, 3))
    cues = [
        cv2.convertScaleAbs(np.maximum(brightness, -0.8), alpha=160, beta=128),
        cv2.convertScaleAbs(np.sqrt(np.abs(colour)), alpha=300),
        cv2.convertScaleAbs(np.sqrt(np.abs(pattern)), alpha=420),
    ]
    return cv2.merge([*cv2.split(frame), *cues])


def find_hands(frame: Array, background: Array) -> tuple[Array, list[Hand]]:
    """The chance of a person at each pixel, and the hands. Both sides must be multiples of 32."""
    maps = nets.run("hands", evidence(frame, background)[None])[0]
    person = nets.sigmoid(maps[0])
    hands: list[Hand] = []
    for row, column in sorted(nets.peaks(maps[1], 0.2).tolist(), key=lambda cell: -maps[1, cell[0], cell[1]]):
        offset, tip, way = maps[2:8, row, column].astype(float).reshape(3, 2)
        contact = (offset + (column + 0.5, row + 0.5)) * _STRIDE - 0.5
        score, pointing = map(float, nets.sigmoid(maps[[1, 8], row, column]))
        hand = Hand(contact, contact + tip * 16, way / (np.hypot(*way) + 1e-6), score, pointing)
        twice = any(np.hypot(*(contact - other.contact)) < 18 and hand.way @ other.way > 0.85 for other in hands)
        if person[row, column] > 0.25 and not twice:
            hands.append(hand)
    return cv2.resize(person, frame.shape[1::-1]), hands
