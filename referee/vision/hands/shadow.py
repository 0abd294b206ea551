"""How dark the table is round a hand. As the hand comes down, its shadow draws in and disappears under it."""

from __future__ import annotations

import cv2
import numpy as np

from referee.arrays import Array
from referee.vision.hands.arms import Hand

_PALM_PX, _PATCH_WH, _KNUCKLES_PX = 12, (56, 44), (28, 34)  # the patch shows the fingers pointing up
_RINGS_PX = (1.2, 3.5, 7, 15)  # distances from the nearest person
_DARKEST = 0.7


def shade_round(hand: Hand, frame: Array, background: Array, people: Array) -> Array:
    """For three rings round the hand, the logarithm of how much darker they are than the bare table."""
    x, y = hand.way * hand.palm_px / _PALM_PX
    to_frame = np.array([[y, x], [-x, y]])
    to_frame = np.c_[to_frame, hand.knuckles - to_frame @ _KNUCKLES_PX]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    now, bare, mask = (cv2.warpAffine(one, to_frame, _PATCH_WH, flags=flags) for one in (frame, background, people))
    darker = np.log((bare.sum(2) + 40.0) / (now.sum(2) + 40.0)).clip(0, _DARKEST).ravel()
    ring = np.digitize(cv2.distanceTransform((mask < 128).view(np.uint8), cv2.DIST_L2, 3), _RINGS_PX).ravel()
    return (np.bincount(ring, darker, len(_RINGS_PX)) / (np.bincount(ring, minlength=len(_RINGS_PX)) + 5))[1:4]
