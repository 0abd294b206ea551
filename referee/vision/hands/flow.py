"""How far a hand has moved between two small frames. On real hands the model's knuckles jitter by more than that."""

from __future__ import annotations

import cv2
import numpy as np

from referee.arrays import Array, Image
from referee.vision.hands.arms import Hand

_GRID = np.array([(along, across) for along in (0, 0.3, 0.6) for across in (-0.25, 0, 0.25)])  # in finger lengths
_SHORTEST_FINGER_PX, _WINDOW_PX, _REACH_PX = 10, 11, 40
_MOST_RESIDUAL = 10.0  # grey levels, on average over a window
_FEWEST_POINTS = 4


def hand_step(before: Image, now: Image, hand: Hand) -> Array | None:
    """In pixels; None where the hand is too fast, too blurred or too plain to be followed."""
    corner = np.maximum(hand.knuckles - _REACH_PX, 0).astype(int)
    area = np.s_[corner[1] : corner[1] + 2 * _REACH_PX, corner[0] : corner[0] + 2 * _REACH_PX]
    if min(now[area].shape[:2]) < _WINDOW_PX:
        return None
    finger = -hand.way * max(float(np.hypot(*(hand.tip - hand.knuckles))), _SHORTEST_FINGER_PX)
    points = (hand.knuckles - corner + _GRID @ [finger, (-finger[1], finger[0])]).astype(np.float32)
    later, earlier = (cv2.cvtColor(picture[area], cv2.COLOR_BGR2GRAY) for picture in (now, before))
    were, is_found, residual = cv2.calcOpticalFlowPyrLK(
        later, earlier, points, points.copy(), winSize=(_WINDOW_PX, _WINDOW_PX), maxLevel=2
    )
    is_sound = (is_found.ravel() > 0) & (residual.ravel() < _MOST_RESIDUAL)
    return np.median((points - were)[is_sound], axis=0).astype(float) if is_sound.sum() >= _FEWEST_POINTS else None
