"""A landed hand's fingers, by MediaPipe's landmark model. Unlike our own model, it has seen real hands."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

import cv2
import numpy as np

from referee.arrays import Array, Image
from referee.vision.hands.landmark_file import is_fetched, model_path

_SIDE_PX = 224
_OUTPUTS = ("Identity", "Identity_1", "Identity_3")  # points in the crop, the chance of a hand, points in metres
_SURE = 0.8
_THUMB_TIP, _INDEX, _MIDDLE = 4, slice(5, 9), slice(9, 13)  # a finger's points run from its knuckle to its tip
_WRIST = 0
_PINCH = 0.65  # from thumb to index finger, over the length of the palm
_STRAIGHT, _NEARLY_STRAIGHT = 0.95, 0.88  # a finger's span over the length of its bones
_log = logging.getLogger(__name__)


class Pose(Enum):
    FLAT = auto()  # it may touch anywhere from the knuckles to the fingertips
    POINTING = auto()
    GRIPPING = auto()


@dataclass(frozen=True)
class Fingers:
    pose: Pose
    tip: Array  # where the pose touches the table farthest from the arm


@cache
def _model() -> cv2.dnn.Net | None:
    if not is_fetched():
        _log.info("%s is missing, so fingertips are placed less exactly", model_path().name)
        return None
    return cv2.dnn.readNetFromTFLite(np.frombuffer(model_path().read_bytes(), np.uint8))


def has_model() -> bool:
    return _model() is not None


def find_fingers(picture: Image, knuckles: Array, way: Array, side_px: float) -> Fingers | None:
    """In a square round the knuckles, which the hand should half fill. None without the model, or without a hand."""
    if (model := _model()) is None:
        return None
    axes = np.array([(way[1], way[0]), (-way[0], way[1])]) * side_px / _SIDE_PX  # the fingers point up
    to_picture = np.c_[axes, knuckles - axes.sum(1) * _SIDE_PX / 2]
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    crop = cv2.warpAffine(picture, to_picture, (_SIDE_PX, _SIDE_PX), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    model.setInput(cv2.dnn.blobFromImage(crop, 1 / 255, swapRB=True))
    seen, chance, metres = model.forward(list(_OUTPUTS))
    if chance.item() < _SURE:
        return None
    return fingers_of(seen.reshape(21, 3)[:, :2] @ axes.T + to_picture[:, 2], metres.reshape(21, 3))


def fingers_of(points_px: Array, points_m: Array) -> Fingers:
    def straightness(finger: slice) -> float:
        joints = points_m[finger]
        return float(np.linalg.norm(joints[-1] - joints[0]) / np.linalg.norm(np.diff(joints, axis=0), axis=1).sum())

    thumb, index, middle = points_px[_THUMB_TIP], points_px[_INDEX][-1], points_px[_MIDDLE][-1]
    if straightness(_INDEX) > _STRAIGHT:
        is_flat = straightness(_MIDDLE) > _NEARLY_STRAIGHT
        return Fingers(Pose.FLAT, (index + middle) / 2) if is_flat else Fingers(Pose.POINTING, index)
    is_pinch = np.hypot(*(thumb - index)) < _PINCH * np.hypot(*(points_px[_MIDDLE][0] - points_px[_WRIST]))
    return Fingers(Pose.GRIPPING, (index + (thumb if is_pinch else middle)) / 2)
